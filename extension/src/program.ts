import { existsSync } from "node:fs";
import * as vscode from "vscode";

export interface Program {
  path: string;
  /** What the user can do if it does not start. */
  advice: string;
}

/** The `stilltrue` to run: the user's own setting, else the bundled one, else the one on PATH. */
export function findProgram(context: vscode.ExtensionContext): Program {
  // The setting has machine scope, so a repository cannot choose a program.
  const chosen = vscode.workspace.getConfiguration("stilltrue").get<string>("server.path")?.trim();
  if (chosen) {
    return { path: chosen, advice: "Correct or clear the setting stilltrue.server.path." };
  }
  const bundled = context.asAbsolutePath(`bundled/stilltrue${process.platform === "win32" ? ".exe" : ""}`);
  const advice = "Install Stilltrue's Python wheel, and name its program in the setting stilltrue.server.path.";
  return { path: existsSync(bundled) ? bundled : "stilltrue", advice };
}
