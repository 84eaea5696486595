"""A line of a handoff, and what it is about, by which it is known again in other words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.features.drafts.wording import gist, note_line
from stilltrue.features.meter.words import content_words
from stilltrue.text.prose import Prose

GOAL, LIMITS = "Goal", "Limits"
STATE, DECISIONS, FILES = "State", "Decisions made", "Files changed"
NEXT, QUESTIONS, SETTLED = "Next steps", "Open questions", "Do not redo"
SECTIONS = (GOAL, STATE, NEXT, LIMITS, DECISIONS, FILES, QUESTIONS, SETTLED)
DONE, STARTED, UNTOUCHED = "Done", "In progress", "Untouched"
ASKED, THEN_ASKED = "Asked: ", "Then asked: "
# Where a point comes from, if not from one kind of the session's facts.
NOTES, TOLD, KEPT = "notes", "told", "kept"

_TASK = re.compile(rf"(?:(?P<done>{DONE}|Earlier commit \([\d-]+\)): |{STARTED}: |{UNTOUCHED}: )?(?P<task>.*)")
_FILES = re.compile(r"`[^`]+`(?:, `[^`]+`)*(?=: |$)")
_COUNT = re.compile(rf"(?:{STARTED}: uncommitted edits to|and) [\d,]+ (?:more|files?)")


class Subject(NamedTuple):
    kind: str
    name: str

    @property
    def passes(self) -> bool:
        """True for what is news again when it comes back, as a file is that changes in other work."""
        return self.kind in ("file", "count")

    @property
    def is_a_task(self) -> bool:
        return self.kind in ("done", "open")


class Point(NamedTuple):
    section: str
    text: str
    source: str = NOTES

    @classmethod
    def of(cls, section: str, text: str, source: str = NOTES) -> "Point":
        """One line, which can forge no marker."""
        return cls(section, note_line(text).replace("<!--", "&lt;!--"), source)

    @property
    def subjects(self) -> frozenset[Subject]:
        if _COUNT.fullmatch(self.text):
            return frozenset([Subject("count", self.section)])
        if self.section == FILES and (files := _FILES.match(self.text)):
            return frozenset(Subject("file", path) for path in files[0].split("`")[1::2])
        if self.section in (STATE, NEXT) and (found := _TASK.fullmatch(self.text)):
            task = found["task"]
            # "Emailed the buyer" is "Email the buyer".
            words = {*content_words(Prose(task)), *re.findall(r"\d+|\bnot?\b", task.lower())}
            return frozenset([Subject("done" if found["done"] else "open", " ".join(sorted(words)) or gist(task))])
        return frozenset([Subject("words", gist(self.text))])

    @property
    def stage(self) -> int:
        """Under State, what is done comes first, and then what is under way."""
        labels = (DONE, STARTED, UNTOUCHED) if self.section == STATE else ()
        return next((index for index, label in enumerate(labels) if self.text.startswith(f"{label}: ")), len(labels))

    @property
    def names(self) -> set[str]:
        """Its subjects, whatever state it gives them."""
        return {subject.name for subject in self.subjects}


def grouped(points: Iterable[Point]) -> list[Point]:
    """With the files that changed for one reason on one line."""
    groups: dict[Point, list[str]] = {}
    for point in points:
        if point.section == FILES and point.source != TOLD and (files := _FILES.match(point.text)):
            groups.setdefault(point._replace(text=point.text[files.end() :]), []).append(files[0])
        else:
            groups[point] = []
    return [point._replace(text=", ".join(paths) + point.text) for point, paths in groups.items()]
