"""Lint rules that an entry says are in force: "`print()` is blocked (T201)", "ESLint enforces `no-console`"."""

from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.model import Observation
from stilltrue.claims.statements import assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Tense
from stilltrue.language.narration import part_at
from stilltrue.notes.model import Entry, Role


@dataclass(frozen=True, eq=False, kw_only=True)
class Enforced(Observation):
    """Only a linter's settings can tell whether `name` is one of its rules."""

    name: str


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Enforced]:
    for statement in assertions(entry) if entry.note.role is Role.STANDING else ():
        sentence = statement.sentence
        clauses = statement.clauses if WORDS["enforcing"].within(sentence.keys) else ()
        if clauses and clauses[0].tense is Tense.PRESENT and not any(each.negated for each in clauses):
            for token in sentence.tokens:
                is_a_rule = not token.key or (token.text.isupper() and token.text[-1].isdigit())
                if is_a_rule and not WORDS["turned_off"].within(part_at(sentence, sentence.span_of(token)).keys):
                    yield Enforced(**statement.at(sentence.span_of(token)), name=token.text)
