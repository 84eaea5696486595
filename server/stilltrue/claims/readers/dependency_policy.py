"""Whether dependencies may be added: "no new dependencies", "standard library only"."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.conventions import WORDS, NoNewDependencies
from stilltrue.claims.grammar import Statement, Tense, assertions, clauses, tense
from stilltrue.claims.prohibitions import Frame, all_known, is_general, is_plain_tail, labelled_package
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.model import Entry, Role
from stilltrue.text.prose import Prose

_SET_PHRASES = ("frozen_dependencies", "standard_library_only")
_BEFORE_A_PHRASE = ("subjects", "around_a_demand", "insisting")
_BEFORE_THE_NOUN = ("negations", "verbs", "subjects", "newness", "dependency_kinds")


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[NoNewDependencies]:
    for statement in assertions(entry):
        sentence = statement.sentence
        if not any(WORDS[name].within(sentence.keys) for name in ("dependencies", *_SET_PHRASES)):
            continue
        for clause in clauses(sentence):
            words = _set_phrase(statement, clause) or _refusal(statement, clause)
            if (
                words
                and tense(sentence.cut(0, words.start - sentence.start)) is Tense.PRESENT
                and _binds(statement, words)
            ):
                scope = scope_of(statement, clause)
                scope = replace(scope, paths=scope.paths or labelled_package(statement))
                yield NoNewDependencies(
                    entry=entry,
                    span=words.span,
                    sentence=sentence,
                    scope=replace(scope, qualifiers=scope.qualifiers - {"production", "development", "phase"}),
                    runtime_only=any(WORDS[name].within(words.keys) for name in ("only_at_runtime", _SET_PHRASES[1])),
                )
                break


def _set_phrase(statement: Statement, clause: Prose) -> Prose | None:
    for first, stop in (span for name in _SET_PHRASES for span in WORDS[name].spans(clause.keys)):
        frame = Frame(statement, clause, first, stop)
        if all_known(frame.opening, *(WORDS[name] for name in _BEFORE_A_PHRASE)) and is_plain_tail(frame.rest):
            return clause.between(first, stop)
    return None


def _refusal(statement: Statement, clause: Prose) -> Prose | None:
    for first, stop in WORDS["dependencies"].spans(clause.keys):
        frame = Frame(statement, clause, first, stop)
        opening, rest = frame.opening, frame.rest
        if asks := "before" in opening.keys and opening.keys[0] in WORDS["consulting"]:
            opening = opening.between(opening.keys.index("before") + 1)
        if not (WORDS["newness"].within(opening.keys) and all_known(opening, *(WORDS[n] for n in _BEFORE_THE_NOUN))):
            continue
        refuses = asks or statement.forbids or WORDS["negations"].within(opening.keys)
        if WORDS["approvals"].at(rest.keys) or (
            refuses and (WORDS["permissions"].at(rest.keys) or is_plain_tail(rest))
        ):
            return clause.between(first - len(opening.keys), stop)
    return None


def _binds(statement: Statement, words: Prose) -> bool:
    """In a log or a handoff, a bare "No new dependencies." reports on one piece of work."""
    entry = statement.entry
    # A task's "Dependencies: none" is about other tasks.
    if (words.keys[-1] == "none" and entry.note.role is Role.PLAN) or statement.sentence.keys[0] == "when":
        return False
    is_fragment = words.keys[0] in ("no", "zero") or WORDS["standard_library_only"].within(words.keys)
    if (
        not is_fragment
        or statement.in_title
        or (entry.note.rulebook and labelled_package(statement))
        or WORDS["permissions"].within(statement.sentence.keys)
    ):
        return True
    if entry.note.role is Role.LOG and len(entry.passages) > 1:
        return words.start == statement.sentence.start and WORDS["dependencies"].within(entry.title.keys)
    return (entry.note.rulebook and not statement.passage.label) or is_general(statement)
