"""The errors that reach a user as one line."""

import os


class StilltrueError(Exception):
    """Something that the user can act on. Its message says what went wrong and what to do."""


class UnreadableError(StilltrueError):
    """A file that cannot be read as text. The message completes "This file …"."""


def reraise_if_debugging() -> None:
    """Call this where a bug is caught. A user's run survives it; a test, or STILLTRUE_DEBUG=1, does not."""
    if os.environ.get("STILLTRUE_DEBUG"):
        raise
