"""The errors that reach a user as one line."""


class StilltrueError(Exception):
    """Something that the user can act on. Its message says what went wrong and what to do."""


class UnreadableError(StilltrueError):
    """A file that cannot be read as text. The message completes "This file …"."""
