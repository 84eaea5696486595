// Runs every check, and goes on after a failure. With --all, a check that cannot run here is a failure too.

import { parseArgs } from "node:util";
import { installNode, installPython, npm } from "./lib/install.mjs";
import { findChromium, inRig, installRig, RIG } from "./lib/rig.mjs";
import { Failure, inBackground, main, run, step, venv } from "./lib/shell.mjs";

const CONDA = "Install micromamba, mamba or conda (on Linux or macOS), and run this again.";
const PYTEST = ["-m", "pytest", "--quiet", "--numprocesses=auto", "--dist=worksteal", "-rfEs"];

/** In order. Those that use one core come first, beside pytest. The editor has the machine to itself. */
function checks(pytest) {
  const python = (...args) => run(venv("python"), args, { env: { ...process.env, STILLTRUE_TEST_RIG: RIG } });
  const needs = (program) => !inRig(program) && `${program} is missing. ${CONDA}`;
  const noEditor = needs("code-server") || (!findChromium() && "Install Chromium or Chrome, and run this again.");
  let vsix;
  const build = async () => {
    const { buildVsix } = await import("./lib/vsix.mjs");
    vsix = await buildVsix({ frozen: true });
  };
  const inEditor = () => {
    if (!vsix) {
      throw new Failure("There is no .vsix to test.");
    }
    npm("run", "--silent", "test:editor", "--", "--vsix", vsix);
  };
  return [
    { name: "ruff check", work: () => run(venv("ruff"), ["check"]) },
    { name: "ruff format", work: () => run(venv("ruff"), ["format", "--check"]) },
    { name: "mypy", work: () => python("-m", "mypy") },
    { name: "mypy for Windows", work: () => python("-m", "mypy", "--platform=win32", "--cache-dir=build/mypy-win32") },
    { name: "import direction", work: () => run(venv("lint-imports"), []) },
    { name: "Biome and tsc", work: () => npm("run", "--silent", "lint") },
    { name: "the lock fits pyproject.toml", work: () => python("-m", "pip", "check") },
    { name: "generated files", work: () => python("scripts/generate.py", "--check") },
    { name: "workflows", obstacle: needs("actionlint"), work: () => run(inRig("actionlint"), []) },
    { name: "Neovim", obstacle: needs("nvim"), work: () => python("-m", "pytest", "--quiet", "tests/lsp/neovim.py") },
    { name: "building the .vsix", obstacle: noEditor, work: build },
    { name: "pytest", started: pytest.started, work: pytest.join },
    { name: "the .vsix in a real editor", obstacle: noEditor, work: inEditor },
  ];
}

async function outcome({ name, obstacle, work, started = Date.now() }) {
  if (obstacle) {
    return { name, result: "NOT RUN", detail: obstacle };
  }
  step(name);
  let result = "passed";
  try {
    await work();
  } catch (error) {
    console.error(error.message);
    result = "FAILED";
  }
  return { name, result, detail: `${Math.round((Date.now() - started) / 1000)} s` };
}

await main(async () => {
  const { values } = parseArgs({ options: { all: { type: "boolean" } } });
  installPython();
  const pytest = inBackground(venv("python"), PYTEST, "pytest.log");
  installNode();
  installRig();
  const outcomes = [];
  for (const check of checks(pytest)) {
    outcomes.push(await outcome(check));
  }

  step(`Summary, after ${Math.round(process.uptime())} s`);
  for (const { name, result, detail } of outcomes) {
    console.log(`${result.padEnd(8)} ${name.padEnd(30)} ${detail}`);
  }
  const left = outcomes.filter(({ result }) => result === "NOT RUN").map(({ name }) => name);
  if (left.length) {
    console.log(`\n!!! THESE CHECKS DID NOT RUN: ${left.join(", ")} !!!`);
  }
  if (outcomes.some(({ result }) => result === "FAILED") || (values.all && left.length)) {
    throw new Failure("Not every check passed.");
  }
});
