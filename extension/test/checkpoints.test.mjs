import assert from "node:assert/strict";
import { suite } from "./rig/editor.mjs";

const CHECKPOINT = ".checkpoints/main.checkpoint.json";
const reports = Array.from({ length: 36 }, (_, n) => `## ADR-${n + 1}: Report ${n + 1} opens with its totals\n`);
const files = { "DECISIONS.md": `# Decisions\n\n${reports.join("\n")}` };

suite("checkpoints", { files, git: true, open: "DECISIONS.md" }, (editor, test) => {
  const rows = (text) => editor.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text });

  test("any fact can be found or typed, and leaving the list loses neither", async () => {
    const input = editor.page.locator(".quick-input-box input");
    await editor.palette("Stilltrue: Create Checkpoint");
    await rows("Report 36 opens").waitFor();
    await editor.screenshot("create checkpoint");
    await input.fill("ADR-19");
    await rows("Report 19 opens").click();
    await editor.screenshot("search the facts");
    await input.fill("Totals are bold");
    await rows("Type a decision").click();
    await editor.page.locator(".quick-input-message", { hasText: "What was decided?" }).waitFor();
    await input.press("Enter");
    await rows("Totals are bold").waitFor();
    await input.press("Escape");

    await editor.palette("Stilltrue: Create Checkpoint");
    await rows("Totals are bold").waitFor();
    await editor.screenshot("checkpoint taken up again");
    await editor.page.locator(".quick-input-widget .monaco-button", { hasText: "OK" }).click();
    await editor.page.locator(".quick-input-message", { hasText: "What comes next?" }).waitFor();
    await editor.page.locator(".editor-instance .view-lines").click({ position: { x: 20, y: 400 } });
    await editor.answer("What comes next?", "Add charts");
    await editor.notified(`Created ${CHECKPOINT}`);
    const { context_primer, next_actions } = JSON.parse(editor.read(CHECKPOINT));
    assert.equal(context_primer.key_decisions.length, 12);
    assert.match(context_primer.key_decisions.join(), /^Totals are bold,.*Report 19 opens/);
    assert.deepEqual(next_actions, ["Add charts"]);
  });
});
