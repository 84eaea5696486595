"""The grammar of a check comment: a YAML map after `check:`, inside an HTML comment.

<!-- check: {forbid: "console.log", in: "src/**", except: [src/cli.ts, tests]} -->
<!-- check: {subject: page size, value: A4} -->
"""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from stilltrue.notes.model import Problem
from stilltrue.text.document import Document, Span
from stilltrue.text.spelling import with_plain_spaces, with_straight_quotes
from stilltrue.text.structured import Node, StructureError, parse

KEYS = {
    "forbid": "code that must not appear: a literal, or a list of them",
    "in": "the paths where the check holds, as in .gitignore",
    "except": "the paths where it does not; `tests` stands for all test code",
    "subject": "what is decided; two live entries with one subject must give the same value",
    "value": "the subject's value",
}
OPENING = re.compile(r"<!--\s*check:\s*", re.IGNORECASE)
# "<!-- check: is this still right? -->" is a remark.
_STARTS_AS_MAP = re.compile(rf"\{{|(?:{'|'.join(KEYS)})\s*:")
_SINGLE_KEYS = ("subject", "value")
_EXAMPLE = '{forbid: "console.log", in: "src/**"}'


class Value(NamedTuple):
    text: str
    span: Span


@dataclass
class Check:
    """A comment with problems claims nothing."""

    span: Span
    values: dict[str, list[Value]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(value.text for value in self.values.get(key, ()))


def read_check(document: Document, comment: Span) -> Check | None:
    """None for any other comment."""
    opening = OPENING.match(document.text, comment.start, comment.end)
    if opening is None or not _STARTS_AS_MAP.match(document.text, opening.end(), comment.end):
        return None
    text = document.text[opening.end() : comment.end].removesuffix("-->").rstrip()
    # Beside a straight quote, a curly one is meant.
    text = with_plain_spaces(text if '"' in text or "'" in text else with_straight_quotes(text))
    check = Check(Span(opening.end(), opening.end() + len(text)))
    braced = text.startswith("{")
    try:
        root = parse(Document("check.yaml", text if braced else f"{{{text}}}"))
    except StructureError:
        advice = f"Close every brace and quote, and quote any value with `*`, `:` or a bracket, as in {_EXAMPLE}."
        check.problems.append(Problem(f"This check comment cannot be read. {advice}", check.span))
        return check
    for key, value in root.members:
        _read_member(check, key, value, check.span.start - (not braced))
    if not check.problems and (complaint := _incomplete(check)):
        check.problems.append(Problem(complaint, check.span))
    return check


def _read_member(check: Check, key: Node, value: Node, shift: int) -> None:
    name, at = str(key.value), Span(key.span.start + shift, key.span.end + shift)
    items = value.items if name not in _SINGLE_KEYS and value.items else [value]
    if name not in KEYS:
        close = get_close_matches(name, KEYS, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else f"Its keys are {', '.join(KEYS)}."
        check.problems.append(Problem(f"A check comment has no key `{name}`. {advice}", at))
    elif any(isinstance(item.value, dict | list | None) or not str(item.value).strip() for item in items):
        wanted = "one value" if name in _SINGLE_KEYS else "some text, or a list of texts"
        check.problems.append(Problem(f"`{name}` needs {wanted}.", at))
    else:
        check.values[name] = [
            Value(
                item.value.strip() if isinstance(item.value, str) else item.source,
                Span(item.span.start + shift, item.span.end + shift),
            )
            for item in items
        ]


def _incomplete(check: Check) -> str | None:
    given = [key for key in _SINGLE_KEYS if key in check.values]
    if len(given) == 1:
        return "`subject` and `value` go together, as in {subject: page size, value: A4}."
    if not given and "forbid" not in check.values:
        return f"This check comment checks nothing. Give it `forbid`, or `subject` and `value`, as in {_EXAMPLE}."
    return None
