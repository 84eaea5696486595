import * as vscode from "vscode";
import type { Client, Location } from "../client";
import { rangeOf } from "../client";
import type { Standing } from "../generated/messages";
import { markOf } from "./standings";

const MARKED: Standing[] = ["false", "in conflict", "due", "verified", "not yet reviewed", "not verifiable"];

/** An entry's state in the gutter of its note. */
export function register(client: Client): void {
  const decorations = MARKED.map((standing) => {
    const gutterIconPath = client.context.asAbsolutePath(`extension/media/marks/${markOf(standing)}.svg`);
    const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
    return [
      standing,
      client.keep(vscode.window.createTextEditorDecorationType({ gutterIconPath, rangeBehavior })),
    ] as const;
  });

  async function mark(editor: vscode.TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const isWanted = uri.scheme === "file" && vscode.workspace.getConfiguration("stilltrue").get("marks");
    // It fails for a file outside every project, and while the server is down. Neither has marks.
    const marks = isWanted ? await client.request("stilltrue/marks", uri).catch(() => []) : [];
    for (const [standing, decoration] of version === editor.document.version ? decorations : []) {
      const starts = marks.filter((each) => each.standing === standing).map(({ at }) => rangeOf(at).start);
      editor.setDecorations(
        decoration,
        starts.map((start) => new vscode.Range(start, start)),
      );
    }
  }

  const markAll = () => Promise.all(vscode.window.visibleTextEditors.map(mark));
  client.onNotification("stilltrue/summary", markAll);
  client.keep(vscode.window.onDidChangeVisibleTextEditors(markAll));
  client.keep(client.server.onRunning((running) => running || markAll()));
  client.command("showPlaces", (from: Location, places: Location[]) => {
    const locations = places.map((at) => new vscode.Location(vscode.Uri.parse(at.uri), rangeOf(at)));
    const start = [vscode.Uri.parse(from.uri), rangeOf(from).start];
    return vscode.commands.executeCommand("editor.action.goToLocations", ...start, locations, "peek");
  });
}
