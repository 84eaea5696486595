"""Loads `grammar.toml`, and derives the forms of its verbs."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from stilltrue.text.words import WordLists

GRAMMAR = WordLists(__file__, "grammar.toml")


class Meaning(NamedTuple):
    """`tags` holds a word's classes and, for a verb, its acts and its form: base, third, participle or gerund."""

    tags: frozenset[str]
    verb: str = ""  # the base form


@cache
def dictionary() -> dict[str, Meaning]:
    tags: dict[str, set[str]] = {}
    verbs: dict[str, str] = {}
    for name in GRAMMAR.table("words"):
        for word in GRAMMAR.raw(f"words.{name}"):
            tags.setdefault(word, set()).add(name)
    irregular: dict[str, list[str]] = {}
    for base, *forms in map(str.split, GRAMMAR.raw("irregular.forms")):
        irregular.setdefault(base, []).extend(forms)
    for act in GRAMMAR.table("verbs"):
        for verb in GRAMMAR.raw(f"verbs.{act}"):
            for form, word in _forms(verb, irregular):
                tags.setdefault(word, set()).update((form, f"to {act}"))
                verbs.setdefault(word, verb)
    for act in GRAMMAR.table("predicates"):
        for word in GRAMMAR.raw(f"predicates.{act}"):
            tags[word], verbs[word] = {"predicate", f"to {act}"}, act
    for name in GRAMMAR.table("ambiguous"):
        listed = set(GRAMMAR.raw(f"ambiguous.{name}"))
        for word in (word for word, verb in verbs.items() if verb in listed):
            tags[word].add(name)
    return {word: Meaning(tagged(*classes), verbs.get(word, "")) for word, classes in tags.items()}


@cache
def tagged(*classes: str) -> frozenset[str]:
    """The classes, with the groups that they are in."""
    tags = set(classes)
    for group in GRAMMAR.table("groups"):
        if not tags.isdisjoint(GRAMMAR.raw(f"groups.{group}")):
            tags.add(group)
    return frozenset(tags)


@cache
def lines(name: str) -> list[list[list[str]]]:
    """A table of `[meaning]`: on each line the values, and for each value its spellings."""
    return [[value.split() for value in line.split("|")] for line in GRAMMAR.raw(f"meaning.{name}")]


def _forms(verb: str, irregular: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Both spellings are given where a consonant may double. The wrong one is no word, and so does no harm."""
    head, space, particle = verb.partition(" ")
    has_y = head.endswith("y") and head[-2] not in "aeiou"
    third = head[:-1] + "ies" if has_y else head + ("es" if head.endswith(("s", "sh", "ch", "x", "o")) else "s")
    roots = [head[:-1]] if head.endswith("e") else [head, head + head[-1]]
    pasts = [head[:-1] + "ied"] if has_y else [f"{root}ed" for root in roots]
    forms = [("base", head), ("third", third), *(("gerund", f"{root}ing") for root in roots)]
    forms += [("third" if word == "has" else "participle", word) for word in (*pasts, *irregular.get(head, ()))]
    return ((form, word + space + particle) for form, word in forms)
