"""A plan's files in the order of their dependencies, cut into chunks that each fit in under half the window."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.wording import WORDS
from stilltrue.notes.model import Note
from stilltrue.repo.code import Import
from stilltrue.rules.form.plan_cost import Listed, Piece, distinct, listed_in, named_by, open_tasks, tokens_of
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import count_tokens

_UNKNOWN_LAYER = 1
# For a chunk's own headings, and for each of its lines under "Files to touch".
_FRAME_TOKENS, _LINE_TOKENS = 150, 12
_PACKAGE_FILES = ("index", "__init__", "mod")


class Advice(StrEnum):
    ONE_SESSION = auto()
    SEQUENCE = auto()
    PARALLEL = auto()


@dataclass
class Chunk:
    tokens: int  # with the plan's own text, which every chunk carries
    pieces: list[Piece] = field(default_factory=list)
    after: list[int] = field(default_factory=list)  # the chunks that must be done first, counted from 1


@dataclass(frozen=True)
class PlanCost:
    plan: Note
    window: int
    listed: list[Listed]
    own_tokens: int
    files: dict[Piece, int]
    chunks: list[Chunk]

    @property
    def total(self) -> int:
        return self.own_tokens + sum(self.files.values())

    @property
    def advice(self) -> Advice:
        if len(self.chunks) == 1:
            return Advice.ONE_SESSION
        return Advice.SEQUENCE if any(chunk.after for chunk in self.chunks) else Advice.PARALLEL

    @property
    def advice_text(self) -> str:
        count = len(self.chunks)
        if count == 1 and self.total * 2 > self.window:
            return "The plan's own text takes most of half the window. Shorten it, or move its finished parts out."
        return {
            Advice.ONE_SESSION: "It fits in one session.",
            Advice.SEQUENCE: f"Work through {count} chunks in sequence, with a handoff after each.",
            Advice.PARALLEL: f"Its {count} chunks share no files or imports, so parallel workers can take one each.",
        }[self.advice]

    def chunk(self, number: int) -> Chunk:
        if not 1 <= number <= len(self.chunks):
            raise StilltrueError(f"{self.plan.path} has no chunk {number}; the last is {len(self.chunks)}.")
        return self.chunks[number - 1]


def cost_of(snapshot: Snapshot, plan: Note, window: int) -> PlanCost:
    """A plan with no "Files to touch" is costed by the files that its open tasks name."""
    tree = snapshot.tree
    listed = listed_in(tree, plan) or [each for task in open_tasks(plan) for each in named_by(tree, task)]
    pieces = [*distinct(listed), *(Piece(each.name) for each in listed if not each.pieces)]
    files = {piece: tokens_of(tree, piece) for piece in pieces if piece.path != plan.path}
    own = tokens_of(tree, Piece(plan.path))
    needs = _dependencies(snapshot, list(dict.fromkeys(piece.path for piece in files)))
    order = {path: index for index, path in enumerate(_in_order(needs))}
    pieces = sorted(files, key=lambda piece: order[piece.path])
    total, room = own + sum(files.values()), window // 2 - own - _FRAME_TOKENS
    if total * 2 <= window or room < window // 20:
        return PlanCost(plan, window, listed, own, files, [Chunk(total, pieces)])
    return PlanCost(plan, window, listed, own, files, _packed(snapshot, pieces, needs, own + _FRAME_TOKENS, room))


def _packed(snapshot: Snapshot, pieces: list[Piece], needs: dict[str, set[str]], base: int, room: int) -> list[Chunk]:
    chunks = [Chunk(base)]
    for whole in pieces:
        line = count_tokens(whole.path) + _LINE_TOKENS
        for piece in _cut(snapshot, whole, room - line):
            tokens = tokens_of(snapshot.tree, piece) + line
            if chunks[-1].pieces and chunks[-1].tokens + tokens >= base + room:
                chunks.append(Chunk(base))
            chunks[-1].pieces.append(piece)
            chunks[-1].tokens += tokens
    for index, chunk in enumerate(chunks):
        paths = {piece.path for piece in chunk.pieces}
        wanted = paths.union(*(needs[path] for path in paths))
        top = max(set(map(_layer, paths)) - {_UNKNOWN_LAYER}, default=0)
        for number, earlier in enumerate(chunks[:index], 1):
            if any(piece.path in wanted or _UNKNOWN_LAYER != _layer(piece.path) < top for piece in earlier.pieces):
                chunk.after.append(number)
    return chunks


def _cut(snapshot: Snapshot, piece: Piece, room: int) -> Iterator[Piece]:
    """A file that no chunk can hold is halved by lines until its parts fit."""
    document = snapshot.tree.read(piece.path)
    first, last = piece.lines or (1, document.line_count if document else 1)
    if tokens_of(snapshot.tree, piece) < room or first >= last:
        yield piece
    else:
        middle = (first + last) // 2
        yield from _cut(snapshot, Piece(piece.path, (first, middle)), room)
        yield from _cut(snapshot, Piece(piece.path, (middle + 1, last)), room)


def _in_order(needs: dict[str, set[str]]) -> list[str]:
    """What a file imports comes before it. Layers settle the rest, and break a cycle."""
    done: dict[str, None] = {}
    seen: set[str] = set()
    for start in sorted(needs, key=_layer):
        stack = [start]
        while stack:
            seen.add(path := stack[-1])
            if waiting := needs[path] - seen:
                stack.append(min(waiting, key=lambda other: (_layer(other), other)))
            else:
                done.setdefault(stack.pop())
    return list(done)


def _layer(path: str) -> int:
    """The word nearest to the file's end decides, so api/models.py is schema."""
    for word in reversed(re.findall(r"[a-z]+", path.lower())):
        if layer := WORDS.which_exactly("layers", (word,)):
            return int(layer)
    return _UNKNOWN_LAYER


