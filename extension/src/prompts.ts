import * as vscode from "vscode";

/** Escape ends the command, and nothing is written. */
export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) {
    throw new vscode.CancellationError();
  }
  return answer;
}

/** A quick pick would draw `$(name)` in a note's text as an icon. */
export function literal(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
