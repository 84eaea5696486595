"""A plan's steps and files, cut into chunks that each fit in under half the window."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.wording import WORDS
from stilltrue.features.plan.steps import Step, steps_of
from stilltrue.notes.model import Entry, Note
from stilltrue.repo.code import Import
from stilltrue.rules.form.plan_cost import Listed, Piece, distinct, listed_in, named_by, open_tasks, tokens_of
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import count_tokens

_UNKNOWN_LAYER = 1
# For a chunk's own headings, and for each line in its list of files.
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
    steps: list[Step] = field(default_factory=list)
    after: list[int] = field(default_factory=list)  # the chunks that must be done first, counted from 1

    @property
    def tasks(self) -> list[Entry]:
        return [task for step in self.steps for task in step.tasks]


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
    steps = steps_of(snapshot, plan, needs)
    total, room = own + sum(files.values()), window // 2 - own - _FRAME_TOKENS
    if total * 2 <= window or room < window // 20:
        order = _in_order(needs, sorted(needs, key=_layer))
        chunks = [Chunk(total, sorted(files, key=lambda piece: order.index(piece.path)), steps)]
    else:
        chunks = _packed(snapshot, list(files), _work(steps, needs), own + _FRAME_TOKENS, room)
        if not any(step.paths for step in steps):  # nothing says which task is for which file
            chunks = [replace(chunk, steps=steps) for chunk in chunks]
        _link(chunks, needs)
    return PlanCost(plan, window, listed, own, files, chunks)


def _work(steps: list[Step], needs: dict[str, set[str]]) -> Iterator[tuple[Step | None, list[str]]]:
    """Each step with its files. Any other file comes before what imports it, or after the last step that names one."""
    left = {path: None for path in sorted(needs, key=_layer) if not any(path in step.paths for step in steps)}
    last = next((step for step in reversed(steps) if step.paths), None)
    for step in steps:
        for path in (path for path in _in_order(needs, step.paths) if path in left):
            del left[path]
            yield None, [path]
        yield step, [path for path in _in_order(needs, step.paths) if path in step.paths]
        if step is last:
            yield from ((None, [path]) for path in _in_order(needs, left) if path in left)
    if last is None:
        yield from ((None, [path]) for path in _in_order(needs, left))


def _packed(
    snapshot: Snapshot, files: list[Piece], work: Iterable[tuple[Step | None, list[str]]], base: int, room: int
) -> list[Chunk]:
    """A step stays in one chunk if any can hold its files. Otherwise it is in each chunk that has some of them."""
    chunks = [Chunk(base)]
    for step, paths in work:
        costs: dict[Piece, int] = {}
        for whole in (piece for path in paths for piece in files if piece.path == path):
            line = count_tokens(whole.path) + _LINE_TOKENS
            costs |= {piece: tokens_of(snapshot.tree, piece) + line for piece in _cut(snapshot, whole, room - line)}
        for pieces in [list(costs)] if sum(costs.values()) < room else [[piece] for piece in costs]:
            more = sum(costs[piece] for piece in pieces if piece not in chunks[-1].pieces)
            if more and chunks[-1].pieces and chunks[-1].tokens + more >= base + room:
                chunks.append(Chunk(base))
            chunk = chunks[-1]
            new = [piece for piece in pieces if piece not in chunk.pieces]
            chunk.pieces += new
            chunk.tokens += sum(costs[piece] for piece in new)
            chunk.steps += [step] if step and step not in chunk.steps else []
    return chunks


def _link(chunks: list[Chunk], needs: dict[str, set[str]]) -> None:
    """A step that names no file, such as a backup or a release, keeps its place among all the others."""
    fixed = [any(step.tasks and not step.paths for step in chunk.steps) for chunk in chunks]
    for index, chunk in enumerate(chunks):
        paths = {piece.path for piece in chunk.pieces}
        wanted = paths.union(*(needs[path] for path in paths))
        top = max(set(map(_layer, paths)) - {_UNKNOWN_LAYER}, default=0)
        for number, earlier in enumerate(chunks[:index], 1):
            is_needed = any(
                piece.path in wanted or needs[piece.path] & paths or _UNKNOWN_LAYER != _layer(piece.path) < top
                for piece in earlier.pieces
            )
            if is_needed or fixed[index] or fixed[number - 1]:
                chunk.after.append(number)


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


def _in_order(needs: dict[str, set[str]], paths: Iterable[str]) -> list[str]:
    """The files, each after what it imports. Layers break a cycle."""
    done: dict[str, None] = {}
    seen: set[str] = set()
    for start in paths:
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
