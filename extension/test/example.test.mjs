import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { eventually, suite } from "./rig/editor.mjs";

const REVERSAL = ["unmarked-reversal", "unmarked-reversal"];
const prepare = (editor) => cpSync(join(ROOT, "examples/invoicer"), editor.folder, { recursive: true });

suite("invoicer", { prepare, git: true, open: "DECISIONS.md" }, (editor, test) => {
  const activeFile = () => editor.api((vscode) => vscode.window.activeTextEditor?.document.fileName);
  const suggestion = (text) => editor.page.locator(".suggest-widget .monaco-list-row", { hasText: text });

  test("the first open gives one calm summary, which the status bar keeps", async () => {
    await editor.summarised(/\d false, 6 in conflict, \d+ not yet reviewed → Settle/);
    await editor.notified(/Stilltrue read 5 notes in invoicer: \d false, 6 in conflict/);
    assert.equal((await editor.notifications()).length, 1);
    await editor.notified("Stilltrue read", "Show Decisions");
    await editor.decision("in conflict", /Database: PostgreSQL here, SQLite in AGENTS\.md/).waitFor();
    await editor.run("notifications.clearAll");
    await editor.marked("in conflict", 2);
    await editor.screenshot("first open");
  });

  test("the view can be filtered and grouped by note, and has the open file's decisions on top", async () => {
    const view = editor.view();
    await view.getByPlaceholder("Filter").fill("credit note");
    await eventually(async () => assert.equal(await view.locator(".row:visible").count(), 1));
    await view.getByText("Group by note").click();
    await view.locator("summary", { hasText: "DECISIONS.md" }).waitFor();
    assert.equal(await view.locator(".row:visible").count(), 1);
    await view.getByPlaceholder("Filter").fill("");
    await view.getByText("Group by state").click();
    await editor.open("src/reminders.ts");
    await view.locator("details", { hasText: "About reminders.ts" }).locator(".row.false").first().waitFor();
  });

  test("a history can be followed from the view", async () => {
    await editor.decision("in conflict", "replaced by").getByRole("link", { name: "D-5", exact: true }).click();
    await editor
      .view()
      .locator(".row.shown", { hasText: /D-5.*replaces D-3/s })
      .waitFor();
    await eventually(async () => assert.match(await activeFile(), /DECISIONS\.md$/));
  });

  test("a contradiction's hover gives the other side, and a link to the rule", async () => {
    const hover = await editor.hover("DECISIONS.md", "PostgreSQL");
    await hover.getByText("AGENTS.md(5").waitFor();
    await editor.screenshot("contradiction");
    await hover.getByRole("link", { name: "contradiction" }).or(hover.locator("a.code-link")).first().click();
    await editor.webview().getByRole("heading", { name: "contradiction" }).waitFor();
    await editor.screenshot("rule page");
    await editor.run("workbench.action.closeActiveEditor");
  });

  test("its lens supersedes one side, and both warnings clear", async () => {
    await editor.open("DECISIONS.md", "PostgreSQL");
    await editor.page
      .locator(".codelens-decoration a", { hasText: /Settle.this.conflict/ })
      .first()
      .click();
    await editor.pick("Keep “PostgreSQL”");
    await editor.pick("Apply");
    await editor.warned("AGENTS.md", "stale-version");
    await editor.warned("DECISIONS.md", ...REVERSAL);
    assert.match(await editor.text("AGENTS.md"), /~~Use SQLite as the database\.?~~/);
    await editor.run("workbench.action.files.save");
  });

  test("a contradiction is marked on both sides as it is typed", async () => {
    await editor.open("AGENTS.md");
    await editor.type("- Use MySQL as the database.\n");
    await editor.warned("AGENTS.md", "contradiction", "stale-version");
    await editor.warned("DECISIONS.md", "contradiction", ...REVERSAL);
    await editor.page.locator(".monaco-editor .squiggly-warning").nth(1).waitFor();
    assert.doesNotMatch(editor.read("AGENTS.md"), /MySQL/);
    await editor.run("workbench.action.files.revert");
    await editor.warned("DECISIONS.md", ...REVERSAL);
  });

  test("a name in code shows its file, and a link to the checkpoint", async () => {
    const hover = await editor.hover("src/reminders.ts", "formatCurrency(");
    await hover.getByText("Canonical name formatCurrency in src/money.ts").waitFor();
    await editor.screenshot("canonical name");
    await hover.getByText("reminders.checkpoint.yaml").click();
    await eventually(async () => assert.match(await activeFile(), /reminders\.checkpoint\.yaml$/));
  });

  test("an id has a hover, a definition and completion", async () => {
    const hover = await editor.hover("DECISIONS.md", "D-3. Customers");
    await hover.getByText("Send reminders from a nightly job").waitFor();
    await editor.screenshot("id");
    await editor.page.keyboard.press("F12");
    const line = () => editor.api((vscode) => vscode.window.activeTextEditor.selection.active.line + 1);
    await eventually(async () => assert.equal(await line(), 17));

    await editor.open("HANDOFF.md");
    await editor.type("- See D");
    await editor.page.keyboard.type("-");
    await suggestion("D-6").waitFor();
    await editor.screenshot("completion");
    await suggestion("D-6").click();
    await eventually(async () => assert.match(await editor.text("HANDOFF.md"), /- See D-6$/));
    await editor.run("workbench.action.files.revert");
  });

  test("the grammar sets ids and statuses apart from the text around them", async () => {
    await editor.open("DECISIONS.md", "Supersedes");
    const colour = (text) =>
      editor.page
        .locator(".view-line span span", { hasText: text })
        .first()
        .evaluate((token) => getComputedStyle(token).color);
    const words = [/^D-3$/, /^Accepted$/, /^Status$/, /Customers/];
    await eventually(async () => assert.equal(new Set(await Promise.all(words.map(colour))).size, 4));
  });
});
