import * as vscode from "vscode";
import { asText, type Client } from "../client";
import type { HandoffDraft } from "../generated/messages";
import { answered, literal } from "../prompts";

const SCHEME = "stilltrue-draft";

export function register(client: Client): void {
  const drafts = new Drafts(client);
  client.keep(vscode.workspace.registerFileSystemProvider(SCHEME, drafts));
  client.keep(vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, drafts));

  client.command("writeHandoff", async () => {
    const { uri, caveats } = await drafts.make(await client.choose());
    await vscode.window.showTextDocument(uri, { preview: false });
    if (caveats.length) {
      void vscode.window.showInformationMessage(asText(caveats.join(" ")), "OK");
    }
  });

  client.command("saveHandoff", async (draft: vscode.Uri) => {
    const document = await vscode.workspace.openTextDocument(draft);
    const handoff = await drafts.save(draft, document.getText());
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    await vscode.window.showTextDocument(handoff);
  });
}

/** A draft is a file of its own kind, so that saving it goes through the server and replaces only our section. */
class Drafts implements vscode.FileSystemProvider, vscode.CodeLensProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private readonly saved = new Set<string>();

  constructor(private readonly client: Client) {
    client.keep(vscode.workspace.onDidSaveTextDocument(() => this.lensesChanged.fire()));
  }

  async make(project: vscode.Uri): Promise<{ uri: vscode.Uri; caveats: string[] }> {
    const plan = vscode.window.activeTextEditor?.document.uri;
    const said = await pickFromSession(this.client, project);
    const isHere = plan && vscode.workspace.getWorkspaceFolder(plan) === vscode.workspace.getWorkspaceFolder(project);
    const draft = await this.client.request("stilltrue/draftHandoff", project, {
      said,
      ...(isHere && { plan: plan.toString() }),
    });
    const uri = vscode.Uri.from({
      scheme: SCHEME,
      path: "/Handoff draft.md",
      query: project.toString(),
      fragment: String(Date.now()),
    });
    await this.keep(uri, draft);
    return { uri, caveats: draft.caveats };
  }

  async save(uri: vscode.Uri, text: string): Promise<vscode.Uri> {
    const draft = this.draft(uri);
    const saved = await this.client.request("stilltrue/saveHandoff", vscode.Uri.parse(uri.query), {
      text,
      base: draft.base,
      records: draft.records,
    });
    await this.keep(uri, { ...draft, text, base: saved.base });
    this.saved.add(uri.fragment);
    return vscode.Uri.parse(saved.uri);
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const project = vscode.Uri.parse(document.uri.query);
    const tokens = await this.client.request("stilltrue/countTokens", project, { text: document.getText() });
    const { path } = this.draft(document.uri);
    const isSaved = this.saved.has(document.uri.fragment) && !document.isDirty;
    const advice = isSaved ? `Saved. Open ${path}` : `This is a draft. Correct it, then save it to ${path}`;
    const title = `${advice} (${tokens.toLocaleString("en")} tokens)`;
    const command = { title, command: "stilltrue.saveHandoff", arguments: [document.uri] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: Number(uri.fragment), size: this.readFile(uri).length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return Buffer.from(this.draft(uri).text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    await this.save(uri, Buffer.from(content).toString());
  }

  watch = () => new vscode.Disposable(() => undefined);
  readDirectory = () => [];
  createDirectory = () => undefined;
  delete = refuse;
  rename = refuse;

  private draft(uri: vscode.Uri): HandoffDraft {
    const draft = this.all()[uri.fragment];
    if (!draft) {
      throw vscode.FileSystemError.FileNotFound(uri);
    }
    return draft;
  }

  /** The last few outlive a reload of the window, as the editor's unsaved text does. */
  private async keep(uri: vscode.Uri, draft: HandoffDraft): Promise<void> {
    const latest = Object.entries({ ...this.all(), [uri.fragment]: draft }).slice(-5);
    await this.client.context.workspaceState.update(SCHEME, Object.fromEntries(latest));
  }

  private all(): Record<string, HandoffDraft> {
    return this.client.context.workspaceState.get(SCHEME, {});
  }
}

/** A transcript is private, so no line is ticked to begin with. */
async function pickFromSession(client: Client, project: vscode.Uri): Promise<number[]> {
  if (vscode.workspace.getConfiguration("stilltrue", project).get("meter.enabled") === false) {
    return [];
  }
  const { source, lines } = await client.request("stilltrue/sessionFacts", project);
  const rows = lines.map(({ kind, text }, index) => ({ label: kind, detail: literal(text), index }));
  const options = {
    title: `Write Handoff: from the session (${source})`,
    placeHolder: "Tick what may go into the handoff",
    canPickMany: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  } as const;
  return rows.length ? answered(await vscode.window.showQuickPick(rows, options)).map(({ index }) => index) : [];
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
