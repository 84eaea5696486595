"""How to take back each change that `connect` made, byte for byte. Only the text that it replaced is kept."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from stilltrue.text.document import Document

FORMAT = 1


class Receipt(NamedTuple):
    digest: str  # of the text that was written
    undo: list[tuple[int, int, str]]  # lines of that text, and what stood in their place
    existed: bool
    new_folders: int


def data_folder() -> Path:
    return user_data_path("stilltrue", appauthor=False)


def receipts_for(target: Path) -> list[Receipt]:
    try:
        held = json.loads(_path(target).read_bytes())
        return [Receipt(**each) for each in held["changes"]] if held["format"] == FORMAT else []
    except (OSError, ValueError, TypeError, KeyError):
        return []


def keep(target: Path, before: Document, text: str, new_folders: int) -> None:
    old, new = before.text.splitlines(keepends=True), text.splitlines(keepends=True)
    differences = (each for each in SequenceMatcher(None, new, old).get_opcodes() if each[0] != "equal")
    undo = [(start, end, "".join(old[first:stop])) for _, start, end, first, stop in differences]
    changes = [*receipts_for(target), Receipt(_digest(text), undo, before.exists, new_folders)]
    # Without a receipt, `disconnect` still removes our entries.
    with suppress(OSError):
        _path(target).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _path(target).write_text(json.dumps({"format": FORMAT, "changes": [each._asdict() for each in changes]}))


def undone(target: Path, document: Document) -> Document:
    """The file as it was, as far back as nobody else has changed it."""
    for receipt in reversed(receipts_for(target)):
        if _digest(document.text) != receipt.digest:
            break
        lines = document.text.splitlines(keepends=True)
        for start, end, text in reversed(receipt.undo):
            lines[start:end] = [text]
        document = replace(document, text="".join(lines), exists=receipt.existed)
    return document


def discard(target: Path) -> None:
    with suppress(OSError):
        _path(target).unlink()


def _path(target: Path) -> Path:
    return data_folder() / "receipts" / f"{_digest(str(target))}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
