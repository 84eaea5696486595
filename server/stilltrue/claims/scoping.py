"""Reads where a statement holds, from its own words and from what stands above it."""

import re
from collections.abc import Collection, Iterator

from stilltrue.claims.grammar import Statement, stem
from stilltrue.claims.scope import Scope
from stilltrue.claims.words import WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose, Token, TokenKind
from stilltrue.text.spelling import is_spaced_path

_PATH = re.compile(
    r"(?:\./)?[\w.*\[\]()-]+(?:/[\w.*\[\]()@+-]*)+|\*+\.\w+|[\w-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|cs)"
)
MAX_TOPIC_WORDS = 6


def scope_of(
    statement: Statement, clause: Prose | None = None, *, ignoring: Collection[str] = (), any_language: bool = False
) -> Scope:
    """The scope of one clause, or of the whole sentence.

    `ignoring` holds stems that are no limit here, as "test" is none on a test runner. With `any_language` a language
    limits wherever it is named; otherwise only in "in Python", "Python files", a label or a heading.
    """
    note, sentence = statement.entry.note, statement.sentence
    own = clause or sentence
    paths, excepted, except_tests = _places(own)
    if own is not sentence:
        _, excepted, except_tests = _places(sentence)
        opening = sentence.cut(0, max(0, own.start - sentence.start))
        # "In `a/`; …" and "All game logic in `a/` — …" set the ground. "The logger lives in `a/`; …" does not.
        is_topic = opening.text.endswith(("—", "–", "-")) and not WORDS["placing_verbs"].within(opening.keys)
        paths = paths or (
            _places(opening)[0] if is_topic or opening.keys[:1] in (("in",), ("for",), ("under",)) else ()
        )
    topics = [prose for prose in (statement.label, *statement.context) if prose and len(prose.tokens) < 16]
    # A file's title names the project, and a decision's title is a sentence.
    topics = [prose for prose in topics if not _is_title(statement, prose)]
    paths = paths or next(filter(None, (tuple(_paths_in(prose.tokens)) for prose in topics)), ())
    languages = _languages(own, anywhere=any_language)
    languages = languages or next(filter(None, (_topic_languages(prose) for prose in topics)), frozenset())
    qualifiers = {name for prose in (own, *topics) for name in _qualifiers(prose, is_topic=prose is not own)}
    qualifiers -= {"test"} if except_tests else set()
    qualifiers = set() if paths else {name for name in qualifiers if stem(name) not in ignoring}
    return Scope(note.folder, paths or note.globs, excepted, languages, except_tests, frozenset(qualifiers))


def is_path(token: Token) -> bool:
    if token.kind is TokenKind.CODE and is_spaced_path(token.text):
        return True
    if token.kind is TokenKind.MARK or not _PATH.fullmatch(token.text):
        return False
    if token.kind is TokenKind.CODE:
        return not token.text.lower().endswith(".js") or "/" in token.text or token.text.islower()
    first, slash, rest = token.key.partition("/")
    return bool(slash) and (not rest or "." in rest or "/" in rest or first in WORDS["source_folders"])


def _is_title(statement: Statement, prose: Prose) -> bool:
    headings = statement.passage.headings
    is_first_line = (
        bool(headings) and prose is headings[0] and prose.start == statement.entry.note.entries[0].title.start
    )
    return is_first_line and len(bare_words(prose)) > 1


def _places(prose: Prose) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
    """The paths that it is limited to, those that it excepts, and whether it excepts tests."""
    keys = prose.keys
    first, stop = next(WORDS["exceptions"].spans(keys), (len(keys), len(keys)))
    starts = [index + 1 for index, key in enumerate(keys[:first]) if key in WORDS["places"]]
    paths = [path for start in starts for path in _listed_paths(prose.tokens[start:first])]
    excepted = prose.tokens[stop:]
    return tuple(paths), tuple(_paths_in(excepted)), WORDS["qualifiers.test"].within(keys[stop : stop + 5])


def _listed_paths(tokens: tuple[Token, ...]) -> Iterator[str]:
    for token in tokens:
        if is_path(token):
            yield token.text.removeprefix("./")
        elif token.key not in WORDS["between_places"] and token.key != ",":
            return


def _paths_in(tokens: tuple[Token, ...]) -> Iterator[str]:
    return (token.text.removeprefix("./") for token in tokens if is_path(token))


def _languages(prose: Prose, *, anywhere: bool) -> frozenset[str]:
    found = set()
    for index, token in enumerate(prose.tokens):
        before, after = prose.keys[index - 1 : index], prose.keys[index + 1 : index + 2]
        placed = anywhere or before in (("in",), ("for",)) or (bool(after) and after[0] in WORDS["after_language"])
        for word in token.text.split("/") if placed and token.kind is TokenKind.WORD else ():
            name = WORDS.which_exactly("languages", (word.lower(),))
            if name and (word.lower() not in WORDS["ordinary_languages"] or word[0].isupper()):
                found.add(name)
    return frozenset(found)


def _topic_languages(prose: Prose) -> frozenset[str]:
    return _languages(prose, anywhere=True) if len(bare_words(prose)) <= 4 else frozenset()


def _qualifiers(prose: Prose, *, is_topic: bool) -> Iterator[str]:
    keys = prose.keys
    if is_topic and len(bare_words(prose)) > MAX_TOPIC_WORDS:
        return
    yield from (name for name in WORDS.table("qualifiers") if WORDS[f"qualifiers.{name}"].within(keys))
    if is_topic:
        yield from (name for name in WORDS.table("topic_qualifiers") if WORDS[f"topic_qualifiers.{name}"].within(keys))
