"""What a heading, a label or an introducing line says about the text under it."""

from functools import lru_cache

from stilltrue.notes.model import Part, Progress
from stilltrue.notes.words import WORDS

# A longer heading is a statement of its own, and a cue in it is only one of its words.
MAX_CUE_WORDS = 9
_PART_OF_STATUS = {"proposed": Part.FUTURE, "superseded": Part.HISTORY, "rejected": Part.REJECTED}


@lru_cache(maxsize=4096)
def part_named(words: tuple[str, ...]) -> Part | None:
    """Takes `bare_words`."""
    if not words:
        return None
    if titled := WORDS.which_exactly("titled", words):
        return Part(titled)
    if WORDS["shelved"].exactly(words):
        return Part.FUTURE
    if words[-1] in WORDS["decision_lists"] and (part := _PART_OF_STATUS.get(_status_named(words[:-1]))):
        return part
    if len(words) > MAX_CUE_WORDS:
        return None
    return next((Part(name) for name in WORDS.table("mentioned") if WORDS[f"mentioned.{name}"].within(words)), None)


def _status_named(words: tuple[str, ...]) -> str:
    return "proposed" if WORDS["shelved"].exactly(words) else WORDS.which_exactly("status", words)


def nested(outer: Part, inner: Part | None) -> Part:
    """A rejected option's "Pros" are still rejected, and a changelog's "Names" are still history."""
    return inner if inner and outer in (Part.BODY, Part.REASON, Part.META, Part.FILES, Part.NAMES) else outer


def is_field(words: tuple[str, ...]) -> bool:
    """True for a heading or label that is one field of an entry, and no entry or topic of its own."""
    return (
        bool(WORDS.which_exactly("titled", words))
        or WORDS["decision_labels"].exactly(words)
        or WORDS["other_fields"].exactly(words)
        or (len(words) <= 3 and part_named(words) is not None)
    )


def holds_decisions(words: tuple[str, ...]) -> bool:
    return len(words) <= 6 and WORDS["decision_sections"].within(words) and not WORDS["undecided"].within(words)


def tasks_under(words: tuple[str, ...]) -> Progress | None:
    state = WORDS.which_exactly("task_sections", words)
    return Progress(state) if state else None
