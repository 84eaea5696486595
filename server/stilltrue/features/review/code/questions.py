"""Turns entries, and the code that bears on them, into questions."""

import json
import textwrap
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from string import Template

from stilltrue.engine.anchors import digest
from stilltrue.engine.code_verdicts import CodeVerdicts, anchors_of
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import Verdict
from stilltrue.features.review.answer import LookUp
from stilltrue.features.review.batches import Batch
from stilltrue.features.review.code import lookups
from stilltrue.features.review.code.change import Diff, Hunk
from stilltrue.features.review.code.evidence import Evidence, Wishes
from stilltrue.features.review.code.excerpts import Excerpts, Pages
from stilltrue.features.review.questions import Question, Questions, require_room
from stilltrue.features.review.sheet import Line, Sheet, inert
from stilltrue.notes.model import Entry
from stilltrue.text.masking import mask, mask_quote
from stilltrue.text.tokens import count_tokens

ROUNDS = 3

_INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
_SECTIONS = tomllib.loads(Path(__file__).with_name("sections.toml").read_text(encoding="utf-8"))
_CUTS = _SECTIONS.pop("cuts")
# More than this in one question, and a model grows careless or its answer is cut off.
_MOST_ENTRIES, _MOST_NOTES = 160, 12_000
_TOKENS_AN_ANSWER = 100  # for one entry, out of the same window
_NOTES_SHARE = 0.35
# Tokens of evidence: for each statement of a new entry, and the most in one question.
_A_STATEMENT, _MOST_EVIDENCE = 320, 22_000
_A_DUE_ENTRY, _MOST_FOR_DUE = 500, 3_000
_A_LOOK_UP, _MOST_LOOKED_UP = 900, 13_000
_MOST_FILE_LIST, _MOST_MANIFESTS = 3_000, 1_800
_MOST_WITHDRAWN = 3_000


@dataclass(frozen=True)
class Asked:
    """What a model has asked to see for an entry, and what was wrong with its last answer."""

    looks: tuple[LookUp, ...] = ()
    remark: str = ""
    is_false: bool = False


@dataclass(frozen=True)
class Round:
    number: int = 1
    asked: Mapping[Entry, Asked] = field(default_factory=dict)
    part: tuple[Hunk, ...] | None = None  # of the diff, in the review of a change
    withdrawn: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class CodeQuestion(Question):
    round: Round
    files: dict[str, str]  # those that it shows, each with its digest


class Material:
    """What the questions of one review share."""

    def __init__(self, snapshot: Snapshot, since: str | None) -> None:
        self.snapshot = snapshot
        self.verdicts = CodeVerdicts(snapshot)
        self.pages = Pages(Codebase(snapshot))
        self.evidence = Evidence(snapshot, self.pages)
        self.diff = Diff(snapshot, self.pages, since) if since else None

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.snapshot)


