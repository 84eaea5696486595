import assert from "node:assert/strict";
import { eventually, suite } from "./rig/editor.mjs";

const LOG = `# Decisions

## D-1 Invoices are numbered per customer
Status: accepted

## D-2 One sequence for each country
Status: accepted

Supersedes D-1.

## D-3 One sequence for the whole company
Status: accepted

Supersedes D-2.
`;
const files = { "DECISIONS.md": LOG, "AGENTS.md": "- Use lodash.\n", "CLAUDE.md": "- Never use lodash.\n" };

suite("settle", { files, git: true, open: "DECISIONS.md" }, (editor, test) => {
  const reads = (path, text) => eventually(async () => assert.equal(await editor.text(path), text));
  const row = (text) => editor.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().waitFor();

  test("all that are proposed are one edit, and the rest are gone through", async () => {
    await editor.palette("Stilltrue: Settle Findings");
    await row("as proposed");
    await editor.screenshot("findings to settle");
    await editor.pick("Settle 2 findings as proposed");
    await editor.page.locator(".multiDiffEditor .view-line", { hasText: "superseded" }).first().waitFor();
    await editor.pick("Apply");
    await reads("DECISIONS.md", LOG.replace("accepted", "superseded by D-2").replace("accepted", "superseded by D-3"));
    await editor.notified("2 findings settled; 1 left");
    await editor.page.keyboard.press("Control+z");
    await reads("DECISIONS.md", LOG);

    await editor.palette("Stilltrue: Settle Findings");
    await editor.pick("Conflict:");
    await row("Skip");
    await editor.screenshot("a finding to settle");
    await editor.pick("Keep “Never use lodash”");
    await editor.pick("Apply");
    await reads("AGENTS.md", "- ~~Use lodash.~~ (superseded by CLAUDE.md)\n");
    await row("Mark D-1 as superseded by D-2");
    await editor.page.keyboard.press("Escape");
  });
});
