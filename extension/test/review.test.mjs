import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { eventually, suite } from "./rig/editor.mjs";

const files = {
  "CLAUDE.md": "# Cave game\n\n- Gems are picked up on contact.\n- Logs stay off stdout.\n",
  "DECISIONS.md": "# Decisions\n\n## D-1 Collecting\n\nCollecting a gem needs a button press.\n",
  "src/game.js": 'console.log("start");\n',
};
const answer = JSON.stringify({
  findings: [
    {
      a: { path: "CLAUDE.md", line: 3, quote: "picked up on contact" },
      b: { path: "DECISIONS.md", line: 5, quote: "needs a button press" },
      reason: "Gems are collected by touch here, and by a button in D-1.",
      rule: "contradiction",
      confidence: "high",
    },
  ],
  checks: [{ decision: { path: "CLAUDE.md", line: 4, quote: "Logs stay off stdout" }, forbid: ["console.log"] }],
});

suite("review", { files, open: "CLAUDE.md" }, (editor, test) => {
  const model = (changes = {}) =>
    editor.api(
      async (vscode, given) => Object.assign(await vscode.extensions.getExtension("test.fake-model").activate(), given),
      changes,
    );
  const dialog = (text) => editor.page.locator(".monaco-dialog-box", { hasText: text });
  const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
  const squiggle = () => editor.page.locator(".monaco-editor .squiggly-warning").first();
  const start = async (way) => {
    await editor.palette("Stilltrue: Deep Review");
    await editor.pick(way);
  };

  test("it says what it will send before the first call, and can be cancelled", async () => {
    await model();
    await start("Fake Sage");
    await dialog(/tokens in 1 question.*CLAUDE\.md, DECISIONS\.md/s).waitFor();
    await editor.screenshot("review asks first");
    assert.deepEqual((await model()).prompts, []);
    await press(dialog("Fake Sage"), "Send");
    await eventually(async () => assert.equal((await model()).prompts.length, 1));
    await press(editor.notifications("Question 1 of 1"), "Cancel");
    await editor.notifications("Cancelled.").waitFor();
    assert.deepEqual(await editor.findings("CLAUDE.md"), []);
  });

  test("what the model finds becomes a warning, and a check that it proposes is added on request", async () => {
    await model({ answer });
    await start("Fake Sage");
    await press(dialog("Fake Sage"), "Send");
    await press(editor.notifications("found 1 conflict"), "See Proposed Checks");
    await press(dialog("src/game.js:1"), "Add");
    await eventually(() => assert.match(editor.read("CLAUDE.md"), /stdout\. <!-- check: {forbid: "console.log"} -->/));
    await squiggle().waitFor();
    assert.match((await model()).prompts[1], /needs a button press/);
  });

  test("the warning survives a restart, with no model at hand", async () => {
    await editor.reload();
    await editor.open("CLAUDE.md");
    await squiggle().waitFor();
    await (await editor.hover("CLAUDE.md", "picked up")).getByText("Found by review (Fake Sage)").waitFor();
    await editor.screenshot("review warning");
    assert.deepEqual((await model()).prompts, []);
  });

  test("any chat can give a second opinion through the clipboard", async () => {
    await start("Copy the question");
    const copied = editor.notifications("The question is copied");
    await copied.hover(); // or it would go away after a while
    const [verdict] = (await editor.clipboard()).match(/v[0-9a-f]{6}(?=, contradiction)/);
    const opinions = [{ verdict, conflict: false, confidence: "high", reason: "Two kinds of gem." }];
    await editor.api(
      (vscode, text) => vscode.env.clipboard.writeText(text),
      JSON.stringify({ findings: [], opinions }),
    );
    await press(copied, "Take the Answer");
    await eventually(async () => assert.equal((await editor.findings("CLAUDE.md"))[0].severity, "information"));
    await editor.run("editor.action.hideHover");
    await (await editor.hover("CLAUDE.md", "picked up")).getByText("disputed by chat: Two kinds of gem.").waitFor();
  });

  test("an endpoint is set up once, and its key stays out of the settings", async () => {
    const keys = [];
    const server = createServer((request, response) => {
      keys.push(request.headers.authorization);
      request.resume().on("end", () => response.end(JSON.stringify({ choices: [{ message: { content: answer } }] })));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      await start("Your own server");
      await editor.answer("address", `http://127.0.0.1:${server.address().port}/v1`);
      await editor.answer("model's name", "local-sage");
      await editor.answer("The key", "made-up");
      await press(dialog("local-sage at http://127.0.0.1"), "Send");
      await editor.notifications("local-sage found 1 conflict").waitFor();
    } finally {
      server.close();
    }
    assert.deepEqual(keys, ["Bearer made-up"]);
    const settings = await editor.api((vscode) => JSON.stringify(vscode.workspace.getConfiguration("stilltrue")));
    assert.doesNotMatch(settings, /made-up/);
  });
});
