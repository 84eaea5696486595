"""Canonical names: a checkpoint's names, a glossary, "call it `x`, not `y`", "always use `x` for …"."""

import re
from collections.abc import Iterator

from stilltrue.claims.conventions import WORDS, Name
from stilltrue.claims.grammar import Statement, Tense, assertions, is_conditional, segment_start, tense
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.path_lists import paths_in
from stilltrue.claims.scope import Scope, language_of
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.parts import part_named
from stilltrue.notes.words import bare_words
from stilltrue.repo.code.languages import language_for
from stilltrue.text.prose import Prose, Token, TokenKind

_NAME = re.compile(r"<?(?:[A-Z]\w*(?:\.|::|#))?(?P<name>(?:[^\W\d]|\$)[\w$]*)(?:\(.*\)| ?/?>)?")
_ITEM = re.compile(r"(?:\([^()]*\)|`[^`]*`|,(?= *(?:not|never) )|(?! and )[^,;])+|(?<= )and ")
_QUOTES = frozenset("\"“”'‘’")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Name]:
    for passage in entry.passages:
        if passage.part is Part.NAMES and passage.shape not in (Shape.HEADING, Shape.CODE):
            sentences = (Statement(entry, passage, each) for each in passage.prose.sentences if entry.note.english)
            yield from list(_listed(entry, passage)) or (
                name for each in sentences for name in _in_sentence(each, vocabulary)
            )
    for statement in assertions(entry):
        if statement.sentence.keys and not statement.forbids:
            yield from _in_sentence(statement, vocabulary)


def _listed(entry: Entry, passage: Passage) -> Iterator[Name]:
    if passage.shape is Shape.VALUE and passage.label and passage.label.span == passage.prose.span:
        if claim := _claim(entry, passage.prose, passage.prose, 0, beside=passage.body or passage.prose):
            yield claim
    elif passage.label and part_named(bare_words(passage.label)) is Part.NAMES and not passage.cells:
        for match in _ITEM.finditer(passage.body.text):
            item = passage.body.cut(*match.span())
            if claim := _item(entry, item):
                yield claim
    elif claim := _row(entry, passage) if passage.cells else _item(entry, passage.prose):
        yield claim


def _row(entry: Entry, passage: Passage) -> Name | None:
    """The name is in one of the first two columns, and a column such as "Avoid" rules others out."""
    avoided = [cell.prose for cell in passage.cells if WORDS["rejected_columns"].exactly(Prose(cell.column).keys)]
    words = [token for prose in avoided for token in prose.tokens if token.key not in WORDS["between_names"]]
    terms = [cell.prose for cell in passage.cells[:2] if len(cell.prose.tokens) == 1 and cell.prose not in avoided]
    term = next(
        (prose for prose in terms if _is_code(prose.tokens[0])), passage.label if passage.label in terms else None
    )
    rejected = tuple(filter(None, map(_name, words)))
    return _claim(entry, passage.prose, term, 0, beside=passage.prose, rejected=rejected) if term else None


def _item(entry: Entry, item: Prose) -> Name | None:
    """ "`name` (what it is)", "Term: its meaning", "what it is: `name`"."""
    tokens, keys = item.tokens, item.keys
    if not tokens:
        return None
    stands_alone = len(tokens) == 1 or tokens[1].kind is TokenKind.MARK
    explained = len(tokens) > 2 and keys[1] == ":" and tokens[2].kind is TokenKind.CODE and _name(tokens[2])
    if _is_code(tokens[0]) or (
        stands_alone and not explained and (tokens[0].text[0].isupper() or len(tokens) == 1 or paths_in(item))
    ):
        index = 0
    else:
        index = next((i for i, token in enumerate(tokens[:6]) if _is_code(token) and _name(token)), -1)
        if index < 0 or WORDS["negations"].within(keys[:index]) or _is_a_manner(tokens[index].text):
            return None
    return _claim(entry, item, item, index, beside=item, rejected=_rejected(item, index + 1, anywhere=True))


def _is_a_manner(name: str) -> bool:
    """True for the `camelCase` of "always use `camelCase` for functions"."""
    return words_of(name)[-1:] == ("case",) and words_of(name)[0] in WORDS["letter_cases"]


