import * as vscode from "vscode";
import { asText, type Client } from "../client";
import { answered, counted, literal } from "../prompts";
import { pickChatDecision } from "./session-choice";

const AUDIENCES = [
  { label: "Start", detail: "What a new session reads first", audience: "start" },
  { label: "Compaction", detail: "What a summary of this session must keep", audience: "compaction" },
  { label: "Worker", detail: "One chunk of the plan, with its files and limits", audience: "worker" },
  { label: "Judge", detail: "The goal, the limits, and what the checks found in the change", audience: "judge" },
];

export function register(client: Client): void {
  client.command("recordDecision", async (selected?: unknown) => {
    const uri = await client.choose();
    const box = { title: "Record Decision", ignoreFocusOut: true };
    const value = typeof selected === "string" ? selected : await pickChatDecision(client, uri);
    const text = answered(
      await vscode.window.showInputBox({ ...box, value, prompt: "What was decided?", validateInput: required }),
    );
    const because = answered(await vscode.window.showInputBox({ ...box, prompt: "Why? You may leave this empty." }));
    const link = await askWhatItReplaces(client, uri, `${text} ${because}`);
    const recorded = await client.request("stilltrue/recordDecision", uri, { text, because, ...link });
    await client.reveal(recorded.at);
    const warned = recorded.warnings ? ` It brings ${counted(recorded.warnings, "new warning")}; see Problems.` : "";
    // A message without a button is cut to one line.
    void vscode.window.showInformationMessage(asText(recorded.summary + warned), "OK");
  });

  client.command("newPlan", async () => {
    const uri = await client.choose();
    const prompt = "What is the goal?";
    const text = answered(await vscode.window.showInputBox({ title: "New Plan", prompt, validateInput: required }));
    await vscode.window.showTextDocument(vscode.Uri.parse(await client.request("stilltrue/newPlan", uri, { text })));
  });

  client.command("splitPlan", async (file?: unknown) => {
    const uri = typeof file === "string" ? vscode.Uri.parse(file) : await client.choose();
    const cost = await client.request("stilltrue/planCost", uri, { plan: uri.toString() });
    if (cost.chunks.length > 1) {
      const [first = uri.toString()] = await client.request("stilltrue/splitPlan", uri, { plan: uri.toString() });
      await vscode.window.showTextDocument(vscode.Uri.parse(first));
    }
    const outcome = cost.chunks.length > 1 ? "was split" : "was not split";
    void vscode.window.showInformationMessage(asText(`${cost.plan} ${outcome}. ${cost.message}`), "OK");
  });

  client.command("copyBrief", async () => {
    const uri = await client.choose();
    const { audience } = answered(await vscode.window.showQuickPick(AUDIENCES, { title: "A brief for whom?" }));
    const chunk = audience === "worker" ? await chooseChunk(client, uri) : 1;
    const tokens = vscode.workspace.getConfiguration("stilltrue", uri).get<number>("brief.tokens");
    const brief = await client.request("stilltrue/brief", uri, {
      audience,
      chunk,
      ...(tokens && { tokens }),
      plan: uri.toString(),
    });
    await vscode.env.clipboard.writeText(brief.text);
    const omitted = brief.omitted ? `; ${counted(brief.omitted, "line")} did not fit` : "";
    void vscode.window.showInformationMessage(`Copied the brief: ${brief.tokens} tokens${omitted}.`);
  });
}

async function askWhatItReplaces(client: Client, uri: vscode.Uri, text: string): Promise<Record<string, string>> {
  const related = await client.request("stilltrue/relatedEntries", uri, { text });
  if (!related.length) {
    return {};
  }
  const rows = [
    { label: "$(add) No, it stands alone", place: "" },
    ...related.map(({ name, title, place }) => ({ label: literal(title), description: literal(name), place })),
  ];
  const title = "Does it replace or amend one of these?";
  const old = answered(await vscode.window.showQuickPick(rows, { title, ignoreFocusOut: true }));
  if (!old.place) {
    return {};
  }
  const ways = [
    { label: "Replaces it", detail: "The old entry is marked as superseded, and no longer checked", key: "supersedes" },
    { label: "Amends it", detail: "The old entry stays live, and points to the new one", key: "amends" },
  ];
  const way = answered(await vscode.window.showQuickPick(ways, { title: old.label, ignoreFocusOut: true }));
  return { [way.key]: old.place };
}

async function chooseChunk(client: Client, uri: vscode.Uri): Promise<number> {
  const { chunks } = await client.request("stilltrue/planCost", uri, { plan: uri.toString() });
  const rows = chunks.map(({ tokens, files }, index) => ({
    label: `Chunk ${index + 1}`,
    description: `${tokens.toLocaleString("en")} tokens`,
    detail: literal(files.join(", ")),
    number: index + 1,
  }));
  return rows.length > 1 ? answered(await vscode.window.showQuickPick(rows, { title: "Which chunk?" })).number : 1;
}

function required(text: string): string | undefined {
  return text.trim() ? undefined : "Write one line.";
}
