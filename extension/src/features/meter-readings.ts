import * as vscode from "vscode";
import type { Client } from "../client";
import type { Status } from "../generated/messages";

/** The latest reading of each project, and which of them the user is looking at. */
export class Readings {
  private readonly byRoot = new Map<string, Status>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(private readonly client: Client) {
    client.onNotification("stilltrue/meter", (reading, root) => {
      const key = root.toString().replace(/\/$/, "");
      if (reading) {
        this.byRoot.set(key, reading);
      } else {
        this.byRoot.delete(key);
      }
      this.changed.fire();
    });
    client.keep(
      client.server.onRunning((up) => {
        if (!up) {
          this.byRoot.clear();
          this.changed.fire();
        }
      }),
    );
    client.keep(vscode.window.onDidChangeActiveTextEditor(() => this.changed.fire()));
  }

  /** A project's root may lie above the workspace folder, and one root inside another. */
  get current(): Status | undefined {
    const here = `${this.client.current()}/`;
    const roots = [...this.byRoot.keys()];
    const holding = roots.filter((root) => here.startsWith(`${root}/`)).sort((a, b) => b.length - a.length);
    return this.byRoot.get(holding[0] ?? roots[0] ?? "");
  }
}
