"""Edits as values. Nothing here touches the disk."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from stilltrue.text.document import LINE_END, Document, Span


class Edit(NamedTuple):
    """Replaces a span of the document as it was read. Write new lines as `\\n`: they take the file's own ends."""

    document: Document
    span: Span
    text: str

    @classmethod
    def insert(cls, document: Document, offset: int, text: str) -> "Edit":
        return cls(document, Span(offset, offset), text)

    @property
    def new_text(self) -> str:
        return LINE_END.sub(self.document.newline, self.text)


@dataclass(frozen=True)
class FileChange:
    """The edits to one file, in order and without overlaps."""

    before: Document
    edits: tuple[Edit, ...]

    @property
    def after(self) -> Document:
        pieces, done = [], 0
        for edit in self.edits:
            pieces += [self.before.text[done : edit.span.start], edit.new_text]
            done = edit.span.end
        return replace(self.before, text="".join(pieces) + self.before.text[done:], exists=True)


def by_file(edits: Iterable[Edit]) -> list[FileChange]:
    """Group edits by file. A repeated edit counts once, and insertions at one place keep their order."""
    grouped: dict[str, dict[tuple[Span, str], Edit]] = {}
    for edit in edits:
        grouped.setdefault(edit.document.path, {})[edit.span, edit.text] = edit
    changes = []
    for path, unique in grouped.items():
        ordered = sorted(unique.values(), key=lambda edit: edit.span)
        if any(later.span.start < earlier.span.end for earlier, later in pairwise(ordered)):
            raise ValueError(f"overlapping edits in {path}")
        changes.append(FileChange(ordered[0].document, tuple(ordered)))
    return changes
