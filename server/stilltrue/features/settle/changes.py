"""Changes that follow one another: where a place ends up, their sum, and a diff to read."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import unified_diff

from stilltrue.store.records import FOLDER
from stilltrue.text.document import LINE_END, Location, Span
from stilltrue.text.edits import Edit, FileChange, by_file

Changes = Mapping[str, FileChange]  # by path
_LONG_LINE = re.compile(r"([^\r\n]{60})[^\r\n]{20,}([^\r\n]{60})")


def by_path(edits: Iterable[Edit]) -> Changes:
    return {change.before.path: change for change in by_file(edits)}


def moved(at: Location, changes: Changes) -> Span:
    """Where these words are afterwards. What is inserted at their edges stays outside."""
    edits = changes[at.path].edits if at.path in changes else ()
    start, end = at.span
    return Span(
        start + sum(_growth(edit) for edit in edits if edit.span.end <= start),
        end + sum(_growth(edit) for edit in edits if edit.span.start < end),
    )


def followed_by(first: FileChange, second: FileChange) -> FileChange:
    """One change to the first one's file. Edits of the two that touch become one."""
    # In the text between the two: what the first wrote and what the second replaces, each with its growth.
    pieces, grown = [(edit.span, 0, _growth(edit)) for edit in second.edits], 0
    for edit in first.edits:
        pieces.append((Span(0, len(edit.new_text)).moved(edit.span.start + grown), _growth(edit), 0))
        grown += _growth(edit)
    runs: list[tuple[Span, int, int]] = []
    for span, by_first, by_second in sorted(pieces):
        if runs and span.start <= runs[-1][0].end:
            held, *growths = runs.pop()
            span, by_first = Span(held.start, max(held.end, span.end)), by_first + growths[0]
            by_second += growths[1]
        runs.append((span, by_first, by_second))
    edits, text, back, ahead = [], second.after.text, 0, 0
    for (start, end), by_first, by_second in runs:
        old = Span(start - back, end - back - by_first)
        edits.append(Edit(first.before, old, text[start + ahead : end + ahead + by_second]))
        back, ahead = back + by_first, ahead + by_second
    return FileChange(first.before, tuple(edits))


def preview_of(changes: Iterable[FileChange]) -> str:
    """A diff for reading. Long lines are cut where nothing changes, and Stilltrue's own records are only named."""
    return "\n".join(
        f"{change.before.path} is updated." if _is_record(change) else diff_of(change, _abridged)
        for change in sorted(changes, key=_is_record)
    )


def diff_of(change: FileChange, unchanged: Callable[[str], str] = str) -> str:
    before, done = change.before, 0
    old, new = [], []
    for edit in change.edits:
        kept, done = unchanged(before.text[done : edit.span.start]), edit.span.end
        old += [kept, before.slice(edit.span)]
        new += [kept, edit.new_text]
    rest = unchanged(before.text[done:])
    a, b = (LINE_END.split("".join(pieces) + rest) for pieces in (old, new))
    return "\n".join(unified_diff(a, b, before.path, before.path, n=2, lineterm=""))


def _abridged(text: str) -> str:
    return _LONG_LINE.sub(r"\1 … \2", text)


def _is_record(change: FileChange) -> bool:
    return change.before.path.startswith(f"{FOLDER}/")


def _growth(edit: Edit) -> int:
    return len(edit.new_text) - (edit.span.end - edit.span.start)
