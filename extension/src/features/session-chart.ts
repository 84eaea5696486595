import type { Page, Point } from "../generated/messages";
import { html, type Markup, number } from "../markup";

const MOST_DOTS = 60;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** Every place is a percentage, so that the chart fits any width without a script and its text keeps its size. */
export function chart({ reading, points, compactions, checkpoints, amber_percent, red_percent }: Page): Markup {
  const counted = points.filter((point): point is Point & { used: number } => point.used !== null);
  const top = Math.max(reading.window, ...counted.map(({ used }) => used));
  const first = Math.min(points[0]?.turn ?? 1, reading.turns);
  const x = (turn: number) => round(2 + (96 * (Math.max(turn, first) - first)) / Math.max(reading.turns - first, 1));
  const y = (tokens: number) => round(100 - (100 * tokens) / top);
  const [amber, red] = [(reading.window * amber_percent) / 100, (reading.window * red_percent) / 100];
  const band = (zone: string, from: number, to: number) =>
    html`<rect class="band ${zone}" y="${y(to)}%" width="100%" height="${round(y(from) - y(to))}%"/>
      <text class="zone" x="6" y="${y(to)}%" dy="13">${zone}</text>`;
  const mark = (kind: string, glyph: string, row: number, turn: number, title: string) =>
    html`<g class="mark ${kind}"><title>Turn ${turn}: ${title}</title>
      ${kind !== "signal" && html`<line x1="${x(turn)}%" x2="${x(turn)}%" y1="${row + 3}" y2="100%"/>`}
      <text x="${x(turn)}%" y="${row}">${glyph}</text></g>`;
  const peak = Math.max(0, ...counted.map(({ used }) => used));
  const summary = `Tokens by turn. ${reading.turns} turns, at most ${number(peak)} of ${number(reading.window)} tokens. The table below has the figures.`;
  return html`<div class="chart"><svg width="100%" height="100%" role="img" aria-label="${summary}">
    ${[band("green", 0, amber), band("amber", amber, red), band("red", red, top)]}
    ${[0, amber, red, reading.window].map(
      (tokens) => html`<line class="grid" x2="100%" y1="${y(tokens)}%" y2="${y(tokens)}%"/>
        <text class="tokens" x="-6" y="${y(tokens)}%" dy="4">${COMPACT.format(tokens).replace("K", "k")}</text>`,
    )}
    ${ticks(first, reading.turns).map((turn) => html`<text class="turn" x="${x(turn)}%" y="100%" dy="16">${turn}</text>`)}
    ${compactions.map((turn) => mark("compaction", "▼", -4, turn, "compaction"))}
    ${checkpoints.map((turn) => mark("checkpoint", "◆", -4, turn, "checkpoint"))}
    ${reading.signals.map(({ turn, message }) => mark("signal", "▲", -18, turn, message))}
    <svg viewBox="0 0 100 100" preserveAspectRatio="none">
      <polyline class="used" points="${counted.map(({ turn, used }) => `${x(turn)},${y(used)}`).join(" ")}"/>
    </svg>
    ${counted.map(
      ({ turn, used, prompt }) =>
        html`<circle class="${counted.length > MOST_DOTS ? "dot quiet" : "dot"}" cx="${x(turn)}%" cy="${y(used)}%" r="2.5">
          <title>Turn ${turn}: ${number(used)} tokens\n${prompt}</title></circle>`,
    )}
  </svg></div>
  <p class="legend"><span>tokens by turn</span> <span><b class="compaction">▼</b> compaction</span>
    <span><b class="checkpoint">◆</b> checkpoint</span> <span><b class="signal">▲</b> signal</span></p>`;
}

/** Up to six round numbers. */
function ticks(first: number, last: number): number[] {
  const rough = Math.max((last - first) / 5, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const start = Math.ceil(first / step) * step;
  return Array.from({ length: Math.floor((last - start) / step) + 1 }, (_, index) => start + index * step);
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}
