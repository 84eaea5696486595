"""How files are named, where imports stand and lead, and which programs code must not start."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.code_bans import IMPORTING, scope_of_code_ban
from stilltrue.claims.conventions import BansConstruct, BansProgram, FileNames, LimitsImports, case_named
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.model import Claim
from stilltrue.claims.placement import can_place
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import exceptions_to
from stilltrue.claims.statements import Statement, assertions, statements
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS, is_language
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.language.words import Word
from stilltrue.notes.model import Entry, Part
from stilltrue.notes.words import bare_words


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    # "Files: kebab-case" has the label of a plan's list of files.
    listed = statements(entry, (Part.FILES,)) if entry.note.rulebook else ()
    for statement in (*assertions(entry), *listed):
        text = statement.sentence.text.lower()
        for clause in statement.clauses:
            if "case" in text and _binds(clause):
                yield from _file_names(statement, clause)
            if "import" in text and _binds(clause):
                yield from _top_imports(statement, clause)
            if clause.lemma in IMPORTING and _binds(clause):
                yield from _only_imports(statement, clause)
            if clause.negated and clause.verb and clause.verb.key in WORDS["launching_verbs"] and _binds(clause):
                yield from _programs(statement, clause)


def _binds(clause: Clause) -> bool:
    is_free = clause.modality in (Modality.MAY, Modality.NEED_NOT) and not (clause.negated or clause.is_exclusive)
    return clause.holds and not (clause.reason or is_free)


def _file_names(statement: Statement, clause: Clause) -> Iterator[FileNames]:
    phrases = [each for each in clause.phrases if each.role not in (Role.EXCEPTION, Role.PASSED_OVER)]
    cases = [(phrase, word, case) for phrase in phrases for word, case in _cases_in(phrase)]
    has_its_verb = clause.is_linked or clause.does("use", "give", "light", "choose", "rest")
    if len(cases) != 1 or clause.is_refusal or clause.aside or not has_its_verb:
        return
    phrase, word, case = cases[0]
    for each in clause.having(Role.MEANS) if case == "lowercase" else ():
        if joined := WORDS.which_exactly("separators", each.keys):
            case, phrases = joined, [other for other in phrases if other is not each]
    words = [*(clause.label.words if clause.label else ()), *(each for part in phrases for each in part.words)]
    keys = {each.key for each in words if not (each is word or each.has("to use") or _is_only_a_place(statement, each))}
    if keys.isdisjoint(WORDS["file_words"]):
        keys |= set(bare_words(statement.above))
    # "Python files use snake_case" may be about what is in them.
    is_of_names = (
        clause.is_linked or case == "kebab-case" or not WORDS["naming_words"].isdisjoint((*keys, clause.lemma))
    )
    is_of_names = is_of_names or any(WORDS["file_words"].within(each.keys) for each in clause.having(Role.PURPOSE))
    if is_of_names and keys & WORDS["file_words"] and keys <= WORDS["file_words"] | WORDS["naming_words"]:
        named = (each for each in phrases if any(_is_a_place(statement, word) for word in each.words))
        places = [_as_a_place(statement, each) for each in named]
        if scope := _scope(statement, clause, phrase, places):
            yield FileNames(**statement.at(word), scope=scope, forms=(case,))


def _cases_in(phrase: Phrase) -> Iterator[tuple[Word, str]]:
    for word, following in zip(phrase.words, (*phrase.keys[1:], ""), strict=False):
        if ("case" in word.text.lower() or following == "case") and (case := case_named(word.text)):
            yield word, case


def _is_a_place(statement: Statement, word: Word) -> bool:
    return bool(statement.paths_in(word)) or is_language(word.key)


def _is_only_a_place(statement: Statement, word: Word) -> bool:
    return _is_a_place(statement, word) or word.has("mark", "speaker", "of") or word.key in WORDS["around_file_names"]


def _as_a_place(statement: Statement, phrase: Phrase) -> Phrase:
    """With its paths and languages, and the "files" that makes a language a limit."""
    kept = [word for word in phrase.words if _is_only_a_place(statement, word) or word.key in ("files", "file")]
    return replace(phrase, role=Role.PLACE, stance=None, words=kept)


def _top_imports(statement: Statement, clause: Clause) -> Iterator[BansConstruct]:
    """ "Imports go at the top", "never import inside a function"."""
    things = [each for each in clause.having(Role.SUBJECT, Role.OBJECT) if not each.is_everybody or each.absent]
    is_of_imports = all(WORDS["imports"].exactly(each.keys) for each in things) and (things or clause.lemma == "import")
    is_placing = clause.is_linked or clause.does("use", "write", "settle", "ban", "allow")
    wanted = WORDS["function_bodies" if clause.is_refusal else "file_tops"]
    place = next((each for each in clause.having(Role.PLACE) if wanted.at(each.keys)), None)
    if not (is_of_imports and is_placing and place):
        return
    rest = (word for word in place.words if word.first >= place.first + wanted.at(place.keys))
    others = [each for each in clause.phrases if each not in (*things, place) and each.role is not Role.PASSED_OVER]
    scope = _scope(statement, clause, place, [each for each in others if not wanted.exactly(each.keys)])
    if scope and all(word.has("of", "determiner", "everybody") for word in rest):
        hedge = Doubt.PREFERENCE if clause.modality is Modality.PREFERENCE else Doubt.SOFT
        yield BansConstruct(**statement.at(place), scope=scope, hedges=frozenset({hedge}), construct="local-import")


def _only_imports(statement: Statement, clause: Clause) -> Iterator[LimitsImports]:
    """ "`core/` may only import from `shared/`"."""
    subjects, sources = list(clause.having(Role.SUBJECT)), list(clause.having(Role.OBJECT, Role.SOURCE))
    if clause.is_refusal or not (subjects and any(each.only for each in sources)):
        return
    are_paths = all(len(each.words) == len(statement.paths_in(each)) == 1 for each in clause.phrases)
    if are_paths and len(subjects + sources) == len(clause.phrases) and not any(exceptions_to(statement, clause)):
        yield LimitsImports(
            **statement.at(statement.span(sources[0].first, sources[-1].stop)),
            scope=Scope(statement.entry.note.folder, statement.paths_in(*subjects), except_tests=True),
            allowed=statement.paths_in(*sources),
        )


def _programs(statement: Statement, clause: Clause) -> Iterator[BansProgram]:
    """ "Never run `x`" is for the agent. Only code shells out."""
    for phrase in clause.having(Role.OBJECT, Role.GOAL):
        others = [each for each in clause.phrases if each is not phrase and each.keys != ("out",)]
        is_a_program = len(phrase.keys) == 1 and phrase.has("code") and set(phrase.keys[0]).isdisjoint("./(")
        if is_a_program and (scope := _scope(statement, clause, phrase, others)):
            yield BansProgram(**statement.at(phrase), scope=scope, program=phrase.words[0].text)


def _scope(statement: Statement, clause: Clause, thing: Phrase, others: list[Phrase]) -> Scope | None:
    """By the clause's exceptions and its `others`. None for a limit that names no files."""
    phrases = [*others, *(each for each in clause.having(Role.EXCEPTION) if each not in others)]
    scope = scope_of_code_ban(statement, replace(clause, phrases=phrases), thing)
    return scope if scope and can_place(scope) else None