class CodeQuestions(Questions):
    def __init__(self, material: Material, limit: int, round_: Round) -> None:
        require_room(limit)
        self._material, self.limit, self._round = material, limit, round_

    def about(self, focus: Sequence[Entry], verdicts: Sequence[Verdict] = ()) -> list[Question]:
        """Leaves out an entry that is too long for a question."""
        if not focus and not self._round.withdrawn:
            return []
        sheet = self._material.sheet
        spare = self.limit - count_tokens(_INSTRUCTIONS + "".join(_SECTIONS.values()) + self._change())
        fitting = [entry for entry in focus if sheet.tokens(sheet.lines(entry)) <= spare * 2 * _NOTES_SHARE]
        total = sheet.tokens({line for entry in fitting for line in sheet.lines(entry)})
        most = min(_MOST_ENTRIES, self.limit // _TOKENS_AN_ANSWER) * (1 if self._round.part is None else 4)
        room = max(1, min(_MOST_NOTES, int(spare * _NOTES_SHARE)))
        # Of even sizes, since each question has the same room for evidence.
        count = max(-(-len(fitting) // most), -(-total // room), 1)
        most, room = min(most, len(fitting) * 5 // (4 * count) + 1), min(room, total * 5 // (4 * count) + 1)
        groups: list[list[Entry]] = [[]]
        lines: set[Line] = set()
        for entry in fitting:
            lines |= sheet.lines(entry)
            if groups[-1] and (len(groups[-1]) >= most or sheet.tokens(lines) > room):
                groups.append([])
                lines = set(sheet.lines(entry))
            groups[-1].append(entry)
        later = CodeQuestions(self._material, self.limit, replace(self._round, withdrawn=()))
        first = [self._ask(groups[0])] if groups[0] or self._round.withdrawn else []
        return [*first, *map(later._ask, groups[1:])]

    def within(self, limit: int) -> "CodeQuestions":
        return CodeQuestions(self._material, limit, self._round)

    def halves(self, question: Question) -> list[Question]:
        focus = question.batch.focus
        half = (len(focus) + 1) // 2
        rest = CodeQuestions(self._material, self.limit, replace(self._round, withdrawn=()))
        return [*self.about(focus[:half]), *rest.about(focus[half:])]

    def _ask(self, entries: list[Entry]) -> CodeQuestion:
        material = self._material
        opening = "\n".join([_INSTRUCTIONS.rstrip(), *self._guidance(len(entries))])
        notes = f"# Notes\n{material.sheet.show_numbered(entries)}"
        remarks = [f"- #{n}: {remark}" for n, each in enumerate(entries, 1) if (remark := self._asked(each).remark)]
        parts = [notes, "\n".join(remarks), self._change()]
        room = int((self.limit - count_tokens("".join([opening, _SECTIONS["data"], *parts]))) * 0.92)
        excerpts, file_list = self._excerpts(entries, room)
        parts += [f"# Files\n{file_list}" if file_list else "", f"# Code\n{excerpts.text()}"]
        data = inert("\n\n".join(filter(None, parts)))
        # The data cannot hold its own digest, so it cannot forge the line that ends it.
        id_ = digest(json.dumps([self._round.number, list(map(material.verdicts.key, entries)), data]))
        text = Template(opening).substitute(id=id_) + Template(_SECTIONS["data"]).substitute(id=id_, data=data)
        paths = {*excerpts.shown, *(path for path, _ in self._round.part or ())}
        shown = filter(None, map(material.pages.codebase.document, sorted(paths)))
        files = {each.path: material.verdicts.anchors.of_file(each) for each in shown}
        return CodeQuestion(id_, text, Batch(entries, shown=dict.fromkeys(entries)), self, self._round, files)

    def _guidance(self, count: int) -> Iterator[str]:
        left = ROUNDS - self._round.number
        rounds = "once more" if left == 1 else f"up to {left} more times"
        most = min(max(3 * count, 4), 45 if self._round.number == 1 else 15)
        look = Template(_SECTIONS["look"]).substitute(rounds=rounds, most=most, each=lookups.MOST_AN_ENTRY)
        yield look if left else _SECTIONS["last"]
        yield _SECTIONS["every" if self._round.part is None else "change"]
        if self._round.withdrawn:
            yield _SECTIONS["rules"]

    def _asked(self, entry: Entry) -> Asked:
        return self._round.asked.get(entry, Asked())

    def _change(self) -> str:
        if self._material.diff is None or self._round.part is None:
            return ""
        width = max(60, 3 * min(_MOST_WITHDRAWN, self.limit // 8) // max(len(self._round.withdrawn), 1))
        before = [
            f"R{number} {entry.location}: {textwrap.shorten(said(entry), width, placeholder=' …')}"
            for number, entry in enumerate(self._round.withdrawn, 1)
        ]
        diff = f"# The change\n{self._material.diff.text(list(self._round.part))}"
        return "\n".join([diff, "\n# Entries before the change", *before]) if before else diff

    def _excerpts(self, entries: list[Entry], room: int) -> tuple[Excerpts, str]:
        """Look-ups go first, then what earlier verdicts rested on, and then what the entries seem to be about."""
        material, excerpts = self._material, Excerpts(self._material.pages)
        evidence, verdicts = material.evidence, material.verdicts

        def add(wishes: list[Wishes], tokens: int) -> None:
            excerpts.add_in_turns(wishes, min(room, excerpts.tokens + tokens))

        looks = {look.model_dump_json(): look for entry in entries for look in reversed(self._asked(entry).looks)}
        most = _MOST_LOOKED_UP if self._round.number < ROUNDS else _MOST_LOOKED_UP * 2 // 3
        warning = _CUTS["warning"] + _CUTS["again" if self._round.number < ROUNDS else "last"]
        lookups.show(excerpts, list(looks.values()), min(most, _A_LOOK_UP * (len(looks) + 2)), room, warning)
        if self._round.part is not None:
            return excerpts, ""
        due = [entry for entry in entries if verdicts.earlier(entry) and not verdicts.standing(entry)]
        lapsed = [anchor for entry in due for anchor in verdicts.lapsed_anchors(entry)]
        others = [each for entry in due for record in verdicts.earlier(entry) for each in anchors_of(record)]
        wishes = [*map(evidence.on_anchor, lapsed), *(islice(evidence.on_anchor(each), 1) for each in others)]
        add(wishes, min(_A_DUE_ENTRY * len(due), max(_MOST_FOR_DUE, _A_DUE_ENTRY * len(due) // 4)))
        # An entry whose words have not changed was judged on the rest already.
        fresh = [entry for entry in entries if not (entry in due and verdicts.records_of(entry))]
        wishes = [each for entry in fresh for each in evidence.on(entry)]
        wanted = min(_A_STATEMENT * len(wishes), _MOST_EVIDENCE)
        if self._round.number > 1:
            add(wishes, wanted // (3 * self._round.number))
            return excerpts, ""
        file_list = evidence.file_list(min(_MOST_FILE_LIST, room // 5, max(wanted // 2, 300))) if fresh else ""
        room -= count_tokens(file_list)
        if fresh:
            add(evidence.manifests(), min(_MOST_MANIFESTS, room // 8, wanted // 3))
        add(wishes, wanted)
        return excerpts, file_list


def said(entry: Entry) -> str:
    at = entry.document.at(entry.span)
    return " ".join(mask(mask_quote(at.text, at)).split())
