// Everything here runs before node_modules exists, so it imports only Node's own modules.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { CONDA, createEnvironment } from "./conda.mjs";
import { attempt, Failure, ROOT, run, step, venv } from "./shell.mjs";

export const LOCK = "scripts/requirements.txt";
const FREEZER = "build/freezer";
const GLIBC_MINOR = 28; // as VS Code needs: RHEL 8, Debian 10 and Ubuntu 20.04 have it
const PINNED = ["install", "--require-hashes", "--no-deps", "--no-compile", "--requirement", LOCK];
const EDITABLE = ["install", "--no-deps", "--no-build-isolation", "--editable", "."];
const QUIET_PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"];
const PYTHONS = [["python3"], ["python"], ["py", "-3"], ...[14, 13, 12, 11].map((minor) => [`python3.${minor}`])];

/** Installs what is missing or out of date. */
export function install() {
  installNode();
  installPython();
}

export function installNode() {
  unlessCurrent("node_modules", ["package-lock.json"], () => {
    step("Installing the Node packages");
    npm("ci", "--no-audit", "--no-fund", "--loglevel=error");
  });
}

export function installPython() {
  unlessCurrent(".venv", [LOCK, "pyproject.toml"], () => {
    step("Installing the Python packages into .venv");
    if (!existsSync(venv("python"))) {
      const [python, ...args] = findPython();
      run(python, [...args, "-m", "venv", ".venv"]);
    }
    pip(...PINNED);
    pip(...EDITABLE);
  });
}

/**
 * The Python to freeze, and the glibc that the result must run on. A system's own Python needs that system's glibc,
 * and so do the wheels that pip would choose there. conda-forge builds for an old one.
 */
export function freezer() {
  if (process.platform !== "linux" || !CONDA) {
    return { python: venv("python") };
  }
  const python = join(ROOT, FREEZER, "bin/python");
  unlessCurrent(FREEZER, [LOCK, "pyproject.toml"], () => {
    step(`Installing a Python for glibc 2.${GLIBC_MINOR} into ${FREEZER}`);
    rmSync(join(ROOT, FREEZER), { recursive: true, force: true });
    if (!createEnvironment(join(ROOT, FREEZER), ["python=3.11", "pip"])) {
      throw new Failure("conda-forge's Python could not be installed.");
    }
    const tags = [`manylinux_2_${GLIBC_MINOR}`, "manylinux_2_24", "manylinux2014"];
    const wheels = ["--only-binary=:all:", ...tags.map((tag) => `--platform=${tag}_${machine()}`)];
    const into = ["--upgrade", `--target=${FREEZER}/lib/python3.11/site-packages`];
    const options = { env: { ...process.env, PIP_ROOT_USER_ACTION: "ignore" } };
    run(python, [...QUIET_PIP, ...PINNED, ...wheels, ...into], options);
    run(python, [...QUIET_PIP, ...EDITABLE], options);
  });
  return { python, glibc: `2.${GLIBC_MINOR}` };
}

export function pip(...args) {
  // An environment that uv made has no pip.
  if (attempt(venv("python"), ["-m", "pip", "--version"]).status !== 0) {
    run(venv("python"), ["-m", "ensurepip"]);
  }
  run(venv("python"), [...QUIET_PIP, ...args]);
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
