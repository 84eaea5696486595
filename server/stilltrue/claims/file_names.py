"""The letter cases that a file's name can be held to."""

import re

CASES = {
    "kebab-case": re.compile(r"[^\W_A-Z]+(?:-[^\W_A-Z]+)*"),
    "snake_case": re.compile(r"[^\WA-Z]+"),
    "camelCase": re.compile(r"[^\W_A-Z][^\W_]*"),
    "PascalCase": re.compile(r"[^\W_a-z][^\W_]*"),
    "lowercase": re.compile(r"[^A-Z]+"),
}


def case_named(text: str) -> str | None:
    """ "Kebab case" and "kebab" are `kebab-case`."""
    return next((case for case in CASES if _bare(case) == _bare(text)), None)


def _bare(text: str) -> str:
    return re.sub(r"[\s_-]|case[ds]?$", "", text.lower())
