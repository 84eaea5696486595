// Pins the Python packages, with hashes and without addresses. Run it after a change to pyproject.toml.

import { LOCK, pip } from "./lib/install.mjs";
import { main, run, venv } from "./lib/shell.mjs";

const ALSO = [
  // The build backend, so that installing the project itself downloads nothing unchecked.
  "hatchling",
  "editables",
  // Or the old release that Intel Macs need would be pinned for every system.
  "cryptography>=49; sys_platform != 'darwin' or platform_machine != 'x86_64'",
];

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
    input: ALSO.join("\n"),
    stdio: ["pipe", "inherit", "inherit"],
  });
});
