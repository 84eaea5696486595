// Runs extension/test/*.test.mjs in one real editor: `test-editor.mjs [--source | --vsix FILE] [NAME...]`.
// With --source the .vsix holds no frozen server, and the one in .venv runs instead. --vsix takes one that is built.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { rig } from "../extension/test/rig/rig.mjs";
import { ROOT } from "./lib/shell.mjs";
import { buildVsix } from "./lib/vsix.mjs";

const TESTS = join(ROOT, "extension/test");
const options = { source: { type: "boolean" }, vsix: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const files = positionals.length
  ? positionals.map((name) => `${name}.test.mjs`)
  : readdirSync(TESTS).filter((name) => name.endsWith(".test.mjs"));
const vsix = values.vsix ?? (await buildVsix({ frozen: !values.source }));

describe("editor", async () => {
  before(() => rig.start(vsix, values));
  after(() => rig.stop());
  for (const file of files) {
    await import(pathToFileURL(join(TESTS, file)));
  }
});
