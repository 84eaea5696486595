"""Whether dependencies may be added: "no new dependencies", "standard library only"."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.conventions import NoNewDependencies
from stilltrue.claims.scoping import package_of, scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS, is_language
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
                yield _claim(statement, clause, phrase)
                break


def _claim(statement: Statement, clause: Clause, phrase: Phrase) -> NoNewDependencies:
    scope, words = scope_of(statement, clause), _with_determiners(phrase)
    qualifiers = scope.qualifiers - {"production", "development", "phase"}
    is_at_runtime = WORDS["only_at_runtime"].within(words) or WORDS["standard_library"].within(words)
    return NoNewDependencies(
        **statement.at(statement.span(clause.first if phrase.words else (clause.label or clause).first, phrase.stop)),
        scope=replace(scope, paths=scope.paths or package_of(statement), qualifiers=qualifiers),
        runtime_only=is_at_runtime or not phrase.words,
    )


def _with_determiners(phrase: Phrase) -> tuple[str, ...]:
    return (*(word.key for word in phrase.determiners), *phrase.keys)


def _is_refused(clause: Clause, phrase: Phrase) -> bool:
    keys = phrase.keys or clause.label_keys
    if WORDS["standard_library"].within(keys):
        is_sole = phrase.only or keys[-1].endswith(("-only", "-free", "-dependency")) or clause.does("hold")
        is_kept_to = is_sole and not clause.negated and (clause.is_linked or clause.does("use", "hold"))
        return is_kept_to or (phrase.role is Role.EXCEPTION and clause.is_refusal)
    if not keys or keys[-1] not in WORDS["dependencies"]:
        return False
    if phrase.preposition == "before":  # "ask before adding a package"
        return clause.lemma in WORDS["consulting"] and not clause.negated and phrase.words[0].has("to use")
    kinds = ("newness", "existing", "qualifiers.production", "qualifiers.development")
    if not all(is_language(key) or any(key in WORDS[kind] for kind in kinds) for key in keys[:-1]):
        return False
    if clause.lemma == "freeze" or (phrase.only and "existing" in keys):
        return not clause.negated
    # Without a word for "new", "no packages" may be about something else.
    is_added = clause.does("use") and clause.lemma != "use"
    is_new = is_added or not phrase.words or WORDS["newness"].within(_with_determiners(phrase))
    return is_new and (phrase.stance in (Stance.BANNED, Stance.ABSENT) or _needs_approval(clause))


def _needs_approval(clause: Clause) -> bool:
    needs = clause.does("need") and any(WORDS["permission"].within(each.keys) for each in clause.phrases)
    return not clause.negated and (needs or (clause.has("must", "will") and clause.lemma in ("approve", "discuss")))


def _is_unlimited(statement: Statement, clause: Clause, phrase: Phrase) -> bool:
    """False for "do not add dependencies for what Node already has". "For this task" is no limit."""
    limits = (each for each in clause.having(Role.PURPOSE, Role.AIM, Role.RELATIVE) if not each.is_everybody)
    is_fronted = clause.phrases[0] is not phrase and clause.phrases[0].role in (Role.TIME, Role.CONDITION)
    return not is_fronted and all(each.follows("this") for each in limits)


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
