import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { BUILD, ROOT, run, venv } from "./shell.mjs";

const SHIPPED = ["README.md", "LICENSE", "extension/media", "syntaxes", "schemas", "docs"];
const FEATURES = join(ROOT, "extension/src/features");

/** Builds the .vsix and returns its path. Without the frozen server, it fits every platform. */
export async function buildVsix({ frozen }) {
  const stage = join(BUILD, "extension");
  rmSync(stage, { recursive: true, force: true });
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  await bundle(join(stage, manifest.main));
  for (const path of SHIPPED.filter((path) => existsSync(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  }
  if (frozen) {
    run(venv("python"), ["scripts/freeze.py", join(stage, "bundled")]);
  }
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  writeFileSync(join(stage, ".vscodeignore"), "");

  const target = frozen ? `${process.platform}-${process.arch}` : undefined;
  const path = join(ROOT, "dist", `${[manifest.name, manifest.version, target].filter(Boolean).join("-")}.vsix`);
  await pack(stage, path, target);
  return path;
}

export async function pack(cwd, packagePath, target) {
  mkdirSync(dirname(packagePath), { recursive: true });
  await createVSIX({
    cwd,
    packagePath,
    target,
    dependencies: false,
    // The project has no public address to make links absolute with.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
    skipLicense: true,
  });
}

function bundle(outfile) {
  return build({
    entryPoints: [join(ROOT, "extension/src/extension.ts")],
    outfile,
    bundle: true,
    minify: true,
    keepNames: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    plugins: [{ name: "features", setup: listFeatures }],
  });
}

function listFeatures(bundler) {
  const files = readdirSync(FEATURES).filter((name) => name.endsWith(".ts"));
  const contents = `export default [${files.map((name) => `require("./${name}")`)}];`;
  bundler.onResolve({ filter: /^stilltrue:features$/ }, ({ path }) => ({ path, namespace: "features" }));
  bundler.onLoad({ filter: /./, namespace: "features" }, () => ({ contents, resolveDir: FEATURES }));
}
