import assert from "node:assert/strict";
import { eventually, suite } from "./rig/editor.mjs";

const files = {
  "CHECKPOINT.md": `Status as of turn 35 (2026-05-20):

- Decision: don't use axios.
- Names: formatCurrency (in src/money.ts)
`,
  "src/money.ts": "export function formatCurrency(pence: number) {\n  return (pence / 100).toFixed(2);\n}\n",
  "src/total.ts": "",
};
const TYPED = 'import axios from "axios";\n\nexport const total = formatMoney(420);\n';

suite("drift", { files, git: true, open: "src/total.ts" }, (editor, test) => {
  const warnings = async () =>
    (await editor.findings("src/total.ts")).filter(({ severity }) => severity === "warning").map(({ rule }) => rule);

  test("a banned import and a near miss are flagged before they are saved", async () => {
    await editor.open("src/total.ts");
    await editor.type(TYPED);
    await eventually(async () => assert.deepEqual(await warnings(), ["dependency-drift", "naming-drift"]));
    await editor.page.locator(".monaco-editor .squiggly-warning").first().waitFor();
    assert.equal(editor.read("src/total.ts"), "");
  });

  test("hovering the import shows the decision about it", async () => {
    const hover = await editor.hover("src/total.ts", 'axios";');
    await hover.getByText("Decisions about").waitFor();
    await editor.screenshot("decisions about an import");
  });

  test("hovering the near miss shows the canonical name, its file and its checkpoint", async () => {
    await editor.page.keyboard.press("Escape");
    const hover = await editor.hover("src/total.ts", "formatMoney");
    await hover.getByText("Canonical name").waitFor();
    await hover.locator("a", { hasText: "CHECKPOINT.md, turn 35, 2026-05-20" }).waitFor();
    await hover.locator("a", { hasText: "src/money.ts" }).waitFor();
    await editor.screenshot("canonical name");
  });

  test("the fix uses the canonical name and imports it", async () => {
    await editor.open("src/total.ts", "formatMoney");
    await editor.quickFix("Use formatCurrency");
    await eventually(async () => assert.deepEqual(await warnings(), ["dependency-drift"]));
    assert.equal(
      await editor.text("src/total.ts"),
      'import axios from "axios";\nimport { formatCurrency } from "./money";\n\nexport const total = formatCurrency(420);\n',
    );
  });
});
