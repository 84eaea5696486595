import * as vscode from "vscode";
import type { Client } from "../client";
import type { Readings } from "./meter-readings";
import { PAGE_COMMANDS, sessionPage } from "./session-page";

/** The Session view in the side bar, and the same page as an editor tab. */
export function addSessionViews(client: Client, readings: Readings): void {
  const media = vscode.Uri.joinPath(client.context.extensionUri, "extension/media");
  const hosts = new Set<vscode.WebviewView | vscode.WebviewPanel>();
  let panel: vscode.WebviewPanel | undefined;
  let latest = 0;

  async function draw(): Promise<void> {
    const uri = client.current();
    if (![...hosts].some((host) => host.visible)) {
      return;
    }
    const mine = ++latest;
    const overview =
      uri && readings.current
        ? await client.request("stilltrue/session", uri).catch((error) => client.log.error(error))
        : undefined;
    for (const { webview } of mine === latest ? hosts : []) {
      const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(media, "session.css")).toString();
      webview.html = sessionPage(overview || undefined, stylesheet, webview.cspSource);
    }
  }

  function adopt(host: vscode.WebviewView | vscode.WebviewPanel, onShown: vscode.Event<unknown>): void {
    host.webview.options = { enableScripts: false, enableCommandUris: PAGE_COMMANDS, localResourceRoots: [media] };
    hosts.add(host);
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
