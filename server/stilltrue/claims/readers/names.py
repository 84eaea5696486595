"""Canonical names: a checkpoint's names, a glossary, "call it `x`, not `y`", "always use `x` for …"."""

import re
from collections.abc import Iterator

from stilltrue.claims.conventions import Name
from stilltrue.claims.model import MAX_PLAIN_WORDS
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.paths import paths_in
from stilltrue.claims.references import rules_out
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.words import Word, is_compound
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.parts import part_named
from stilltrue.notes.words import bare_words
from stilltrue.repo.code.languages import language_for
from stilltrue.text.languages import language_of
from stilltrue.text.prose import Prose, Token, TokenKind

_NAME = re.compile(r"<?(?:[A-Z]\w*(?:\.|::|#))?(?P<name>(?:[^\W\d]|\$)[\w$]*)(?:\(.*\)| ?/?>)?")
_ITEM = re.compile(r"(?:\([^()]*\)|`[^`]*`|,(?= *(?:not|never) )|(?! and )[^,;])+|(?<= )and ")
_QUOTES = frozenset("\"“”'‘’")
_SIGNS = _QUOTES | {"", "not", "never"}  # code has an empty key


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Name]:
    for passage in entry.passages:
        if passage.part is Part.NAMES and passage.shape not in (Shape.HEADING, Shape.CODE):
            sentences = (Statement(entry, passage, each) for each in passage.prose.sentences if entry.note.english)
            yield from list(_listed(entry, passage)) or (
                name for each in sentences for name in _in_sentence(each, vocabulary)
            )
    for statement in assertions(entry):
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
    avoided = [cell.prose for cell in passage.cells if rules_out(cell.column)]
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
    is_a_term = stands_alone and not explained and (tokens[0].text[0].isupper() or len(tokens) == 1 or paths_in(item))
    index = 0
    if not (_is_code(tokens[0]) or is_a_term):
        index = next((i for i, token in enumerate(tokens[:6]) if _is_code(token) and _name(token)), -1)
        is_refused = any(GRAMMAR[f"words.{name}"].within(keys[:index]) for name in ("negation", "no"))
        if index < 0 or is_refused or _is_a_manner(tokens[index].text):
            return None
    return _claim(entry, item, item, index, beside=item, rejected=_rejected(item, index + 1, anywhere=True))


def _is_a_manner(name: str) -> bool:
    """True for the `camelCase` of "always use `camelCase` for functions"."""
    return words_of(name)[-1:] == ("case",) and words_of(name)[0] in WORDS["letter_cases"]


def _in_sentence(statement: Statement, vocabulary: Vocabulary) -> Iterator[Name]:
    sentence = statement.sentence
    if _SIGNS.isdisjoint(sentence.keys) and not is_compound(sentence.text):
        return
    entry = statement.entry
    for clause in (each for each in statement.clauses if each.holds and not each.aside):
        for phrase in clause.phrases:
            word = _sole_word(phrase)
            name = word and _name(sentence.tokens[word.first])
            if not (word and name) or vocabulary.named(name) or _is_a_manner(name):
                continue
            rejected = _rejected(sentence, word.first + 1, anywhere=False)
            if name.istitle():  # "`Read`, never `cat`" is about two tools
                rejected = tuple(each for each in rejected if not each.islower())
            if not _fixes_a_name(sentence, clause, phrase, word, has_rejected=bool(rejected)):
                continue
            scope = Scope(entry.note.folder, entry.note.globs, languages=scope_of(statement, clause).languages)
            if claim := _claim(entry, sentence, sentence, word.first, beside=sentence, rejected=rejected, scope=scope):
                yield claim


def _sole_word(phrase: Phrase) -> Word | None:
    """The `x` of "the shared `x` helper"."""
    words = [each for each in phrase.words if not each.has("filler", "mark")]
    others = [each for each in words if not (each.has("kind") or each.key in WORDS["things_with_names"])] or words
    return others[0] if len(others) == 1 else None


def _fixes_a_name(sentence: Prose, clause: Clause, phrase: Phrase, word: Word, *, has_rejected: bool) -> bool:
    token = sentence.tokens[word.first]
    name, is_quoted = _name(token) or "", word.first > 0 and sentence.keys[word.first - 1] in _QUOTES
    has_words = _is_code(token) and len(words_of(name)) > 1 and not name.isupper()
    if clause.negated:
        return clause.lemma == "rename" and has_words and phrase.role is Role.OBJECT
    if phrase.is_refused or clause.modality is Modality.MAY:
        return False
    if _is_called_so(clause, phrase):
        return has_words or (has_rejected and (_is_code(token) or is_quoted or word.has("name")))
    if not (has_words or ((token.kind is TokenKind.CODE or is_quoted) and name.istitle())):
        return False
    if has_rejected:
        return "(" not in token.text and (clause.is_linked or clause.does("use") or clause.lemma == "call")
    is_used = phrase.stance is Stance.USED or (clause.lemma == "call" and phrase.role is Role.OBJECT)
    is_means = phrase.stance is Stance.INVOLVED and phrase.role in (Role.MEANS, Role.AGENT)
    if phrase.only or clause.has("always", "must") or clause.lemma in ("go through", "reuse"):
        return is_used or is_means
    return has_words and len(sentence.text.split()) <= MAX_PLAIN_WORDS and _has_a_job(clause, phrase, is_means=is_means)


def _is_called_so(clause: Clause, phrase: Phrase) -> bool:
    """ "Call it `x`", "we say `x`", "Helper: `x`", "`x` is our helper"."""
    if not clause.is_linked:
        is_given = clause.lemma in ("call", "name", "spell") and phrase.role is Role.COMPLEMENT
        return is_given or (clause.lemma == "say" and phrase.role is Role.OBJECT)
    sides = (each.keys for each in clause.phrases if not each.link and each.role is not phrase.role)
    said = (keys for keys in (clause.label_keys, *sides) if keys)
    return not phrase.link and any("canonical" in keys or keys[-1] in WORDS["things_with_names"] for keys in said)


def _has_a_job(clause: Clause, phrase: Phrase, *, is_means: bool) -> bool:
    """ "Use `x` for prices", "use the `x` helper", "prices are formatted with `x`"."""
    if is_means:
        return clause.passive and not any(
            word.is_literal for each in clause.having(Role.OBJECT) for word in each.words[:1]
        )
    has_purpose = any(clause.having(Role.PURPOSE, Role.AIM, Role.SOURCE)) and clause.modality is not Modality.FACT
    return phrase.stance is Stance.USED and (has_purpose or phrase.words[-1].key in WORDS["things_with_names"])


def _rejected(prose: Prose, start: int, *, anywhere: bool) -> tuple[str, ...]:
    """The names after "not" or "instead of". In a sentence that has to follow the name closely."""
    keys, tokens = prose.keys, prose.tokens
    for first, stop in WORDS["rejecting"].spans(keys):
        is_close = first - start <= 5 and not any(token.kind is TokenKind.CODE for token in tokens[start:first])
        if first < start or not (anywhere or is_close):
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
    return token.kind is TokenKind.CODE or (is_compound(token.text) and not token.text.isupper())
