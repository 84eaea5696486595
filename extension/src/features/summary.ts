import { basename } from "node:path";
import * as vscode from "vscode";
import { asText, type Client } from "../client";
import type { Gap } from "../generated/messages";
import { counted } from "../prompts";

const MOST_LISTED = 10;

export function register(client: Client): void {
  summariseOnce(client);
  showGaps(client);
}

/** While a check is incomplete, the status bar says so: an empty Problems panel would pass for a clean project. */
function showGaps(client: Client): void {
  const item = client.keep(vscode.window.createStatusBarItem("incomplete", vscode.StatusBarAlignment.Right, 102));
  item.name = "Stilltrue: Incomplete Check";
  const byProject = new Map<string, Gap[]>();

  function show(): void {
    const gaps = [...byProject.values()].flat();
    const more = gaps.length > MOST_LISTED ? [`… and ${gaps.length - MOST_LISTED} more`] : [];
    const listed = gaps.slice(0, MOST_LISTED).map(({ message }) => message);
    item.text = `$(${gaps.some(({ cause }) => cause === "git-failed") ? "warning" : "info"}) Check incomplete`;
    item.tooltip = ["Stilltrue could not check everything.", ...listed, ...more].join("\n");
    if (gaps.length) {
      item.show();
    } else {
      item.hide();
    }
  }

  client.onNotification("stilltrue/checked", ({ notes, incomplete }, root) => {
    byProject.set(root.toString(), notes ? incomplete : []);
    show();
  });
  client.onNotification("stilltrue/closed", (_, root) => {
    byProject.delete(root.toString());
    show();
  });
  client.keep(
    client.server.onRunning((running) => {
      if (!running) {
        byProject.clear();
        show();
      }
    }),
  );
}

/** One calm message, the first time that a project with notes is opened, and only if something is wrong. */
function summariseOnce(client: Client): void {
  let said = false; // once for a window, however many folders it has
  const opened = new Set<string>();
  client.onNotification("stilltrue/checked", async ({ notes, findings, incomplete }, root) => {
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
    const caveat = incomplete[0] ? ` The check is incomplete: ${incomplete[0].message}` : "";
    const views = { "Show Problems": "workbench.actions.view.problems", "Show Decisions": "stilltrue.decisions.focus" };
    const choice = await vscode.window.showInformationMessage(
      asText(`${read}, and found ${counted(count, "thing")} to look at.${caveat}`),
      ...(Object.keys(views) as (keyof typeof views)[]),
    );
    if (choice) {
      await vscode.commands.executeCommand(views[choice]);
    }
  });
}
