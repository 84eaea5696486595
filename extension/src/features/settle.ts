import * as vscode from "vscode";
import { asText, type Client } from "../client";
import type { Settled, Unsettled } from "../generated/messages";
import { answered, counted, literal } from "../prompts";

const TITLE = "Settle Findings";

export function register(client: Client): void {
  client.command("settle", async (asked?: { uri?: string; finding?: string }) =>
    new Settling(client, await client.choose(asked)).start(asked?.finding),
  );
}

class Settling {
  private readonly skipped = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly uri: vscode.Uri,
  ) {}

  /** With a `finding`, only that one is gone through. */
  async start(finding?: string): Promise<void> {
    const items = await this.list();
    if (!items.length) {
      return void vscode.window.showInformationMessage("Nothing to settle in the notes.");
    }
    const only = items.find(({ id }) => id === finding);
    for (const { id } of only ? items.filter((item) => item !== only) : []) {
      this.skipped.add(id);
    }
    const first = only ?? (await pickStart(items));
    if (first) {
      return this.walk(items, first);
    }
    const { applied, summary } = await this.settle({ all: true });
    if (applied) {
      this.offerToSave(summary);
    }
  }

  private async walk(listed: Unsettled[], first: Unsettled): Promise<void> {
    let items = listed;
    let done = 0;
    try {
      for (let item: Unsettled | undefined = first; item; item = items.find(({ id }) => !this.skipped.has(id))) {
        await this.client.reveal(item.at);
        const number = await pickChoice(item, items.length - this.skipped.size);
        if (!number) {
          this.skipped.add(item.id);
        } else if ((await this.settle({ take: [`${item.id}:${number}`] })).applied) {
          done++;
          items = await this.list();
        }
      }
    } finally {
      if (done) {
        this.offerToSave(`${counted(done, "finding")} settled; ${items.length || "none"} left.`);
      }
    }
  }

  private list(): Thenable<Unsettled[]> {
    return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: TITLE }, () =>
      this.client.request("stilltrue/unsettled", this.uri),
    );
  }

  private settle(chosen: { all: true } | { take: string[] }): Promise<Settled> {
    return this.client.request("stilltrue/settle", this.uri, chosen);
  }

  private offerToSave(summary: string): void {
    void vscode.window
      .showInformationMessage(asText(`${summary} Agents read the notes once they are saved.`), "Save All")
      .then((save) => save && vscode.workspace.saveAll());
  }
}

/** The finding to start from, or nothing for all that have a proposed fix. */
async function pickStart(items: Unsettled[]): Promise<Unsettled | undefined> {
  const proposed = items.filter((item) => !item.needs_choice);
  const section = (label: string, listed: Unsettled[]) =>
    listed.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...listed.map(rowOf)] : [];
  const all = {
    label: `$(check-all) Settle ${counted(proposed.length, "finding")} as proposed`,
    detail: "The newer one wins, or the words are corrected. You see every change first.",
  };
  const rows: (vscode.QuickPickItem & { item?: Unsettled })[] = [
    ...(proposed.length ? [all] : []),
    ...section("proposed", proposed),
    ...section(
      "your choice",
      items.filter((item) => item.needs_choice),
    ),
  ];
  const placeHolder = "Settle all, or go through them from one";
  const options = { title: TITLE, placeHolder, matchOnDescription: true, matchOnDetail: true };
  return answered(await vscode.window.showQuickPick(rows, options)).item;
}

function rowOf(item: Unsettled): vscode.QuickPickItem & { item: Unsettled } {
  const [own] = item.sides;
  return { label: literal(own?.quote ?? ""), description: own?.place, detail: literal(item.message), item };
}

/** The number of the choice, from 1; or 0 to skip. */
async function pickChoice(item: Unsettled, remaining: number): Promise<number> {
  const quotes = item.sides.map(({ place, quote }) => `${place}: “${quote}”`);
  const rows = item.choices.map(({ title, proposed }, index) => ({
    label: literal(title),
    description: proposed ? "proposed" : "",
    number: index + 1,
  }));
  rows.sort((a, b) => b.description.length - a.description.length);
  const skip = { label: "Skip", description: item.not_alone, number: 0 };
  // Enter must not take what needs a choice.
  const ordered = item.not_alone ? [skip, ...rows] : [...rows, skip];
  const title = `${TITLE} (${Math.max(1, remaining)} to go): ${item.message}`;
  const options = { title: literal(title), placeHolder: quotes.at(-1), ignoreFocusOut: true };
  return answered(await vscode.window.showQuickPick(ordered, options)).number;
}
