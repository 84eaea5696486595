import { posix } from "node:path";
import * as vscode from "vscode";
import type { Location } from "../client";

interface Decision {
  id: string | null;
  title: string;
  state: "live" | "disputed" | "stale" | "proposed" | "superseded" | "rejected" | "historical";
  checked: boolean;
  review: "verified" | "false" | "due" | "not reviewed" | "cannot tell" | null;
  how_checked: string;
  warnings: string[];
  path: string;
  at: Location;
}

export interface Listing {
  decisions: Decision[];
  notes: string[];
  skipped: { path: string; reason: string }[];
  unreviewed: number;
}

export type Row = vscode.TreeItem & { children?: Row[] };

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const MAX_EXPANDED = 30;
const warning = (icon: string) => new vscode.ThemeIcon(icon, new vscode.ThemeColor("problemsWarningIcon.foreground"));
const passed = (icon: string) => new vscode.ThemeIcon(icon, new vscode.ThemeColor("testing.iconPassed"));

/** A decision goes in the first group that fits it. */
const GROUPS: { label: string; icon: vscode.ThemeIcon; open: boolean; fits: (decision: Decision) => boolean }[] = [
  { label: "Disputed", icon: warning("arrow-swap"), open: true, fits: ({ state }) => state === "disputed" },
  { label: "Stale", icon: warning("history"), open: true, fits: ({ state }) => state === "stale" },
  {
    label: "Broken by code",
    icon: warning("code"),
    open: true,
    fits: ({ state, warnings }) => state === "live" && warnings.length > 0,
  },
  { label: "False by review", icon: warning("error"), open: true, fits: ({ review }) => review === "false" },
  { label: "Due for review", icon: new vscode.ThemeIcon("watch"), open: true, fits: ({ review }) => review === "due" },
  { label: "Verified", icon: passed("verified"), open: true, fits: ({ review }) => review === "verified" },
  {
    label: "Live, checked",
    icon: passed("pass"),
    open: true,
    fits: ({ state, checked }) => state === "live" && checked,
  },
  {
    label: "Live, not checked",
    icon: new vscode.ThemeIcon("circle-large-outline"),
    open: true,
    fits: ({ state }) => state === "live",
  },
  { label: "Proposed", icon: new vscode.ThemeIcon("question"), open: false, fits: ({ state }) => state === "proposed" },
  { label: "Superseded or past", icon: new vscode.ThemeIcon("archive"), open: false, fits: () => true },
];

/** With several projects, each gets a row of its own. */
export function rowsOf(listings: Map<string, Listing>): Row[] {
  const projects = [...listings]
    .filter(([, { notes, skipped }]) => notes.length + skipped.length > 0)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([id, listing]): Row => {
      const root = vscode.Uri.parse(id);
      return { id, label: posix.basename(root.path), collapsibleState: Expanded, children: groupsOf(root, listing) };
    });
  return projects.length > 1 ? projects : (projects[0]?.children ?? []);
}

function groupsOf(root: vscode.Uri, { decisions, notes, skipped, unreviewed }: Listing): Row[] {
  const group = (label: string, open: boolean, children: Row[]): Row => ({
    id: `${root} ${label}`,
    label,
    description: String(children.length),
    collapsibleState: open && children.length <= MAX_EXPANDED ? Expanded : Collapsed,
    children,
  });
  const byState = GROUPS.map((own) => {
    const members = decisions.filter((decision) => GROUPS.find(({ fits }) => fits(decision)) === own);
    const rows = members.map((decision) => decisionRow(decision, own.icon));
    return group(own.label, own.open, rows);
  });
  const read = notes.map((path) => fileRow(root, path));
  const leftOut = skipped.map(({ path, reason }) => fileRow(root, path, reason));
  const groups = [...byState, group("Notes read", !decisions.length, read), group("Notes left out", false, leftOut)];
  return [...groups.filter(({ children }) => children?.length), ...(unreviewed ? [reviewRow(unreviewed)] : [])];
}

function reviewRow(count: number): Row {
  return {
    label: "Deep Review",
    description: `${count} ${count === 1 ? "entry" : "entries"} not yet reviewed`,
    iconPath: new vscode.ThemeIcon("sparkle"),
    tooltip: "Deep Review asks your own model for the contradictions that rules cannot see. It asks before it sends.",
    command: { title: "Deep Review", command: "stilltrue.deepReview" },
  };
}

function decisionRow({ id, title, state, how_checked, warnings, path, at }: Decision, iconPath: vscode.ThemeIcon): Row {
  const { start, end } = at.range;
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  const label = (id ? `${id}: ${title}` : title).replaceAll("`", "");
  return {
    label,
    iconPath,
    description: path,
    tooltip: [label, `${path}:${start.line + 1} · ${state} · ${how_checked}`, ...warnings].join("\n"),
    command: { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(at.uri), { selection }] },
  };
}

function fileRow(root: vscode.Uri, path: string, description?: string): Row {
  const resourceUri = vscode.Uri.joinPath(root, path);
  return {
    label: path,
    description,
    resourceUri,
    command: { title: "Open", command: "vscode.open", arguments: [resourceUri] },
  };
}
