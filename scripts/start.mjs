// Builds the .vsix, prints the findings for the example, and opens it in an editor profile of its own.

import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { install } from "./lib/install.mjs";
import { attempt, BUILD, Failure, isProgram, main, ROOT, run, step, venv, which } from "./lib/shell.mjs";

const EXAMPLE = join(ROOT, "examples/invoicer");
const PROFILE = join(BUILD, "profile");
const PROFILE_FLAGS = ["--user-data-dir", join(PROFILE, "user"), "--extensions-dir", join(PROFILE, "extensions")];
const MAC_EDITORS = [
  "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
  "/Applications/Cursor.app/Contents/Resources/app/bin/cursor",
];

/** Returns the .vsix, and the settings that it needs. */
async function build() {
  const { buildVsix } = await import("./lib/vsix.mjs");
  try {
    return { vsix: await buildVsix({ frozen: true }), settings: {} };
  } catch (error) {
    if (!(error instanceof Failure)) {
      throw error;
    }
    console.log(`${error.message}\nThis Python cannot be frozen, so the extension will use the server in .venv.`);
    return { vsix: await buildVsix({ frozen: false }), settings: { "stilltrue.server.path": venv("stilltrue") } };
  }
}

function prepareProfile(editor, { vsix, settings }, flags = []) {
  mkdirSync(join(PROFILE, "user/User"), { recursive: true });
  const quiet = { "workbench.startupEditor": "none", "git.openRepositoryInParentFolders": "never" };
  writeFileSync(join(PROFILE, "user/User/settings.json"), JSON.stringify({ ...quiet, ...settings }));
  run(editor, [...PROFILE_FLAGS, ...flags, "--install-extension", vsix, "--force"]);
}

function openDesktop(editor, built) {
  prepareProfile(editor, built);
  run(editor, [...PROFILE_FLAGS, "--new-window", EXAMPLE, join(EXAMPLE, "DECISIONS.md")]);
}

function serve(codeServer, built) {
  const flags = ["--config", join(PROFILE, "config.yaml")];
  prepareProfile(codeServer, built, flags);
  const password = randomUUID();
  console.log(`Open the address below. The password is ${password}. Ctrl+C ends it.`);
  const serving = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", EXAMPLE];
  attempt(codeServer, [...PROFILE_FLAGS, ...flags, ...serving], {
    stdio: "inherit",
    env: { ...process.env, PASSWORD: password },
  });
}

await main(async () => {
  install();
  step("Building the extension");
  const built = await build();

  step(`stilltrue check ${relative(ROOT, EXAMPLE)}`);
  run(venv("stilltrue"), ["check", EXAMPLE], { ok: [0, 1] });

  step("Opening the example");
  const desktop = which("code", "cursor", "codium") ?? MAC_EDITORS.find(isProgram);
  const codeServer = which("code-server");
  if (desktop) {
    openDesktop(desktop, built);
  } else if (codeServer && process.stdin.isTTY) {
    serve(codeServer, built);
  } else {
    console.log(codeServer ? "Run this in a terminal to open it in code-server." : "No editor was found on PATH.");
  }
  console.log(`To use it in your own editor: code --install-extension ${relative(ROOT, built.vsix)}`);
});
