// Everything here runs before node_modules exists, so it imports only Node's own modules.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure, ROOT, run, step, venv } from "./shell.mjs";

export const LOCK = "scripts/requirements.txt";
const PYTHONS = [["python3"], ["python"], ["py", "-3"], ...[14, 13, 12, 11].map((minor) => [`python3.${minor}`])];

/** Installs what is missing or out of date. */
export function install() {
  unlessCurrent("node_modules", ["package-lock.json"], () => {
    step("Installing the Node packages");
    npm("ci", "--no-audit", "--no-fund", "--loglevel=error");
  });
  unlessCurrent(".venv", [LOCK, "pyproject.toml"], () => {
    step("Installing the Python packages into .venv");
    if (!existsSync(venv("python"))) {
      const [python, ...args] = findPython();
      run(python, [...args, "-m", "venv", ".venv"]);
    }
    pip("install", "--require-hashes", "--no-deps", "--no-compile", "--requirement", LOCK);
    pip("install", "--no-deps", "--no-build-isolation", "--editable", ".");
  });
}

export function pip(...args) {
  // An environment that uv made has no pip.
  if (attempt(venv("python"), ["-m", "pip", "--version"]).status !== 0) {
    run(venv("python"), ["-m", "ensurepip"]);
  }
  run(venv("python"), ["-m", "pip", "--quiet", "--disable-pip-version-check", ...args]);
}

export function npm(...args) {
  if (!process.env.npm_execpath) {
    throw new Failure("Run this script through npm: see the scripts in package.json.");
  }
  run(process.execPath, [process.env.npm_execpath, ...args]);
}

function findPython() {
  const recent = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  const found = PYTHONS.find(([python, ...args]) => attempt(python, [...args, ...recent]).status === 0);
  if (!found) {
    throw new Failure("Building Stilltrue needs Python 3.11 or newer on PATH.");
  }
  return found;
}

function unlessCurrent(folder, inputs, work) {
  const stamp = join(ROOT, folder, ".installed");
  const hash = createHash("sha256");
  for (const path of inputs) {
    hash.update(readFileSync(join(ROOT, path)));
  }
  const wanted = hash.digest("hex");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    work();
    writeFileSync(stamp, wanted);
  }
}
