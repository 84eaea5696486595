import { posix } from "node:path";
import * as vscode from "vscode";
import { activeFile, type Client, type Location } from "../client";
import type { Listing } from "../generated/messages";
import { Latest } from "../latest";
import type { Markup } from "../markup";
import { Page } from "../page";
import { COMMANDS, decisionsPage, type Grouping, NOTICES, type Open, type Project } from "./decisions-page";

const GROUPING = "decisions.grouping";

export function register(client: Client): void {
  const view = new DecisionsView(client);
  client.keep(vscode.window.registerWebviewViewProvider("stilltrue.decisions", view));
  client.command("reveal", (at: Location) => view.reveal(at));
  client.command("groupDecisions", async (grouping: Grouping) => {
    await client.context.workspaceState.update(GROUPING, grouping);
    await view.draw();
  });
}

class DecisionsView implements vscode.WebviewViewProvider {
  private readonly summaries: Latest<"stilltrue/summary">;
  /** By root, until the next check. */
  private readonly listings = new Map<string, Promise<Listing>>();
  private shown?: { view: vscode.WebviewView; page: Page };
  private file = activeFile();
  private revealed = "";
  private isStopped = false;
  private drawings = 0;

  constructor(private readonly client: Client) {
    client.onNotification("stilltrue/summary", (_, root) => this.listings.delete(root.toString()));
    client.keep(vscode.window.onDidChangeActiveTextEditor(() => this.follow(activeFile())));
    client.keep(
      client.server.onRunning((running) => {
        this.isStopped = !running;
        void this.draw();
      }),
    );
    this.summaries = new Latest(client, "stilltrue/summary");
    client.keep(this.summaries.onChange(() => this.draw()));
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.shown = { view, page: new Page(view.webview, this.client.context.extensionUri, "decisions.css", COMMANDS) };
    view.onDidChangeVisibility(() => this.draw());
    view.onDidDispose(() => {
      this.shown = undefined;
    });
    void this.draw();
  }

  reveal(at: Location): Promise<void> {
    this.revealed = vscode.Uri.parse(at.uri).toString();
    return this.client.reveal(at);
  }

  /** A hidden view costs the server nothing. */
  async draw(): Promise<void> {
    const mine = ++this.drawings;
    if (this.shown?.view.visible) {
      const content = await this.content().catch((error: Error) => {
        this.client.log.warn(`The decisions could not be listed: ${error.message}`);
        return NOTICES.failed;
      });
      if (mine === this.drawings) {
        this.shown?.page.show(content);
      }
    }
  }

  /** A file that the view itself has opened does not count, or the list would move under the pointer. */
  private follow(file: vscode.Uri | undefined): void {
    if (file && file.toString() !== this.revealed) {
      this.file = file;
      this.revealed = "";
    }
  }

  private async content(): Promise<Markup> {
    const all = [...this.summaries.byRoot].sort(([a], [b]) => a.localeCompare(b));
    if (!all.length) {
      return this.isStopped ? NOTICES.stopped : this.client.current() ? NOTICES.reading : NOTICES.noFolder;
    }
    const projects: Project[] = [];
    for (const [root, summary] of all) {
      if (!summary) {
        return NOTICES.failed;
      }
      const listing = await this.listing(root);
      if (listing.notes.length + listing.skipped.length) {
        projects.push({ root, name: posix.basename(vscode.Uri.parse(root).path), summary, listing });
      }
    }
    const grouping = this.client.context.workspaceState.get<Grouping>(GROUPING, "state");
    return projects.length ? decisionsPage(projects, grouping, await this.open()) : NOTICES.noNotes;
  }

  private listing(root: string): Promise<Listing> {
    const listing = this.listings.get(root) ?? this.client.request("stilltrue/decisions", vscode.Uri.parse(root));
    this.listings.set(root, listing);
    return listing;
  }

  private async open(): Promise<Open | undefined> {
    const { file } = this;
    if (!file || !this.summaries.rootOf(file)) {
      return undefined;
    }
    // It fails for a link that leads out of the project.
    const cards = await this.client.request("stilltrue/decisionsAbout", file).catch(() => []);
    return { uri: file.toString(), name: posix.basename(file.path), cards };
  }
}
