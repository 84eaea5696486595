/** HTML in which every interpolated string stays text. Transcripts hold anything. */
export class Markup {
  constructor(readonly source: string) {}
}

type Piece = Markup | string | number | false | undefined | Piece[];

export function html(parts: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return new Markup(parts.reduce((done, part, index) => done + spelled(pieces[index - 1]) + part));
}

export function number(value: number): string {
  return value.toLocaleString("en-US");
}

function spelled(piece: Piece): string {
  if (piece instanceof Markup) {
    return piece.source;
  }
  if (Array.isArray(piece)) {
    return piece.map(spelled).join("");
  }
  return piece === false || piece === undefined ? "" : `${piece}`.replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
}
