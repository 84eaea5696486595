import * as vscode from "vscode";
import type { Client } from "../client";
import { answered } from "../prompts";

/** What the server is told about the model. */
export interface Choice {
  through: "editor" | "agent" | "endpoint" | "chat";
  name?: string;
  endpoint?: string;
  key?: string;
  window?: number;
  /** The private notes to send. Absent until the user has been asked. */
  include?: string[];
}

export interface Way extends vscode.QuickPickItem {
  /** Absent for the row that takes an answer from the clipboard. */
  choice?: Choice;
  model?: vscode.LanguageModelChat;
}

export async function pickWay(client: Client, uri: vscode.Uri): Promise<Way> {
  const [models, agents] = await Promise.all([
    vscode.lm?.selectChatModels() ?? [],
    client.request<string[]>("stilltrue/reviewAgents", uri),
  ]);
  const { endpoint, model } = configured();
  const ways: Way[] = [
    ...models.map(
      (model): Way => ({
        label: model.name,
        description: model.vendor,
        choice: { through: "editor", name: model.name, window: model.maxInputTokens },
        model,
      }),
    ),
    ...agents.map(
      (name): Way => ({
        label: name,
        description: "its command line, with its tools off",
        choice: { through: "agent", name },
      }),
    ),
    {
      label: endpoint && model ? model : "Your own server…",
      description: endpoint || "Ollama, or any OpenAI-compatible endpoint",
      choice: { through: "endpoint" },
    },
    { label: "any chat", kind: vscode.QuickPickItemKind.Separator },
    { label: "Copy the question", choice: { through: "chat" } },
    { label: "Take the answer from the clipboard" },
  ];
  const way = answered(await vscode.window.showQuickPick(ways, { title: "Deep Review", placeHolder: "Which model?" }));
  return way.choice?.through === "endpoint" ? endpointWay(client) : way;
}

/** Asks for the endpoint, its model and its key, and keeps them in the user's settings and secret storage. */
export async function setUpEndpoint(client: Client): Promise<void> {
  const ask = async (options: vscode.InputBoxOptions) =>
    answered(await vscode.window.showInputBox({ title: "Deep Review", ignoreFocusOut: true, ...options })).trim();
  const now = configured();
  const endpoint = await ask({ prompt: "The server's address", value: now.endpoint || "http://localhost:11434/v1" });
  const model = await ask({ prompt: "The model's name", value: now.model });
  const key = await ask({ prompt: "The key, if the server needs one", password: true });
  const settings = vscode.workspace.getConfiguration("stilltrue.review");
  await settings.update("endpoint", endpoint, vscode.ConfigurationTarget.Global);
  await settings.update("model", model, vscode.ConfigurationTarget.Global);
  const { secrets } = client.context;
  await (key ? secrets.store(secretName(endpoint), key) : secrets.delete(secretName(endpoint)));
}

/** One question to one of the editor's models. It is given no tools. */
export async function askModel(model: vscode.LanguageModelChat, prompt: string, token: vscode.CancellationToken) {
  try {
    const justification = "Stilltrue looks for contradictions in this project's notes.";
    const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], { justification }, token);
    let text = "";
    for await (const part of response.text) {
      text += part;
    }
    return { text };
  } catch (error) {
    const { name, message } = error as Error;
    return { error: message || name || "no reason given", kind: name };
  }
}

async function endpointWay(client: Client): Promise<Way> {
  if (!configured().endpoint || !configured().model) {
    await setUpEndpoint(client);
  }
  const { endpoint, model } = configured();
  const key = await client.context.secrets.get(secretName(endpoint));
  return { label: `${model} at ${endpoint}`, choice: { through: "endpoint", name: model, endpoint, key } };
}

function configured() {
  const settings = vscode.workspace.getConfiguration("stilltrue.review");
  return { endpoint: settings.get("endpoint", ""), model: settings.get("model", "") };
}

/** A key belongs to one address, so a change of address never sends it elsewhere. */
function secretName(endpoint: string): string {
  return `review key ${endpoint}`;
}
