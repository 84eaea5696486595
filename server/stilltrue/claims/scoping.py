"""Where a clause holds: by its own phrases, by its label, row and headings, and by an exception that follows."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from stilltrue.claims.paths import is_path, plain_paths
from stilltrue.claims.scope import Scope
from stilltrue.claims.statements import Statement, introduction
from stilltrue.claims.words import WORDS, is_language, language_named
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.language.reader import read
from stilltrue.language.stems import stem, stems
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose, TokenKind

MAX_TOPIC_WORDS, MAX_WORDS_OF_A_DATED_TOPIC = 6, 3
MAX_TOPIC_TOKENS = 16
_PLACES = (Role.SUBJECT, Role.AGENT, Role.PLACE, Role.SOURCE, Role.PURPOSE)


def scope_of(
    statement: Statement,
    clause: Clause,
    *,
    ignoring: Collection[str] = (),
    any_language: bool = False,
    own_places: bool = True,
) -> Scope:
    """`ignoring` holds stems that are no limit here, as "test" is none on a test runner.

    With `any_language` a language limits wherever it is named; otherwise only in "in Python", "Python files", a label
    or a heading. Without `own_places`, the clause's own phrases are left to the claim.
    """
    note, sentence = statement.entry.note, statement.sentence
    around = [clause, *_remarks_on(statement, clause)][not own_places :]
    phrases = [each for near in around for each in near.phrases if each.role is not Role.EXCEPTION]
    own = [sentence.between(each.link.first if each.link else each.first, each.stop) for each in phrases]
    topics = [each for each in _topics(statement, clause) if own_places or each is not statement.label]
    paths = statement.paths_in(*(each for each in phrases if each.role in _PLACES and not each.is_refused))
    paths = paths or _paths_in_row(statement) or _opening_paths(statement, clause)
    paths = paths or next(filter(None, (plain_paths(each.tokens) for each in topics)), ()) or _folders_above(statement)
    languages = frozenset(name for each in own for name in _languages(each, anywhere=any_language))
    languages = languages or next(filter(None, map(_topic_languages, topics)), frozenset())
    exceptions = list(exceptions_to(statement, clause))
    except_tests = any(WORDS["qualifiers.test"].within(each.keys) for each in exceptions)
    qualifiers = {name for each in own for name in _qualifiers(each.keys, "qualifiers")}
    # The heading of a day's work tells of that day.
    longest = MAX_WORDS_OF_A_DATED_TOPIC if statement.entry.date else MAX_TOPIC_WORDS
    for words in (words for words in map(bare_words, topics) if len(words) <= longest):
        qualifiers |= {*_qualifiers(words, "qualifiers"), *_qualifiers(words, "topic_qualifiers")}
    qualifiers -= {"test"} if except_tests else set()
    return Scope(
        note.folder,
        paths or note.globs,
        tuple(dict.fromkeys(path for each in exceptions for path in plain_paths(each.tokens) if path not in paths)),
        languages,
        except_tests,
        frozenset(() if paths else (name for name in qualifiers if stem(name) not in ignoring)),
    )


def scope_of_ban(
    statement: Statement, clause: Clause, thing: Phrase, *, ignoring: Collection[str] = ()
) -> Scope | None:
    """None if there is an exception that no check can honour. Any other limit becomes a qualifier."""
    scope = scope_of(statement, clause, ignoring=ignoring)
    # "It must not call X" is about what the last sentence was. "It is forbidden to" is about everything.
    is_about_it = any(
        word.has("pronoun") and word.key != "there" for each in clause.having(Role.SUBJECT) for word in each.words
    )
    if is_about_it and not clause.has("to ban", "to allow"):
        return None
    exceptions = exceptions_to(statement, clause)
    if not all(plain_paths(each.tokens) or WORDS["qualifiers.test"].within(each.keys) for each in exceptions):
        return None
    limits = (key for each in clause.phrases if each is not thing for key in _limits(statement, each))
    return replace(scope, qualifiers=scope.qualifiers | stems(limits))


def exceptions_to(statement: Statement, clause: Clause) -> Iterator[Prose]:
    """The words of each exception: in its sentence, and in the next."""
    sentence = statement.sentence
    for before, each in pairwise((None, *statement.clauses)):
        if each and each.stop > clause.first:
            # After a comma, the rest of a list of paths looks like a fragment of its own.
            goes_on = before and before.phrases and before.phrases[-1].role is Role.EXCEPTION and each.verb is None
            listed = (phrase for phrase in each.phrases if goes_on and not each.aside and statement.paths_in(phrase))
            yield from (sentence.between(one.first, one.stop) for one in (*each.having(Role.EXCEPTION), *listed))
            if each.first >= clause.stop and clause.is_refusal and _allows(each, sentence, sentence):
                yield sentence.between(each.first, each.stop)
    following = next((each for each in statement.passage.prose.sentences if each.start >= sentence.span.end), None)
    if following and (clause.is_refusal or "exception" in following.text.lower()):
        later = (each for each in read(following) if clause.is_refusal or each.is_label)
        yield from [following] if any(_allows(each, following, sentence) for each in later) else []


def package_of(statement: Statement) -> tuple[str, ...]:
    """The folder of the package that a row or an item is about: "`@shop/core`: no dependencies"."""
    label = statement.passage.label
    if label is None or len(label.tokens) != 1 or label.tokens[0].kind is not TokenKind.CODE:
        return ()
    name = label.tokens[0].text
    return (name,) if is_path(label.tokens[0]) else (f"**/{name.rpartition('/')[2]}/",)


def is_any_code(phrase: Phrase) -> bool:
    """True for "the codebase" and "debugging", which as a ban's place or purpose limit nothing."""
    return phrase.is_everybody or WORDS["any_code"].exactly(phrase.keys)


