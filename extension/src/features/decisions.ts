import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Client } from "../client";
import { type Listing, type Row, rowsOf } from "./decision-rows";

export function register(client: Client): void {
  const listings = new Map<string, Listing>();
  const outdated = new Set<string>();
  const changed = client.keep(new vscode.EventEmitter<void>());
  const view = client.keep(
    vscode.window.createTreeView<Row>("stilltrue.decisions", {
      treeDataProvider: {
        onDidChangeTreeData: changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => row?.children ?? rowsOf(listings),
      },
    }),
  );

  function show(state: "stopped" | "reading" | "read"): void {
    void vscode.commands.executeCommand("setContext", "stilltrue.state", state);
    changed.fire();
  }

  /** A hidden view costs the server nothing. */
  async function update(): Promise<void> {
    for (const root of view.visible ? [...outdated] : []) {
      outdated.delete(root);
      try {
        const listing = await client.request<Listing>("stilltrue/decisions", vscode.Uri.parse(root));
        if (isDeepStrictEqual(listing, listings.get(root))) {
          continue; // drawing it again would flicker at every pause in typing
        }
        listings.set(root, listing);
      } catch (error) {
        listings.delete(root);
        client.log.warn(`The decisions could not be listed: ${(error as Error).message}`);
      }
      show("read");
    }
  }

  client.keep(view.onDidChangeVisibility(update));
  client.onNotification("stilltrue/checked", (_, root) => {
    outdated.add(root.toString());
    return update();
  });
  client.onNotification("stilltrue/closed", (_, root) => {
    outdated.delete(root.toString());
    listings.delete(root.toString());
    changed.fire();
  });
  client.keep(
    client.server.onRunning((running) => {
      if (!running) {
        listings.clear();
        outdated.clear();
      }
      show(running ? "reading" : "stopped");
    }),
  );
}
