"""Text from a note, a transcript or a model, made safe to show."""

import re

# Escape sequences and direction overrides must not drive a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The same length, so that columns hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
