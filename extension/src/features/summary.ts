import { basename } from "node:path";
import * as vscode from "vscode";
import { asText, type Client } from "../client";
import { counted } from "../prompts";

interface Checked {
  notes: number;
  findings: { error?: number; warning?: number };
}

/** One calm message, the first time that a project with notes is opened, and only if something is wrong. */
export function register(client: Client): void {
  let said = false; // once for a window, however many folders it has
  const opened = new Set<string>();
  client.onNotification<Checked>("stilltrue/checked", async ({ notes, findings }, root) => {
    const key = `summarised ${root}`;
    const isOpening = !opened.has(key); // not when the user writes a first note
    opened.add(key);
    if (!isOpening || !notes || client.context.workspaceState.get(key)) {
      return;
    }
    void client.context.workspaceState.update(key, true);
    const count = (findings.error ?? 0) + (findings.warning ?? 0);
    if (said || !count || !vscode.workspace.getConfiguration("stilltrue").get("firstOpenSummary")) {
      return;
    }
    said = true;
    const read = `Stilltrue read ${counted(notes, "note")} in ${basename(root.fsPath)}`;
    const views = { "Show Problems": "workbench.actions.view.problems", "Show Decisions": "stilltrue.decisions.focus" };
    const choice = await vscode.window.showInformationMessage(
      asText(`${read}, and found ${counted(count, "thing")} to look at.`),
      ...(Object.keys(views) as (keyof typeof views)[]),
    );
    if (choice) {
      await vscode.commands.executeCommand(views[choice]);
    }
  });
}
