"""Answers what a model asks to see. It runs nothing, and reaches only the files of `Codebase`."""

import posixpath
import sys
from collections.abc import Iterator, Sequence
from string import Template

from stilltrue.claims.scope import is_test
from stilltrue.features.review.answer import Folder, LookUp, Read, Search
from stilltrue.features.review.code.excerpts import Excerpt, Excerpts, Pages
from stilltrue.text.plurals import counted
from stilltrue.text.printing import one_line
from stilltrue.text.tokens import count_tokens

MOST_AN_ENTRY = 6  # in one round
_MOST_LINES = 160
_LINES_A_TURN = 20
_MOST_FILES, _MOST_HITS = 30, 24
_FEW_HITS, _CONTEXT = 4, 3  # lines around each
_MOST_NAMES = 120
_TOKENS_A_CUT = 30  # to tell of it
_REFUSED = "refused: it is not there, is outside the project, is ignored by git, or is a note or a store of secrets"


def plain_path(path: str) -> str:
    """As the listing spells it. One that leads out of the project matches nothing there."""
    return "" if (plain := posixpath.normpath(path.strip().removesuffix("**").removesuffix("*"))) == "." else plain


def answer(pages: Pages, look_up: LookUp) -> Iterator[Excerpt | str]:
    """A remark on what was found, then excerpts, the most telling first."""
    match look_up:
        case Search():
            return _search(pages, look_up.search, plain_path(look_up.within))
        case Read():
            return _read(pages, plain_path(look_up.read), look_up)
        case Folder():
            return iter([_list(pages, plain_path(look_up.folder))])


def show(excerpts: Excerpts, look_ups: Sequence[LookUp], tokens: int, room: int, warning: str) -> None:
    """Answers within `tokens`, and says within `room` what was cut, or silence would pass for absence."""
    answers = [list(answer(excerpts.pages, each)) for each in look_ups]
    kept_back = count_tokens(warning) + min(_TOKENS_A_CUT * len(look_ups), room // 4)
    excerpts.add_in_turns(map(iter, answers), min(tokens, room - kept_back))
    cuts = [cut for each, pieces in zip(look_ups, answers, strict=True) if (cut := _cut(excerpts, each, pieces))]
    if cuts:
        excerpts.add(Template(warning).substitute(count=len(cuts), all=len(look_ups)), sys.maxsize)
        excerpts.add_in_turns([iter(cuts)], room)


def _cut(excerpts: Excerpts, look_up: LookUp, pieces: list[Excerpt | str]) -> str:
    """What is missing from an answer, for want of room or by the limits on one look-up."""
    pages, lack = excerpts.pages, ""
    match look_up:
        case Search():
            text, within = look_up.search, plain_path(look_up.within)
            asked, (hits, others) = _named(text, within), _hits(pages, text, within)
            unseen = sum(line not in excerpts.shown.get(path, ()) for path in hits for line in hits[path])
            lacks = [counted(unseen, "matching line")] * bool(unseen) + [counted(others, "more file")] * bool(others)
            lack = " and ".join(lacks)
        case Read():
            path = plain_path(look_up.read)
            asked, shown = f"read {path}", excerpts.shown.get(path, ())
            lines = [line for line in _wanted(pages, path, look_up) if line not in shown]
            lack = f"from {lines[0]} to {lines[-1]}" if lines else ""
        case Folder():
            folder = plain_path(look_up.folder)
            asked, more = f"list {folder or '.'}", len(pages.codebase.names_in(folder)[_MOST_NAMES:])
            lack = counted(more, "name") if more else ""
    if any(isinstance(piece, str) and piece not in excerpts.remarks for piece in pieces):
        return one_line(f"cut: {asked}: not answered")
    return one_line(f"cut: {asked}: {lack} not shown") if lack else ""


def is_there(pages: Pages, place: str) -> bool:
    return not place or place in pages.codebase.paths or bool(pages.codebase.names_in(place))


def _named(text: str, within: str) -> str:
    return one_line(f'search "{text}"{f" in {within}" if within else ""}')


def _hits(pages: Pages, text: str, within: str) -> tuple[dict[str, list[int]], int]:
    """The lines in the first files, and the number of other files."""
    paths = sorted(pages.codebase.holding(text, within), key=is_test) if is_there(pages, within) else []
    return {path: lines for path in paths[:_MOST_FILES] if (lines := pages.hits(text, path))}, len(paths[_MOST_FILES:])


def _search(pages: Pages, text: str, within: str) -> Iterator[Excerpt | str]:
    asked = _named(text, within)
    if not is_there(pages, within):
        yield f"{asked}: {_REFUSED}"
        return
    hits, others = _hits(pages, text, within)
    more = f", and {counted(others, 'more file')}" if others else ""
    total = sum(map(len, hits.values()))
    listed = ", ".join(f"{path} ({len(lines)})" for path, lines in hits.items())
    yield f"{asked}: {listed}{more}" if hits or more else f"{asked}: nothing"
    around = _CONTEXT if total <= _FEW_HITS else int(total <= _MOST_HITS // 2)
    ranked = sorted((is_test(path), rank, path, line) for path in hits for rank, line in enumerate(hits[path]))
    yield from (Excerpt(path, line - around, line + 2 * around) for *_, path, line in ranked[:_MOST_HITS])


def _wanted(pages: Pages, path: str, read: Read) -> range:
    count = len(pages.lines(path))
    return range(max(read.first, 1), min(read.last or count, count) + 1)


def _read(pages: Pages, path: str, read: Read) -> Iterator[Excerpt | str]:
    if not (lines := pages.lines(path)):
        yield one_line(
            f"read {path}: {'it is not text, or is too large' if path in pages.codebase.paths else _REFUSED}"
        )
    elif read.first > len(lines):
        yield f"read {path}: it has only {counted(len(lines), 'line')}"
    wanted = _wanted(pages, path, read)[:_MOST_LINES]
    for start in wanted[::_LINES_A_TURN]:
        yield Excerpt(path, start, min(start + _LINES_A_TURN - 1, wanted[-1]))


def _list(pages: Pages, folder: str) -> str:
    names = pages.codebase.names_in(folder)
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return one_line(f"list {folder or '.'}: {' '.join(names[:_MOST_NAMES]) or _REFUSED}{more}")
