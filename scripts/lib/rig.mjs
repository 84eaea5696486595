// The programs that the tests drive: a real VS Code, a browser for it, Neovim and actionlint.

import { join } from "node:path";
import { CONDA, createEnvironment } from "./conda.mjs";
import { attempt, BUILD, isProgram, step, WINDOWS, which } from "./shell.mjs";

/** A conda environment. */
export const RIG = process.env.STILLTRUE_TEST_RIG ?? join(BUILD, "rig");
const PACKAGES = { "code-server": "4.114", nvim: "0.12", actionlint: "1" };
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export function findChromium() {
  return which("google-chrome", "chromium", "chromium-browser") ?? [MAC_CHROME].find(isProgram);
}

export function inRig(program) {
  return [join(RIG, "bin", program)].find(isProgram);
}

/** Installs what it can. The caller looks for what it needs afterwards. */
export function installRig() {
  if (CONDA && !WINDOWS && !Object.keys(PACKAGES).every(inRig)) {
    step("Installing code-server, Neovim and actionlint from conda-forge");
    const wanted = Object.entries(PACKAGES).map(([name, version]) => `${name}=${version}`);
    createEnvironment(RIG, wanted);
  }
  // Only root, which in practice means a container, gets a system package without being asked.
  if (!findChromium() && process.getuid?.() === 0 && which("apt-get")) {
    step("Installing Chromium");
    const options = {
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    };
    attempt("apt-get", ["update"], options);
    attempt("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core"], options);
  }
}
