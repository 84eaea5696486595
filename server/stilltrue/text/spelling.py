"""What word processors and Windows make of spaces, quotes and paths. Each character stands for one, so offsets hold."""

import re

_ODD_SPACES_AND_HYPHENS = dict.fromkeys("\u00a0\u2007\u202f\u200b\ufeff", " ") | dict.fromkeys("\u2010\u2011", "-")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_NAME = r"[\w.@*+\[\]()-]"
_EXTENSION = r"\.[A-Za-z]\w{0,9}"
# In a code span, or bare. Not `\d+`, `App\Models\User`, `C:\work` or Markdown's own my\_file.py.
_WINDOWS_PATH = (
    rf"(?<=`)(?:\\(?=\w\w))?(?:(?:\.\.?|{_NAME}{{2,}}+)\\(?!_[a-z])){{1,30}}"
    rf"(?:{_NAME}*{_EXTENSION}|[a-z][\w-]{{2,}}|\*\*?)?(?=`)"
    rf"|(?<![^\s(])[\w.-]++(?:\\[^\W_][\w.-]*){{1,30}}(?:{_EXTENSION}|\\(?![^ ,;)]))"
)
# Not a command, whose first word is a program: `python src/a.py`, `bin/load data.csv`, `GET api/a.json`.
_SPACED_PATH = (
    rf"(?!\./|(?:\S*/)?(?:bin|scripts)/|\S*{_EXTENSION} )(?:[A-Z][a-z]+|\S*/)(?:[\w/.()&'-]| (?=[\w(&]))*"
    rf"(?:{_EXTENSION}|/)"
)


def with_plain_spaces(text: str) -> str:
    """With no-break spaces and hyphens as ordinary ones."""
    for odd, plain in _ODD_SPACES_AND_HYPHENS.items():
        text = text.replace(odd, plain)
    return text


def with_straight_quotes(text: str) -> str:
    return text.translate(_STRAIGHT_QUOTES)


def with_slashes(text: str) -> str:
    """With the backslashes of relative Windows paths as slashes."""
    return re.sub(_WINDOWS_PATH, lambda path: path[0].replace("\\", "/"), text) if "\\" in text else text


def is_spaced_path(code: str) -> bool:
    """True for the content of a code span such as `docs/User Guide.md` or `Old Site/`."""
    return " " in code and "/" in code and re.fullmatch(_SPACED_PATH, code) is not None


def is_count(word: str) -> bool:
    """True for a whole number of a sensible length. `int` refuses one with thousands of digits."""
    return word.isdecimal() and len(word) <= 18
