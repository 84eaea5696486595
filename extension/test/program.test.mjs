// Which program is started. This needs no editor: the editor's API and the language client are stand-ins.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { ROOT } from "../../scripts/lib/shell.mjs";

const WORKS = "#!/bin/sh\necho ready\nread -r line\n";
const TOO_NEW = "#!/bin/sh\necho 'GLIBC_2.99 not found' >&2\nexit 1\n";

class LanguageClient {
  constructor(_id, _name, streams) {
    this.start = async () => once((await streams()).reader, "data");
    this.dispose = async () => {};
  }
}

/** Starts the server among these programs. Returns those that it tried, and the errors that it showed. */
async function startAmong(programs, chosen = "") {
  const folder = mkdtempSync(join(tmpdir(), "stilltrue-"));
  for (const [place, script] of Object.entries(programs)) {
    mkdirSync(dirname(join(folder, place, "stilltrue")), { recursive: true });
    writeFileSync(join(folder, place, "stilltrue"), script, { mode: 0o755 });
  }
  const [tried, errors] = [[], []];
  const standIns = {
    "node:os": { homedir: () => folder },
    "vscode-languageclient/node": { LanguageClient, RevealOutputChannelOn: {} },
    vscode: {
      EventEmitter: class extends EventEmitter {
        fire() {}
      },
      Uri: { joinPath: () => "" },
      window: { showErrorMessage: (message) => void errors.push(message) },
      workspace: { getConfiguration: () => ({ get: () => chosen && join(folder, chosen, "stilltrue") }) },
    },
  };
  const entryPoints = [join(ROOT, "extension/src/server.ts")];
  const built = buildSync({ entryPoints, bundle: true, write: false, platform: "node", packages: "external" });
  const module = {};
  runInNewContext(built.outputFiles[0].text, {
    module,
    require: (name) => standIns[name] ?? createRequire(import.meta.url)(name),
    process: { env: { PATH: `.:${join(folder, "bin")}` } },
    setTimeout,
    clearTimeout,
  });
  const log = {
    info: (line) => tried.push(dirname(line.split(`${folder}/`)[1])),
    warn() {},
    error() {},
    appendLine() {},
  };
  const server = new module.exports.Server(
    { extensionPath: folder, asAbsolutePath: (path) => join(folder, path) },
    log,
  );
  await server.restart();
  await server.stop();
  rmSync(folder, { recursive: true });
  return { tried, errors };
}

describe("the program", () => {
  test("is the bundled one, where that starts", async () => {
    assert.deepEqual(await startAmong({ bundled: WORKS, bin: WORKS }), { tried: ["bundled"], errors: [] });
  });

  for (const place of ["bin", ".local/bin"]) {
    test(`is otherwise the one in ${place}, with no message`, async () => {
      assert.deepEqual(await startAmong({ bundled: TOO_NEW, [place]: WORKS }), {
        tried: ["bundled", place],
        errors: [],
      });
    });
  }

  test("says why the bundled one failed, if there is no other", async () => {
    const { tried, errors } = await startAmong({ bundled: TOO_NEW });
    assert.deepEqual(tried, ["bundled"]);
    assert.match(errors.join(), /GLIBC_2\.99 not found.*Install/);
  });

  test("is never another than the one in the setting", async () => {
    const { tried, errors } = await startAmong({ own: TOO_NEW, bundled: WORKS }, "own");
    assert.deepEqual([tried, errors.length], [["own"], 1]);
  });
});
