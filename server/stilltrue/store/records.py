"""What a team shares in `.stilltrue/`: a format line, then one JSON record a line, sorted so that branches merge."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from stilltrue.text.document import Document
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError, UnreadableError

FOLDER = ".stilltrue"
PRIVATE_FOLDER = f"{FOLDER}/private"  # ignores itself
FORMAT = 1

Record = Mapping[str, Any]


class Records:
    """The file `.stilltrue/<name>.jsonl`. `read` is `Tree.document_or_absent`.

    A line that is not a JSON object, such as a comment or a conflict marker, is passed over and kept.
    """

    def __init__(self, name: str, read: Callable[[str], Document], *, private: bool = False) -> None:
        self.path = f"{PRIVATE_FOLDER if private else FOLDER}/{name}.jsonl"
        self._read, self._private = read, private
        self._by_line: dict[int, Record] = {}
        self._has_format = False
        self.unreadable = ""  # the reason, if it is
        try:
            self._document = read(self.path)
        except UnreadableError as error:
            self._document, self.unreadable = Document.absent(self.path), f"{self.path} {error}."
        self.read_only = self.unreadable
        for line in range(1, self._document.line_count + 1):
            self._take(line)

    @property
    def all(self) -> list[Record]:
        return list(self._by_line.values())

    def edits(self, add: Iterable[Record] = (), remove: Iterable[Record] = ()) -> list[Edit]:
        """Put each new record in its sorted place. A record that is both removed and added stays."""
        if self.read_only:
            raise StilltrueError(self.read_only)
        document = self._document
        held = {line: _line(record) for line, record in self._by_line.items()}
        wanted = set(map(_line, add))
        dropped = set(map(_line, remove)) - wanted
        edits = [Edit(document, document.line_span(n, with_end=True), "") for n in held if held[n] in dropped]
        places = [*(document.line_span(line).start for line in held), len(document.text)]
        texts, inserted = list(held.values()), dict[int, str]()
        for text in sorted(wanted.difference(texts)):
            place = places[bisect_right(texts, text)]
            inserted[place] = f"{inserted.get(place, '')}{text}\n"
        if places[-1] in inserted and document.line_text(last := document.line_count) and held.get(last) not in dropped:
            inserted[places[-1]] = "\n" + inserted[places[-1]]
        if inserted and not self._has_format:
            inserted[0] = f"{_line({'format': FORMAT})}\n{inserted.get(0, '')}"
            edits += [] if self._private else self._merge_setting()
        if inserted and self._private:
            edits += self._ignore_setting()
        return [*(Edit.insert(document, place, text) for place, text in inserted.items()), *edits]

    def _take(self, line: int) -> None:
        try:
            record = json.loads(self._document.line_text(line))
        except (ValueError, RecursionError):
            return
        if isinstance(record, dict) and record.keys() == {"format"}:
            self._has_format = True
            if record["format"] != FORMAT:
                self.read_only = f"{self.path} was written by a newer Stilltrue. Upgrade to change it."
        elif isinstance(record, dict):
            self._by_line[line] = record

    def _merge_setting(self) -> list[Edit]:
        """Has git keep both sides when two branches add neighbouring lines."""
        attributes = self._read(f"{FOLDER}/.gitattributes")
        return [] if attributes.exists else [Edit.insert(attributes, 0, "*.jsonl merge=union\n")]

    def _ignore_setting(self) -> list[Edit]:
        rules = self._read(f"{PRIVATE_FOLDER}/.gitignore")
        return (
            []
            if rules.text.split()[-1:] == ["*"]
            else [Edit.insert(rules, len(rules.text), "\n" * bool(rules.text) + "*\n")]
        )


def _line(record: Record) -> str:
    return json.dumps(dict(record), sort_keys=True, ensure_ascii=False)
