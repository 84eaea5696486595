import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { findChromium, RIG } from "../../../scripts/lib/rig.mjs";
import { ROOT, run, venv, which } from "../../../scripts/lib/shell.mjs";
import { Probe } from "./probe.mjs";

const TEST_EXTENSIONS = join(ROOT, "extension/test/extensions");
// All that the editor finds on its PATH: no Python, and no coding agent.
const TOOLS = ["git", "sh", "bash", "env", "ps", "sed", "grep", "cat", "uname"];
const SERVER_FLAGS = [
  "--bind-addr=127.0.0.1:0",
  "--auth=none",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
  "--disable-getting-started-override",
  "--ignore-last-opened",
];
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const STORES = "cookies,local_storage,indexeddb,cache_storage,service_workers";
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "git.enabled": false,
  "typescript.validate.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "typescript.tsserver.useSyntaxServer": "always",
  "stilltrue.review.offer": false,
  "remote.autoForwardPorts": false,
  "terminal.integrated.enablePersistentSessions": false,
};

/** One code-server and one Chromium for all the tests, with an empty home folder and environment. */
class Rig {
  async start(vsix, { source }) {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "stilltrue-")));
    this.home = this.#made("home");
    this.bin = this.#made("bin");
    for (const tool of TOOLS) {
      symlinkSync(which(tool), join(this.bin, tool));
    }
    if (source) {
      // .venv may have been made for another checkout.
      const script = `#!/bin/sh\nPYTHONPATH='${join(ROOT, "server")}' exec '${venv("stilltrue")}' "$@"\n`;
      writeFileSync(join(this.bin, "stilltrue"), script, { mode: 0o755 });
    }
    this.probe = new Probe(join(this.folder, "probe"));
    this.env = { HOME: this.home, PATH: this.bin, LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
    // Without VSCODE_CLI, the editor would take its environment from a login shell.
    const env = { ...this.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", STILLTRUE_TEST_PROBE: this.probe.path };
    env.NODE_COMPILE_CACHE = this.#made("compiled"); // each window starts an extension host

    const extensions = this.#made("extensions");
    for (const name of readdirSync(TEST_EXTENSIONS)) {
      cpSync(join(TEST_EXTENSIONS, name), join(extensions, name), { recursive: true });
    }
    // The code-server wrapper breaks on a path with spaces.
    const node = join(RIG, "bin/node");
    const args = [
      join(RIG, "share/code-server/out/node/entry.js"),
      `--user-data-dir=${this.#made("user")}`,
      `--extensions-dir=${extensions}`,
      `--config=${join(this.folder, "config.yaml")}`,
    ];
    run(node, [...args, "--install-extension", vsix], { env, stdio: ["ignore", "ignore", "inherit"] });
    this.server = spawn(node, [...args, ...SERVER_FLAGS], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    process.once("exit", () => this.#endServer());
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => process.exit(1));
    }
    [this.host, this.browser] = await Promise.all([
      listeningHost(this.server),
      // A profile on disk keeps the editor's compiled scripts from one window to the next.
      chromium.launchPersistentContext(this.#made("profile"), {
        executablePath: findChromium(),
        args: BROWSER_FLAGS,
        env: { HOME: this.#made("browser") },
        viewport: { width: 1280, height: 760 },
        permissions: ["clipboard-read", "clipboard-write"],
      }),
    ]);
  }

  /** A page that has nothing of what earlier windows stored. */
  async newPage() {
    const page = await this.browser.newPage();
    const session = await this.browser.newCDPSession(page);
    await session.send("Storage.clearDataForOrigin", { origin: `http://${this.host}`, storageTypes: STORES });
    await session.detach();
    return page;
  }

  async stop() {
    await this.browser?.close();
    this.probe?.server.close();
    this.#endServer();
  }

  writeSettings(settings) {
    writeFileSync(join(this.#made("user/User"), "settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
    writeFileSync(join(this.#made("user/Machine"), "settings.json"), "{}");
  }

  /** What the extension logged in the newest window. */
  log() {
    const folder = join(this.folder, "user/logs");
    const newest = readdirSync(folder, { recursive: true })
      .filter((path) => path.endsWith("Stilltrue.log"))
      .map((path) => join(folder, path))
      .sort((a, b) => statSync(b).birthtimeMs - statSync(a).birthtimeMs)[0];
    return newest ? readFileSync(newest, "utf8") : "";
  }

  #made(name) {
    mkdirSync(join(this.folder, name), { recursive: true });
    return join(this.folder, name);
  }

  #endServer() {
    if (this.server) {
      process.kill(-this.server.pid, "SIGKILL");
      this.server = undefined;
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

function listeningHost(server) {
  const listening = new Promise((resolve) =>
    createInterface(server.stdout).on("line", (line) => {
      const found = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line);
      return found && resolve(found[1]);
    }),
  );
  const ended = once(server, "exit").then(() => Promise.reject(new Error("code-server ended.")));
  return Promise.race([listening, ended]);
}

export const rig = new Rig();
