import type { Page, Point, Share, Signal } from "../generated/messages";
import { html, type Markup, number } from "../markup";
import { chart } from "./session-chart";

export const PAGE_COMMANDS = ["stilltrue.createCheckpoint", "stilltrue.writeHandoff", "stilltrue.chooseSession"];

export function sessionPage(overview: Page | undefined): Markup {
  return overview ? session(overview) : html`<p>The meter is not running. See the setting stilltrue.meter.enabled.</p>`;
}

function session(overview: Page): Markup {
  const { reading, points, shares, largest_files } = overview;
  const [verdict, ...details] = reading.details;
  const hasCounts = points.some(({ used }) => used !== null);
  return html`<h1 class="${reading.zone}">${reading.label}</h1>
    <p><strong>${verdict}</strong></p>
    ${hasCounts && chart(overview)}
    <p>${details.join(" ")}</p>
    ${reading.checkpoint_prompts.map(({ message }) => html`<p>${message}</p>`)}
    <nav><a href="command:stilltrue.createCheckpoint">Create Checkpoint</a>
      <a href="command:stilltrue.writeHandoff">Write Handoff</a>
      <a href="command:stilltrue.chooseSession">Choose Session</a></nav>
    ${hasCounts && figures(points)}
    <div class="columns">
      ${shares.length > 0 && html`<section>${fill(reading.session !== null, shares, largest_files)}</section>`}
      ${reading.session !== null && html`<section><h2>Signals</h2>${signals(reading.signals)}</section>`}
    </div>`;
}

function fill(inSession: boolean, shares: Share[], files: Share[]): Markup {
  const total = shares.reduce((sum, { tokens }) => sum + tokens, 0) || 1;
  const row = ({ name, tokens }: Share) =>
    html`<tr><th scope="row">${name}</th><td>${number(tokens)}</td>
      <td class="share"><svg aria-hidden="true"><rect width="${(100 * tokens) / total}%" height="100%"/></svg></td></tr>`;
  return html`<h2>${inSession ? "What fills the window" : "What the notes cost"} <small>estimated tokens</small></h2>
    <table class="shares">${shares.map(row)}</table>
    ${files.length > 0 && html`<h2>Largest files</h2><table class="shares">${files.map(row)}</table>`}`;
}

function signals(found: Signal[]): Markup {
  const item = ({ turn, message, evidence }: Signal) =>
    html`<li><strong>Turn ${turn}.</strong> ${message} <small>${evidence.join(" · ")}</small></li>`;
  return found.length ? html`<ul>${[...found].reverse().map(item)}</ul>` : html`<p>None.</p>`;
}

function figures(points: Point[]): Markup {
  const row = ({ turn, used, prompt, after_compaction }: Point) =>
    html`<tr><td>${turn}</td><td>${used === null ? "unknown" : number(used)}</td>
      <td class="words">${after_compaction ? "after a compaction" : prompt}</td></tr>`;
  return html`<details id="turns"><summary>Tokens by turn, as a table</summary><table>
    <tr><th scope="col">Turn</th><th scope="col">Tokens</th><th scope="col">Prompt</th></tr>${points.map(row)}
  </table></details>`;
}
