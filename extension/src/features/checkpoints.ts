import * as vscode from "vscode";
import { asText, type Client } from "../client";
import type { CodeSymbol } from "../generated/messages";
import { answered, literal } from "../prompts";
import { type Choices, pickFacts } from "./checkpoint-picker";

const COMPARISON = "stilltrue-comparison";

/** What was ticked and typed for a checkpoint that was not written. It is there again the next time. */
const unfinished = new Map<string, Choices>();

export function register(client: Client): void {
  client.command("createCheckpoint", async () => write(client, await client.choose(), ""));

  client.command("refreshCheckpoint", async (file?: unknown) => {
    const uri = typeof file === "string" ? vscode.Uri.parse(file) : await client.choose();
    await write(client, uri, await chooseCheckpoint(client, uri));
  });

  client.command("copyCheckpoint", async () => {
    const uri = await client.choose();
    await copy(client, uri, await chooseCheckpoint(client, uri));
  });

  client.command("checkpointName", async (symbol: CodeSymbol) => {
    const saved = await client.request("stilltrue/checkpointName", await client.choose(), symbol);
    void vscode.window.showInformationMessage(asText(`${symbol.name} is now a canonical name, in ${saved.path}.`));
  });

  const comparisons = new Map<string, string>();
  client.keep(
    vscode.workspace.registerTextDocumentContentProvider(COMPARISON, {
      provideTextDocumentContent: (uri) => comparisons.get(uri.query),
    }),
  );
  client.command("compareCheckpoints", async () => {
    const uri = await client.choose();
    const name = await chooseCheckpoint(client, uri);
    const ref = await chooseVersion(client, uri, name);
    const query = String(comparisons.size);
    comparisons.set(query, await client.request("stilltrue/compareCheckpoint", uri, { name, ref }));
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: COMPARISON, path: "Checkpoint changes.diff", query }),
    );
  });
}

async function write(client: Client, uri: vscode.Uri, name: string): Promise<void> {
  const draft = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Drafting the checkpoint" },
    () => client.request("stilltrue/draftCheckpoint", uri, { name }),
  );
  const key = `${vscode.workspace.getWorkspaceFolder(uri)?.uri} ${draft.path}`;
  const choices = unfinished.get(key) ?? { ticks: new Map(), typed: [] };
  unfinished.set(key, choices);
  const saved = await client.request("stilltrue/writeCheckpoint", uri, { name, ...(await pickFacts(draft, choices)) });
  unfinished.delete(key);
  await vscode.window.showTextDocument(vscode.Uri.parse(saved.uri));
  const summary = draft.exists
    ? `Refreshed ${saved.path}: ${saved.added} added, ${saved.dropped} dropped.`
    : `Created ${saved.path}.`;
  void vscode.window
    .showInformationMessage(asText(summary), "Copy for a Chat")
    .then((answer) => answer && vscode.commands.executeCommand("stilltrue.copyCheckpoint"));
}

async function copy(client: Client, uri: vscode.Uri, name: string): Promise<void> {
  await vscode.env.clipboard.writeText(await client.request("stilltrue/checkpointText", uri, { name }));
  void vscode.window.showInformationMessage(asText(`Copied ${name} as plain bullets.`));
}

/** The checkpoint in the editor, or the only one. Otherwise asks. */
async function chooseCheckpoint(client: Client, uri: vscode.Uri): Promise<string> {
  const all = await client.request("stilltrue/checkpoints", uri);
  const plain = all.length === 1 ? all[0] : all.find((each) => vscode.Uri.parse(each.uri).path === uri.path);
  if (plain) {
    return plain.path;
  }
  if (!all.length) {
    throw new Error('There is no checkpoint yet. Run "Stilltrue: Create Checkpoint".');
  }
  const rows = all.map(({ path, name, date, turn }) => ({
    label: literal(name),
    description: literal([date?.slice(0, 10), turn && `turn ${turn}`, path].filter(Boolean).join(" · ")),
    path,
  }));
  return answered(await vscode.window.showQuickPick(rows, { title: "Which checkpoint?" })).path;
}

/** Nothing where there is no choice to make: the server then takes the last version, or says that there is none. */
async function chooseVersion(client: Client, uri: vscode.Uri, name: string): Promise<string> {
  const versions = await client.request("stilltrue/checkpointVersions", uri, { name });
  const rows = versions.map(({ commit, date, subject }) => ({
    label: literal(subject),
    description: `${date} · ${commit.slice(0, 7)}`,
    commit,
  }));
  const title = "Compare with which version?";
  return rows.length > 1 ? answered(await vscode.window.showQuickPick(rows, { title })).commit : "";
}
