import features from "stilltrue:features";
import * as vscode from "vscode";
import { Client } from "./client";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Stilltrue", { log: true });
  server = new Server(context, log);
  const client = new Client(context, log, server);
  for (const feature of features) {
    feature.register?.(client);
  }
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
