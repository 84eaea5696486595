"""What took a name's place: the only new name whose definition is otherwise the same."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from stilltrue.claims.figures import name_stems
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import spans_of
from stilltrue.repo.history import Commit
from stilltrue.text.document import Document, Span

MAX_FILES_COMPARED = 20
MAX_WORDS_COMPARED = 300
LIKE_BODY, SAME_BODY = 0.6, 0.9
Locate = Callable[[Document, str], Span | None]  # a definition, from its name to its end


def new_name(snapshot: Snapshot, name: str, homes: list[str], commit: Commit | None, locate: Locate) -> str | None:
    """`commit` took the name out of one of `homes`. With None, the uncommitted changes did."""
    history, tree = snapshot.repo.history, snapshot.tree
    parent = f"{commit.sha}^" if commit else tree.head or ""
    versions = filter(None, (history.document_at(parent, path) for path in homes))
    before, old = next(((each, span) for each in versions if (span := locate(each, name))), (None, None))
    if before is None or old is None:
        return None
    ending = before.path[before.path.rfind(".") :]
    added = [path for path in history.added_in(commit) if path.endswith(ending)][:MAX_FILES_COMPARED]
    head, _, tail = _shape(before, old, name).partition("\0")
    opening, closing = (re.escape(part.partition("\n")[0].replace("\0", "")) for part in (head, tail))
    line = re.compile(rf"^[ \t]*{opening}([\w$-]+){closing if chr(0) not in tail else ''}", re.MULTILINE)
    for paths in (homes, added):
        afters = filter(None, (history.document_at(commit.sha, path) if commit else tree.read(path) for path in paths))
        found = {
            new
            for after in afters
            for new in set(line.findall(after.text))
            if not any(spans_of(new, before.text))
            if (span := locate(after, new)) and _shape(after, span, new) == _shape(before, old, name)
            if _are_one(name, new, _words(before, old, name), _words(after, span, new))
        }
        if paths is added:  # a file that only moved is new too, but its names are not
            history.expect(found)
            found = {new for new in found if not history.files_with(new, parent)}
        if found:
            return found.pop() if len(found) == 1 else None
    return None


def _are_one(old_name: str, new_name: str, old: list[str], new: list[str]) -> bool:
    """Many definitions open alike. The less a name has of the old one, the more of the rest must be the same."""
    first, second = name_stems(old_name), name_stems(new_name)
    is_alike = len(first & second) * 2 >= max(len(first), len(second))
    likeness = SequenceMatcher(None, old, new, autojunk=False).ratio()
    return likeness >= LIKE_BODY if is_alike else len(old) > 1 and likeness >= SAME_BODY


def _words(document: Document, definition: Span, name: str) -> list[str]:
    words = re.findall(r"[\w-]+", document.slice(document.whole_lines(definition)))
    return [word for word in words[:MAX_WORDS_COMPARED] if word.lstrip("-") != name]


def _shape(document: Document, definition: Span, name: str) -> str:
    """A definition's first two lines, with a NUL for its name."""
    first = document.line_of(definition.start)
    lines = range(first, min(first + 1, document.line_of(definition.end)) + 1)
    text = "\n".join(document.line_text(each).strip() for each in lines)
    for start, end in reversed(list(spans_of(name, text))):
        text = f"{text[:start]}\0{text[end:]}"
    return text
