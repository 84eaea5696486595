"""Markdown for hovers. What a note says stays text: it can make no link, image or HTML."""

import re

from stilltrue.lsp.folder import Folder
from stilltrue.text.document import Location
from stilltrue.text.printing import one_line

_CODE_SPAN = re.compile(r"`([^`]+)`")
_MEANINGFUL = re.compile(
    r"""[\\*\[\]<>&~|$@]
      | (?<![^\W_])_ | _(?![^\W_])      # inside a word, it is no emphasis
      | :(?=//) | (?<=www)\.            # an address would link by itself
      | ^[-+#=] | (?<=\d)[.)](?=\s|$)     # a list or a heading""",
    re.VERBOSE | re.IGNORECASE,
)


def text(plain: str) -> str:
    """On one line. Code spans stay code spans."""
    pieces = _CODE_SPAN.split(one_line(plain))
    shown = [code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces)]
    # The backticks of two code spans that touch would read as one run, which closes neither.
    return "".join(each or " " for each in shown).strip()


def code(plain: str) -> str:
    content = one_line(plain.replace("`", " "))
    return content and f"`{content}`"


def _escaped(plain: str) -> str:
    """A backtick becomes an entity: parsers disagree on whether an escaped one joins the run after it."""
    return _MEANINGFUL.sub(r"\\\g<0>", plain).replace("`", "&#96;")


def link(folder: Folder, label: str, at: Location) -> str:
    target = folder.uri(at.path).replace("(", "%28").replace(")", "%29")
    return f"[{text(label)}]({target}#L{at.line})"
