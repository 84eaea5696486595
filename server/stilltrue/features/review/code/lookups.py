"""Answers what a model asks to see. It runs nothing, and reaches only the files of `Codebase`."""

import posixpath
from collections.abc import Iterator

from stilltrue.claims.scope import is_test
from stilltrue.features.review.answer import Folder, LookUp, Read, Search
from stilltrue.features.review.code.excerpts import Excerpt, Pages
from stilltrue.text.plurals import counted
from stilltrue.text.printing import one_line

MOST_AN_ENTRY = 6  # in one round
_MOST_LINES = 160
_LINES_A_TURN = 20
_MOST_FILES, _MOST_HITS = 30, 24
_FEW_HITS, _CONTEXT = 4, 3  # lines around each
_MOST_NAMES = 120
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
            return _read(pages, plain_path(look_up.read), max(look_up.first, 1), look_up.last)
        case Folder():
            return iter([_list(pages, plain_path(look_up.folder))])


def is_there(pages: Pages, place: str) -> bool:
    return not place or place in pages.codebase.paths or bool(pages.codebase.names_in(place))


def _search(pages: Pages, text: str, within: str) -> Iterator[Excerpt | str]:
    asked = one_line(f'search "{text}"{f" in {within}" if within else ""}')
    if not is_there(pages, within):
        yield f"{asked}: {_REFUSED}"
        return
    paths = sorted(pages.codebase.holding(text, within), key=is_test)
    hits = {path: lines for path in paths[:_MOST_FILES] if (lines := pages.hits(text, path))}
    more = f", and {counted(len(paths) - _MOST_FILES, 'more file')}" if paths[_MOST_FILES:] else ""
    total = sum(map(len, hits.values()))
    listed = ", ".join(f"{path} ({len(lines)})" for path, lines in hits.items())
    yield f"{asked}: {listed}{more}" if hits or more else f"{asked}: nothing"
    around = _CONTEXT if total <= _FEW_HITS else int(total <= _MOST_HITS // 2)
    ranked = sorted((is_test(path), rank, path, line) for path in hits for rank, line in enumerate(hits[path]))
    yield from (Excerpt(path, line - around, line + 2 * around) for *_, path, line in ranked[:_MOST_HITS])


def _read(pages: Pages, path: str, first: int, last: int | None) -> Iterator[Excerpt | str]:
    if not (lines := pages.lines(path)):
        yield one_line(
            f"read {path}: {'it is not text, or is too large' if path in pages.codebase.paths else _REFUSED}"
        )
    elif first > len(lines):
        yield f"read {path}: it has only {counted(len(lines), 'line')}"
    last = min(last or len(lines), len(lines), first + _MOST_LINES - 1)
    for start in range(first, last + 1, _LINES_A_TURN):
        yield Excerpt(path, start, min(start + _LINES_A_TURN - 1, last))


def _list(pages: Pages, folder: str) -> str:
    names = pages.codebase.names_in(folder)
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return one_line(f"list {folder or '.'}: {' '.join(names[:_MOST_NAMES]) or _REFUSED}{more}")
