// Builds into dist/: the .vsix for this platform, or with --neutral the one without a server, and the wheel.

import { parseArgs } from "node:util";
import { install, pip } from "./lib/install.mjs";
import { main } from "./lib/shell.mjs";

await main(async () => {
  const { values } = parseArgs({ options: { neutral: { type: "boolean" } } });
  install();
  const { buildVsix } = await import("./lib/vsix.mjs");
  await buildVsix({ frozen: !values.neutral });
  if (values.neutral) {
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir=dist", ".");
  }
});
