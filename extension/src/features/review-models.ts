import * as vscode from "vscode";
import { asText, type Client, CurableError } from "../client";
import type { Access, Cure, ModelName, Trouble } from "../generated/messages";
import { answered, literal } from "../prompts";

export interface Way extends vscode.QuickPickItem {
  /** Absent for the row that takes an answer from the clipboard. */
  model?: ModelName;
}

export const CURES: Record<Cure, string> = { key: "Set Key", endpoint: "Set Endpoint", model: "Choose Another Model" };
const SMALL = /\b(mini|nano|haiku|flash|lite|small)\b/i;

/** Answers the server's questions to the editor's own models. They are given no tools. */
export function serveModels(client: Client): void {
  const open = new Map<number, vscode.CancellationTokenSource>();
  client.onNotification("stilltrue/dropPrompt", (id) => open.get(id)?.cancel());
  client.keep(client.server.onRunning(() => [...open.values()].map((each) => each.cancel())));
  client.onRequest("stilltrue/askModel", async ({ id, model, text }) => {
    const source = new vscode.CancellationTokenSource();
    open.set(id, source);
    try {
      return { text: await ask(model, text, source.token) };
    } catch (error) {
      const { name, message } = error as Error;
      return { error: message || name || "no reason given", kind: name };
    } finally {
      open.delete(id);
    }
  });
}

/** The likeliest first: an endpoint that the user has set up, the editor's larger models, and then the agents. */
export async function waysAtHand(client: Client, uri: vscode.Uri): Promise<(Way & { model: ModelName })[]> {
  const [models, agents] = await Promise.all([editorModels(), client.request("stilltrue/reviewAgents", uri)]);
  const endpoint = configured();
  const isSmall = ({ name }: vscode.LanguageModelChat) => Number(SMALL.test(name));
  const row = (model: ModelName, description: string) => ({ label: literal(model.name ?? ""), description, model });
  return [
    ...(endpoint.address && endpoint.name ? [row(endpoint, endpoint.address)] : []),
    ...[...models]
      .sort((a, b) => isSmall(a) - isSmall(b))
      .map((model) => row({ through: "editor", name: model.name, address: idOf(model) }, model.vendor)),
    ...agents.map((name) => row({ through: "agent", name }, "its command line, with its tools off")),
  ];
}

export async function pickWay(client: Client, uri: vscode.Uri, title: string, more: Way[] = []): Promise<Way> {
  const own: Way = { label: "Your own server…", description: "Ollama, or any OpenAI-compatible endpoint" };
  const ways = [...(await waysAtHand(client, uri)), own, ...more];
  const way = answered(await vscode.window.showQuickPick(ways, { title, placeHolder: "Which model?" }));
  if (way !== own) {
    return way;
  }
  await setUpEndpoint(client);
  return { ...own, model: configured() };
}

/** Undefined if the model is gone, or if the endpoint's settings now name another. */
export async function accessTo(client: Client, model: ModelName): Promise<Access | undefined> {
  const tokens = settings().get<number | null>("tokens");
  if (model.through === "editor") {
    const found = await editorModel(model.address);
    return found && { model, tokens, window: found.maxInputTokens };
  }
  if (model.through !== "endpoint") {
    return { model, tokens };
  }
  const { address, name } = configured();
  const key = await client.context.secrets.get(secretName(address));
  return address === model.address && name === model.name ? { model, tokens, key } : undefined;
}

export async function requireAccess(client: Client, model: ModelName): Promise<Access> {
  const access = await accessTo(client, model);
  if (!access) {
    throw new CurableError(`${model.name} is no longer at hand.`, CURES.model, "stilltrue.deepReview");
  }
  return access;
}

export function nameOf({ through, name, address }: ModelName): string {
  return through === "endpoint" ? `${name} at ${address}` : (name ?? "");
}

/** Asks for the endpoint, its model and its key, and keeps them in the user's settings and secret storage. */
export async function setUpEndpoint(client: Client): Promise<void> {
  const now = configured();
  const value = now.address || "http://localhost:11434/v1";
  const address = await input({ prompt: "The server's address", value, validateInput: addressProblem });
  const validateInput = (text: string) => (text.trim() ? undefined : "Give the name that the server knows it by.");
  const name = await input({ prompt: "The model's name", value: now.name, validateInput });
  await setKey(client, address);
  await settings().update("endpoint", address, vscode.ConfigurationTarget.Global);
  await settings().update("model", name, vscode.ConfigurationTarget.Global);
}

/** Shows the whole text, which a message without a button would cut. True if the user wants the cure. */
export async function showTrouble({ message, cure }: Trouble, more = ""): Promise<boolean> {
  return Boolean(await vscode.window.showErrorMessage(asText(`${message} ${more}`.trim()), CURES[cure]));
}

/** The model to try next. */
export async function cured(client: Client, uri: vscode.Uri, title: string, cure: Cure): Promise<ModelName> {
  if (cure === "model") {
    return answered((await pickWay(client, uri, title)).model);
  }
  await (cure === "key" ? setKey(client, configured().address) : setUpEndpoint(client));
  return configured();
}

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("stilltrue.review");
}

async function ask(id: string, prompt: string, token: vscode.CancellationToken): Promise<string> {
  const model = await editorModel(id);
  if (!model) {
    throw new Error("the editor no longer offers it");
  }
  const justification = "Stilltrue checks that this project's notes are true.";
  const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], { justification }, token);
  let text = "";
  for await (const part of response.text) {
    text += part;
  }
  return text;
}

async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  return vscode.lm?.selectChatModels() ?? [];
}

async function editorModel(id?: string): Promise<vscode.LanguageModelChat | undefined> {
  return (await editorModels()).find((model) => idOf(model) === id);
}

function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

async function setKey(client: Client, address: string): Promise<void> {
  const { secrets } = client.context;
  const value = await secrets.get(secretName(address));
  const key = await input({ prompt: "The key, if the server needs one", password: true, value });
  await (key ? secrets.store(secretName(address), key) : secrets.delete(secretName(address)));
}

async function input(options: vscode.InputBoxOptions): Promise<string> {
  const title = "Review Endpoint";
  return answered(await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options })).trim();
}

function addressProblem(text: string): string | undefined {
  if (!/^\s*https?:\/\//i.test(text) || !URL.canParse(text)) {
    return "Give an address that starts with http:// or https://, such as http://localhost:11434/v1.";
  }
  const { username, password } = new URL(text);
  return username || password ? "Leave the password out. The key is asked for later." : undefined;
}

function configured() {
  return { through: "endpoint" as const, name: settings().get("model", ""), address: settings().get("endpoint", "") };
}

/** A key belongs to one address, so a change of address never sends it elsewhere. */
function secretName(endpoint: string): string {
  return `review key ${endpoint}`;
}
