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

function helpers(editor) {
  return {
    model: (changes = {}) =>
      editor.api(
        async (vscode, given) =>
          Object.assign(await vscode.extensions.getExtension("test.fake-model").activate(), given),
        changes,
      ),
    dialog: (text) => editor.page.locator(".monaco-dialog-box", { hasText: text }),
    press: (within, name) => within.getByRole("button", { name, exact: true }).click(),
    squiggle: () => editor.page.locator(".monaco-editor .squiggly-warning").first(),
  };
}

suite("review", { files, open: "CLAUDE.md" }, (editor, test) => {
  const { model, dialog, press, squiggle } = helpers(editor);
  const start = async (way) => {
    await editor.run("notifications.clearAll");
    await editor.palette("Stilltrue: Deep Review");
    await editor.pick(way);
  };
  const ofNotes = () => editor.pick("against each other");

  test("it says what it will send before the first call, and can be cancelled", async () => {
    await model();
    await start("Fake Sage");
    await ofNotes();
    await dialog(/tokens in 1 question.*CLAUDE\.md, DECISIONS\.md/s).waitFor();
    await editor.screenshot("review asks first");
    assert.deepEqual((await model()).prompts, []);
    await press(dialog("Fake Sage"), "Send");
    await eventually(async () => assert.equal((await model()).prompts.length, 1));
    await editor.notified("Question 1 of 1", "Cancel");
    await editor.notified("Cancelled.");
    assert.deepEqual(await editor.findings("CLAUDE.md"), []);
  });

  test("what the model finds becomes a warning, and a check that it proposes is added on request", async () => {
    await model({ answer });
    await start("Fake Sage");
    await ofNotes();
    await press(dialog("Fake Sage"), "Send");
    await editor.notified("found 1 conflict", "See Proposed Checks");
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
    await ofNotes();
    await editor.notified("The question is copied");
    const [verdict] = (await editor.clipboard()).match(/v[0-9a-f]{6}(?=, contradiction)/);
    await editor.notified("The question is copied", "Take the Answer");
    await editor.notified("it is the question");
    const opinions = [{ verdict, conflict: false, confidence: "high", reason: "Two kinds of gem." }];
    await editor.api(
      (vscode, text) => vscode.env.clipboard.writeText(text),
      JSON.stringify({ findings: [], opinions }),
    );
    await editor.notified("it is the question", "Take the Answer");
    await eventually(async () => assert.equal((await editor.findings("CLAUDE.md"))[0].severity, "information"));
    await editor.run("notifications.clearAll");
    await editor.run("editor.action.hideHover");
    await (await editor.hover("CLAUDE.md", "picked up")).getByText("disputed by chat: Two kinds of gem.").waitFor();
  });

  test("an endpoint is set up once, a refused key leads to its cure, and the key stays out of the settings", async () => {
    const keys = [];
    const server = createServer((request, response) => {
      keys.push(request.headers.authorization);
      response.statusCode = request.headers.authorization === "Bearer made-up" ? 200 : 401;
      request.resume().on("end", () => response.end(JSON.stringify({ choices: [{ message: { content: answer } }] })));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      await start("Your own server");
      await editor.answer("address", "localhost:11434");
      await editor.answer("starts with http://", `http://127.0.0.1:${server.address().port}/v1`);
      await editor.answer("model's name", "local-sage");
      await editor.answer("The key", "mistyped");
      await ofNotes();
      await press(dialog("local-sage at http://127.0.0.1"), "Send");
      await editor.notified("Check the key in “Stilltrue: Set Review Endpoint”");
      await editor.screenshot("review key refused");
      await editor.notified("Check the key", "Set Key");
      await editor.answer("The key", "made-up");
      await press(dialog("local-sage at http://127.0.0.1"), "Send");
      await editor.notified("local-sage found 1 conflict");
    } finally {
      server.close();
    }
    assert.deepEqual(keys, ["Bearer mistyped", "Bearer made-up"]);
    const settings = await editor.api((vscode) => JSON.stringify(vscode.workspace.getConfiguration("stilltrue")));
    assert.doesNotMatch(settings, /made-up/);
  });
});

const shop = {
  "DECISIONS.md": "# Decisions\n\n- A basket holds ten items at most.\n- Guests can pay without an account.\n",
  "src/basket.js": "export function isFull(basket) {\n  return basket.length >= 10;\n}\n",
};
const offered = { files: shop, git: true, open: "DECISIONS.md", settings: { "stilltrue.review.offer": true } };

suite("review by itself", offered, (editor, test) => {
  const { model, squiggle } = helpers(editor);
  const answered = new Set();
  /** Waits for a new prompt that holds `words`, and returns a function that answers it. */
  const asked = (words) =>
    eventually(async () => {
      const { prompts } = await model();
      const index = prompts.findIndex((prompt, each) => !answered.has(each) && prompt.includes(words));
      assert.notEqual(index, -1, `no prompt holds ${words}`);
      answered.add(index);
      return (reply) =>
        editor.api(
          (vscode, ...given) => vscode.extensions.getExtension("test.fake-model").exports.give(...given),
          index,
          JSON.stringify({ question: /^END (\w+)/m.exec(prompts[index])[1], ...reply(prompts[index]) }),
        );
    });
  const onBasket = (quote, verdict) => (prompt) => {
    const ids = (pattern) => [...prompt.matchAll(pattern)].map(([, id]) => Number(id));
    const [id] = ids(/^#(\d+) .*basket/gm);
    return { entries: [{ id, on: [["src/basket.js", 2, quote]], ...verdict }], skip: ids(/^#(\d+) (?!.*basket)/gm) };
  };
  const status = (text) => editor.statusItem("review").filter({ hasText: text });

  test("after one yes, a saved contradiction shows, and a commit's entry goes from verified to due to false", async () => {
    await editor.notified(/Let Fake Sage review.*DECISIONS\.md now \(about [\d,]+ tokens/);
    await editor.screenshot("review offer");
    assert.deepEqual((await model()).prompts, []);
    await editor.notified("Let Fake Sage review", "Notes and Code");
    await editor.run("notifications.clearAll");
    await (await asked('"findings"'))(() => ({ findings: [] }));
    await (await asked(">= 10"))(onBasket("length >= 10", { verdict: "holds" }));
    await editor.run("stilltrue.decisions.focus");
    await editor.summarised("Nothing found wrong: 1 verified");
    await editor.marked("verified", 1);
    await editor.decision("verified", "ten items").getByRole("link", { name: "basket.js:2" }).click();
    await editor.page.locator(".tab.active", { hasText: "basket.js" }).waitFor();
    await (await editor.hover("src/basket.js", "isFull")).getByText(/ten items at most.*verified/).waitFor();

    await editor.open("DECISIONS.md");
    await editor.type("- Checkout is for signed-in customers only.\n");
    await editor.run("workbench.action.files.save");
    const a = { path: "DECISIONS.md", line: 4, quote: "pay without an account" };
    const b = { path: "DECISIONS.md", line: 5, quote: "signed-in customers only" };
    const reason = "Guests may pay in one, and must sign in by the other.";
    const findings = [{ a, b, reason, rule: "contradiction", confidence: "high" }];
    await (await asked("signed-in"))(() => ({ findings }));
    await squiggle().waitFor();
    await status(/Review · [\d.]+k tokens/).hover();
    await editor.page.getByText("tokens spent today").waitFor();
    await editor.screenshot("review on save");

    editor.write("src/basket.js", shop["src/basket.js"].replace("10", "25"));
    await editor.decision("due", "ten items").waitFor();
    await editor.page.locator(".codelens-decoration", { hasText: /Verify.this.again/ }).waitFor();
    editor.commit("Allow larger baskets");
    const judge = await asked(">= 25");
    await status("Reviewing").waitFor();
    await editor.screenshot("review due");
    const fault = { wrong: "ten items", fix: "25 items", reason: "A basket is full at 25 items.", sure: true };
    await judge(onBasket("length >= 25", { verdict: "false", ...fault }));
    await editor.warned("DECISIONS.md", "contradiction", "contradiction", "stale-claim");
    await editor.marked("false", 1);
    await (await editor.hover("DECISIONS.md", "ten items")).getByText("A basket is full at 25").first().waitFor();
    await editor.screenshot("review false");
    await editor.quickFix("25 items");
    await editor.warned("DECISIONS.md", "contradiction", "contradiction");
    assert.match(await editor.text("DECISIONS.md"), /holds 25 items at most/);

    await status("Review").click();
    await editor.page.locator(".quick-input-list", { hasText: "Turn Off" }).waitFor();
    await editor.screenshot("review menu");
    await editor.pick("Pause");
    await status("Review paused").waitFor();
  });
});
