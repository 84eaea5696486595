import * as vscode from "vscode";
import type { CheckpointDraft, DraftItem, Picks } from "../generated/messages";
import { answered, literal } from "../prompts";

const GROUPS = ["Session", "Progress", "Stack", "Decision", "Style", "Names", "Out of scope", "Next", "Other"];
const PROMPTS = {
  Decision: "What was decided?",
  Next: "What comes next?",
  "Out of scope": "What is to be left alone?",
};
const ADDERS = { Decision: "a decision", Next: "a next step", "Out of scope": "something out of scope" };

type Kind = keyof typeof PROMPTS;
type Row = vscode.QuickPickItem & { item?: DraftItem; adds?: Kind };

export interface Choices {
  /** By id, for the rows that the user has turned. */
  ticks: Map<string, boolean>;
  typed: DraftItem[];
}

/** Every tick and every typed line goes into `choices` at once, so that leaving the list loses none. */
export async function pickFacts(draft: CheckpointDraft, choices: Choices): Promise<Omit<Picks, "name">> {
  const title = `${draft.exists ? "Refresh" : "Create"} ${draft.path}`;
  const ticked = (items: DraftItem[], label: string) =>
    items.filter((item) => item.label === label && isTicked(item, choices));

  async function type(label: Kind, value: string): Promise<string | undefined> {
    const answer = await vscode.window.showInputBox({ title, prompt: PROMPTS[label], value, ignoreFocusOut: true });
    if (answer?.trim()) {
      const id = `typed ${choices.typed.length}`;
      choices.typed.push({ id, label, text: answer, source: "typed", picked: true, remark: "" });
    }
    return answer;
  }

  for (;;) {
    const { adds, search } = answered(await show(title, draft, choices));
    const hasNext = ["Next", "Session"].some((label) => ticked([...draft.items, ...choices.typed], label).length);
    if (adds) {
      await type(adds, search);
    } else if (draft.exists || hasNext || (await type("Next", "")) !== undefined) {
      break;
    }
  }
  const typed = (label: Kind) => ticked(choices.typed, label).map(({ text }) => text);
  return {
    picks: Object.fromEntries(draft.items.map((item) => [item.id, isTicked(item, choices)])),
    decisions: typed("Decision"),
    next_actions: typed("Next"),
    out_of_scope: typed("Out of scope"),
  };
}

function isTicked(item: DraftItem, choices: Choices): boolean {
  return choices.ticks.get(item.id) ?? item.picked;
}

/** Ends on OK, or when one of the rows that add a line is ticked. Nothing if the list is left. */
function show(title: string, draft: CheckpointDraft, choices: Choices) {
  const picker = vscode.window.createQuickPick<Row>();
  const rows = rowsOf([...choices.typed, ...draft.items], choices);
  picker.title = title;
  picker.placeholder = [
    "Tick the ten or so facts that still govern the work, or type to search",
    ...draft.caveats,
  ].join(". ");
  picker.canSelectMany = picker.ignoreFocusOut = picker.matchOnDescription = true;
  picker.items = rows;
  picker.selectedItems = rows.filter(({ item }) => item && isTicked(item, choices));
  return new Promise<{ adds: Kind | undefined; search: string } | undefined>((resolve) => {
    picker.onDidChangeSelection((selected) => {
      const on = new Set(selected);
      for (const row of rows) {
        if (row.item && on.has(row) !== isTicked(row.item, choices)) {
          choices.ticks.set(row.item.id, on.has(row));
        }
      }
      // The box that ticks every row ticks these too, and means none of them.
      const [adder, another] = selected.filter(({ adds }) => adds);
      if (adder && !another) {
        resolve({ adds: adder.adds, search: picker.value });
      }
    });
    picker.onDidAccept(() => resolve({ adds: undefined, search: "" }));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

/** What is ticked comes first, so that the whole checkpoint can be read without scrolling. */
function rowsOf(items: DraftItem[], choices: Choices): Row[] {
  const row = (item: DraftItem): Row => ({
    label: literal(item.text),
    description: literal(item.source),
    ...(item.remark ? { detail: `$(warning) ${literal(item.remark)}` } : {}),
    item,
  });
  const grouped = (some: DraftItem[], suffix: string) =>
    GROUPS.flatMap((label): Row[] => {
      const members = some.filter((item) => item.label === label).map(row);
      return members.length ? [{ label: label + suffix, kind: vscode.QuickPickItemKind.Separator }, ...members] : [];
    });
  const adders = Object.entries(ADDERS).map(([kind, what]) => ({
    label: `$(add) Type ${what}…`,
    alwaysShow: true,
    adds: kind as Kind,
  }));
  const isInView = (item: DraftItem) => isTicked(item, choices) || item.source === "in the checkpoint";
  const rest = items.filter((item) => !isInView(item));
  return [...grouped(items.filter(isInView), ""), ...adders, ...grouped(rest, " (more)")];
}
