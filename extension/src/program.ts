import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";

export interface Program {
  path: string;
  /** What the user can do if it does not start. */
  advice: string;
}

const NAME = process.platform === "win32" ? "stilltrue.exe" : "stilltrue";
/** Where pipx and uv put it. An editor that is started from the desktop may not have that on PATH. */
const USUAL = join(homedir(), ".local", "bin", NAME);

let bundleFailed = false;

/** The `stilltrue` to run: the user's own setting, else the bundled one if it starts, else an installed one. */
export function findProgram(context: vscode.ExtensionContext): Program {
  // The setting has machine scope, so a repository cannot choose a program.
  const chosen = vscode.workspace.getConfiguration("stilltrue").get<string>("server.path")?.trim();
  if (chosen) {
    return { path: chosen, advice: "Correct or clear the setting stilltrue.server.path." };
  }
  const path = (bundleFailed ? undefined : bundled(context)) ?? installed() ?? bundled(context) ?? USUAL;
  return { path, advice: "Install Stilltrue's Python wheel with pipx, and restart the server." };
}

/** Takes note that a program did not start, as the bundled one cannot on an old system. Says if another is left. */
export function fallBack(context: vscode.ExtensionContext, failed: Program): boolean {
  bundleFailed ||= failed.path === bundled(context);
  return findProgram(context).path !== failed.path;
}

function bundled(context: vscode.ExtensionContext): string | undefined {
  return [context.asAbsolutePath(join("bundled", NAME))].find((path) => existsSync(path));
}

/** Never a bare name, for which Windows would look in the workspace first. */
function installed(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return [...folders.map((folder) => join(folder, NAME)), USUAL].find((path) => existsSync(path));
}
