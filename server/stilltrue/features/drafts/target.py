"""The file that a draft goes into."""

from stilltrue.engine.snapshot import Snapshot
from stilltrue.text.document import Document
from stilltrue.text.errors import StilltrueError, UnreadableError


def to_edit(snapshot: Snapshot, path: str) -> Document:
    """Empty if it is not there yet. Raises StilltrueError if it cannot be read."""
    try:
        return snapshot.tree.document_or_absent(path)
    except UnreadableError as error:
        raise StilltrueError(f"{path} {error}. Nothing was written.") from None
