"""A new draft laid over the handoff that is there. Only a line that we wrote, and nobody has touched, ever changes.

Digests of those lines are kept in `.stilltrue/handoff.jsonl`. One whose line is no longer there was corrected, moved or
deleted, so what it was about is not drafted again.
"""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence

from stilltrue.features.drafts.copies import HANDOFF_START, handoff_span
from stilltrue.features.handoff import points as kinds
from stilltrue.features.handoff.points import NOTES, TOLD, Point, Subject, grouped
from stilltrue.features.handoff.sheet import Block, Section, Sheet
from stilltrue.store.cache import digest
from stilltrue.store.records import Record
from stilltrue.text.document import Document

_NOTHING = "None recorded."
_MARKER = re.compile(r"<!-- /?stilltrue:handoff[^>]*-->")
_TITLE = re.compile(r"## Handoff \(\d{4}-\d\d-\d\d(?:, \S+)?(?: at [0-9a-f]{7})?\)")
# Release 0.1 kept six digits for each line in the closing marker, also for the lines that a caller gave.
_OLD_DIGESTS = re.compile(r"/stilltrue:handoff drafted:(\d*)")
_OLD_DRAFTED = re.compile(r".*\(from [^()]+\)|Disputed: .*|and [\d,]+ more")


def marked(text: str) -> str:
    """Whatever was typed outside the markers goes inside, or each save of a draft would add it again."""
    return f"{HANDOFF_START}\n{_MARKER.sub('', text).strip()}\n\n<!-- /stilltrue:handoff -->"


