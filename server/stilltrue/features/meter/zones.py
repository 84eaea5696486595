"""When a session is green, amber or red, and why."""

from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.text.plurals import counted

AMBER_PERCENT, RED_PERCENT = 50, 70
AMBER_COMPACTIONS, RED_COMPACTIONS = 1, 2
CHECKPOINT_TURNS = 30


class Zone(StrEnum):
    UNKNOWN = auto()
    GREEN = auto()
    AMBER = auto()
    RED = auto()


class Verdict(NamedTuple):
    zone: Zone
    reason: str


def judge(
    percent: int | None,
    compactions: int,
    turns_since_checkpoint: int,
    *,
    estimated: bool = False,
    guessed: bool = False,
) -> Verdict:
    """`estimated` is said of the tokens in use, and `guessed` of the window."""
    window = "a guessed window" if guessed else "the window"
    full, compacted = f"{'about ' * estimated}{percent}% of {window}", counted(compactions, "compaction")
    causes = {
        Zone.RED: {full: (percent or 0) >= RED_PERCENT, compacted: compactions >= RED_COMPACTIONS},
        Zone.AMBER: {
            full: (percent or 0) >= AMBER_PERCENT,
            compacted: compactions >= AMBER_COMPACTIONS,
            f"{turns_since_checkpoint} turns since a checkpoint": turns_since_checkpoint >= CHECKPOINT_TURNS,
        },
    }
    for zone, tests in causes.items():
        if reasons := [reason for reason, holds in tests.items() if holds]:
            return Verdict(zone, ", ".join(reasons))
    if percent is None:
        return Verdict(Zone.UNKNOWN, "no token count yet")
    return Verdict(Zone.GREEN, f"below {AMBER_PERCENT}% of {window}")
