import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { asText, type Client } from "../client";
import { findProgram } from "../program";
import { answered } from "../prompts";

interface Plan {
  files: { path: string; action: string; diff: string }[];
  left_to_do: string[];
}

type Verb = "connect" | "disconnect";

const AGENTS = [
  { label: "Claude Code", agent: "claude" },
  { label: "Codex", agent: "codex" },
  { label: "Gemini CLI", agent: "gemini" },
  { label: "Copilot", agent: "copilot" },
  { label: "Cursor", agent: "cursor" },
];
const SCOPES = [
  { label: "For me", detail: "Your own settings, for every project on this machine.", shared: false },
  {
    label: "For this project",
    detail: "Settings that the team shares. They need stilltrue on the PATH.",
    shared: true,
  },
];
const PREVIEW = "stilltrue-agent-settings";

export function register(client: Client): void {
  const previews = new Previews();
  client.keep(vscode.workspace.registerTextDocumentContentProvider(PREVIEW, previews));
  client.command("connectAgent", () => change(client, previews, "connect"));
  client.command("disconnectAgent", () => change(client, previews, "disconnect"));
}

async function change(client: Client, previews: Previews, verb: Verb): Promise<void> {
  const title = verb === "connect" ? "Connect" : "Disconnect";
  const { label, agent } = answered(await vscode.window.showQuickPick(AGENTS, { title: `${title} which agent?` }));
  const folder = await projectFolder(client, `${title} ${label}`);
  // For the user's own settings too, so that it can tell whether the project's still connect the agent.
  const cwd = folder ?? (vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined);
  const ask = (...more: string[]) => run(client, cwd, [verb, agent, ...(folder ? ["--project"] : []), ...more]);
  const plan = await ask();
  if (plan.files.length) {
    const preview = await previews.show(`${title} ${label}`, plan.files.map(({ diff }) => diff).join("\n\n"));
    // A quick pick, unlike a dialog, lets the user scroll through the diff first.
    const choices = [{ label: title, detail: plan.files.map(({ action, path }) => `${action} ${path}`).join(", ") }];
    const chosen = await vscode.window.showQuickPick(choices, { title: "Make these changes?", ignoreFocusOut: true });
    await previews.close(preview);
    answered(chosen);
    await ask("--yes");
  }
  const whose = folder ? "this project's" : "your own";
  const state = `${label} is ${verb}ed${plan.files.length ? "" : " already"} in ${whose} settings.`;
  // A notification shows one line, and a dialog all of them.
  const detail = plan.left_to_do.join("\n\n");
  void vscode.window.showInformationMessage(asText(state), { modal: Boolean(detail), detail });
}

/** Undefined for the user's own settings. */
async function projectFolder(client: Client, title: string): Promise<string | undefined> {
  if (!vscode.workspace.isTrusted || !vscode.workspace.workspaceFolders?.length) {
    return undefined;
  }
  const { shared } = answered(await vscode.window.showQuickPick(SCOPES, { title }));
  return shared ? vscode.workspace.getWorkspaceFolder(await client.choose())?.uri.fsPath : undefined;
}

function run(client: Client, cwd: string | undefined, args: string[]): Promise<Plan> {
  const { path, advice } = findProgram(client.context);
  return new Promise((resolve, reject) => {
    execFile(path, [...args, "--format=json"], { cwd, windowsHide: true }, (error, stdout, stderr) => {
      if (error) {
        reject(new Error(stderr.trim().replace(/^stilltrue: /, "") || `Cannot run ${path}. ${advice}`));
      } else {
        resolve(JSON.parse(stdout));
      }
    });
  });
}

class Previews implements vscode.TextDocumentContentProvider {
  private text = "";
  private shown = 0;

  provideTextDocumentContent(): string {
    return this.text;
  }

  async show(title: string, text: string): Promise<vscode.Uri> {
    this.text = text;
    // The editor remembers a document by its address.
    const uri = vscode.Uri.from({ scheme: PREVIEW, path: `/${title}.diff`, query: String(++this.shown) });
    await vscode.window.showTextDocument(uri);
    return uri;
  }

  async close(uri: vscode.Uri): Promise<void> {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()),
    );
  }
}
