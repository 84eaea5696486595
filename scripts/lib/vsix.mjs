import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { freezer } from "./install.mjs";
import { BUILD, ROOT, run } from "./shell.mjs";

const SHIPPED = ["LICENSE", "NOTICES.md", "extension/media", "syntaxes", "schemas", "docs"];

/** Builds the .vsix and returns its path. Without the frozen server, it fits every platform. */
export async function buildVsix({ frozen }) {
  const stage = join(BUILD, "extension");
  rmSync(stage, { recursive: true, force: true });
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const { metafile } = await bundle(join(stage, manifest.main));
  for (const path of SHIPPED) {
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  }
  cpSync(join(ROOT, "extension/README.md"), join(stage, "README.md"));
  const licences = bundledPackages(metafile).map(licenceOf);
  if (frozen) {
    const { python, glibc } = freezer();
    run(python, ["scripts/freeze.py", join(stage, "bundled"), ...(glibc ? [glibc] : [])]);
    licences.push(run(python, ["scripts/notices.py"], { stdio: ["ignore", "pipe", "inherit"] }));
  }
  writeFileSync(join(stage, "THIRD-PARTY-LICENSES.txt"), licences.join(""));
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  writeFileSync(join(stage, ".vscodeignore"), "");

  const target = frozen ? `${process.platform}-${process.arch}` : undefined;
  const path = join(ROOT, "dist", `${[manifest.name, manifest.version, target].filter(Boolean).join("-")}.vsix`);
  mkdirSync(dirname(path), { recursive: true });
  await createVSIX({ cwd: stage, packagePath: path, target, dependencies: false, allowMissingRepository: true });
  return path;
}

function bundledPackages({ inputs }) {
  const folders = Object.keys(inputs).map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort().map((folder) => join(ROOT, folder));
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `\n==== ${name} ${version} ====\n\n${file ? readFileSync(join(folder, file), "utf8") : license}\n`;
}

function bundle(outfile) {
  return build({
    entryPoints: [join(ROOT, "extension/src/extension.ts")],
    absWorkingDir: ROOT,
    outfile,
    bundle: true,
    minify: true,
    keepNames: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
}
