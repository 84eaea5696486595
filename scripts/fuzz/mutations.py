"""Small random changes to text and to JSON values."""

import copy
import json
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

MARKS = (
    *"\n\n\n  \t`*_~[](){}<>|#-+=:;,.!?\"'\\/@$%&^0é日🌊\r\x00\x0c\x1b\u00a0\u0130\u00b2\u0663\u2028\ufeff",
    *("\n\n", "\r\n", "```", "\n```\n", "\n---\n", "\n## ", "\n- ", "\n- [ ] ", "\n  - ", "\n> ", "\n1. ", "~~", "**"),
    *("<!--", "-->", "<details>", "&#0;", "&amp;", "[^1]", "](", "]: ", "\n|a|b|\n|-|-|\n|", "` `", "``", "{a,b}"),
    *("D-1", "Status: superseded by ", "2026-02-30", "0000-00-00", "9999-12-31", "25:61", "1e999", "0/s", "9" * 30),
    *("9" * 5000, "\n<<<<<<< a\n", "&a ", "*a", "!!x ", "<<: ", "null", '"""', "\\ud800", "${a}", "[a-", "**/", "!"),
)
ODD = (None, True, -1, 0, 1.5, 1e400, float("nan"), 10**30, "", " ", "\n", "\0", "\ud800", "x" * 5000, [], [None], [[]])
ODD += ([{}], {}, {"type": []}, {"": None}, "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00")
# What is mutated may be taken for a path, and must not lead out of the scratch folder.
_WAY_OUT = re.compile(r"(?<![\w.])[/~]+|\.\.")


def text(rng: Random, original: str, others: Sequence[str] = ()) -> str:
    for _ in range(rng.choice((1, 1, 2, 3, 5, 8))):
        start = rng.randint(0, len(original))
        end = start + rng.choice((0, 0, 1, 2, 5, 20, 200))
        other = rng.choice(others or (original,))
        at = rng.randint(0, len(other))
        repeated = (original[start : start + rng.randint(1, 6)] if rng.random() < 0.5 else rng.choice(MARKS))[:9] * 2000
        pieces = ("", rng.choice(MARKS), other[at : at + rng.randint(1, 200)], original[start:end].swapcase(), repeated)
        original = original[:start] + rng.choices(pieces, (20, 50, 25, 4, 1))[0] + original[end:]
    return original


def words(rng: Random, sentence: str, vocabulary: Sequence[str], sentences: Sequence[str]) -> str:
    found = sentence.split() if rng.random() < 0.7 else rng.choices(vocabulary, k=rng.randint(0, 3))
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(found))
        added = ([rng.choice(vocabulary)], [rng.choice(MARKS).strip()], [], rng.choice(sentences).split()[at:])
        found[at : at + rng.choice((0, 0, 1, 3))] = rng.choices(added, (5, 2, 2, 2))[0]
    return " ".join(found)


def value(rng: Random, original: Any) -> Any:
    """A copy with a few members removed, made odd, mistyped or put in one another's place."""
    top = [copy.deepcopy(original)]
    for _ in range(rng.choice((1, 1, 2, 4))):
        places = list(_places(top))
        (holder, key), (other, other_key) = rng.choice(places), rng.choice(places)
        chance = rng.random()
        if chance < 0.15 and holder is not top:
            del holder[key]
        elif chance < 0.5 and isinstance(holder[key], str):
            holder[key] = _WAY_OUT.sub("", text(rng, holder[key]))
        else:
            holder[key] = copy.deepcopy(rng.choice(ODD) if chance < 0.85 else other[other_key])
    return top[0]


def json_text(rng: Random, original: Any) -> str:
    """Mostly valid JSON, so that it gets past the parser."""
    return json.dumps(value(rng, original)) if rng.random() < 0.8 else text(rng, json.dumps(original, indent=1))


def _places(outer: Any) -> Iterator[tuple[Any, Any]]:
    for key, inner in outer.items() if isinstance(outer, dict) else enumerate(outer):
        yield outer, key
        if isinstance(inner, dict | list):
            yield from _places(inner)
