"""The sentences that lay something down, and whether a new wording asks for less."""

from collections.abc import Iterator

from stilltrue.claims.statements import Statement, statements
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Modality, Role
from stilltrue.language.rules import forbids, lays_down
from stilltrue.notes.model import Entry, Kind, Part, Shape

_SOFT = (Modality.MAY, Modality.NEED_NOT, Modality.PREFERENCE)
_PROVISOS = (Role.EXCEPTION, Role.CONDITION, Role.WITHOUT)


def rules_in(entry: Entry) -> Iterator[Statement]:
    """A decision's title counts in any language."""
    for each in statements(entry, (Part.BODY, Part.OUT_OF_SCOPE)) if entry.kind is not Kind.TASK else ():
        is_a_heading = each.passage.shape is Shape.HEADING or each.sentence.text.endswith(":")
        if each.in_title or (not is_a_heading and (each.passage.part is Part.OUT_OF_SCOPE or _binds(each))):
            yield each


def asks_first(rule: Statement) -> bool:
    """True for "ask before adding one" and "not without approval"."""
    keys = rule.sentence.keys
    is_consulting = "before" in keys and any(each.lemma in WORDS["consulting"] for each in rule.clauses)
    return is_consulting or WORDS["permission"].within(keys)


def is_weaker(new: Statement, old: Statement) -> bool:
    return any(now < then for now, then in zip(_strengths(new), _strengths(old), strict=True))


def _binds(rule: Statement) -> bool:
    is_an_order = any(each.modality is Modality.ORDER and each.verb for each in rule.clauses[:1])
    return rule.is_under_a_ban or lays_down(rule.sentence) or (is_an_order and rule.entry.note.rulebook)


def _strengths(rule: Statement) -> tuple[int, ...]:
    clauses = [each for each in rule.clauses if not each.reason]
    return (
        _binds(rule),
        rule.is_under_a_ban or forbids(rule.sentence),
        asks_first(rule),
        any(each.modality is Modality.MUST for each in clauses)
        or not {"always", "never"}.isdisjoint(rule.sentence.keys),
        -sum(each.modality in _SOFT for each in clauses),
        -sum(len(list(each.having(*_PROVISOS))) for each in clauses),
    )
