"""The reasons why a finding may be wrong. `confidence.py` says what each one costs."""

from enum import StrEnum


class Doubt(StrEnum):
    # From the words, and from where they stand.
    ASIDE = "the words are in brackets"
    LONG = "the sentence is long"
    REMARK = "the line remarks on one file or name"
    BACKGROUND = "the note only informs"
    PLANNED = "the plan may tell how things are to be"
    LOCAL = "the words may be about their own topic alone"
    SOFT = "the words let older code stay"
    PREFERENCE = "the words only state a preference"
    IN_PASSING = "the line names it only in passing"
    # From what else the project shows.
    INFERRED = "it only follows from the words"
    WORDS_ALONE = "nothing but the words bears it out"
    OTHER_TOPIC = "the two may be about different things"
    LONG_STOOD = "both sides have stood for ten commits"
    LIVED_WITH = "the two have stood side by side for ten commits, where a fault would have been seen"
    WIDESPREAD = "much old code goes against it"
    BOTH_IN_USE = "the repository uses both"
    NOT_KEPT = "the code did not keep to it when it was written"
    TOOLING = "it is in a test or a script"
    NEVER_SEEN = "the history does not show that it was ever so"
    GONE_BEFORE = "it had gone before the line was written"
    FOREIGN = "the sentence is in another language"
    RECORD = "the note tells of its own day"
    EXAMPLE = "it may be an example"
    LEFT_IN = "it has been left in, perhaps as an example or a record"
    RULED_OUT = "the note names it as something to avoid"
    MAY_BE_ELSEWHERE = "it may be defined somewhere else"

    def when(self, holds: bool) -> "Doubts":
        return frozenset({self} if holds else ())


Doubts = frozenset[Doubt]


# These leave open what a sentence is about.
UNCLEAR = frozenset({Doubt.ASIDE, Doubt.LONG, Doubt.REMARK})