def _limits(statement: Statement, phrase: Phrase) -> list[str]:
    """The words by which a phrase narrows a ban in a way that `scope_of` does not know."""
    keys = phrase.keys
    is_apart = phrase.role in (Role.OBJECT, Role.EXCEPTION, Role.PURPOSE, Role.AIM, Role.REASON)
    if phrase.stance or is_apart or WORDS["any_code"].exactly(keys) or phrase.preposition == "until":
        return []
    if phrase.role is Role.WITHOUT:
        return [] if WORDS["permission"].within(keys) else list(keys)
    if phrase.role in _PLACES and statement.paths_in(phrase):
        return []
    known = {index + step for index in range(len(keys)) for step in range(WORDS.which("qualifiers", keys, index)[1])}
    known |= {index for index, key in enumerate(keys) if is_language(key)}
    broad = {word.key for word in phrase.words if word.has("broad")}
    return [
        key for index, key in enumerate(keys) if key not in broad and (index not in known or phrase.role not in _PLACES)
    ]


def _allows(clause: Clause, sentence: Prose, banning: Prose) -> bool:
    """True for "tests may use it" and "Exception: …". Not for "`fetch` is fine", which offers something else."""
    opening = clause.phrases[0] if clause.phrases and clause.first == 0 else None
    if opening and not opening.absent and any(key.startswith("exception") for key in opening.keys):
        return True
    if clause.modality is not Modality.MAY or clause.negated or clause.has("instead") or clause.reason:
        return False
    named = (word for phrase in clause.having(Role.OBJECT) for word in phrase.words if word.is_literal)
    others = [word for word in named if banning.text.count(word.text) <= (banning is sentence)]
    is_about_using = clause.does("use", "write", "allow", "hold")
    return is_about_using and all(is_path(sentence.tokens[word.first]) for word in others)


def _remarks_on(statement: Statement, clause: Clause) -> list[Clause]:
    """The fragments after a clause that only say where: "(backend only)", "| in `src/`"."""
    clauses = statement.clauses
    stop = min(
        (each.first for each in clauses if each.first >= clause.stop and each.verb and not each.aside), default=1 << 30
    )
    return [
        each
        for each in clauses
        if each.verb is None and each is not clause and each.phrases and clause.first < each.first < stop
        if (each.aside and each.first <= clause.stop + 1 and each.stop - each.first <= 2)
        or all(phrase.role is Role.PLACE for phrase in each.phrases)
    ]


def _opening_paths(statement: Statement, clause: Clause) -> tuple[str, ...]:
    """ "All game logic in `a/` — …" sets the ground. "The logger lives in `a/`; …" does not."""
    first = statement.clauses[0]
    is_ground = first is not clause and first.verb is None and not first.is_refusal
    return statement.paths_in(*first.having(Role.PLACE)) if is_ground else ()


def _paths_in_row(statement: Statement) -> tuple[str, ...]:
    cells = (cell.prose for cell in statement.passage.cells if cell.column in WORDS["place_columns"])
    return tuple(path for cell in cells for path in plain_paths(cell.tokens))


def _topics(statement: Statement, clause: Clause) -> Iterator[Prose]:
    """Its label and what stands above it. A file's title names the project, and a decision's title is a sentence."""
    top, own = statement.entry.note.entries[0].title.start, statement.span_of(clause)
    for prose in statement.topics:
        is_title = prose.start == top and prose in statement.passage.headings[:1] and len(bare_words(prose)) > 1
        if len(prose.tokens) < MAX_TOPIC_TOKENS and not is_title and not prose.span.covers(own):
            yield prose


def _folders_above(statement: Statement) -> tuple[str, ...]:
    """Those in a line of any length that introduces its list: "Rules for the code in `a/` and `b/`:"."""
    lead = introduction(statement.passage)
    return tuple(path for path in plain_paths(lead.tokens) if path.endswith("/")) if lead.text.endswith(":") else ()


def _languages(prose: Prose, *, anywhere: bool) -> frozenset[str]:
    found = set()
    for index, token in enumerate(prose.tokens):
        before, after = prose.keys[index - 1 : index], prose.keys[index + 1 : index + 2]
        placed = anywhere or before in (("in",), ("for",)) or (bool(after) and after[0] in WORDS["after_language"])
        for word in token.text.split("/") if placed and token.kind is TokenKind.WORD else ():
            name = language_named(word.lower())
            if name and (word.lower() not in WORDS["ordinary_languages"] or word[0].isupper()):
                found.add(name)
    return frozenset(found)


def _topic_languages(prose: Prose) -> frozenset[str]:
    return _languages(prose, anywhere=True) if len(bare_words(prose)) <= 4 else frozenset()


def _qualifiers(keys: tuple[str, ...], table: str) -> Iterator[str]:
    return (name for index in range(len(keys)) if (name := WORDS.which(table, keys, index)[0]))
