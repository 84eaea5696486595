import { basename } from "node:path";
import * as vscode from "vscode";
import { asText, type Client } from "../client";
import type { Summary } from "../generated/messages";
import { Latest } from "../latest";
import { commandLink } from "../page";
import { counted } from "../prompts";
import { STEPS } from "./standings";

const SHOW_VIEW = "stilltrue.decisions.focus";

export function register(client: Client): void {
  const summaries = new Latest(client, "stilltrue/summary");
  const item = client.keep(vscode.window.createStatusBarItem("summary", vscode.StatusBarAlignment.Right, 102));
  item.name = "Stilltrue Summary";
  item.command = "stilltrue.nextStep";
  client.keep(
    summaries.onChange(() => {
      show(item, summaries.current);
      tickWalkthrough([...summaries.byRoot.values()]);
    }),
  );
  client.command("nextStep", (root: string = summaries.root ?? "") => {
    const step = summaries.byRoot.get(root)?.step;
    const { command, args } = step ? STEPS[step] : { command: SHOW_VIEW, args: {} };
    return vscode.commands.executeCommand(command, { ...args, uri: root });
  });
  client.onNotification("stilltrue/trouble", async (message) => {
    if (await vscode.window.showWarningMessage(asText(message), "Show Log")) {
      client.log.show();
    }
  });
  summariseOnce(client);
}

/** `null` stands for a check that failed, which an empty Problems panel would pass off as a clean project. */
function show(item: vscode.StatusBarItem, summary: Summary | null | undefined): void {
  if (summary === null) {
    item.text = "$(warning) Check failed";
    item.tooltip = "Stilltrue could not check the notes.";
  } else if (summary?.notes) {
    const { text, wrong, step, incomplete } = summary;
    const icon = wrong ? "warning" : incomplete.length ? "info" : "book";
    item.text = `$(${icon}) ${text}${step ? ` → ${STEPS[step].short}` : ""}`;
    const lines = [`Stilltrue read ${counted(summary.notes, "note")}. ${text}.`, ...incomplete];
    const next = step ? `[${STEPS[step].label}](${commandLink("stilltrue.nextStep")}) · ` : "";
    const tooltip = new vscode.MarkdownString().appendText(lines.join("\n"));
    tooltip.isTrusted = { enabledCommands: ["stilltrue.nextStep", SHOW_VIEW] };
    item.tooltip = tooltip.appendMarkdown(`\n\n${next}[Show Decisions](command:${SHOW_VIEW})`);
  } else {
    item.hide();
    return;
  }
  item.show();
}

/** Its steps are done when these come true, and not when their buttons are pressed. */
function tickWalkthrough(summaries: (Summary | null)[]): void {
  const holds = { hasNotes: ({ notes }: Summary) => notes, hasFindings: ({ wrong }: Summary) => wrong };
  for (const [key, test] of Object.entries(holds)) {
    const value = summaries.some((each) => each && test(each));
    void vscode.commands.executeCommand("setContext", `stilltrue.${key}`, value);
  }
}

/** One calm message, the first time that a project with notes is opened, and only if something is wrong. */
function summariseOnce(client: Client): void {
  let said = false; // once for a window, however many folders it has
  const opened = new Set<string>();
  client.onNotification("stilltrue/summary", async (summary, root) => {
    const key = `summarised ${root}`;
    const isOpening = !opened.has(key); // not when the user writes a first note
    opened.add(key);
    if (!isOpening || !summary?.notes || client.context.workspaceState.get(key)) {
      return;
    }
    void client.context.workspaceState.update(key, true);
    if (said || !summary.wrong || !vscode.workspace.getConfiguration("stilltrue").get("firstOpenSummary")) {
      return;
    }
    said = true;
    const message = `Stilltrue read ${counted(summary.notes, "note")} in ${basename(root.fsPath)}: ${summary.text}.`;
    if (await vscode.window.showInformationMessage(asText(message), "Show Decisions")) {
      await vscode.commands.executeCommand(SHOW_VIEW);
    }
  });
}
