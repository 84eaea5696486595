"""A sentence's tokens as words of the grammar. A set phrase, such as "instead of", is one word."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from stilltrue.language.grammar import Meaning, dictionary, tagged
from stilltrue.text.prose import Prose
from stilltrue.text.recent import recent

_MARKS = {",": "comma", "，": "comma", ":": "colon", "：": "colon", "|": "colon", ";": "break", "；": "break"}
_MARKS |= {"—": "dash", "–": "dash", "→": "dash", "->": "dash", "·": "comma", "•": "comma"}
_MARKS |= {"(": "open", "（": "open", ")": "close", "）": "close"}
_DASH = re.compile(r"(?<=[ -])--? ")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")


@dataclass(slots=True)
class Word:
    """`first` and `stop` index the sentence's tokens. `key` is in lower case, and empty for code."""

    key: str
    text: str
    first: int
    stop: int
    tags: frozenset[str]
    verb: str = ""  # its base form, if the grammar has it as a verb

    @property
    def is_open(self) -> bool:
        """True for a word that could be a noun, a verb or an adjective."""
        return "closed" not in self.tags

    @property
    def is_literal(self) -> bool:
        """True for code, a name, or a number."""
        return "code" in self.tags or "name" in self.tags or "number" in self.tags

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@recent
def words_of(text: str) -> tuple[Word, ...]:
    prose = Prose(text)
    tokens, keys, known, phrases = prose.tokens, prose.keys, dictionary(), _phrases()
    # In A Heading Like This, or one in capitals, a capital marks no name.
    is_headline = (
        len(tokens) > 2
        and not any(each.text.islower() and len(each.text) > 4 for each in tokens)
        and (sum(each.text[0].isupper() and each.key in known for each in tokens[1:]) > 1)
    )
    words: list[Word] = []
    index, has_calls = 0, ")" in text
    while index < len(tokens):
        token, stop = tokens[index], index + 1
        key = token.key
        for phrase in phrases.get(key, ()):
            if keys[index : index + len(phrase)] == phrase and not _splits_a_noun(
                words, phrase, keys[index : index + 5]
            ):
                key, stop = " ".join(phrase), index + len(phrase)
                break
        if not key:
            tags, verb = tagged("code"), ""
        elif key == "-" and _DASH.match(text, token.start):
            tags, verb = _meaning("—")
        elif key == "=" and text[token.start - 1 : token.end + 1] == " = " and text.count("=") == 1:
            tags, verb = _meaning(":")
        elif key[0].isdigit() and text[token.end : token.end + 2].strip("0123456789") == ":" and stop + 1 < len(keys):
            stop += 2 * keys[stop + 1][:1].isdigit()  # 06:00, 16:9
            key, tags, verb = "".join(keys[index:stop]), tagged("number"), ""
        elif key == ":" and text[token.end : token.end + 1].isalnum():  # localhost:3000
            tags, verb = tagged("mark"), ""
        elif has_calls and keys[stop : stop + 2] == ("(", ")") and tokens[stop].start == token.end:
            tags, verb, stop = tagged("code"), "", stop + 2
        else:
            tags, verb = _meaning(key)
            if token.text != key and stop == index + 1 and "closed" not in tags:
                opens = not words or words[-1].has("colon", "break") or all(each.has("mark") for each in words[:3])
                may_shout = bool(verb) and not (words and words[-1].has("means") and words[-1].text.islower())
                if _is_a_name(token.text, may_shout=may_shout, is_marked=not (opens or is_headline)):
                    tags, verb = tagged("name"), ""
        words.append(Word(key, token.text, index, stop, tags, verb))
        index = stop
    return tuple(words)


@recent
def tags_in(text: str) -> frozenset[str]:
    """Those of all its words. They show at once that a sentence need not be read for something."""
    return frozenset[str]().union(*[word.tags for word in words_of(text)])


def is_compound(text: str) -> bool:
    """True for `saveOrder` and `MAX_SIZE`, which are code with or without backticks."""
    return _COMPOUND.search(text) is not None


def _splits_a_noun(before: list[Word], phrase: tuple[str, ...], rest: tuple[str, ...]) -> bool:
    """True for the "calls to" of "HTTP calls to", and the "in the project" of "in the project picker"."""
    follows_noun = bool(before) and before[-1].is_open and not before[-1].verb
    tags = _meaning(" ".join(phrase)).tags
    if "idle" in tags and phrase[-2:-1] == ("the",):
        following = (_meaning(key).tags for key in rest[len(phrase) : len(phrase) + 1] if key)
        return any(not each or each >= {"nouns", "base"} for each in following)
    return follows_noun and "determiner" in tags and "adverb" not in tags


def _is_a_name(text: str, *, may_shout: bool, is_marked: bool) -> bool:
    if text.isupper():  # "NEVER USE" only shouts
        return not may_shout
    return is_marked or not text[1:].islower()


@lru_cache(maxsize=16384)
def _meaning(key: str) -> Meaning:
    if key in dictionary():
        return dictionary()[key]
    if key in _MARKS:
        return Meaning(tagged("mark", _MARKS[key]))
    if key[0].isdigit():
        tag = "number"
    elif not any(map(str.isalpha, key)):
        tag = "mark"
    elif not key.replace("-", "").replace("'", "").isalpha():
        tag = "name"
    elif key == "of" or "-" in key.removeprefix("re-").removeprefix("auto-"):
        tag = "of" if key == "of" else ""
    else:
        endings = (("ed", "participle"), ("ing", "gerund"), ("ly", "manner"))
        tag = next((form for ending, form in endings if key.endswith(ending) and len(key) > len(ending) + 2), "")
    return Meaning(tagged(tag) if tag else tagged())


@cache
def _phrases() -> dict[str, list[tuple[str, ...]]]:
    """The dictionary's phrases by their first word, longest first."""
    phrases: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted((tuple(key.split()) for key in dictionary() if " " in key), key=len, reverse=True):
        phrases.setdefault(phrase[0], []).append(phrase)
    return phrases
