import { basename } from "node:path";
import * as vscode from "vscode";
import { type LanguageClient, type Location, LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { Notifications, Questions, Requests } from "./generated/messages";
import { Previews } from "./preview";
import type { Server } from "./server";

export type { Location };

type Handler<T = unknown> = (value: T, root: vscode.Uri) => unknown;

/** A message that the server gives no types for, so that its caller has to. */
type Untyped<Method, Typed> = Method & (Method extends keyof Typed ? never : unknown);
/** Parameters may be left out where none is required. */
type Rest<Params> =
  Record<string, never> extends Params
    ? [params?: Params, token?: vscode.CancellationToken]
    : [params: Params, token?: vscode.CancellationToken];

interface FromServer<T> {
  root: string;
  value: T;
}

/** What a file in features/ builds on. Handlers outlive a restart of the server. */
export class Client {
  private readonly handlers = new Map<string, Handler[]>();

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    readonly server: Server,
  ) {
    const previews = this.keep(new Previews());
    this.onRequest("stilltrue/preview", (preview) => previews.accepted(preview));
  }

  /** Adds the command `stilltrue.<name>`. An error that it throws is shown as one message. */
  command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): void {
    this.keep(
      vscode.commands.registerCommand(`stilltrue.${name}`, async (...args: Args) => {
        try {
          const result = await run(...args);
          // The walkthrough ticks a step by this, and so not for a command that was cancelled.
          void vscode.commands.executeCommand("setContext", `stilltrue.done.${name}`, true);
          return result;
        } catch (error) {
          if (!isCancellation(error)) {
            this.log.error(error instanceof ResponseError ? error.message : (error as Error));
            void showError(error as Error);
          }
          return undefined;
        }
      }),
    );
  }

  /** Asks the server about the project that holds `uri`, which may be a file or a folder. */
  request<Method extends keyof Requests>(
    method: Method,
    uri: vscode.Uri,
    ...rest: Rest<Requests[Method]["params"]>
  ): Promise<Requests[Method]["result"]>;
  request<Result, Method extends string = string>(
    method: Untyped<Method, Requests>,
    uri: vscode.Uri,
    ...rest: Rest<object>
  ): Promise<Result>;
  async request(method: string, uri: vscode.Uri, params: object = {}, token?: vscode.CancellationToken) {
    const running = await this.server.running();
    if (!running) {
      throw new CurableError("Stilltrue is not running.", "Restart Server", "stilltrue.restartServer");
    }
    const message = { ...params, uri: uri.toString() };
    return token ? running.sendRequest(method, message, token) : running.sendRequest(method, message);
  }

  /** Receives what the server sends with `notify`. */
  onNotification<Method extends keyof Notifications>(method: Method, handle: Handler<Notifications[Method]>): void;
  onNotification<T, Method extends string = string>(method: Untyped<Method, Notifications>, handle: Handler<T>): void;
  onNotification(method: string, handle: Handler<never>): void {
    // The library keeps only one handler for a method.
    const handlers = [...(this.handlers.get(method) ?? []), handle as Handler];
    this.handlers.set(method, handlers);
    this.onEachStart((client) =>
      client.onNotification(method, ({ root, value }: FromServer<unknown>) => {
        for (const each of handlers) {
          each(value, vscode.Uri.parse(root));
        }
      }),
    );
  }

  /** Answers what the server sends with `ask`. */
  onRequest<Method extends keyof Questions>(method: Method, handle: Handler<Questions[Method]>): void;
  onRequest<T, Method extends string = string>(method: Untyped<Method, Questions>, handle: Handler<T>): void;
  onRequest<T>(method: string, handle: Handler<T>): void {
    this.onEachStart((client) =>
      client.onRequest(method, async ({ root, value }: FromServer<T>) => handle(value, vscode.Uri.parse(root))),
    );
  }

  /** The file being edited, or else the first workspace folder. Never asks. */
  current(): vscode.Uri | undefined {
    return activeFile() ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  }

  /** What a command should act on. Asks only if there are several folders, and neither `named` nor a file says which. */
  async choose(named?: { uri?: string }): Promise<vscode.Uri> {
    if (named?.uri) {
      return vscode.Uri.parse(named.uri);
    }
    const several = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    const uri = several ? (activeFile() ?? (await vscode.window.showWorkspaceFolderPick())?.uri) : this.current();
    if (!uri) {
      throw several
        ? new vscode.CancellationError()
        : new CurableError("Open a folder, or a note such as DECISIONS.md, first.", "Open Folder", "vscode.openFolder");
    }
    return uri;
  }

  async reveal(at: Location): Promise<void> {
    await vscode.window.showTextDocument(vscode.Uri.parse(at.uri), { selection: rangeOf(at) });
  }

  /** Disposes of it when the extension ends. */
  keep<T extends vscode.Disposable>(disposable: T): T {
    this.context.subscriptions.push(disposable);
    return disposable;
  }

  private onEachStart(add: (client: LanguageClient) => void): void {
    this.keep(this.server.onCreated(add));
  }
}

/** An error that a command of the editor's or ours can put right. */
export class CurableError extends Error {
  readonly command: [string, ...unknown[]];

  constructor(
    message: string,
    readonly label: string,
    ...command: [string, ...unknown[]]
  ) {
    super(message);
    this.command = command;
  }
}

async function showError(error: Error): Promise<void> {
  const cure = cureFor(error);
  // A message without a button is cut to one line.
  if ((await vscode.window.showErrorMessage(asText(error.message), cure?.label ?? "OK")) && cure) {
    await vscode.commands.executeCommand(...cure.command);
  }
}

/** The server says if a refusal is about a file, or is its own fault. Any other refusal says all that there is to say. */
function cureFor(error: Error): Pick<CurableError, "label" | "command"> | undefined {
  if (error instanceof CurableError) {
    return error;
  }
  const isRefusal = error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed && !error.data?.bug;
  if (isRefusal && error.data?.file) {
    const file = vscode.Uri.parse(error.data.file);
    return { label: `Open ${basename(file.fsPath)}`, command: ["vscode.open", file] };
  }
  return isRefusal ? undefined : { label: "Show Log", command: ["stilltrue.showLog"] };
}

/** Notifications turn `[label](command:…)` into a link, and messages may quote a note. */
export function asText(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}

export function rangeOf({ range: { start, end } }: Location): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const inWorkspace = uri && (!vscode.workspace.workspaceFolders?.length || vscode.workspace.getWorkspaceFolder(uri));
  return inWorkspace && uri.scheme === "file" ? uri : undefined;
}

function isCancellation(error: unknown): boolean {
  return (
    error instanceof vscode.CancellationError ||
    (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)
  );
}
