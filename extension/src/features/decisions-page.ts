import type { Location } from "../client";
import type { Card, Link, Listing, Standing, Summary } from "../generated/messages";
import { html, type Markup, number } from "../markup";
import { commandLink } from "../page";
import { counted } from "../prompts";
import { markOf, STANDINGS, STEPS } from "./standings";

export type Grouping = "state" | "note";

export interface Project {
  root: string;
  name: string;
  summary: Summary;
  listing: Listing;
}

/** The file in the editor, and the cards about it. */
export interface Open {
  uri: string;
  name: string;
  cards: Card[];
}

export const COMMANDS = [
  ...["reveal", "groupDecisions", "nextStep", "settle", "recordDecision"].map((name) => `stilltrue.${name}`),
  ...["stilltrue.restartServer", "stilltrue.showLog", "vscode.openFolder"],
];
const ORDER = Object.keys(STANDINGS) as Standing[];
const FOLDED: Standing[] = ["proposed", "no longer in force"];
// So that a long list of faults leaves room for what is decided.
const FIRST_SHOWN: Partial<Record<Standing, number>> = { false: 3, "in conflict": 4, due: 3 };
const FIRST_OF_FILE = 4;

export const NOTICES = {
  reading: html`<p>Reading the notes…</p>`,
  noFolder: html`<p>Open a folder, or a note such as DECISIONS.md.</p>${button("Open Folder", "vscode.openFolder")}`,
  stopped: html`<p>Stilltrue is not running.</p>${button("Restart Server", "stilltrue.restartServer")}
    ${button("Show Log", "stilltrue.showLog")}`,
  failed: html`<p>The notes could not be checked.</p>${button("Show Log", "stilltrue.showLog")}`,
  noNotes: html`<p>There are no notes here yet. Stilltrue reads CLAUDE.md, AGENTS.md, DECISIONS.md, ADR folders, plans,
    handoffs and checkpoints.</p>${button("Record a Decision", "stilltrue.recordDecision")}`,
};

export function decisionsPage(projects: Project[], grouping: Grouping, open: Open | undefined): Markup {
  const other = grouping === "state" ? "note" : "state";
  const named = (project: Project) => projects.length > 1 && html`<h2>${project.name}</h2>`;
  const groups = (project: Project) => (grouping === "state" ? byState : byNote)(project, open?.uri);
  const here = open?.cards.length
    ? group("open file", `About ${open.name}`, open.cards.length, rows("open file", open.cards, FIRST_OF_FILE, false))
    : undefined;
  return html`${projects.map((project) => html`<header>${named(project)}${summary(project)}</header>`)}
    <div class="tools"><input id="filter" type="search" placeholder="Filter" aria-label="Filter the decisions">
      <a id="grouping" href="${commandLink("stilltrue.groupDecisions", other)}">Group by ${other}</a></div>
    <p class="nothing">Nothing matches.</p>
    ${here}${projects.map((project) => html`${named(project)}${groups(project)}${notes(project)}`)}`;
}

function summary({ root, summary: { counts, wrong, other_warnings, step, incomplete } }: Project): Markup {
  const count = (standing: Standing) =>
    html`<button class="${markOf(standing)}" data-show="${root} ${standing}" title="${STANDINGS[standing].meaning}"
      >${number(counts[standing] ?? 0)} ${standing}</button>`;
  const verdict = incomplete.length ? "The check is incomplete." : !wrong && "Nothing found wrong.";
  return html`${verdict && html`<p class="verdict">${verdict}</p>`}
    ${incomplete.map((line) => html`<p class="quiet">${prose(line)}</p>`)}
    <p class="counts">${(Object.keys(counts) as Standing[]).map(count)}
      ${other_warnings > 0 && html`<span>${counted(other_warnings, "other warning")}</span>`}</p>
    ${step ? button(STEPS[step].label, "stilltrue.nextStep", root) : undefined}`;
}

function byState({ root, listing }: Project, openUri?: string): Markup[] {
  const cards = firstOf(listing.cards, (card) => card.place.at.uri === openUri);
  return ORDER.flatMap((standing) => {
    const own = cards.filter((card) => card.standing === standing);
    const [id, { heading, meaning }] = [`${root} ${standing}`, STANDINGS[standing]];
    const content = standing in FIRST_SHOWN ? causesFirst(id, own, FIRST_SHOWN[standing]) : decisionsFirst(id, own);
    return own.length ? [group(id, heading, own.length, content, !FOLDED.includes(standing), meaning)] : [];
  });
}

