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
    await editor.page.getByText("There are no notes here yet").waitFor();
    assert.equal(await editor.notifications().count(), 0);
    await editor.screenshot("no notes");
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
    assert.equal(await editor.notifications(/could not|stopping|crashed/).count(), 0);
  });

  test("Restart Server starts a new one", async () => {
    const old = await serverPid(editor);
    await editor.palette("Stilltrue: Restart Server");
    await eventually(async () => assert.notEqual(await serverPid(editor), old));
  });

  test("a server that cannot start gives one message, which says why and what to do", async () => {
    await editor.run("notifications.clearAll");
    await editor.configure("stilltrue.server.path", editor.path("missing"));
    await editor.notifications(/could not start: .*missing was not found\. Correct or clear/).waitFor();
    await editor.screenshot("cannot start");
    assert.equal(await editor.notifications().count(), 1);
    await editor.palette("Stilltrue: Show Log");
    await eventually(async () => assert.match(await editor.page.locator(".part.panel").innerText(), /was\snot\sfound/));
  });

  test("the walkthrough opens", async () => {
    await editor.run("workbench.action.closePanel");
    await editor.run("notifications.clearAll");
    await editor.palette("Welcome: Open Walkthrough...");
    await editor.pick("Get started with Stilltrue");
    await editor.webview().getByText("Warnings carry their evidence").waitFor({ state: "attached" });
    await editor.screenshot("walkthrough");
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
      await editor.page.getByRole("treeitem", { name: "web", exact: true }).waitFor();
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
