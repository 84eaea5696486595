"""The plain values that a file gives to names, read line by line, so that any language and format will do."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stilltrue.text.document import with_plain_ends
from stilltrue.text.languages import NOT_PROGRAMS, language_of

MAX_LINE_LENGTH = 240
_DIGIT = re.compile(r"\d")
_NUMBER_TO_LINE_END = re.compile(r"[0-9](?<![A-Za-uw-z0-9_.\[][0-9]).*")
_MAY_SET = re.compile(r"[=:][^=]*?[0-9]|define |listen|--")
_OPENING_KEY = re.compile(r"""(?P<indent>[ \t-]*)["'<]?(?P<key>[A-Za-z_@][\w.@/-]*)""")
_COMMENT = re.compile(r"""(?:^|\s)(?:\#(?!\s*define)|//|/\*|<!--)|^\s*(?:\*|--\s|;|>>>)""")
_VALUE = re.compile(
    r"""(?<![\w.])(?<!\w-)v?(?P<number>\d[\d_]*(?:\.\d+)*(?:\ ?\*\ ?\d[\d_]*)*)(?P<unit>\ ?\*\ ?[\w.]+|[A-Za-z]*)
      | (?<=["'])(?P<quoted>[A-Za-z][\w./:@+-]{1,60})(?=["'](?!\s*[:=]))
      | (?<=[=:])\ ?(?P<bare>[A-Za-z][\w./:@+-]{1,60})(?=\s*(?:$|[,}]))""",
    re.ASCII | re.VERBOSE,
)
_PORT = re.compile(r"""(?:(?:localhost|\d\.\d{1,3}|["']):|\blisten[( ]|^EXPOSE |\s-p )$""")
_FLAG = re.compile(r"""(?:--|\#\s*define\ )([A-Za-z][\w-]*)[= ]+["'(]?$""")
# A name, its type and its sign, then whatever only wraps the value or falls back on it.
_GIVEN = re.compile(
    r"""(?P<name>[A-Za-z_]\w*)["']?(?:\??:\ ?[\w\[\]<>|&.' ]{1,40}?|\ [a-z]+\d*)?\ *(?::?=|:)\ *
        (?:[\w.:]+[(\[]|(?:default|days|hours|minutes|seconds)\ ?=\ ?
         | ["']\w+["'][,)\]]*\ ?|[\w.]*\)*\ ?(?:\|\||\?\?|\ or)\ )*["']?$""",
    re.VERBOSE,
)
_DURATION = re.compile(r"(days|hours|minutes|mins|seconds|secs|milliseconds|millis)[=(] ?$", re.IGNORECASE)
_ENDS_THERE = re.compile(r"""["']?\s*(?:$|[,;)}\]/]|as\ )""")
_KEY = re.compile(r"(?<![\w.])[A-Za-z_][\w./-]*")
_SECTION = re.compile(r"\[+([^\]]+)\]+\s*$")
_DOCSTRING = re.compile(r'"""[^"]*+(?:"(?!"")[^"]*+)*+"""')
_KEYWORDS = frozenset({"const", "var", "let", "val", "final", "static", "export"})


class Assignment(NamedTuple):
    name: str
    value: str
    unit: str  # what is joined to a number, multiplies it or wraps it
    lead: str  # the line before the value, without its digits
    line: int
    column: int  # from 0
    parents: tuple[str, ...]  # in a file of settings, the tables that it is in: the nearest first


class _Line(NamedTuple):
    number: int
    text: str
    parents: tuple[str, ...]


@lru_cache(maxsize=16384)
def is_a_program(path: str) -> bool:
    return language_of(path) not in (None, *NOT_PROGRAMS)


def assignments_in(path: str, text: str) -> list[Assignment]:
    """In a program, only those on a line with a number."""
    text, is_program = with_plain_ends(text), is_a_program(path)
    if path.endswith(".py"):
        text = _DOCSTRING.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = _with_a_number(text) if is_program and ".config." not in path else _with_parents(text)
    return [each for line in lines if len(line.text) <= MAX_LINE_LENGTH for each in _on_line(path, line, is_program)]


def _with_a_number(text: str) -> Iterator[_Line]:
    number, start = 1, 0
    for found in _NUMBER_TO_LINE_END.finditer(text):
        number += text.count("\n", start, found.start())
        start = text.rfind("\n", 0, found.start()) + 1
        if _MAY_SET.search(text, start, found.end()):
            yield _Line(number, text[start : found.end()], ())


def _with_parents(text: str) -> Iterator[_Line]:
    """Each line with what it stands under, going by indentation and `[section]`."""
    above: list[tuple[int, tuple[str, ...]]] = [(-1, ())]
    for number, line in enumerate(text.split("\n"), 1):
        if section := _SECTION.match(line):
            above = [(-1, (section[1],))]
        if section or not (key := _OPENING_KEY.match(line)):
            yield _Line(number, line, above[-1][1])
            continue
        while above[-1][0] >= (depth := key.end("indent")):
            above.pop()
        yield _Line(number, line, above[-1][1])
        above.append((depth, (key["key"], *above[-1][1])))


def _on_line(path: str, placed: _Line, is_program: bool) -> Iterator[Assignment]:
    number, line, parents = placed
    if comment := _COMMENT.search(line):
        line = line[: comment.start()]
    start = 0
    while found := _VALUE.search(line, start):
        group = "number" if found["number"] else "quoted" if found["quoted"] else "bare"
        # An image or an address has a figure of its own inside.
        value, lead, start = (
            found[group],
            line[: found.start(group)],
            found.end() if found["number"] else found.start() + 1,
        )
        if is_program and (group == "bare" or not _DIGIT.search(value)):
            continue
        if group == "number" and len(value) > 1 and value.isdigit() and _PORT.search(lead):
            name = "port"
        elif flag := _FLAG.search(lead):
            name = flag[1]
        elif is_program:
            name = _given_to(lead.removesuffix("v")) if _ENDS_THERE.match(line, found.end()) else ""
        else:
            keys = _KEY.findall(lead.removesuffix("v")) or parents[:1]
            name = keys[-1] if keys else path.rpartition("/")[2]
        if name:
            shape = re.sub(r"[\d\s\"'^~,.]+", "", lead)
            duration = _DURATION.search(lead[-16:])
            unit = duration[1] if duration else (found["unit"] or "").strip(" *")
            yield Assignment(name, value, unit, shape, number, len(lead), parents)


def _given_to(lead: str) -> str:
    start = max(0, len(lead) - 120) if "=" in lead or ":" in lead else len(lead)
    for word in _KEY.finditer(lead.replace(".", " "), start):
        if word[0] not in _KEYWORDS and (given := _GIVEN.match(lead, word.start())):
            return given["name"]
    return ""
