"""What the user lets review do by itself in a project, and what it has spent. Kept in the user's data folder."""

import dataclasses
import datetime as dt
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cattrs
from platformdirs import user_data_path

from stilltrue.store.cache import digest
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError

FORMAT = 1


@dataclass(frozen=True)
class ModelName:
    """Enough to reach the same model again, and no other. It holds no key."""

    through: Literal["editor", "agent", "endpoint", "chat"]
    name: str = ""
    address: str = ""  # an endpoint's, or the editor's id for its model


@dataclass(frozen=True)
class Consent:
    offered: bool = False
    model: ModelName | None = None  # which may be sent the notes
    code: bool = False  # and the code too
    paused: bool = False
    verified_at: str | None = None  # the last commit whose due entries were all asked about
    day: str = ""
    spent: int = 0  # tokens, on that day

    @property
    def spent_today(self) -> int:
        return self.spent if self.day == str(dt.date.today()) else 0

    def spending(self, tokens: int) -> "Consent":
        return dataclasses.replace(self, day=str(dt.date.today()), spent=max(0, self.spent_today + tokens))


class ConsentFile:
    def __init__(self, root: Path) -> None:
        self._folder = Path(os.path.realpath(user_data_path("stilltrue", appauthor=False) / "consent"))
        self._root, self._name = root, f"{digest(os.fspath(root))}.json"

    @property
    def is_outside(self) -> bool:
        """Or else the repository could bring the file with it."""
        return not self._folder.is_relative_to(self._root)

    def read(self) -> Consent:
        """A damaged file allows nothing."""
        try:
            held = json.loads(self._document().text)
            return cattrs.structure(held, Consent) if held["format"] == FORMAT and self.is_outside else Consent()
        except (OSError, ValueError, LookupError, TypeError, StilltrueError, cattrs.BaseValidationError):
            return Consent()

    def update(self, change: Callable[[Consent], Consent]) -> Consent:
        if not self.is_outside:
            raise StilltrueError(f"Consent is kept outside the project, but this project holds {self._folder}.")
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self._folder):
                before, consent = self._document(), change(self.read())
                text = json.dumps({"format": FORMAT, "project": str(self._root), **dataclasses.asdict(consent)})
                write(self._folder, by_file([Edit(before, Span(0, len(before.text)), text)]))
        except OSError as error:
            raise StilltrueError(f"Cannot write in {self._folder}: {error.strerror}.") from None
        return consent

    def set(self, **fields: Any) -> Consent:
        return self.update(lambda consent: dataclasses.replace(consent, **fields))

    def _document(self) -> Document:
        path = self._folder / self._name
        return Document.from_bytes(self._name, path.read_bytes()) if path.exists() else Document.absent(self._name)
