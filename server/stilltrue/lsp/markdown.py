"""Markdown for hovers. What a note says stays text: it can make no link, image or HTML."""

import re

from stilltrue.lsp.folder import Folder
from stilltrue.text.document import Location

_CODE_SPAN = re.compile(r"`([^`]+)`")
_MEANINGFUL = re.compile(
    r"""[\\`*\[\]<>&~|$@]
      | (?<![^\W_])_ | _(?![^\W_])      # inside a word, it is no emphasis
      | :(?=//) | (?<=www)\.            # an address would link by itself
      | ^[-+#=]""",
    re.VERBOSE | re.IGNORECASE,
)


def text(plain: str) -> str:
    """On one line. Code spans stay code spans."""
    pieces = _CODE_SPAN.split(" ".join(plain.split()))
    return "".join(
        code(piece) if index % 2 else _MEANINGFUL.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces)
    )


def code(plain: str) -> str:
    return f"`{' '.join(plain.replace('`', ' ').split())}`"


def link(folder: Folder, label: str, at: Location) -> str:
    target = folder.uri(at.path).replace("(", "%28").replace(")", "%29")
    return f"[{text(label)}]({target}#L{at.line})"
