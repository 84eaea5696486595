"""Findings to settle as lines of text, for a terminal and for an agent."""

import textwrap
from collections.abc import Iterator

from stilltrue.features.settle.items import Item
from stilltrue.features.settle.settlement import SHORT_ID, Settlement
from stilltrue.text.plurals import counted
from stilltrue.text.printing import one_line

_QUOTE_WIDTH = 200


def heading(item: Item) -> str:
    return one_line(f"{item.id[:SHORT_ID]} {item.finding.at} {item.finding.rule}: {item.finding.with_credit}")


def choices(item: Item) -> Iterator[str]:
    for number, fix in enumerate(item.choices, 1):
        yield one_line(f"{number}. {fix.title}{' (proposed)' * (fix is item.proposed)}")


def listed(settlement: Settlement, item: Item) -> list[str]:
    quotes = (f"{at}: “{textwrap.shorten(item.quote(at), _QUOTE_WIDTH, placeholder=' …')}”" for at in item.sides)
    needs = [f"Needs a choice: {why}."] if (why := settlement.why_left(item)) else []
    return [heading(item), *(f"  {one_line(line)}" for line in (*quotes, *choices(item), *needs))]


def tally(settlement: Settlement) -> str:
    proposed = sum(not settlement.why_left(item) for item in settlement.open)
    found = f"{counted(len(settlement.open), 'finding')} to settle, {proposed or 'none'} with a proposed fix."
    return " ".join([found if settlement.open else "Nothing to settle.", *map(one_line, settlement.failures)])


def gone(settlement: Settlement) -> list[str]:
    return [f"Ends with it: {heading(item)}" for item in settlement.gone]


def left(settlement: Settlement) -> list[str]:
    return [
        one_line(f"Left: {item.id[:SHORT_ID]} {item.finding.at} {item.finding.rule}, as {why}.")
        for item in settlement.open
        if (why := settlement.why_left(item))
    ]