def _in_sentence(statement: Statement, vocabulary: Vocabulary) -> Iterator[Name]:
    sentence = statement.sentence
    keys = sentence.keys
    for index, token in enumerate(sentence.tokens):
        name = _name(token)
        quoted = index > 0 and keys[index - 1] in _QUOTES
        if not name or not (_is_code(token) or quoted or (index and token.text[0].isupper())) or vocabulary.named(name):
            continue
        start = index - quoted
        while length := WORDS["before_name"].before(keys, start):
            start -= length
        opening = keys[segment_start(keys, start) : index]
        is_denied = WORDS["negations"].within(opening) or WORDS["rejecting"].within(opening)
        if (is_denied and opening[-1] != "rename") or _is_a_manner(name):
            continue
        rejected = _rejected(sentence, index + 1, anywhere=False)
        if _fixes_a_name(sentence, start, index, bool(rejected)) and _is_in_force(sentence, index):
            scope = scope_of(statement)
            scope = Scope(scope.folder, statement.entry.note.globs, languages=scope.languages)
            if claim := _claim(
                statement.entry, sentence, sentence, index, beside=sentence, rejected=rejected, scope=scope
            ):
                yield claim


def _is_in_force(sentence: Prose, index: int) -> bool:
    name = sentence.span_of(sentence.tokens[index])
    return not is_conditional(sentence) and (
        WORDS["decided"].at(sentence.keys) > 0 or tense(sentence.between(0, index + 1), name) is Tense.PRESENT
    )


def _fixes_a_name(sentence: Prose, start: int, index: int, has_rejected: bool) -> bool:
    """`index` is the name's token, and `start` that of the articles before it."""
    keys, token = sentence.keys, sentence.tokens[index]
    name, opening = _name(token) or "", keys[segment_start(keys, start) : start]
    is_compound = _is_code(token) and len(words_of(name)) > 1 and not name.isupper()
    if WORDS["naming"].before(keys, start) or (has_rejected and opening[:1] in (("call",), ("name",))):
        return has_rejected or is_compound
    if not (is_compound or ((token.kind is TokenKind.CODE or keys[index - 1] in _QUOTES) and name.istitle())):
        return False
    is_used, is_insisted_on = opening[-1:] == ("use",), WORDS["always"].before(keys, start) > 0
    if has_rejected:
        return "(" not in token.text and (
            is_used or is_insisted_on or not opening or WORDS["copulas"].within(opening[-2:])
        )
    if is_insisted_on or ("always" in opening and opening[-1] in WORDS["instruments"]):
        return True
    following = keys[index + 1 : index + 2]
    if WORDS["after_name"].at(keys, index + 1):
        return is_used or following == ("is",)
    return is_compound and opening == ("use",) and following in (("for",), ("from",), ("to",))


def _rejected(prose: Prose, start: int, *, anywhere: bool) -> tuple[str, ...]:
    """The names after "not" or "instead of". In a sentence that has to follow the name closely."""
    keys, tokens = prose.keys, prose.tokens
    for first, stop in WORDS["rejecting"].spans(keys):
        is_close = first - start <= 5 and not any(token.kind is TokenKind.CODE for token in tokens[start:first])
        is_quoted = keys[first - 1] in _QUOTES and not _QUOTES.isdisjoint(keys[stop : stop + 1])
        if first < start or is_quoted or not (anywhere or is_close):
            continue
        names = []
        for index in range(stop, len(tokens)):
            token = tokens[index]
            is_marked = _is_code(token) or token.text.istitle() or keys[index - 1] in _QUOTES
            if (name := _name(token)) and is_marked:
                names.append(name)
            elif token.key not in WORDS["between_names"] and token.key not in _QUOTES and token.key != ",":
                break
        if names:
            return tuple(name for name in names if name.lower() not in WORDS["well_known"])
    return ()


def _claim(
    entry: Entry,
    sentence: Prose,
    prose: Prose,
    index: int,
    *,
    beside: Prose,
    rejected: tuple[str, ...] = (),
    scope: Scope | None = None,
) -> Name | None:
    token = prose.tokens[index]
    name = _name(token)
    if name is None:
        return None
    start = prose.inner_span(token).start + token.text.index(name)
    path = next((path for path in paths_in(beside) if language_for(path.pattern) and "*" not in path.pattern), None)
    return Name(
        entry=entry,
        span=prose.inner_span(token)._replace(start=start, end=start + len(name)),
        sentence=sentence,
        scope=scope or Scope(entry.note.folder),
        name=name,
        path=path.pattern if path else None,
        path_at=path.span if path else None,
        ruled_out=tuple(other for other in rejected if other != name),
    )


def _name(token: Token) -> str | None:
    match = _NAME.fullmatch(token.text) if token.kind is not TokenKind.MARK else None
    return match["name"] if match and not language_of(token.text) else None


def _is_code(token: Token) -> bool:
    return token.kind is TokenKind.CODE or bool(re.search(r"[a-z][A-Z]|[a-z]_[a-z]", token.text))
