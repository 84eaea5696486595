"""The grammar of a check comment: a YAML map after `check:`, inside an HTML comment.

<!-- check: {forbid: "console.log", in: "src/**", except: [src/cli.ts, tests]} -->
<!-- check: {allow: "fetch()", only_in: src/api/} -->
<!-- check: {subject: page size, value: A4} -->
"""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from stilltrue.claims.conventions import CASES, case_named
from stilltrue.notes.front_matter import expand_braces
from stilltrue.notes.model import Problem
from stilltrue.repo.code.syntax_patterns import complaint_about
from stilltrue.text.document import Document, Span
from stilltrue.text.spelling import with_plain_spaces, with_straight_quotes
from stilltrue.text.structured import Node, StructureError, parse

KEYS = {
    "forbid": "code that must not appear: a literal, or a list of them",
    "forbid_pattern": "code with holes that must not appear: `$X` is any one expression, `$$$` any run of code",
    "forbid_imports": "the paths or modules that must not be imported",
    "only_imports": "the only other paths of the project that the files of `in` may import",
    "allow": "code that may appear only in the paths of `only_in`",
    "only_in": "the only paths where the code of `allow` may appear",
    "append_only": "the paths that may be added to, and not edited or deleted",
    "file_names": f"how files are named: {', '.join(CASES)}, or a glob",
    "in": "the paths where the check holds, as in .gitignore",
    "except": "the paths where it does not; `tests` stands for all test code",
    "subject": "what is decided; two live entries with one subject must give the same value",
    "value": "the subject's value",
}
OPENING = re.compile(r"<!--\s*check:\s*", re.IGNORECASE)
_SINGLE_KEYS = ("subject", "value")
PATH_KEYS = ("in", "except", "only_in", "append_only", "only_imports", "forbid_imports")
# Each key that needs another, with an example.
_PAIRS = (
    ("subject", "value", "{subject: page size, value: A4}"),
    ("allow", "only_in", '{allow: "fetch()", only_in: src/api/}'),
)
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

    def paths(self, key: str) -> tuple[str, ...]:
        return tuple(path for text in self.texts(key) for path in patterns_in(text))


def patterns_in(text: str) -> list[str]:
    """`*.{ts,tsx}` is two patterns. `{{name}}` is a template's folder."""
    text = text.removeprefix("./")
    return expand_braces(text) if "," in text else [text]


def read_check(document: Document, comment: Span) -> Check | None:
    """None for any other comment."""
    opening = OPENING.match(document.text, comment.start, comment.end)
    if opening is None:
        return None
    text = document.text[opening.end() : comment.end].removesuffix("-->").rstrip()
    key, colon, _ = text.partition(":")
    if not (text.startswith("{") or (colon and key.rstrip() in KEYS)):  # "check: is this still right?" is a remark
        return None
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
    for name, value in root.members:
        _read_member(check, name, value, check.span.start - (not braced))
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
        for text, span in check.values[name]:
            if complaint := _complaint(name, text):
                check.problems.append(Problem(complaint, span))


def _complaint(key: str, text: str) -> str | None:
    if key == "forbid_pattern" and (complaint := complaint_about(text)):
        return f"This pattern {complaint}."
    if key == "file_names" and "/" in text:
        return "`file_names` is about a file's own name. Give its folder with `in`."
    if key == "file_names" and not case_named(text) and set(text).isdisjoint("*?.["):
        return f'`{text}` is no letter case. Give {", ".join(CASES)}, or a glob such as "*.test.ts".'
    if key in ("forbid_imports", "only_imports") and re.search(r"^(?:import|from|use) |[()'\"]", text):
        return f"`{key}` takes a path or the name of a module, such as `src/db/` or `lodash`, and no code."
    return None


def _incomplete(check: Check) -> str | None:
    given = check.values.keys()
    for first, second, example in _PAIRS:
        if (first in given) != (second in given):
            return f"`{first}` and `{second}` go together, as in {example}."
    if "only_imports" in given and "in" not in given:
        return "`only_imports` needs `in`, to say whose imports, as in {only_imports: src/shared/, in: src/core/}."
    if given <= {"in", "except"}:
        return f"This check comment checks nothing. Give it a key such as `forbid`, as in {_EXAMPLE}."
    return None
