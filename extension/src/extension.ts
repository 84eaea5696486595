import * as vscode from "vscode";
import { Client } from "./client";
import * as agents from "./features/agents";
import * as checkpoints from "./features/checkpoints";
import * as decisions from "./features/decisions";
import * as handoff from "./features/handoff";
import * as lifecycle from "./features/lifecycle";
import * as marks from "./features/marks";
import * as mcp from "./features/mcp";
import * as meter from "./features/meter";
import * as review from "./features/review";
import * as settle from "./features/settle";
import * as summary from "./features/summary";
import * as writing from "./features/writing";
import { Server } from "./server";

const FEATURES = [
  agents,
  checkpoints,
  decisions,
  handoff,
  lifecycle,
  marks,
  mcp,
  meter,
  review,
  settle,
  summary,
  writing,
];

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Stilltrue", { log: true });
  server = new Server(context, log);
  const client = new Client(context, log, server);
  for (const feature of FEATURES) {
    feature.register(client);
  }
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
