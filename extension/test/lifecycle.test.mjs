import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { eventually, suite } from "./rig/editor.mjs";

const LOG = "# Decisions\n\n## D-1: Use PostgreSQL as the database\n\nStatus: Accepted\n";
const RIVAL = "- Use SQLite as the database.\n";

/** The server is the child of this window's extension host that runs `lsp`. */
async function serverPid(editor) {
  const host = await editor.api(() => process.pid);
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
  const row = rows
    .map((line) => line.trim().split(/\s+/))
    .find((words) => +words[1] === host && words.at(-1) === "lsp");
  assert.ok(row, "the server is not running");
  return Number(row[0]);
}

suite("lifecycle", { files: { "README.md": "# No notes here\n" }, open: "README.md" }, (editor, test) => {
  test("a folder without notes gets no pop-up, and a view that says what is read", async () => {
    await editor.run("stilltrue.decisions.focus");
    await editor.view().getByText("There are no notes here yet").waitFor();
    assert.deepEqual(await editor.notifications(), []);
    await editor.screenshot("no notes");
  });

  test("the walkthrough leads from there to a first finding, a checkpoint and an agent", async () => {
    const step = (id) => editor.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
    const press = async (id, name) => {
      await editor.palette("Welcome: Open Walkthrough...");
      await editor.pick("Get started with Stilltrue");
      await step(id).locator(".step-title").click();
      await step(id).getByRole("button", { name }).click();
    };
    await press("decisions", "Record a Decision");
    await editor.answer("What was decided?", "Do not use axios.");
    await editor.answer("Why?", "");
    await editor.summarised("Nothing found wrong: 1 not yet reviewed → Verify");
    await editor.marked("not yet reviewed", 1);

    editor.write("total.ts", "");
    await editor.open("total.ts");
    await editor.type('import axios from "axios";\n');
    await editor.warned("total.ts", "dependency-drift");
    await (await editor.hover("total.ts", 'axios";'))
      .getByText(/Do not use axios.*false/)
      .first()
      .waitFor();
    await editor.screenshot("first finding");

    await press("checkpoint", "Create Checkpoint");
    await editor.page.locator(".quick-input-list", { hasText: "Do not use axios" }).waitFor();
    await editor.page.keyboard.press("Escape");
    await press("connect", "Connect Agent");
    await editor.page.locator(".quick-input-list", { hasText: "Claude Code" }).waitFor();
    await editor.page.keyboard.press("Escape");
    for (const id of ["decisions", "finding"]) {
      await step(id).locator(".complete").waitFor();
    }
    assert.equal(await step("connect").locator(".complete").count(), 0, "it was cancelled");
    await editor.screenshot("walkthrough");
    await editor.open("total.ts");
    await editor.run("workbench.action.revertAndCloseActiveEditor");
    await editor.run("workbench.action.closeAllEditors");
    await editor.run("notifications.clearAll");
  });

  test("the editor has no Python and no real home folder", async () => {
    const { HOME, PATH } = await editor.api(() => process.env);
    assert.equal(HOME, editor.home);
    assert.throws(() => execFileSync("/bin/sh", ["-c", "command -v python3 || command -v python"], { env: { PATH } }));
  });

  test("every command in the manifest exists", async () => {
    const missing = await editor.api(async (vscode) => {
      const { commands } = vscode.extensions.getExtension("stilltrue.stilltrue").packageJSON.contributes;
      const registered = await vscode.commands.getCommands();
      return commands.map(({ command }) => command).filter((command) => !registered.includes(command));
    });
    assert.deepEqual(missing, []);
  });

  test("a killed server comes back, with the unsaved text", async () => {
    editor.write("DECISIONS.md", LOG);
    editor.write("AGENTS.md", "");
    await editor.open("AGENTS.md");
    await editor.type(RIVAL);
    await editor.warned("DECISIONS.md", "contradiction");
    const killed = await serverPid(editor);
    process.kill(killed, "SIGKILL");
    await eventually(async () => assert.notEqual(await serverPid(editor), killed));
    await editor.warned("DECISIONS.md", "contradiction");
    await editor.run("workbench.action.files.revert");
    await editor.warned("DECISIONS.md");
    assert.deepEqual(await editor.notifications(), []);
  });

  test("Restart Server starts a new one", async () => {
    const old = await serverPid(editor);
    await editor.palette("Stilltrue: Restart Server");
    await eventually(async () => assert.notEqual(await serverPid(editor), old));
  });

  test("a server that cannot start gives one message, which says why and what to do", async () => {
    await editor.run("notifications.clearAll");
    await editor.configure("stilltrue.server.path", editor.path("missing"));
    await editor.notified(/could not start: .*missing was not found\. Correct or clear/);
    await editor.screenshot("cannot start");
    const told = await editor.notifications();
    assert.equal(told.length, 1, told.join("\n"));
    await editor.view().getByText("Stilltrue is not running").waitFor();
    await editor.notified("could not start", "Show Log");
    await eventually(async () => assert.match(await editor.page.locator(".part.panel").innerText(), /was\snot\sfound/));
  });
});

suite(
  "several folders in restricted mode",
  {
    files: {
      "api/DECISIONS.md": LOG,
      "api/AGENTS.md": RIVAL,
      "web/AGENTS.md": RIVAL,
      "both.code-workspace": JSON.stringify({ folders: [{ path: "api" }, { path: "web" }] }),
    },
    settings: { "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" },
    target: (editor) => ({ workspace: editor.path("both.code-workspace") }),
  },
  (editor, test) => {
    test("each folder is checked by itself", async () => {
      assert.equal(await editor.api((vscode) => vscode.workspace.isTrusted), false);
      await editor.warned("api/AGENTS.md", "contradiction");
      await editor.run("stilltrue.decisions.focus");
      await editor.view().getByRole("heading", { name: "web" }).first().waitFor();
      assert.deepEqual(await editor.findings("web/AGENTS.md"), []);
      await editor.screenshot("several folders");
    });
  },
);

suite(
  "no folder",
  { files: { "DECISIONS.md": LOG, "AGENTS.md": RIVAL }, open: "AGENTS.md", target: () => ({ ew: true }) },
  (editor, test) => {
    test("a note that is opened by itself is checked against its neighbours", async () => {
      assert.equal(await editor.api((vscode) => vscode.workspace.workspaceFolders?.length ?? 0), 0);
      await editor.warned("AGENTS.md", "contradiction");
    });
  },
);
