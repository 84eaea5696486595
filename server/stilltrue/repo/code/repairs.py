"""Valid code that a grammar does not know, respelt at the same length so that it parses."""

import re
from collections.abc import Callable

_REPAIRS: dict[str, dict[str, Callable[[re.Match[str]], str]]] = {
    "python": {
        # A type parameter's default, as a bound.
        r"\b(?:def|class|type) \w+\[.*?\][(: ]": lambda found: found.group().replace("=", ":"),
    },
    "javascript": {
        # A bare ampersand in JSX. Anywhere else the bar parses the same.
        r"(?<!&)&(?![&=]|[\w#]+;)": lambda _: "|",
        # The type arguments of a tagged template.
        r"(?<=[\w)])<[{\[][^`]{0,2000}?[}\]]>(?=`)": lambda found: re.sub(r"\S", " ", found.group()),
        # An imported type, as a name.
        r"""(?<=[=:<|,] )import\(["'][^"'\n]*["']\)(?=\.[A-Z])""": lambda found: "_" * len(found.group()),
        r"\bexport type \*": lambda _: "export      *",
        r"\babstract(?=\??:)": lambda _: "abstrac_",
        r"""<typeof import\(["'][^"'\n]*["']\)>(?=\()""": lambda found: " " * len(found.group()),
    },
}


def repaired(text: str, family: str) -> str:
    for pattern, respell in _REPAIRS.get(family, {}).items():
        text = re.sub(pattern, respell, text)
    return text
