import * as vscode from "vscode";
import type { Client } from "../client";

export function register(client: Client): void {
  client.command("restartServer", () => client.server.restart());
  client.command("showLog", () => client.log.show());
  client.keep(vscode.workspace.onDidGrantWorkspaceTrust(() => client.server.restart()));
  client.keep(
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("stilltrue.server.path") && client.server.restart(),
    ),
  );
  client.keep(
    vscode.window.onDidChangeWindowState(async ({ focused }) => {
      if (focused) {
        await (await client.server.running())?.sendNotification("stilltrue/refresh", {});
      }
    }),
  );
  client.onRequest("stilltrue/save", (uris) => {
    const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
    const documents = vscode.workspace.textDocuments.filter((document) => wanted.has(document.uri.toString()));
    return Promise.all(documents.map((document) => document.save()));
  });
}
