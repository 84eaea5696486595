"""What it costs an agent to read a plan and the files that it lists."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from stilltrue.claims.scope import matches
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Kind, Note, Part, Passage, Progress, Shape
from stilltrue.repo.tree import Tree
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.errors import UnreadableError
from stilltrue.text.prose import TokenKind
from stilltrue.text.tokens import count_tokens
from stilltrue.transcripts.gauge import Gauge
from stilltrue.transcripts.windows import window_for

# A file that is too large to open is still listed, and must not count as free.
_BYTES_PER_TOKEN = 4
_MENTION = re.compile(
    r"(?<![\w/.:-])(?P<path>(?:[\w@.*-]|\[[\w.]+\]|\(\w+\)(?=/)|/)+)`?"
    r"(?:(?::L?|#L|,? +\(?(?:lines?|L) ?)(?P<first>\d{1,7})(?: ?(?:[-–]|to) ?L?(?P<last>\d{1,7}))?)?"
)
_FILE_NAME = re.compile(r".*\w\.[A-Za-z]\w{0,7}")


class Piece(NamedTuple):
    """A file, or some of its lines."""

    path: str
    lines: tuple[int, int] | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.lines[0]}-{self.lines[1]}" if self.lines else self.path


@dataclass(frozen=True)
class Listed:
    """One mention in a plan. A folder or a glob has many pieces, and a file still to be written has none."""

    name: str
    at: Location
    pieces: tuple[Piece, ...]
    remark: str  # what the plan says after the name


def window_of(snapshot: Snapshot, given: int | None = None) -> int:
    """A plan is for a session that has not begun, so no transcript can say what its window is."""
    return window_for(None, Gauge(), given or snapshot.settings.meter.window).tokens


def listed_in(tree: Tree, plan: Note) -> list[Listed]:
    """The files under "Files to touch"."""

    def read() -> list[Listed]:
        passages = [p for entry in plan.entries for p in entry.passages if p.part is Part.FILES and entry.live]
        return [found for each in passages if each.shape is not Shape.HEADING for found in _listed(tree, plan, each)]

    return tree.memo.get(("listed in", plan.path), (plan, tree.listing), read)


def named_by(tree: Tree, entry: Entry) -> list[Listed]:
    """The existing files that an entry names."""
    found = (each for passage in entry.passages for each in _listed(tree, entry.note, passage))
    return [each for each in found if len(each.pieces) == 1 and _FILE_NAME.fullmatch(each.name)]


def open_tasks(note: Note) -> list[Entry]:
    return [
        entry
        for entry in note.entries
        if entry.live and entry.kind is Kind.TASK and entry.progress in (Progress.OPEN, Progress.STARTED)
        if entry.passages[0].part in (Part.BODY, Part.FUTURE, Part.FILES)
    ]


def distinct(listed: list[Listed]) -> list[Piece]:
    """Each line of each file once, in the order of the plan."""
    by_path: dict[str, list[Piece]] = {}
    for piece in (piece for each in listed for piece in each.pieces):
        by_path.setdefault(piece.path, []).append(piece)
    return [piece for path, pieces in by_path.items() for piece in _merged(path, pieces)]


def tokens_of(tree: Tree, piece: Piece) -> int:
    try:
        document = tree.document(piece.path)
    except UnreadableError as error:
        return size_of(tree, piece) // _BYTES_PER_TOKEN if "larger" in str(error) and not piece.lines else 0
    counts: dict[object, int] = tree.memo.get(("piece tokens", piece.path), document, dict)
    if piece.lines not in counts:
        counts[piece.lines] = count_tokens(text_of(document, piece))
    return counts[piece.lines]


def size_of(tree: Tree, piece: Piece) -> int:
    """In bytes, which a count of tokens never passes."""
    try:
        return (
            len(tree.unsaved[piece.path]) * 4 if piece.path in tree.unsaved else (tree.root / piece.path).stat().st_size
        )
    except OSError:
        return 0


def text_of(document: Document, piece: Piece) -> str:
    if piece.lines is None:
        return document.text
    first, last = max(piece.lines[0], 1), min(piece.lines[1], document.line_count)
    return document.text[document.line_span(first).start : document.line_span(last).end] if first <= last else ""


def _merged(path: str, pieces: list[Piece]) -> list[Piece]:
    if any(piece.lines is None for piece in pieces):
        return [Piece(path)]
    ranges: list[tuple[int, int]] = []
    for first, last in sorted(piece.lines for piece in pieces if piece.lines):
        if ranges and first <= ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(last, ranges[-1][1])
        else:
            ranges.append((first, last))
    return [Piece(path, lines) for lines in ranges]


def _listed(tree: Tree, note: Note, passage: Passage) -> Iterator[Listed]:
    prose = passage.prose
    # From the source, because Markdown reads the marks in `__init__.py` and `**/*.ts` as emphasis.
    source = note.document.slice(prose.span)
    for mention in _MENTION.finditer(source):
        name = mention["path"].rstrip(".").removeprefix("./")
        name = name if "/*" in name or "*." in name else name.strip("*")
        opens_line = not source[: mention.start()].rpartition("\n")[2].strip(" `*-")
        index = prose.index_at(prose.start + mention.start())
        is_code = any(t.kind is TokenKind.CODE and t.start <= mention.start() for t in prose.tokens[index : index + 1])
        if not (name.strip("/*") and (opens_line or is_code or "/" in name or _FILE_NAME.fullmatch(name))):
            continue
        paths = _resolved(tree, note, name, as_folder=opens_line or "/" in name)
        is_new = passage.part is Part.FILES and _FILE_NAME.fullmatch(name) and (opens_line or "/" in name)
        if paths or is_new:
            first, last = sorted([int(mention["first"] or 0), int(mention["last"] or mention["first"] or 0)])
            pieces = tuple(Piece(path, (first, last) if last and len(paths) == 1 else None) for path in paths)
            remark = " ".join(source[mention.end() :].partition("\n")[0].lstrip("`*").split()) if opens_line else ""
            at = note.document.at(Span(prose.start + mention.start(), prose.start + mention.end()))
            yield Listed(name, at, pieces, remark.lstrip(")"))


def _resolved(tree: Tree, note: Note, name: str, *, as_folder: bool) -> list[str]:
    listing = tree.listing
    for base in (note.folder, "", note.path.rpartition("/")[0]):
        path = posixpath.normpath(posixpath.join(base, name.lstrip("/")))
        if path in listing.files:
            return [path]
        if as_folder and path in listing.folders:
            return [each for each in listing.ordered if each.startswith(f"{path}/")]
    if "*" in name:
        return [path for path in listing.ordered if matches((name,), path.removeprefix(note.folder))]
    found = [path for path in listing.ending_with(name) if path in listing.files]
    return found if len(found) == 1 else []