class Redraft:
    """Good for one call of `update`."""

    def __init__(self, document: Document, records: Sequence[Record]) -> None:
        span = handoff_span(document)
        text = document.slice(span) if span else ""
        self._is_new = span is None
        self._sheet = Sheet(_MARKER.sub("", text))
        self._title = next(
            (h for each in self._sheet.sections if (h := each.heading) and _TITLE.fullmatch(h.lines[0])), None
        )
        old = _OLD_DIGESTS.search(text)
        self._old_gone = set(re.findall(".{6}", old[1])) if old else set()
        lines = [record for record in records if isinstance(record.get("about"), list) and span]
        sources = {str(record.get("line")): str(record.get("from")) for record in lines}
        self._ours: dict[Block, Point] = {}
        for section, block in self._blocks():
            point = Point(section.name, block.text)
            if source := self._old_source(point) or sources.get(_line(point)):
                self._ours[block] = point._replace(source=source)
        # With another title than we last wrote, it is another version of the file, and a missing line proves nothing.
        is_last = not old and (self._title is None or {"title": _short(self._title.lines[0])} in records)
        present = set(map(_line, self._ours.values()))
        self._gone = [
            {**each, "gone": True}
            for each in lines
            if each.get("line") not in present and (is_last or each.get("gone"))
        ]

    def standing(self, refreshed: Collection[str]) -> list[Point]:
        """The lines that stay whatever is drafted: all but ours from the sources that are read anew."""
        replaced = {point[:2] for point in self._ours.values() if point.source in refreshed}
        said = (point for section in self._sheet.sections for point in section.said())
        return [point for point in said if point[:2] not in replaced and point.text != _NOTHING]

    def update(self, title: str, offered: Sequence[Point], refreshed: Collection[str]) -> tuple[str, list[Record]]:
        """The marked section, and the records for the next time."""
        self._gone += [_record(point) | {"gone": True} for point in offered if _old_digest(point) in self._old_gone]
        filled = {section.name for section in self._sheet.sections if section.blocks}
        self._move_tasks([point for point in offered if point.source == TOLD])
        wanted = sorted(grouped(self._wanted(offered, refreshed)), key=lambda point: point.stage)
        for name in kinds.SECTIONS:
            self._update_section(name, [point for point in wanted if point.section == name], refreshed)
            self._say_if_empty(name, was_filled=name in filled or (self._is_new and name != kinds.LIMITS))
        if self._title:
            self._title.lines[0] = title
        still_offered = {_about(subject) for point in offered for subject in point.subjects}
        records: list[Record] = [
            {"title": _short(title)},
            *map(_record, self._ours.values()),
            *(
                each
                for each in self._gone
                if not each.get("passes") or not still_offered.isdisjoint(map(str, each["about"]))
            ),
        ]
        return marked(f"{title}\n\n{self._sheet}" if self._is_new else str(self._sheet)), records

    def _blocks(self) -> Iterator[tuple[Section, Block]]:
        return ((section, block) for section in self._sheet.sections for block in list(section.blocks) if block.text)

    def _old_source(self, point: Point) -> str:
        if _old_digest(point) not in self._old_gone:
            return ""
        self._old_gone.remove(_old_digest(point))
        may_be_given = point.section in (kinds.DECISIONS, kinds.QUESTIONS, kinds.SETTLED)
        return "" if point.text == _NOTHING or (may_be_given and not _OLD_DRAFTED.fullmatch(point.text)) else NOTES

    def _move_tasks(self, told: Sequence[Point]) -> None:
        """A task that is now told in another state leaves its old place, unless something is written under it."""
        tasks = {subject.name for point in told for subject in point.subjects if subject.is_a_task}
        for section, block in self._blocks():
            point = Point(section.name, block.text, TOLD)
            if point not in told and any(each.is_a_task and each.name in tasks for each in point.subjects):
                self._remove(section, block)

    def _wanted(self, offered: Sequence[Point], refreshed: Collection[str]) -> Iterator[Point]:
        """Without what the user has turned down, or what they or the caller say in their own words."""
        standing = self.standing(refreshed)
        said, present = {point[:2] for point in standing}, {point[:2] for point in self._ours.values()}
        taken = {
            name for point in (*standing, *(each for each in offered if each.source == TOLD)) for name in point.names
        }
        declined = {str(about) for record in self._gone for about in record["about"]}
        for point in dict.fromkeys(offered):
            is_declined = point[:2] not in present and not declined.isdisjoint(map(_about, point.subjects))
            is_free = not is_declined and (taken.isdisjoint(point.names) or point[:2] in present)
            if point[:2] not in said and (point.source == TOLD or is_free):
                said.add(point[:2])
                yield point

    def _update_section(self, name: str, wanted: Sequence[Point], refreshed: Collection[str]) -> None:
        section = self._sheet.section(name) if wanted else self._sheet.find(name)
        if section is None:
            return
        free = [block for block in section.blocks if block in self._ours and self._ours[block].source in refreshed]
        placed: dict[Point, Block] = {}
        for is_same in (_is_equal, _is_about_the_same):
            for point in (point for point in wanted if point not in placed):
                if block := next((each for each in free if is_same(self._ours[each], point)), None):
                    free.remove(block)
                    placed[point] = block
        for block in free:
            self._remove(section, block)
        # What somebody said goes on top, and what is drafted where the drafted lines are, or else last.
        drafted = (section.blocks.index(block) for point, block in placed.items() if point.source == NOTES)
        top, below = 0, min(drafted, default=len(section.blocks))
        for point in wanted:
            if block := placed.get(point):
                block.lines[0] = block.lines[0].replace(block.text, point.text, 1)
            else:
                block = section.insert(below if point.source == NOTES else top, point.text)
                below += top <= below
            top = section.blocks.index(block) + 1
            below = top if point.source == NOTES else below
            if point.source != TOLD:
                self._ours[block] = point

    def _remove(self, section: Section, block: Block) -> None:
        if len(block.lines) == 1:
            section.remove(block)
            self._ours.pop(block, None)

    def _say_if_empty(self, name: str, *, was_filled: bool) -> None:
        section = self._sheet.section(name) if was_filled else self._sheet.find(name)
        if section and was_filled and not section.blocks:
            section.insert(0, _NOTHING)
        elif section and len(section.blocks) > 1:
            for block in [block for block in section.blocks if block.text == _NOTHING]:
                self._remove(section, block)


def _is_equal(old: Point, new: Point) -> bool:
    return old.text == new.text


def _is_about_the_same(old: Point, new: Point) -> bool:
    return not old.subjects.isdisjoint(new.subjects)


def _record(point: Point) -> dict[str, object]:
    passes = {"passes": True} if any(subject.passes for subject in point.subjects) else {}
    return {"line": _line(point), "about": sorted(map(_about, point.subjects)), "from": point.source, **passes}


def _line(point: Point) -> str:
    return _short(f"{point.section}\n{point.text}")


def _about(subject: Subject) -> str:
    return _short(" ".join(subject))


def _short(text: str) -> str:
    return digest(text)[:10]


def _old_digest(point: Point) -> str:
    return str(int.from_bytes(hashlib.sha256(f"- {point.text}".encode("utf-8", "replace")).digest()))[-6:]
