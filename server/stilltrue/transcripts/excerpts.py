"""Text from a transcript, made fit to show."""

from stilltrue.text.masking import mask
from stilltrue.text.printing import one_line

_LOOKED_AT = 2000


def excerpt(text: str, width: int = 80, around: str = "") -> str:
    """One masked, printable line: the start of the text, or the part around a term."""
    # Masking comes before the cut, which could otherwise leave half of a secret that no pattern knows.
    line = one_line(mask(text[:_LOOKED_AT]))
    at = line.lower().find(around.lower())
    start = 0 if at + len(around) <= width else at - width // 3
    return f"{'…' if start else ''}{line[start : start + width].strip()}{'…' if start + width < len(line) else ''}"
