import * as vscode from "vscode";
import type { Client } from "../client";
import { findProgram } from "../program";

/** Offers `stilltrue mcp` to the editor's own chat, once for each workspace folder. */
export function register(client: Client): void {
  // Forks of VS Code may lack this API.
  if (!vscode.lm?.registerMcpServerDefinitionProvider) {
    return;
  }
  const changed = client.keep(new vscode.EventEmitter<void>());
  client.keep(vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()));
  client.keep(vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()));
  // It may have started from another program than before.
  client.keep(client.server.onRunning((running) => running && changed.fire()));
  client.keep(
    vscode.lm.registerMcpServerDefinitionProvider("stilltrue", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions(client.context),
    }),
  );
}

function definitions(context: vscode.ExtensionContext): vscode.McpStdioServerDefinition[] {
  // The server runs git, which an untrusted workspace must not.
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders.map(
    ({ name, uri }) =>
      new vscode.McpStdioServerDefinition(
        folders.length > 1 ? `Stilltrue (${name})` : "Stilltrue",
        findProgram(context).path,
        ["mcp", uri.fsPath],
        {},
        context.extension.packageJSON.version,
      ),
  );
}
