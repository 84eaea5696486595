"""Lines under their titles, within a budget of tokens."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from stilltrue.features.drafts.wording import note_line
from stilltrue.text.masking import mask
from stilltrue.text.tokens import count_tokens

# After so many lines that did not fit, the budget is as good as full.
_MOST_MISSES = 12


class Brief(NamedTuple):
    text: str
    tokens: int
    omitted: int
    caveats: Sequence[str] = ()


class Line(NamedTuple):
    """One without a title is a paragraph of its own. Lines with one setting are given under it, and so name it once."""

    title: str
    text: str
    setting: str = ""
    place: tuple[object, ...] = ()  # among the lines of its title; by default they stay in order
    offset: int = 0  # in its note: lines with one setting may be steps, and so keep their order


def filled(
    lines: Sequence[Line], titles: Sequence[str], tokens: int, closing: str = "", size: int | None = None
) -> Brief:
    """Takes whole lines while they fit, and sets them out in the order of `titles`. `size` is in bytes."""
    ending = [Line("", closing)] if closing else []
    total = len(lines) + len(ending)
    room, misses = tokens - count_tokens(_footer(total)), 0
    taken: list[Line] = []
    paid: set[tuple[str, str]] = set()
    for line in (*(each for each in lines if not each.title), *ending, *(each for each in lines if each.title)):
        safe = line._replace(text=note_line(mask(line.text, random_words=False)))
        new = {(line.title, ""), (line.title, line.setting)} - paid
        cost = count_tokens(f"- {safe.text}\n") + sum(count_tokens(setting or title) + 2 for title, setting in new)
        # A paragraph may not crowd out every fact.
        if cost <= (room if line.title else room / 2):
            taken.append(safe)
            paid |= new
            room -= cost
        elif (misses := misses + 1) > _MOST_MISSES:
            break
    # Tokens can merge across lines, so only a count of the whole text is sure.
    while True:
        omitted = total - len(taken)
        opening = [line.text for line in taken if not line.title and line not in ending]
        sections = (_section(title, [line for line in taken if line.title == title]) for title in titles)
        blocks = [
            *opening,
            *sections,
            *(line.text for line in ending if line in taken),
            _footer(omitted) * bool(omitted),
        ]
        text = "\n\n".join(filter(None, blocks))
        if (count := count_tokens(f"{text}\n")) <= tokens and len(text.encode(errors="replace")) <= (size or math.inf):
            return Brief(text, count, omitted)
        if not taken:
            return Brief("", 0, total)
        taken.pop()


def _section(title: str, lines: Iterable[Line]) -> str:
    ordered = sorted(lines, key=lambda line: line.place)
    first = {line.setting: index for index, line in reversed(list(enumerate(ordered)))}
    together = sorted(
        enumerate(ordered),
        key=lambda pair: (first[pair[1].setting], pair[1].offset) if pair[1].setting else (pair[0], 0),
    )
    bullets = list(_bullets(line for _, line in together))
    return "\n".join([f"{title}:", *bullets]) if bullets else ""


def _bullets(lines: Iterable[Line]) -> Iterator[str]:
    for setting, run in groupby(lines, key=lambda line: line.setting):
        texts = [line.text for line in run]
        if setting and texts[1:]:
            yield from (f"- {setting}:", *(f"  - {text}" for text in texts))
        else:
            yield from (f"- {setting}: {text}" if setting else f"- {text}" for text in texts)


def _footer(omitted: int) -> str:
    return f"({omitted:,} more left out; `stilltrue decisions` lists the decisions.)"
