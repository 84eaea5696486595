import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually, suite } from "./rig/editor.mjs";

const PRICE = "export function formatPrice(pence: number) {\n  return (pence / 100).toFixed(2)\n}\n";
const COPY = `${PRICE.replace("Price", "Money")}\nexport const fee = formatMoney(50)\n`;
const CALLER = 'import { formatMoney } from "./fees"\n\nexport const total = formatMoney(420)\n';
const RULES = "# Shop\n\n- no semicolons, double quotes\n";
const files = {
  "CHECKPOINT.md": "Status as of turn 35 (2026-05-20):\n\n- Names: formatPrice (in src/money.ts)\n",
  "CLAUDE.md": RULES,
  "src/money.ts": PRICE,
};

suite("fixes", { files, git: true, open: "src/money.ts" }, (editor, test) => {
  const reads = (path, text) => eventually(async () => assert.equal(await editor.text(path), text));
  const shown = (text) => editor.page.locator(".multiDiffEditor .view-line", { hasText: text }).first().waitFor();
  const undo = () => editor.page.keyboard.press("Control+z");

  test("a fix that reaches a closed file is shown, and Cancel changes nothing", async () => {
    editor.write("src/fees.ts", COPY);
    editor.write("src/total.ts", CALLER);
    await editor.warned("src/total.ts", "naming-drift", "naming-drift");
    await editor.api(async (vscode, file) => {
      const selection = new vscode.Range(0, 17, 0, 17);
      await vscode.window.showTextDocument(vscode.Uri.file(file), { selection, preview: true });
    }, editor.path("src/fees.ts"));
    await editor.quickFix("and remove this formatMoney");
    await shown("formatPrice(420)");
    await editor.screenshot("a fix across files");
    await editor.pick("Cancel");
    await editor.page.locator(".multiDiffEditor").waitFor({ state: "hidden" });
    await editor.page.locator(".tab.active", { hasText: "fees.ts" }).waitFor();
    await reads("src/fees.ts", COPY);
    await reads("src/total.ts", CALLER);
  });

  test("one undo takes it back in every file", async () => {
    await editor.open("src/fees.ts", "formatMoney");
    await editor.quickFix("and remove this formatMoney");
    await editor.pick("Apply");
    await reads("src/total.ts", CALLER.replaceAll("Money", "Price").replace("fees", "money"));
    await editor.warned("src/fees.ts");
    await editor.page.locator(".tab.dirty", { hasText: "total.ts" }).waitFor();
    await undo();
    await reads("src/fees.ts", COPY);
    await reads("src/total.ts", CALLER);
    assert.equal(editor.read("src/total.ts"), CALLER);
  });

  test("a rule that is struck in a closed note comes to the front, where it can be undone", async () => {
    editor.write("src/log.ts", "console.log(1);\n");
    await editor.warned("src/log.ts", "style-drift");
    await editor.open("src/log.ts", ";");
    await editor.quickFix("Supersede the decision");
    await shown("~~no");
    await editor.pick("Apply");
    await reads("CLAUDE.md", RULES.replace("no semicolons,", "~~$&~~"));
    await editor.page.locator(".tab.active", { hasText: "CLAUDE.md" }).waitFor();
    await editor.screenshot("a struck rule");
    await undo();
    await reads("CLAUDE.md", RULES);
  });

  test("a record that a fix creates counts at once, and undo takes its file away", async () => {
    await editor.open("src/fees.ts", "formatMoney");
    await editor.quickFix("Keep both names");
    await editor.pick("Apply");
    await editor.page.locator(".tab.active", { hasText: "dismissed.jsonl" }).waitFor();
    await editor.warned("src/fees.ts");
    await editor.screenshot("a new record");
    await undo();
    await editor.warned("src/fees.ts", "naming-drift", "naming-drift");
    await eventually(() => assert.ok(!existsSync(editor.path(".stilltrue/dismissed.jsonl"))));
  });
});