function byNote({ root, listing }: Project, openUri?: string): Markup[] {
  const byPlace = ({ place: a }: Card, { place: b }: Card) =>
    a.at.uri.localeCompare(b.at.uri) || lineOf(a.at) - lineOf(b.at);
  const logs = [...new Set(listing.cards.map(({ log }) => log))]
    .sort()
    .map((label) => ({ label, cards: listing.cards.filter(({ log }) => log === label).sort(byPlace) }));
  return firstOf(logs, ({ cards }) => cards.some(({ place }) => place.at.uri === openUri)).map(({ label, cards }) => {
    const wrong = cards.filter(({ standing }) => standing === "false" || standing === "in conflict").length;
    const tally = `${number(cards.length)}${wrong ? `, ${number(wrong)} wrong` : ""}`;
    return group(`${root} ${label}`, label, tally, decisionsFirst(`${root} ${label}`, cards));
  });
}

function causesFirst(id: string, cards: Card[], most = 0): Markup {
  const isCause = (card: Card) => !card.is_repeat;
  return rows(id, firstOf(cards, isCause), Math.min(most, cards.filter(isCause).length || most));
}

/** Statements that lay nothing down are folded, unless they need attention or are all that there is. */
function decisionsFirst(id: string, cards: Card[]): Markup {
  const matters = (card: Card) => card.is_decision || card.standing in FIRST_SHOWN || FOLDED.includes(card.standing);
  const shown = cards.filter(matters).length;
  const more = (count: number) => counted(count, "other statement");
  return rows(id, firstOf(cards, matters), shown || FIRST_OF_FILE, true, more);
}

function rows(id: string, cards: Card[], shown = 0, isHome = true, more = (count: number) => `${count} more`): Markup {
  const list = (some: Card[]) => html`<ul>${some.map((card) => row(card, isHome))}</ul>`;
  const rest = cards.length > shown + 1 ? cards.slice(shown) : [];
  const fold = html`<details class="more" id="${id} more"><summary>${more(rest.length)}</summary>${list(rest)}</details>`;
  return html`${list(cards.slice(0, cards.length - rest.length))}${rest.length > 0 && fold}`;
}

function group(
  id: string,
  heading: string,
  tally: string | number,
  content: Markup,
  open = true,
  meaning = "",
): Markup {
  return html`<details class="group" id="${id}" ${open && "open"}>
    <summary title="${meaning}">${heading} <small>${tally}</small></summary>${content}</details>`;
}

/** `isHome` is false for a copy, which links do not lead to. */
function row(
  { id, text, standing, log, place, opens, why, by_review, evidence, history, finding }: Card,
  isHome: boolean,
): Markup {
  const settle = commandLink("stilltrue.settle", { finding, uri: place.at.uri });
  const facts = [
    html`${place.label}`,
    ...(by_review ? [html`by review`] : []),
    ...(evidence.length
      ? [
          html`see ${joined(
            evidence.map((each) => link(each)),
            ", ",
          )}`,
        ]
      : []),
    ...history.map((kin) => html`${kin.relation} ${link(kin.link, idOf(kin.link.at))}`),
    ...(finding ? [html`<a href="${settle}">Settle…</a>`] : []),
  ];
  return html`<li class="row ${markOf(standing)}" id="${isHome && idOf(place.at)}" data-words="${standing} ${log}">
    <a class="text" href="${reveal(opens)}" title="${STANDINGS[standing].heading}. ${log}"
      >${id && html`<b>${id}</b> `}${prose(text)}</a>
    ${why.slice(0, 2).map((reason) => html`<p class="why">${prose(reason)}</p>`)}
    <p class="quiet">${joined(facts, " · ")}</p></li>`;
}

function notes({ root, listing: { notes, skipped } }: Project): Markup {
  const read = html`<ul>${notes.map((note) => html`<li class="row" data-words="">${link(note)}</li>`)}</ul>`;
  const left = skipped.map(
    ({ path, reason }) => html`<li class="row" data-words="">${path} <small>${reason}</small></li>`,
  );
  return html`${group(`${root} read`, "Notes read", notes.length, read, false)}
    ${left.length > 0 && group(`${root} left out`, "Notes left out", left.length, html`<ul>${left}</ul>`, false)}`;
}

function link({ label, at }: Link, rowId = ""): Markup {
  return html`<a href="${reveal(at)}" title="${label}" data-show="${rowId}">${prose(label)}</a>`;
}

function button(label: string, command: string, ...args: unknown[]): Markup {
  return html`<a class="button" role="button" href="${commandLink(command, ...args)}">${label}</a>`;
}

/** Code spans are the only markup that a note's text keeps. */
function prose(text: string): Markup {
  return html`${text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : piece))}`;
}

function joined(pieces: Markup[], between: string): Markup {
  return html`${pieces.map((piece, index) => [index > 0 && between, piece])}`;
}

function firstOf<T>(items: T[], isFirst: (item: T) => boolean): T[] {
  return [...items.filter(isFirst), ...items.filter((item) => !isFirst(item))];
}

function reveal(at: Location): string {
  return commandLink("stilltrue.reveal", at);
}

function idOf(at: Location): string {
  return `${at.uri} ${lineOf(at)}`;
}

function lineOf(at: Location): number {
  return at.range.start.line;
}
