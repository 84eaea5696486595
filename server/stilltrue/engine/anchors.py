"""What a verdict on the code rests on, and whether that is still as it was."""

import hashlib
import posixpath
import re
from collections.abc import Callable
from typing import Any

from stilltrue.engine.codebase import Codebase
from stilltrue.repo.code.units import places_in_code, unit_at
from stilltrue.store.records import Record
from stilltrue.text.document import Document, Location

LONGEST_QUOTE = 400
_MOST_FILES_TRIED = 12


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:12]


class Anchors:
    """An anchor is a record: of a quote with the code around it, of a search, or of a folder's names."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def of_quote(self, at: Location) -> Record:
        quote = " ".join(at.text.split())
        return {"path": at.path, "line": at.line, "quote": quote, "unit": digest(unit_at(at))} | {
            "file": self.of_file(at.document)
        }

    def of_search(self, text: str, within: str) -> Record:
        """It changes when the text comes into a file or leaves one, and not when a file is renamed in its folder."""
        folders = [posixpath.dirname(path) for path in self._codebase.holding(text, within)]
        return {"search": text, "in": within, "found": digest("\n".join(sorted(folders))) if folders else ""}

    def of_folder(self, folder: str) -> Record:
        return {"list": folder, "found": digest("\n".join(self._codebase.names_in(folder)))}

    def of_file(self, document: Document) -> str:
        """While this is the same, nothing has to be parsed."""
        return self._codebase.tree.memo.get(("digest", document.path), document, lambda: digest(document.text))

    def holds(self, anchor: Any, may_move: Callable[[str, str], bool]) -> bool:
        """`may_move` takes the old and the new path of code that has gone to another file."""
        match anchor:
            case {"search": str(text), "in": str(within), "found": found} if text:
                return bool(self.of_search(text, within)["found"] == found)
            case {"list": str(folder), "found": found}:
                return bool(self.of_folder(folder)["found"] == found)
            case {"path": str(path)}:
                document = self._codebase.document(path)
                is_untouched = document is not None and self.of_file(document) == anchor.get("file")
                return is_untouched or self.place(anchor, may_move) is not None
        return False

    def place(self, anchor: Any, may_move: Callable[[str, str], bool]) -> Location | None:
        """Where a quote is now, if the code around it has not changed."""
        match anchor:
            case {"path": str(path), "line": int(line), "quote": str(quote), "unit": str(unit)}:
                quote = quote[:LONGEST_QUOTE]
            case _:
                return None
        document = self._codebase.document(path)
        is_untouched = document is not None and self.of_file(document) == anchor.get("file")
        if here := self._places(path, quote, None if is_untouched else unit):
            return min(here, key=lambda at: abs(at.line - line))
        if document and places_in_code(quote, document):
            return None
        holders = (set(self._codebase.holding(word)) for word in sorted(re.findall(r"\w+", quote), key=len)[-2:])
        others = sorted(set(self._codebase.paths).intersection(*holders) - {path})
        near = sorted(others, key=lambda other: posixpath.basename(other) != posixpath.basename(path))
        moved = [at for other in near[:_MOST_FILES_TRIED] for at in self._places(other, quote, unit)[:1]]
        return moved[0] if len(moved) == 1 and may_move(path, moved[0].path) else None

    def _places(self, path: str, quote: str, unit: str | None) -> list[Location]:
        if (document := self._codebase.document(path)) is None:
            return []
        return self._codebase.tree.memo.get(
            ("anchor", path, quote, unit),
            document,
            lambda: [at for at in places_in_code(quote, document) if unit is None or digest(unit_at(at)) == unit],
        )
