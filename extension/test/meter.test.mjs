import assert from "node:assert/strict";
import { eventually, suite } from "./rig/editor.mjs";
import { transcript } from "./rig/transcript.mjs";

const files = {
  "DECISIONS.md": "# Decisions\n\n## D-1: Never use httpx\n",
  "PLAN.md": "# Plan\n\n- [ ] Add retries to the client\n",
};

suite("meter", { files, open: "DECISIONS.md" }, (editor, test) => {
  const meter = () => editor.statusItem("meter");
  const shows = (text, zone) =>
    eventually(async () => {
      assert.match(await meter().innerText(), text);
      assert.match(await meter().getAttribute("aria-label"), new RegExp(`Context meter. ${zone}`));
      const kind = /(warning|error)-kind/.exec(await meter().getAttribute("class"))?.[1];
      assert.equal(kind, { Amber: "warning", Red: "error" }[zone]);
    });
  let first;

  test("with no transcript it shows what the notes and the plan cost", async () => {
    await shows(/No session · notes: ~\d+ tokens/, "Session unknown");
  });

  test("it goes green, amber and red as the transcript grows", async () => {
    first = transcript(editor, "first");
    first.turn("Add retries to the <b>client</b>", 24_000);
    await shows(/▰▱▱▱▱ 12% · 24k\/200k/, "Green");
    await editor.screenshot("meter green");
    for (let turn = 2; turn <= 12; turn++) {
      first.turn(`Step ${turn}`, 24_000 + turn * 7000);
      if (turn === 6) {
        first.tool("Write", { file_path: ".checkpoints/main.checkpoint.json", content: "{}" }, "Written");
      }
    }
    await shows(/▰▰▰▱▱ 54% · 108k\/200k/, "Amber");
    assert.equal((await editor.notifications()).length, 0);
    first.turn("Step 13", 150_000);
    await shows(/75% · 150k\/200k/, "Red");
  });

  test("entering red offers a handoff, once", async () => {
    await editor.notified(/Write Handoff.*in the red|in the red.*Write Handoff/s);
    await editor.screenshot("meter red");
    await editor.run("notifications.clearAll");
    first.turn("Step 14", 164_000);
    await shows(/82%/, "Red");
    assert.equal((await editor.notifications()).length, 0);
  });

  test("a compaction leaves it amber, with no figure until the next reply", async () => {
    first.compact();
    await shows(/compacted · –\/200k/, "Amber");
    for (let turn = 15; turn <= 21; turn++) {
      first.turn(
        `Step ${turn}`,
        30_000 + (turn - 15) * 6000,
        turn === 17 ? "I'll use httpx for the retries." : "Done.",
      );
      if (turn > 18) {
        first.tool("Read", { file_path: "src/client.py" }, "import requests\n".repeat(1500));
        first.tool("Bash", { command: "pytest" }, ".".repeat(9000));
      }
    }
    first.turn("From now on every call has a timeout.", 74_000);
    await shows(/37% · 74k\/200k.*Checkpoint\?/s, "Amber");
  });

  test("the tooltip gives the reason, and a click the next step", async () => {
    const tooltip = editor.page.locator(".monaco-hover:visible", { hasText: "compaction" });
    // A new reading closes it.
    await eventually(async () => {
      await editor.page.mouse.move(0, 0);
      await meter().hover();
      assert.match(await tooltip.innerText({ timeout: 5000 }), /Amber:\s1\scompaction.*Claude\sCode\s\(first.*active/s);
    });
    await editor.screenshot("meter tooltip");
    await meter().click();
    const rows = editor.page.locator(".quick-input-list .monaco-list-row:visible");
    await eventually(async () => assert.match(await rows.first().innerText(), /Record Decision/));
    await editor.pick("Show Session");
  });

  test("Show Session draws the chart in a dark and a light theme", async () => {
    const page = editor.webview();
    await page.getByRole("img", { name: /Tokens by turn\. 22 turns/ }).waitFor();
    // The page is drawn anew as the session ages.
    await eventually(async () => {
      for (const [kind, count] of Object.entries({ compaction: 1, checkpoint: 1, signal: 2 })) {
        assert.equal(await page.locator(`.mark.${kind}`).count(), count, kind);
      }
      assert.match(await page.locator("main").innerText(), /proposed HTTPX, which D-1 rules out/);
      assert.match(await page.locator("details").textContent(), /<b>client<\/b>/);
    });
    await page.getByText("Tokens by turn, as a table").click();
    first.turn("Step 23", 74_000);
    await page.getByRole("cell", { name: "Step 23" }).waitFor(); // the table has stayed open
    await editor.run("stilltrue.session.focus");
    await editor.page.locator(".pane-header", { hasText: "Decisions" }).click();
    for (const theme of ["Dark", "Light"]) {
      await editor.configure("workbench.colorTheme", `${theme} Modern`);
      for (const inner of [page, editor.view()]) {
        await inner.locator(`body.vscode-${theme.toLowerCase()} .chart`).waitFor();
      }
      await editor.page
        .locator(".part.statusbar")
        .evaluate((bar) => Promise.allSettled(bar.getAnimations().map((a) => a.finished)));
      await editor.screenshot(`session ${theme}`);
    }
  });

  test("a new session is green again, and Choose Session pins the old one", async () => {
    transcript(editor, "second").turn("Start on the basket", 18_000);
    await shows(/9% · 18k\/200k/, "Green");
    await editor.page.locator(".part.statusbar").click({ position: { x: 500, y: 10 } });
    await editor.palette("Stilltrue: Choose Session");
    await editor.page.locator(".quick-input-list").getByText("Start on the basket").waitFor();
    await editor.screenshot("choose session");
    await editor.pick("Add retries");
    await shows(/37% · 74k/, "Amber");
  });

  test("Record Decision offers what was decided in the chat, which ends the prompt for a checkpoint", async () => {
    await editor.palette("Stilltrue: Record Decision");
    await editor.pick("From now on every call has a timeout.");
    for (const prompt of ["What was decided?", "Why?"]) {
      await editor.page
        .locator(".quick-input-widget:visible", { hasText: prompt })
        .locator("input:focus")
        .press("Enter");
    }
    await eventually(async () => assert.match(await editor.text("DECISIONS.md"), /D-2.*every call has a timeout/));
    await eventually(async () => assert.doesNotMatch(await meter().innerText(), /Checkpoint/));
  });
});
