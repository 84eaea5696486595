"""How files are named, where imports stand and lead, and which programs code must not start."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.conventions import WORDS, BansConstruct, BansProgram, FileNames, LimitsImports
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.file_names import case_named
from stilltrue.claims.model import Claim
from stilltrue.claims.placement import can_place
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import exceptions_to, is_path, paths_of, scope_of_ban
from stilltrue.claims.statements import Statement, assertions, statements
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as CLAIM_WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.language.words import Word
from stilltrue.notes.model import Entry, Part
from stilltrue.notes.words import bare_words

_MAY_MATTER = re.compile(r"case|import|depend|shell|spawn", re.IGNORECASE)


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    # "Files: kebab-case" has the label of a plan's list of files.
    listed = statements(entry, (Part.FILES,)) if entry.note.rulebook else ()
    for statement in (each for each in (*assertions(entry), *listed) if _MAY_MATTER.search(each.sentence.text)):
        for clause in statement.clauses:
            if clause.holds and not clause.reason and clause.modality is not Modality.NEED_NOT:
                yield from filter(None, (each(statement, clause) for each in _READERS))


def _file_names(statement: Statement, clause: Clause) -> FileNames | None:
    phrases = [each for each in clause.phrases if each.role not in (Role.EXCEPTION, Role.PASSED_OVER)]
    cases = [(phrase, word, case) for phrase in phrases for word, case in _cases_in(phrase)]
    if len(cases) != 1 or clause.is_refusal or clause.modality is Modality.MAY or clause.aside:
        return None
    phrase, word, case = cases[0]
    for each in clause.having(Role.MEANS) if case == "lowercase" else ():
        if joined := WORDS.which_exactly("separators", each.keys):
            case, phrases = joined, [other for other in phrases if other is not each]
    if not (clause.verb is None or clause.is_copula or clause.verb.verb in WORDS["naming_verbs"]):
        return None
    label = clause.label.phrases if clause.label else []
    others = [each for part in (*label, *phrases) for each in part.words if each is not word and each.key != "case"]
    keys = {each.key for each in others if not _only_places(statement, each)} | {
        clause.verb.verb if clause.verb else ""
    }
    if keys.isdisjoint(WORDS["file_words"]) and (topic := next(statement.context, None)):
        keys |= set(bare_words(topic))
    rest = keys - WORDS["file_words"] - WORDS["naming_words"] - WORDS["naming_verbs"] - {"", "be", "stay"}
    # "Python files use snake_case" may be about what is in them.
    is_of_names = (
        not keys.isdisjoint(WORDS["naming_words"])
        or clause.verb is None
        or clause.is_copula
        or case == "kebab-case"
        or any(WORDS["file_words"].within(each.keys) for each in clause.having(Role.PURPOSE))
    )
    if rest or keys.isdisjoint(WORDS["file_words"]) or not is_of_names:
        return None
    places = [replace(each, role=Role.PLACE, stance=None) for each in phrases if _names_a_place(statement, each)]
    scope = _scope(statement, clause, phrase, [replace(each, words=_places(statement, each)) for each in places])
    span = statement.span(word.first, word.stop)
    if scope is None:
        return None
    return FileNames(entry=statement.entry, span=span, sentence=statement.sentence, scope=scope, forms=(case,))


def _cases_in(phrase: Phrase) -> Iterator[tuple[Word, str]]:
    for word, following in zip(phrase.words, (*phrase.keys[1:], ""), strict=False):
        if ("case" in word.text.lower() or following == "case") and (case := case_named(word.text)):
            yield word, case


def _top_imports(statement: Statement, clause: Clause) -> BansConstruct | None:
    """ "Imports go at the top", "never import inside a function"."""
    is_the_verb = clause.verb is not None and clause.verb.verb == "import"
    things = [each for each in clause.having(Role.SUBJECT, Role.OBJECT) if not each.is_everybody or each.absent]
    is_about_imports = all(WORDS["imports"].exactly(each.keys) for each in things) and bool(things or is_the_verb)
    is_placing = clause.verb is None or clause.is_copula or is_the_verb or clause.verb.verb in WORDS["placing_verbs"]
    if not (is_about_imports and is_placing) or (clause.modality is Modality.MAY and not clause.is_refusal):
        return None
    wanted = WORDS["function_bodies" if clause.is_refusal else "file_tops"]
    place = next((each for each in clause.having(Role.PLACE) if wanted.at(each.keys)), None)
    if place is None or not all(
        word.has("of", "determiner", "everybody") for word in _after(place, wanted.at(place.keys))
    ):
        return None
    others = [each for each in clause.phrases if each not in things and each.role is not Role.PASSED_OVER]
    others = [each for each in others if each is not place and not wanted.exactly(each.keys)]
    scope = _scope(statement, clause, place, others)
    if scope is None:
        return None
    return BansConstruct(
        entry=statement.entry,
        span=statement.span(place.first, place.stop),
        sentence=statement.sentence,
        scope=scope,
        hedges=frozenset({Doubt.PREFERENCE if clause.modality is Modality.PREFERENCE else Doubt.SOFT}),
        construct="local-import",
        called=WORDS.raw("constructs.local-import")[0],
    )


def _after(phrase: Phrase, tokens: int) -> list[Word]:
    return [word for word in phrase.words if word.first >= phrase.first + tokens]


def _only_imports(statement: Statement, clause: Clause) -> LimitsImports | None:
    """ "`core/` may only import from `shared/`"."""
    subjects, sources = list(clause.having(Role.SUBJECT)), list(clause.having(Role.OBJECT, Role.SOURCE))
    if clause.is_refusal or clause.passive or not (clause.verb and clause.verb.verb in ("import", "depend on")):
        return None
    are_paths = all(len(each.words) == len(paths_of(statement.sentence, [each])) == 1 for each in clause.phrases)
    if not (are_paths and subjects and any(each.only for each in sources)):
        return None
    if len(subjects) + len(sources) < len(clause.phrases) or any(exceptions_to(statement, clause)):
        return None
    return LimitsImports(
        entry=statement.entry,
        span=statement.span(sources[0].first, sources[-1].stop),
        sentence=statement.sentence,
        scope=Scope(statement.entry.note.folder, paths_of(statement.sentence, subjects), except_tests=True),
        allowed=paths_of(statement.sentence, sources),
    )


def _program(statement: Statement, clause: Clause) -> BansProgram | None:
    """ "Never run `x`" is for the agent. Only code shells out."""
    if not (clause.negated and clause.verb and clause.verb.key in WORDS["launching_verbs"]):
        return None
    for phrase in clause.having(Role.OBJECT, Role.GOAL):
        if len(phrase.words) == 1 and phrase.words[0].has("code") and re.fullmatch(r"[\w-]+", phrase.words[0].text):
            others = [each for each in clause.phrases if each is not phrase and each.keys != ("out",)]
            scope = _scope(statement, clause, phrase, others)
            if scope is None:
                return None
            return BansProgram(
                entry=statement.entry,
                span=statement.span(phrase.first, phrase.stop),
                sentence=statement.sentence,
                scope=scope,
                program=phrase.words[0].text,
            )
    return None


def _scope(statement: Statement, clause: Clause, thing: Phrase, others: list[Phrase]) -> Scope | None:
    """By the clause's exceptions and its `others`. None for a limit that names no files."""
    if any(each.role in (Role.PURPOSE, Role.AIM) for each in others):
        return None
    phrases = [*others, *(each for each in clause.having(Role.EXCEPTION) if each not in others)]
    scope = scope_of_ban(statement, replace(clause, phrases=phrases), thing)
    scope = scope and replace(scope, qualifiers=scope.qualifiers - {"new"})
    return scope if scope and can_place(scope) else None


def _places(statement: Statement, phrase: Phrase) -> list[Word]:
    """Its paths and languages, with the "files" that makes a language a limit."""
    is_a_path = any(is_path(statement.sentence.tokens[word.first]) for word in phrase.words)
    kept = [word for word in phrase.words if _only_places(statement, word) or word.key in ("files", "file")]
    return phrase.words if is_a_path else kept


def _names_a_place(statement: Statement, phrase: Phrase) -> bool:
    return any(_is_a_place(statement, word) for word in phrase.words)


def _is_a_place(statement: Statement, word: Word) -> bool:
    return is_path(statement.sentence.tokens[word.first]) or bool(CLAIM_WORDS.which_exactly("languages", (word.key,)))


def _only_places(statement: Statement, word: Word) -> bool:
    return _is_a_place(statement, word) or word.has("mark", "speaker", "of") or word.key in WORDS["around_file_names"]


_READERS = (_file_names, _top_imports, _only_imports, _program)
