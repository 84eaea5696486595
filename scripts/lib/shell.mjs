import { spawn, spawnSync } from "node:child_process";
import { accessSync, closeSync, constants, mkdirSync, openSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = join(ROOT, "build");
export const WINDOWS = process.platform === "win32";

/** A failure that has been explained, and needs no stack trace. */
export class Failure extends Error {}

/** Runs a program in the root, and throws if it fails. */
export function run(program, args, { ok = [0], ...options } = {}) {
  const done = attempt(program, args, { stdio: "inherit", ...options });
  if (!ok.includes(done.status)) {
    throw new Failure(`${[program, ...args].join(" ")} failed${done.error ? ` (${done.error.code})` : ""}.`);
  }
  return done.stdout;
}

/** Starts a program that writes to a log in build/. `join` waits for it, prints the log, and throws if it failed. */
export function inBackground(program, args, logName) {
  mkdirSync(BUILD, { recursive: true });
  const log = openSync(join(BUILD, logName), "w");
  const child = spawn(program, args, { cwd: ROOT, stdio: ["ignore", log, log] });
  closeSync(log);
  const ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  // If the caller gives up before `join`, the program ends with it.
  child.unref();
  process.once("exit", () => child.kill("SIGINT"));
  return {
    started: Date.now(),
    async join() {
      child.ref();
      const status = await ended;
      process.stdout.write(readFileSync(join(BUILD, logName)));
      if (status !== 0) {
        throw new Failure(`${[program, ...args].join(" ")} failed.`);
      }
    },
  };
}

export function attempt(program, args, options = {}) {
  const settings = { cwd: ROOT, encoding: "utf8", ...options };
  // Windows runs a batch file only through its shell, which does no quoting for us.
  return /\.(cmd|bat)$/i.test(program)
    ? spawnSync([program, ...args].map((word) => `"${word}"`).join(" "), { ...settings, shell: true })
    : spawnSync(program, args, settings);
}

/** The first of these programs that is on PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = WINDOWS ? [".exe", ".cmd"] : [""];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find(isProgram);
}

export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function venv(program = "") {
  return join(ROOT, ".venv", WINDOWS ? "Scripts" : "bin", program && WINDOWS ? `${program}.exe` : program);
}

export function step(title) {
  console.log(`\n== ${title}`);
}

export async function main(work) {
  try {
    await work();
  } catch (error) {
    console.error(error instanceof Failure ? `\n${error.message}` : error);
    process.exitCode = 1;
  }
}
