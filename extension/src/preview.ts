import * as vscode from "vscode";
import type { Preview, PreviewedFile } from "./generated/messages";

const SCHEME = "stilltrue-fix";

/** Shows a fix that reaches another file as a diff. It is taken whole or not at all: a part would break the code. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });
  private count = 0;

  async accepted({ title, files }: Preview): Promise<boolean> {
    await Promise.all(files.map(requireSameText));
    const sides = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, this.holding(file, before ?? ""), this.holding(file, after)] as const;
    });
    // Otherwise the diff would take the tab of a file that was opened with one click.
    await vscode.commands.executeCommand("workbench.action.keepEditor");
    await vscode.commands.executeCommand("vscode.changes", title, sides);
    const detail = sides.map(([file]) => vscode.workspace.asRelativePath(file)).join(", ");
    const apply = { label: "Apply", description: detail };
    const choice = await vscode.window.showQuickPick([apply, { label: "Cancel", description: "" }], {
      placeHolder: title,
      ignoreFocusOut: true,
    });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    // The editor adds the number of files to the title.
    await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(title) && !tab.isDirty));
    this.texts.clear();
    return choice === apply;
  }

  dispose(): void {
    this.provider.dispose();
  }

  private holding(file: vscode.Uri, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return file.with({ scheme: SCHEME, query });
  }
}

/** Saving a file that the editor has read in the wrong encoding would destroy its letters. */
async function requireSameText({ uri, before }: PreviewedFile): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const plain = (text: string) => text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  if (before !== null && plain((await vscode.workspace.openTextDocument(file)).getText()) !== plain(before)) {
    const name = vscode.workspace.asRelativePath(file);
    throw new Error(`The editor reads ${name} differently, so nothing was changed. Open it in its own encoding.`);
  }
}
