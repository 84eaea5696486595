"""Whether dependencies may be added: "no new dependencies", "standard library only"."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.conventions import WORDS, NoNewDependencies
from stilltrue.claims.scoping import package_of, scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as CLAIM_WORDS
from stilltrue.language.clause import Clause, Phrase, Role, Stance, Tense
from stilltrue.notes import model as notes


def read(entry: notes.Entry, _vocabulary: Vocabulary) -> Iterator[NoNewDependencies]:
    for statement in assertions(entry):
        keys = statement.sentence.keys
        if not (WORDS["dependencies"].within(keys) or WORDS["standard_library"].within(keys)):
            continue
        for clause in (each for each in statement.clauses if each.tense is Tense.PRESENT and not each.unplaced):
            phrase = next((each for each in clause.phrases if _is_refused(clause, each)), None)
            if phrase and _is_unlimited(statement, clause, phrase) and _binds(statement, clause, phrase):
                scope = scope_of(statement, clause)
                words = (*(word.key for word in phrase.determiners), *phrase.keys)
                yield NoNewDependencies(
                    entry=entry,
                    span=statement.span(clause.first if phrase.words else (clause.label or clause).first, phrase.stop),
                    sentence=statement.sentence,
                    scope=replace(
                        scope,
                        paths=scope.paths or package_of(statement),
                        qualifiers=scope.qualifiers - {"production", "development", "phase"},
                    ),
                    runtime_only=not phrase.words
                    or WORDS["only_at_runtime"].within(words)
                    or WORDS["standard_library"].within(words),
                )
                break


def _is_refused(clause: Clause, phrase: Phrase) -> bool:
    keys = phrase.keys or tuple(key for each in (clause.label.phrases if clause.label else ()) for key in each.keys)
    if WORDS["standard_library"].within(keys):
        is_sole = (
            phrase.only
            or keys[-1].endswith(("-only", "-free", "-dependency"))
            or (clause.does("hold") and not clause.negated)
        )
        is_all_else = phrase.role is Role.EXCEPTION and clause.is_refusal
        return is_all_else or (
            is_sole and not clause.negated and (clause.verb is None or clause.is_copula or clause.does("use", "hold"))
        )
    if phrase.role is Role.TIME:  # "ask before adding a package"
        asks = clause.verb is not None and clause.verb.key in WORDS["consulting"] and not clause.negated
        return (
            asks
            and phrase.link is not None
            and phrase.link.key == "before"
            and phrase.words[0].has("to use")
            and WORDS["dependencies"].before(keys, len(keys)) > 0
        )
    if not (
        keys
        and keys[-1] in WORDS["dependencies"]
        and all(key in WORDS["dependency_kinds"] or key in WORDS["newness"] for key in keys[:-1])
    ):
        return False
    if (clause.verb and clause.verb.verb == "freeze") or (phrase.only and "existing" in keys):
        return not clause.negated
    # Without a word for "new", "no packages" may be about something else.
    words = (*(word.key for word in phrase.determiners), *keys)
    is_new = (
        WORDS["newness"].within(words)
        or not phrase.words
        or (clause.does("use") and clause.verb is not None and clause.verb.verb != "use")
    )
    others = [key for each in clause.phrases if each is not phrase for key in each.keys]
    needs_approval = not clause.negated and (
        (clause.does("need") and CLAIM_WORDS["permission"].within(others))
        or (clause.has("must", "will") and clause.verb is not None and clause.verb.verb in ("approve", "discuss"))
    )
    return is_new and (phrase.stance in (Stance.BANNED, Stance.ABSENT) or needs_approval)


def _is_unlimited(statement: Statement, clause: Clause, phrase: Phrase) -> bool:
    """False for "do not add dependencies for what Node already has". "For this task" is no limit."""
    limits = (
        each
        for each in clause.having(Role.PURPOSE, Role.AIM, Role.RELATIVE)
        if each is not phrase and not each.is_everybody
    )
    is_fronted = clause.phrases[0] is not phrase and clause.phrases[0].role in (Role.TIME, Role.CONDITION)
    return not is_fronted and all(any(word.key == "this" for word in each.determiners) for each in limits)


def _binds(statement: Statement, clause: Clause, phrase: Phrase) -> bool:
    """In a log or a handoff, a bare "No new dependencies." reports on one piece of work."""
    entry = statement.entry
    # A task's "Dependencies: none" is about other tasks.
    if not phrase.words and entry.note.role is notes.Role.PLAN:
        return False
    asks = any(clause.having(Role.WITHOUT, Role.CONDITION, Role.TIME, Role.PURPOSE))
    if clause.verb or asks or statement.in_title or (entry.note.rulebook and package_of(statement)):
        return True
    if entry.note.role is notes.Role.LOG and len(entry.passages) > 1:
        return clause.first == 0 and WORDS["dependencies"].within(entry.title.keys)
    return (entry.note.rulebook and not statement.passage.label) or statement.is_general
