import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { fallBack, findProgram } from "./program";

const START_LIMIT_MS = 60_000;
const CRASHES_ALLOWED = 4;
const CRASH_WINDOW_MS = 180_000;

/** The library would show up to three notifications for one failure. We show one of our own. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data instanceof Error ? data.message : data, false);
  }
}

interface Run {
  client: LanguageClient;
  child: ChildProcessWithoutNullStreams;
}

/** Starts the language server, and starts it again if it dies. */
export class Server {
  private readonly created = new vscode.EventEmitter<LanguageClient>();
  private readonly changed = new vscode.EventEmitter<boolean>();
  /** Fires before each start, which is when handlers are added. */
  readonly onCreated = this.created.event;
  readonly onRunning = this.changed.event;
  private run: Run | undefined;
  private queue = Promise.resolve();
  private crashes: number[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Waits for a start that is under way. Undefined if it failed. */
  async running(): Promise<LanguageClient | undefined> {
    await this.queue;
    return this.run?.client;
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const run = this.run;
      this.run = undefined;
      if (run) {
        this.changed.fire(false);
        await end(run);
      }
    });
    return this.queue;
  }

  private async start(): Promise<void> {
    const program = findProgram(this.context);
    this.log.info(`Starting ${program.path}`);
    let run: Run | undefined;
    let timer: NodeJS.Timeout | undefined;
    try {
      // Windows looks for a program in the working folder first, so that must not be the workspace.
      const child = spawn(program.path, ["lsp"], { cwd: this.context.extensionPath, windowsHide: true });
      const ended = this.watch(child);
      if (child.pid === undefined) {
        throw new Error(await ended);
      }
      run = { child, client: this.connect(child) };
      this.created.fire(run.client);
      const late = new Promise<string>((resolve) => {
        timer = setTimeout(resolve, START_LIMIT_MS, "it did not answer within a minute");
      });
      const started = run.client.start().then(
        () => undefined,
        () => Promise.race([ended, late]),
      );
      const failure = await Promise.race([started, ended, late]);
      if (failure) {
        throw new Error(failure);
      }
      this.run = run;
      this.changed.fire(true);
      void ended.then((reason) => this.run === run && this.crashed(reason));
    } catch (error) {
      await (run && end(run));
      if (fallBack(this.context, program)) {
        this.log.warn(`It could not start: ${(error as Error).message}`);
        return await this.start();
      }
      this.changed.fire(false);
      void this.report(`Stilltrue could not start: ${(error as Error).message}. ${program.advice}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Copies the server's log, and resolves to the reason when it ends. */
  private watch(child: ChildProcessWithoutNullStreams): Promise<string> {
    let lastLine = "";
    createInterface(child.stderr).on("line", (line) => {
      lastLine = line.trim().slice(0, 300).replace(/\.$/, "") || lastLine;
      this.log.appendLine(line);
    });
    return new Promise((resolve) => {
      child.on("error", (error: NodeJS.ErrnoException) =>
        resolve(`${child.spawnfile} ${error.code === "ENOENT" ? "was not found" : `cannot be run (${error.code})`}`),
      );
      child.on("close", (code, signal) =>
        resolve(signal ? `it was ended by ${signal}` : `it ended with code ${code}${lastLine && ` (${lastLine})`}`),
      );
    });
  }

  private connect(child: ChildProcessWithoutNullStreams): LanguageClient {
    return new QuietClient("stilltrue", "Stilltrue", async () => ({ reader: child.stdout, writer: child.stdin }), {
      // Code of any language has hovers, and notes go by several language ids.
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      synchronize: { configurationSection: "stilltrue" },
      initializationOptions: {
        extension: true,
        trusted: vscode.workspace.isTrusted,
        settings: vscode.workspace.getConfiguration().get("stilltrue"),
        rulePages: vscode.Uri.joinPath(this.context.extensionUri, "docs/rules").toString(),
      },
      initializationFailedHandler: () => {
        child.kill();
        return false;
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
  }

  private crashed(reason: string): void {
    this.log.warn(`The server stopped: ${reason}`);
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < CRASH_WINDOW_MS), Date.now()];
    if (this.crashes.length <= CRASHES_ALLOWED) {
      void this.restart();
      return;
    }
    this.crashes = [];
    void this.stop();
    void this.report(`Stilltrue's server keeps stopping: ${reason}.`);
  }

  private async report(message: string): Promise<void> {
    this.log.error(message);
    const choice = await vscode.window.showErrorMessage(message, "Open Setting", "Show Log", "Restart Server");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "stilltrue.server.path");
    } else if (choice === "Show Log") {
      this.log.show();
    } else if (choice) {
      await this.restart();
    }
  }
}

async function end({ client, child }: Run): Promise<void> {
  client.diagnostics?.clear();
  // This fails where the server is already gone, which is all that we want.
  await client.dispose().catch(() => undefined);
  child.kill();
}
