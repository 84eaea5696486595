// Pins the Python packages, with hashes and without addresses. Run it after a change to pyproject.toml.

import { LOCK, pip } from "./lib/install.mjs";
import { main, run, venv } from "./lib/shell.mjs";

await main(() => {
  pip("install", "uv");
  const inputs = ["pyproject.toml", "--group=dev", "-"];
  const flags = [
    "--universal",
    "--python-version=3.11",
    "--generate-hashes",
    "--no-header",
    "--no-annotate",
    "--quiet",
  ];
  run(venv("uv"), ["pip", "compile", ...inputs, ...flags, `--output-file=${LOCK}`], {
    // The build backend is pinned too, so that installing the project itself downloads nothing unchecked.
    input: "hatchling\neditables\n",
    stdio: ["pipe", "inherit", "inherit"],
  });
});
