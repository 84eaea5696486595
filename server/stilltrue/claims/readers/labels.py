"""Names that are no identifiers: of a package, a subagent, a skill or a slash command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.model import Claim, Observation
from stilltrue.claims.references import relies_on, relying_statements
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.model import Entry, Role
from stilltrue.text.document import Span

# `db-reviewer` in backticks, and `/deploy` and `@shop/ui` with or without them.
_LABEL = re.compile(
    r"""(?<=`)[@$]?(?P<plain>[a-z][a-z0-9]*(?:-[a-z0-9]+)+)(?=`)
      | (?<![^\s`(])/(?P<command>[a-z][a-z0-9-]+)(?![\w/:-]|\.\w)
      | (?<![^\s`(])(?P<scoped>@[a-z][\w-]*/[a-z][\w-]*)(?![\w-]|\.\w)""",
    re.ASCII | re.VERBOSE,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Label(Observation):
    """Only the repository's history can tell whether it named anything of the project's."""

    name: str


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry) if entry.note.role is Role.STANDING else ():
        for found in _LABEL.finditer(statement.sentence.text):
            span = Span(*found.span(found.lastindex or 0)).moved(statement.sentence.start)
            if relies_on(statement, span):
                yield Label(**statement.at(span), name=entry.document.slice(span))
