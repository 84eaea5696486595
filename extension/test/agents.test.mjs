import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventually, suite } from "./rig/editor.mjs";

const files = { "DECISIONS.md": "# Decisions\n\n## D-1: Do not use axios\n" };
const own = '{\n  "theme": "dark"\n}\n';

suite("agents", { files, git: true, settings: { "chat.disableAIFeatures": false } }, (editor, test) => {
  const inHome = (path) => join(editor.home, path);
  const put = (path, text) => {
    mkdirSync(dirname(inHome(path)), { recursive: true });
    writeFileSync(inHome(path), text);
  };
  const settings = () => readFileSync(inHome(".gemini/settings.json"), "utf8");
  const start = async (command, agent, scope = "For me") => {
    await editor.palette(`Stilltrue: ${command} Agent`);
    await editor.pick(agent);
    await editor.pick(scope);
  };
  const question = () => editor.page.locator(".quick-input-widget:visible", { hasText: "Make these changes?" });
  const acknowledge = (hasText) =>
    editor.page.locator(".monaco-dialog-box", { hasText }).getByRole("button", { name: "OK" }).click();

  test("it shows the diff, and Escape writes nothing", async () => {
    put(".gemini/settings.json", own);
    await start("Connect", "Gemini CLI");
    await question().waitFor();
    assert.match(await editor.api((vscode) => vscode.window.activeTextEditor.document.getText()), /\+.*hook gemini/);
    await editor.screenshot("connect shows the diff");
    await editor.page.keyboard.press("Escape");
    await question().waitFor({ state: "hidden" });
    assert.equal(settings(), own);
  });

  test("the hook that it writes briefs the agent, and disconnecting restores the file", async () => {
    await start("Connect", "Gemini CLI");
    await editor.pick("change ~/.gemini/settings.json");
    await acknowledge("Gemini CLI is connected");
    const { command } = JSON.parse(settings()).hooks.SessionStart[0].hooks[0];
    const input = '{"hook_event_name": "SessionStart", "session_id": "s"}';
    const options = { cwd: editor.folder, env: { HOME: editor.home, PATH: "/usr/bin:/bin" }, input, encoding: "utf8" };
    await eventually(() => assert.match(execFileSync("sh", ["-c", command], options), /Do not use axios/));

    await start("Disconnect", "Gemini CLI");
    await editor.pick("change ~/.gemini/settings.json");
    await editor.notified("Gemini CLI is disconnected");
    assert.equal(settings(), own);
  });

  test("a project's files name no path, and what is left to do is said", async () => {
    await start("Connect", "Codex", "For this project");
    await editor.pick("create .codex/hooks.json");
    await acknowledge(/\/hooks.*Commit these files/s);
    assert.match(editor.read(".codex/config.toml"), /command = "stilltrue"/);
  });

  test("a file that does not parse is reported", async () => {
    put(".cursor/mcp.json", "{");
    await start("Connect", "Cursor");
    await editor.notified("~/.cursor/mcp.json is not valid JSON");
    assert.ok(!existsSync(inHome(".cursor/hooks.json")));
  });

  test("the editor lists the MCP server, starts it and finds its tools", async () => {
    await editor.palette("MCP: List Servers");
    await editor.page.getByPlaceholder("Select an MCP Server").waitFor();
    await editor.pick("Stilltrue");
    await editor.pick("Start Server");
    await eventually(async () => {
      const tools = await editor.api((vscode) => vscode.lm.tools.map(({ name }) => name));
      assert.ok(
        tools.some((name) => name.endsWith("record_decision")),
        String(tools),
      );
    });
  });
});
