import * as vscode from "vscode";
import type { Client } from "../client";
import type { Latest } from "../latest";
import { Page } from "../page";
import { PAGE_COMMANDS, sessionPage } from "./session-page";

/** The Session view in the side bar, and the same page as an editor tab. */
export function addSessionViews(client: Client, readings: Latest<"stilltrue/meter">): void {
  const hosts = new Map<vscode.WebviewView | vscode.WebviewPanel, Page>();
  let panel: vscode.WebviewPanel | undefined;
  let latest = 0;

  async function draw(): Promise<void> {
    const uri = client.current();
    if (![...hosts.keys()].some((host) => host.visible)) {
      return;
    }
    const mine = ++latest;
    const overview =
      uri && readings.current
        ? await client.request("stilltrue/session", uri).catch((error) => client.log.error(error))
        : undefined;
    for (const page of mine === latest ? hosts.values() : []) {
      page.show(sessionPage(overview || undefined));
    }
  }

  function adopt(host: vscode.WebviewView | vscode.WebviewPanel, onShown: vscode.Event<unknown>): void {
    hosts.set(host, new Page(host.webview, client.context.extensionUri, "session.css", PAGE_COMMANDS));
    host.onDidDispose(() => hosts.delete(host));
    onShown(draw);
    void draw();
  }

  client.keep(readings.onChange(draw));
  client.keep(
    vscode.window.registerWebviewViewProvider("stilltrue.session", {
      resolveWebviewView: (view) => adopt(view, view.onDidChangeVisibility),
    }),
  );
  client.command("showSession", () => {
    if (panel && hosts.has(panel)) {
      panel.reveal();
    } else {
      panel = vscode.window.createWebviewPanel("stilltrue.sessionPanel", "Session", vscode.ViewColumn.Active);
      adopt(panel, panel.onDidChangeViewState);
    }
  });
}
