import * as vscode from "vscode";
import type { Client } from "./client";
import type { Notifications } from "./generated/messages";

/** What the server last said of each project, and which of them the user is looking at. */
export class Latest<Method extends keyof Notifications> {
  readonly byRoot = new Map<string, Notifications[Method]>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(
    private readonly client: Client,
    method: Method,
  ) {
    client.onNotification(method, (value: Notifications[Method], root) => {
      this.byRoot.set(root.toString(), value);
      this.changed.fire();
    });
    client.onNotification("stilltrue/closed", (_, root) => {
      this.byRoot.delete(root.toString());
      this.changed.fire();
    });
    client.keep(
      client.server.onRunning((running) => {
        if (!running) {
          this.byRoot.clear();
          this.changed.fire();
        }
      }),
    );
    client.keep(vscode.window.onDidChangeActiveTextEditor(() => this.changed.fire()));
  }

  /** The innermost project that holds a file. A root may lie above the workspace folder, and inside another. */
  rootOf(uri: vscode.Uri | undefined): string | undefined {
    const holding = [...this.byRoot.keys()].filter((root) => `${uri}/`.startsWith(`${root.replace(/\/$/, "")}/`));
    return holding.sort((a, b) => b.length - a.length)[0];
  }

  get root(): string | undefined {
    return this.rootOf(this.client.current()) ?? [...this.byRoot.keys()][0];
  }

  get current(): Notifications[Method] | undefined {
    return this.byRoot.get(this.root ?? "");
  }
}
