"""A user's TOML file as plain data."""

import re
import tomllib
from typing import Any

from stilltrue.text.document import Document, with_plain_ends
from stilltrue.text.structured import MAX_DEPTH, syntax_error, too_deep

_KEY = r"""[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+"""
# tomllib's memory grows with the square of the number of parts in a dotted key.
_DEEP_KEY = rf"(?m)(?:^|(?<=[\[{{,]))(?:{_KEY}\.){{{MAX_DEPTH}}}"


def parse_toml(document: Document) -> dict[str, Any]:
    """Raises StructureError."""
    if document.text.count(".") >= MAX_DEPTH and (deep := re.search(_DEEP_KEY, document.lf_text)):
        raise too_deep(document, deep.start())
    try:
        return tomllib.loads(with_plain_ends(document.text))
    except RecursionError:
        raise too_deep(document, 0) from None
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        span = document.line_span(int(line[1]) if line else document.line_count)
        raise syntax_error(document, span.start, f"is not valid TOML: {error}") from None
