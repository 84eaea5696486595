"""What can be worked out again, kept in the user's cache folder. Any of it may be deleted at any time."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from stilltrue import __version__


class Cache:
    """One folder a worktree. A value that is damaged, or that another release wrote, counts as absent."""

    def __init__(self, root: Path, suffix: str = ".jsonl") -> None:
        self._suffix = suffix
        self.folder = user_cache_path("stilltrue", appauthor=False) / digest(os.path.realpath(root))

    def get(self, name: str) -> Any:
        """The JSON value that was put under the name, or None."""
        try:
            head, _, body = self._path(name).read_text(encoding="ascii").partition("\n")
            return json.loads(body) if head == _seal(body) else None
        except (OSError, ValueError):
            return None

    def put(self, name: str, value: object) -> None:
        """Does nothing if the folder cannot be written."""
        import tempfile  # slow to import, and a warm run writes nothing

        body = json.dumps(value, separators=(",", ":"))
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, staged = tempfile.mkstemp(dir=self.folder, suffix=".tmp")
            try:
                with os.fdopen(descriptor, "w", encoding="ascii") as file:
                    file.write(f"{_seal(body)}\n{body}")
                Path(staged).replace(self._path(name))
            finally:
                Path(staged).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        # Names may hold session ids and paths, which must not choose where we write.
        return self.folder / f"{digest(name)}{self._suffix}"


def _seal(body: str) -> str:
    return json.dumps({"release": __version__, "digest": digest(body)})


def digest(text: str) -> str:
    return content_id(text.encode("utf-8", "surrogatepass"))


def content_id(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
