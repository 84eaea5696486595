"""A subject with one value: "audit logs are retained for 90 days", "paper size: A4", "never use `x`"."""

from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.grammar import (
    Statement,
    Tense,
    assertions,
    clauses,
    is_conditional,
    negation_before,
    segment_stop,
    stem,
    stems,
    tense,
)
from stilltrue.claims.model import Claim, Setting
from stilltrue.claims.quantities import Quantity, amount_at
from stilltrue.claims.readers.work import names_work
from stilltrue.claims.scoping import is_path, scope_of
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Shape
from stilltrue.notes.parts import is_field
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose, TokenKind

MAX_VALUE_WORDS = 3
MAX_CELLS = 2
_SETTING_STEMS = frozenset(map(stem, WORDS.raw("setting_words")))
_AMOUNT_STEMS = frozenset(map(stem, WORDS.raw("amount_words")))
_IMPLIED_STEMS = frozenset(map(stem, WORDS.raw("implied_by_unit")))


@dataclass(frozen=True, eq=False, kw_only=True)
class Prescribes(Claim):
    """ "Use `x`" or "never use `x`", for a term that only the project knows."""

    term: str
    banned: bool

    @property
    def summary(self) -> str:
        return f"{'rules out' if self.banned else 'asks for'} `{self.term}`, against other notes"


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        if is_conditional(statement.sentence):
            continue
        quantities: list[Claim] = []
        for clause in clauses(statement.sentence):
            if any(key[:1].isdigit() or key in WORDS["spelt_numbers"] for key in clause.keys):
                quantities += _quantities(statement, clause, vocabulary)
            if "`" in clause.text:
                yield from _prescriptions(statement, clause, vocabulary)
        yield from quantities or _setting(statement, vocabulary)


def _quantities(statement: Statement, clause: Prose, vocabulary: Vocabulary) -> Iterator[Quantity]:
    label = statement.label
    if label and statement.passage.cells:
        if clause.span == label.span:
            return
        clause = statement.sentence.within(label.span._replace(end=clause.span.end))
    keys = clause.keys
    amounts = [(index, amount) for index in range(1, len(keys)) if (amount := amount_at(keys, index))]
    if not amounts or tense(clause) is not Tense.PRESENT or WORDS["measurements"].within(keys):
        return
    index, amount = amounts[0]
    has_more = any(later >= amount.stop for later, _ in amounts)
    if (
        has_more
        or not WORDS["before_amount"].before(keys, index)
        or WORDS["negations"].within(keys[: max(0, index - 3)])
    ):
        return
    start = len(label.tokens) if label and label.start == clause.start and is_field(bare_words(label)) else 0
    words = [token.key or token.text.lower() for token in clause.tokens]
    said = stems([*words[start:index], *words[amount.stop : segment_stop(keys, amount.stop)]])
    said |= {"limit"} if WORDS["ceilings_of_amounts"].before(keys, index) else set()
    subject = said - _AMOUNT_STEMS - (_IMPLIED_STEMS if amount.dimension != "count" else set())
    is_version = (
        not amount.counts
        and amount.dimension == "count"
        and any(0 <= index - each.stop <= 1 for each in vocabulary.mentions(clause))
    )
    if said & _SETTING_STEMS and len(said - _AMOUNT_STEMS) > 1 and subject and not is_version:
        yield Quantity(
            entry=statement.entry,
            span=clause.between(index, amount.stop).span,
            sentence=statement.sentence,
            scope=scope_of(statement, clause),
            subject=subject,
            amount=amount,
        )


def _setting(statement: Statement, vocabulary: Vocabulary) -> Iterator[Setting]:
    """A short label over a short value. A log's entries have fields too, so there it must be the title."""
    label, body = statement.label, statement.passage.body
    if not (label and body) or (statement.entry.kind is Kind.DECISION and not statement.in_title):
        return
    value = body.between(0, segment_stop(body.keys, 0))
    # The first of a list, a step of a flow, or one cell of a matrix is not the whole value.
    is_whole = body.keys[len(value.tokens) :][:1] not in ((",",), (":",), ("→",), ("->",))
    if not is_whole or len(statement.passage.cells) > MAX_CELLS or any(map(is_path, (*label.tokens, *value.tokens))):
        return
    key = bare_words(label)
    is_short = (
        0 < len(value.tokens) <= MAX_VALUE_WORDS and len(key) <= 4 and statement.passage.shape is not Shape.HEADING
    )
    if (
        not is_short
        or is_field(key)
        or WORDS["per_section_keys"].exactly(key)
        or label.start < statement.entry.title.start
    ):
        return
    if (
        stems(key)
        and not names_work(label)
        and not vocabulary.mentions(value)
        and not vocabulary.mentions(label)
        and not WORDS["undecided"].within(body.keys)
    ):
        yield Setting(
            entry=statement.entry,
            span=value.span,
            sentence=statement.sentence,
            scope=scope_of(statement),
            subject=" ".join(key),
            value=value.plain.strip("`"),
        )


def _prescriptions(statement: Statement, clause: Prose, vocabulary: Vocabulary) -> Iterator[Prescribes]:
    keys = clause.keys
    for index, token in enumerate(clause.tokens):
        if (
            token.kind is not TokenKind.CODE
            or keys[index - 1 : index] not in (("use",), ("call",))
            or vocabulary.named(token.text)
        ):
            continue
        banned = negation_before(keys, index - 1) or statement.forbids_at(clause.start + token.start)
        rest = keys[index + 1 : segment_stop(keys, index + 1)]
        opening = [key for key in keys[: index - 1] if key not in WORDS["before_command"]]
        # A ban with a limit may well hold beside a use, and a use after other words may be somebody else's.
        is_plain = (
            (not rest or WORDS["harmless_tails"].exactly(rest)) if banned else not WORDS["exceptions"].within(keys)
        )
        if is_plain and not opening and tense(clause) is Tense.PRESENT:
            yield Prescribes(
                entry=statement.entry,
                span=clause.span_of(token),
                sentence=statement.sentence,
                scope=scope_of(statement, clause),
                term=token.text.removesuffix("()"),
                banned=banned,
            )
