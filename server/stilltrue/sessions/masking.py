"""Hides secrets in text that comes from a transcript, before it is shown or offered for a note."""

import re

from stilltrue.text.printing import one_line

MASK = "[secret]"
_LOOKED_AT = 2000

_SECRET_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|token|credentials?|(?:api|access|private|secret|auth)[-_ ]?key|_key)"
)
# In each pattern, the group `secret` is what gets hidden.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)(?P<secret>-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z))",
        r"://[^\s:/@]*:(?P<secret>[^\s]+)@",
        r"\b(?P<secret>(?:sk|pk|rk)[-_](?=[\w-]*[\dA-Z])[\w-]{12,}|(?:gh[pousr]|github_pat|npm|hf|whsec)_\w{16,}"
        r"|(?:glpat|xox[abeprs]|pypi)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w.-]{8,})",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]+)",
        r"(?i)\b(?:bearer|basic)\s+(?P<secret>(?=\S*[\d=])[\w.~+/=-]{8,})",
        rf"""(?i){_SECRET_NAME}["'`]?\s*(?:[:=]|\bis\b)\s*(?P<quote>["'])(?P<secret>[^\n]+?)(?P=quote)""",
        rf"""(?i)(?:{_SECRET_NAME}\s?=\s?|--{_SECRET_NAME} |pass(?:word|wd|phrase)["'`]?: )"""
        r"""(?P<secret>[^\s"'`$<&=][^\s"'`]*)""",
        r"(?i)pass(?:word|phrase) is (?!\w+ed\b|(?:optional|empty|wrong|missing)\b)(?P<secret>\w+)(?=[.,]?(?:\s*$|\n))",
        # In prose, a value must look like one: "the token is refreshed hourly" has none.
        rf"""(?i)(?:{_SECRET_NAME}|\bkey)["'`]?(?:\s*:|\s+is|\s+to)?\s+["'`]?"""
        r"""(?P<secret>(?=[^\s"'`]*[a-z])(?=[^\s"'`]*(?:\d|[!@#%^*]\S))[^\s"'`$]{5,}[^\s"'`.,;)])""",
    )
]
_LONG_WORD = re.compile(r"(?<![\w+/-])[\w+/-]{24,}={0,2}")
_CLASS_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")


def mask(text: str) -> str:
    for pattern in _PATTERNS:
        text = pattern.sub(_hide, text)
    return _LONG_WORD.sub(lambda word: MASK if _looks_random(word[0]) else word[0], text)


def excerpt(text: str, width: int = 80, around: str = "") -> str:
    """One masked, printable line: the start of the text, or the part around a term."""
    # Masking comes before the cut, which could otherwise leave half of a secret that no pattern knows.
    line = one_line(mask(text[:_LOOKED_AT]))
    at = line.lower().find(around.lower())
    start = 0 if at + len(around) <= width else at - width // 3
    return f"{'…' if start else ''}{line[start : start + width].strip()}{'…' if start + width < len(line) else ''}"


def _hide(found: re.Match[str]) -> str:
    start, end = found.span("secret")
    return f"{found.string[found.start() : start]}{MASK}{found.string[end : found.end()]}"


def _looks_random(word: str) -> bool:
    """Keys switch between letters, capitals and digits far more often than names and paths do."""
    return any(map(str.isdigit, word)) and len(_CLASS_CHANGE.findall(word)) > len(word) * 0.25
