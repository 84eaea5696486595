import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually, suite } from "./rig/editor.mjs";
import { transcript } from "./rig/transcript.mjs";

const CHECKPOINT = ".checkpoints/main.checkpoint.json";
const files = {
  "stilltrue.toml": "[meter]\nwindow = 6000\n",
  "CLAUDE.md": "# Shop\n\n- We use TypeScript on Node 20.\n- Indent with 2 spaces.\n- Never use moment.js.\n",
  "DECISIONS.md": `# Decisions

## ADR-001: Use Redis for the job queue

**Status:** Accepted
**Date:** 2026-01-05

**Reason:** It is there already.

## ADR-002: Prices are kept as whole cents

**Status:** Accepted
**Date:** 2026-02-10

**Reason:** Floats lost pennies.
`,
  "HANDOFF.md": "# Handoff\n\nAsk Ana about the tax rules.\n",
  "src/prices.ts": `// Totals are rounded once, at the end.\nexport function basketTotal() {}\n${"// 12345 67890\n".repeat(250)}`,
  "src/orders.ts": `import { basketTotal } from "./prices";\n${"// 12345 67890\n".repeat(250)}`,
};

suite("writing", { files, git: true, open: "DECISIONS.md" }, (editor, test) => {
  const rows = (text) => editor.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text });
  const shown = (text) => editor.page.locator(".editor-instance .view-lines", { hasText: text }).waitFor();
  const checkpoint = () => JSON.parse(editor.read(CHECKPOINT));
  const confirm = () => editor.page.locator(".quick-input-widget .monaco-button", { hasText: "OK" }).click();
  const photograph = async (name) => {
    await editor.screenshot(name);
    await editor.run("notifications.clearAll");
  };

  test("Create Checkpoint writes the facts that are picked", async () => {
    await editor.palette("Stilltrue: Create Checkpoint");
    await rows("whole cents").waitFor();
    await editor.pick("whole cents");
    await confirm();
    await editor.answer("What comes next?", "Add refunds");
    await editor.notified(`Created ${CHECKPOINT}`);
    await photograph("checkpoint created");
    const { context_primer, next_actions } = checkpoint();
    assert.match(context_primer.key_decisions.join(), /Redis.*moment/);
    assert.doesNotMatch(context_primer.key_decisions.join(), /cents/);
    assert.deepEqual(next_actions, ["Add refunds"]);
    assert.deepEqual(await editor.findings(CHECKPOINT), []);
    editor.commit("Checkpoint");
  });

  test("Copy Checkpoint gives plain bullets", async () => {
    await editor.palette("Stilltrue: Copy Checkpoint");
    await editor.notified("as plain bullets");
    await photograph("copy checkpoint");
    assert.match(await editor.clipboard(), /^Status as of .*\n- Decision: Never use moment.*\n- Next: Add refunds$/s);
  });

  test("Record Decision asks what it replaces, and marks both", async () => {
    await editor.palette("Stilltrue: Record Decision");
    await editor.answer("What was decided?", "Use RabbitMQ for the job queue");
    await editor.answer("Why?", "jobs must outlive a restart");
    await rows("Use Redis").waitFor();
    await editor.screenshot("record decision related");
    await editor.pick("Use Redis");
    await editor.pick("Replaces it");
    await editor.notified(/Recorded ADR-003.*Checked: uses RabbitMQ/);
    await photograph("decision recorded");
    assert.match(editor.read("DECISIONS.md"), /Superseded by ADR-003.*Supersedes ADR-001/s);
  });

  test("Refresh Checkpoint swaps the old decision for the new, and Compare shows it", async () => {
    await editor.palette("Stilltrue: Refresh Checkpoint");
    await rows("ADR-001 is superseded").waitFor();
    await editor.screenshot("refresh checkpoint");
    await confirm();
    await editor.notified(`Refreshed ${CHECKPOINT}`);
    assert.match(editor.read(CHECKPOINT), /Use RabbitMQ/);
    assert.doesNotMatch(editor.read(CHECKPOINT), /Redis/);
    await editor.palette("Stilltrue: Compare Checkpoints");
    await shown(/\+.Decision:.Use.RabbitMQ/);
    await photograph("compare checkpoints");
  });

  test("code actions checkpoint a name and record a selection", async () => {
    await editor.open("src/prices.ts", "basketTotal");
    await editor.quickFix("Checkpoint this name");
    await eventually(() => assert.equal(checkpoint().stilltrue.names[0].name, "basketTotal"));
    await editor.open("src/prices.ts", "// Totals");
    await editor.quickFix("Record as decision", { toEndOfLine: true });
    const input = editor.page.locator(".quick-input-box input");
    await eventually(async () => assert.equal(await input.inputValue(), "Totals are rounded once, at the end."));
    await photograph("record a selection");
    await input.press("Escape");
  });

  test("New Plan fills in the decisions, and each listed file shows its cost", async () => {
    await editor.palette("Stilltrue: New Plan");
    await editor.answer("What is the goal?", "Refund prices to the cent");
    await shown(/Decisions.already.made/);
    await editor.open("PLAN.md", "Goal");
    await editor.api(async (vscode) => {
      const { document, edit } = vscode.window.activeTextEditor;
      const { range } = document.lineAt(document.positionAt(document.getText().indexOf("- None yet")));
      await edit((builder) => builder.replace(range, "- `src/orders.ts`\n- `src/prices.ts`\n- `src/refunds.ts`"));
      await document.save();
    });
    await shown(/of.6,000.tokens.*2,0\d\d.tokens.*new.file/s);
    await eventually(async () => assert.match(JSON.stringify(await editor.findings("PLAN.md")), /over-budget/));
    await photograph("plan costs");
  });

  test("Split Plan cuts it in the order of its imports", async () => {
    await editor.open("PLAN.md", "Files to touch");
    await editor.palette("Stilltrue: Split Plan");
    await editor.notified("2 chunks in sequence");
    await photograph("split plan");
    assert.match(editor.read("PLAN.chunk-1.md"), /src\/prices\.ts/);
    assert.ok(existsSync(editor.path("PLAN.chunk-2.md")));
  });

  test("Copy Brief gives a worker one chunk", async () => {
    await editor.palette("Stilltrue: Copy Brief");
    await rows("Judge").waitFor();
    await editor.screenshot("copy brief");
    await editor.pick("Worker");
    await editor.pick("Chunk 2");
    await editor.notified("Copied the brief");
    assert.match(await editor.clipboard(), /^Do chunk 2 of 2.*src\/orders\.ts.*moment/s);
  });

  test("Write Handoff opens a draft to correct, and saving it keeps the other text", async () => {
    await editor.run("notifications.clearAll");
    transcript(editor, "one").turn("Round the basket totals. Never touch the tax tables.", 20_000, "Rounded.");
    await editor.palette("Stilltrue: Write Handoff");
    await rows("Round the basket").click();
    await editor.screenshot("handoff from the session");
    await confirm();
    const lens = editor.page.locator(".codelens-decoration a", { hasText: /save.it.to.HANDOFF\.md.\(\d+.tokens\)/ });
    await lens.waitFor();
    assert.equal(editor.read("HANDOFF.md"), files["HANDOFF.md"]);
    await photograph("handoff draft");
    await editor.api((vscode) =>
      vscode.window.activeTextEditor.edit((builder) => builder.insert(new vscode.Position(5, 0), "- Tea for all\n")),
    );
    await editor.page.keyboard.press("Control+s");
    await eventually(() =>
      assert.match(editor.read("HANDOFF.md"), /tax rules\.\n.*### Goal\n\n- Tea for all\n- Asked: Round/s),
    );
    assert.doesNotMatch(editor.read("HANDOFF.md"), /tax tables/);
    assert.match(editor.read(".stilltrue/handoff.jsonl"), /"from": "request"/);
    await eventually(async () =>
      assert.ok(!(await editor.api((vscode) => vscode.window.activeTextEditor.document.isDirty))),
    );
    await editor.page.locator(".codelens-decoration a", { hasText: /Saved\..Open.HANDOFF/ }).click();
    await shown(/Ask.Ana/);
    await photograph("handoff saved");
    assert.equal(editor.read("HANDOFF.md").split("### State").length, 2);
  });
});
