import * as vscode from "vscode";
import type { Client } from "../client";
import type { Status, Zone } from "../generated/messages";
import { Latest } from "../latest";
import { chooseSession } from "./session-choice";
import { addSessionViews } from "./session-views";

const WARNED = "meter.warnedSessions";
const REMEMBERED_SESSIONS = 50;
const BACKGROUNDS: Partial<Record<Zone, string>> = {
  amber: "statusBarItem.warningBackground",
  red: "statusBarItem.errorBackground",
};

export function register(client: Client): void {
  const readings = new Latest(client, "stilltrue/meter");
  const item = client.keep(vscode.window.createStatusBarItem("meter", vscode.StatusBarAlignment.Right, 101));
  item.name = "Stilltrue Meter";
  item.command = "stilltrue.meterActions";
  let before: Status | undefined;
  client.keep(
    readings.onChange(() => {
      const reading = readings.current ?? undefined;
      // A window with neither an agent nor notes has no use for a meter.
      if (reading && (reading.session || reading.notes?.length)) {
        show(item, reading);
        // A session that was left in the red long ago is not entering it.
        if (!reading.idle || (before?.session === reading.session && before.zone !== "red")) {
          void warnOnce(client, reading);
        }
      } else {
        item.hide();
      }
      before = reading;
    }),
  );
  client.command("meterActions", () => offerNextStep(readings.current ?? undefined));
  client.command("chooseSession", () => chooseSession(client));
  addSessionViews(client, readings);
}

function show(item: vscode.StatusBarItem, reading: Status): void {
  const prompts = reading.checkpoint_prompts.map(({ message }) => message);
  const signals = reading.recent_signals.map(({ turn, message }) => `Turn ${turn}: ${message}`);
  const background = BACKGROUNDS[reading.zone];
  item.text = [
    reading.label,
    signals.length ? `$(pulse) ${signals.length}` : "",
    prompts.length ? "$(bookmark) Checkpoint?" : "",
  ]
    .filter(Boolean)
    .join(" ");
  item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
  item.color = reading.zone === "green" ? new vscode.ThemeColor("stilltrue.meterGreen") : undefined;
  item.tooltip = new vscode.MarkdownString().appendText([...reading.details, ...prompts, ...signals].join("\n"));
  item.accessibilityInformation = {
    label: ["Context meter.", ...reading.details.slice(0, 2), ...prompts].join(" "),
    role: "button",
  };
  item.show();
}

async function warnOnce(client: Client, { zone, reason, session }: Status): Promise<void> {
  const warned = client.context.workspaceState.get<string[]>(WARNED, []);
  const wanted = vscode.workspace.getConfiguration("stilltrue.meter").get("notifyOnRed");
  if (zone !== "red" || !session || !wanted || warned.includes(session)) {
    return;
  }
  void client.context.workspaceState.update(WARNED, [...warned.slice(-REMEMBERED_SESSIONS), session]);
  const message = `The agent's session is in the red: ${reason}. Hand over to a new session.`;
  if (await vscode.window.showWarningMessage(message, "Write Handoff")) {
    await vscode.commands.executeCommand("stilltrue.writeHandoff");
  }
}

async function offerNextStep(reading: Status | undefined): Promise<void> {
  const step = (command: string, label: string, description: string) => ({ command, label, description });
  const prompt = reading?.checkpoint_prompts.at(-1);
  const handoff = step("writeHandoff", "Write Handoff", "then start a new session");
  const checkpoint = step("createCheckpoint", "Create Checkpoint", "keep what is decided so far");
  const decision = step("recordDecision", "Record Decision", "add it to the notes");
  const chart = step("showSession", "Show Session", "tokens by turn, signals, and what fills the window");
  const brief = step("copyBrief", "Copy Brief", "for the start of a session");
  const choose = step("chooseSession", "Choose Session", "follow another session or a chat file");
  const first = [
    !reading?.session && choose,
    reading?.zone === "red" && handoff,
    prompt?.kind === "decision-stated" && decision,
    (prompt || reading?.zone === "amber") && checkpoint,
  ].filter((each) => typeof each === "object");
  const picked = await vscode.window.showQuickPick(
    [...new Set([...first, chart, checkpoint, handoff, brief, choose])],
    {
      title: reading?.details[0],
      placeHolder: prompt?.message ?? "What next?",
    },
  );
  await (picked && vscode.commands.executeCommand(`stilltrue.${picked.command}`));
}
