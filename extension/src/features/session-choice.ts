import * as vscode from "vscode";
import type { Client } from "../client";
import type { Listed } from "../generated/messages";
import { answered, literal } from "../prompts";

interface Choice extends vscode.QuickPickItem {
  /** The transcript to pin; null to pin none, and absent to ask for a file. */
  path?: string | null;
}

export async function chooseSession(client: Client): Promise<void> {
  const uri = await client.choose();
  const choices = client.request("stilltrue/sessions", uri).then(asChoices);
  const picked = await vscode.window.showQuickPick(choices, {
    title: "Choose Session",
    placeHolder: "The meter stays on the session that you pick",
    matchOnDetail: true,
  });
  const path = picked && (picked.path === undefined ? await askForFile() : picked.path);
  if (path !== undefined) {
    await client.request("stilltrue/pinSession", uri, { transcript: path });
  }
}

function asChoices(sessions: Listed[]): Choice[] {
  const following = !sessions.some(({ pinned }) => pinned);
  return [
    { label: "$(sync) Follow the most recent session", description: following ? "selected" : "", path: null },
    ...sessions.map(({ path, title, description, pinned }) => ({
      label: `$(${pinned ? "pinned" : "comment-discussion"}) ${literal(title)}`,
      description: pinned ? "pinned" : "",
      detail: description,
      path,
    })),
    { label: "$(file) A chat file…", description: "pasted or exported; its tokens are estimated" },
  ];
}

async function askForFile(): Promise<string | undefined> {
  const files = await vscode.window.showOpenDialog({ title: "Meter a chat file", openLabel: "Meter" });
  return files?.[0]?.fsPath;
}

/** A decision from the chat that no note has, for the user to edit and approve. Empty if they want another. */
export async function pickChatDecision(client: Client, uri: vscode.Uri): Promise<string> {
  const stated = await client.request("stilltrue/chatDecisions", uri);
  if (!stated.length) {
    return "";
  }
  const picked = await vscode.window.showQuickPick(
    [
      ...stated.map(({ text, turn }) => ({ label: literal(text), description: `turn ${turn}`, text })),
      { label: "$(edit) Something else…", text: "", alwaysShow: true },
    ],
    { title: "Record Decision", placeHolder: "You said this in the chat, and no note has it", ignoreFocusOut: true },
  );
  return answered(picked).text;
}