def _dependencies(snapshot: Snapshot, paths: list[str]) -> dict[str, set[str]]:
    """For each file, those of the others that it imports."""
    by_ending: dict[tuple[str, ...], set[str]] = {}
    for path in paths:
        parts = tuple(posixpath.splitext(path)[0].split("/"))
        # Go imports a folder.
        parts = parts[:-1] if parts[-1] in _PACKAGE_FILES or path.endswith(".go") else parts
        for start in range(len(parts)):
            by_ending.setdefault(parts[start:], set()).add(path)
        by_ending.setdefault(("", *parts), set()).add(path)
    needs: dict[str, set[str]] = {}
    for path in paths:
        document = snapshot.tree.read(path)
        source = snapshot.repo.code.source(document) if document else None
        spellings = (_spellings(path, each) for each in (source.imports if source else ()))
        found = (next(filter(None, map(by_ending.get, each)), set()) for each in spellings)
        needs[path] = set().union(*found) - {path}
    return needs


def _spellings(importer: str, imported: Import) -> Iterator[tuple[str, ...]]:
    """How the imported file's path may end, most exact first. A path from the root starts with an empty part."""
    module = imported.module
    if importer.endswith(".py"):
        dots = len(module) - len(module.lstrip("."))
        module = ("./" + "../" * (dots - 1)) * bool(dots) + module[dots:].replace(".", "/")
    elif importer.endswith((".java", ".cs", ".rs")):
        module = re.sub(r"\.|::", "/", module)
    if module.startswith("."):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
        starts = [("", *re.sub(r"(\.[cm]?[jt]sx?|/index)+$", "", path).split("/"))] if path != "." else [("",)]
    else:
        parts = tuple(module.split("/"))
        # An alias, a crate or a module's address may stand before the part that is a path.
        starts = [parts[skipped:] for skipped in range(max(1, len(parts) - 1 + (parts[0] in ("@", "~", "crate"))))]
    for start in starts:
        yield from ((*start, binding.name) for binding in imported.bindings)
        yield start
