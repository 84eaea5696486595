"""What a rulebook names in passing: in an example, a condition, a how-to, or a sentence whose time is unclear.

The words do not show that it is counted on. But a line that was written while it was there does not tell of its going.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.model import Claim, Observation
from stilltrue.claims.records import is_of_one_day
from stilltrue.claims.references import (
    Reference,
    is_in_a_past_column,
    is_in_a_report,
    relies_on,
    relying_passages,
    relying_statements,
)
from stilltrue.claims.statements import Statement, statements_in
from stilltrue.language import narration
from stilltrue.language.grammar import GRAMMAR
from stilltrue.notes.model import Entry, Note, Part, Reach


@dataclass(frozen=True, eq=False, kw_only=True)
class PassingMention(Observation):
    of: Reference


def naming_statements(entry: Entry) -> tuple[Statement, ...]:
    """The sentences that may rely on something, or name it in passing."""
    if not _is_a_rulebook(entry.note) or entry.progress or is_in_a_report(entry):
        return relying_statements(entry)
    others = (each for each in entry.passages if each.part in (Part.EXAMPLE, Part.META, Part.HISTORY))
    others = (each for each in others if each not in relying_passages(entry))
    return (*relying_statements(entry), *(each for passage in others for each in statements_in(entry, passage)))


def as_meant(reference: Reference, statement: Statement) -> Iterator[Claim]:
    """The reference itself, a mention in passing, or nothing."""
    if statement.passage in relying_passages(statement.entry) and relies_on(statement, reference.span):
        yield reference
    else:
        yield from in_passing(reference, statement)


def in_passing(reference: Reference, statement: Statement) -> Iterator[PassingMention]:
    if _is_a_rulebook(statement.entry.note) and not _may_outlive_it(reference, statement):
        hedged = replace(reference, hedges=frozenset({Doubt.IN_PASSING}))
        yield PassingMention(**statement.at(reference.span), of=hedged)


def _is_a_rulebook(note: Note) -> bool:
    return note.rulebook and note.reach is Reach.PROJECT


def _may_outlive_it(reference: Reference, statement: Statement) -> bool:
    """True for a line that rules the thing out, expects it to go, or tells of one day."""
    sentence, passage, span = statement.sentence, statement.passage, reference.span
    is_to_go = "will" in sentence.keys or any(
        GRAMMAR["reference.removal"].within(each.keys) for each in (passage.prose, *statement.context)
    )
    if is_to_go or is_in_a_past_column(passage, span) or is_of_one_day(reference):
        return True
    if passage.part is Part.HISTORY:
        return narration.opens_in_past(passage.body) or not narration.relies_on(sentence, span)
    return not narration.relies_on(sentence, span, at_any_time=True)
