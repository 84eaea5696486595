"""Whether a piece of work is done, by its label ("Phase 2", "M3", "ABC-12") or by its wording."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from stilltrue.claims.model import Claim, Observation
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Tense
from stilltrue.language.narration import pause_before, tense
from stilltrue.language.stems import stem, stems
from stilltrue.language.words import words_of
from stilltrue.notes.dates import leading_date
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Role, Shape
from stilltrue.notes.parts import tasks_under
from stilltrue.notes.status import progress_at
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

MAX_WORDING_STEMS = 12
MAX_TITLE_STEMS = 4
ASIDE = re.compile(r"\([^()]*\)")
_LABEL = re.compile(
    rf"\b(?:(?i:(?P<kind>{'|'.join(WORDS.raw('work_labels'))})) (?P<number>\d+(?:\.\d+)*[a-zA-Z]?)"
    r"|M(?P<short>\d+(?:\.\d+)*)"
    r"|(?P<ticket>[A-Z]{2,8}-\d+))\b(?!\.\d|-\w|\s?[–-]\s?(?:M|\d+\b(?!\w))|['’]s|\+)"
)
_TITLE = re.compile(r"\([^()]{3,60}\)|[:—–-] [^:—–(),.;✅]{3,60}")
_TITLE_AFTER_A_MARK = re.compile(r"[^\w\s]{1,2} ?: [^:—–(),.;]{3,60}")  # Phase 1 ✅: Sign-up
_WORK_VERBS = frozenset(map(stem, WORDS.raw("work_verbs")))
RECURRING = frozenset(map(stem, WORDS.raw("recurring")))  # the stems of work that every phase has
_LINKS = ("be", "have", "changed", "always", "colon", "dash", "open")  # "is now", "has been fully", ":"
_PARTS = (Part.BODY, Part.HISTORY, Part.FUTURE, Part.META)


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkState(Observation):
    done: bool
    label: str = ""  # "phase 2"
    wording: frozenset[str] = frozenset()  # stems, less verbs such as "add"
    name: frozenset[str] = frozenset()  # the stems before its colon, if it has one
    within: str = ""  # the label of the section that it is in


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    first = entry.passages[0]
    if first.part not in _PARTS or first.shape is Shape.CODE:
        return
    if entry.kind is Kind.TASK:
        yield from _of_task(entry, first)
        if entry.progress_at:
            return
    if entry.shape is Shape.HEADING and entry.kind is Kind.STATEMENT:
        yield from _of_section(entry, first)
    for passage in (each for each in entry.passages if each.part in _PARTS and each.shape is not Shape.CODE):
        found = [*_of_label(entry, passage), *_of_sentences(entry, passage)]
        # A log, or a section that narrates, may say that work is done, never that it is open.
        yield from (
            each for each in found if each.done or not (entry.note.role is Role.LOG or passage.part is Part.HISTORY)
        )


def names_work(prose: Prose) -> bool:
    return _LABEL.search(prose.text) is not None


def _of_task(task: Entry, passage: Passage) -> Iterator[WorkState]:
    done = task.progress is Progress.DONE
    may_be_open = task.note.role is not Role.LOG and (passage.part is not Part.HISTORY or passage.shape is Shape.VALUE)
    if not task.title or task.progress is Progress.DROPPED or not (done or may_be_open):
        return
    title, status = task.title.sentences[0], task.progress_at or Span(0, 0)
    # "Code complete, sign-off pending" agrees with either.
    is_in_words = any(map(str.isalpha, task.document.slice(status).strip("[xX]")))
    if is_in_words and not done and NOTE_WORDS["progress.done"].within(passage.prose.keys):
        return
    label, rest = _own_label(passage, title)
    wording = _words(rest, status)
    if label and passage.cells and not wording and not _LABEL.search(passage.body.text):
        wording = _words(passage.body, status)
    # Under "Next steps", "Phase 2: write the migration notes for support" is one step, and gives the phase no state.
    if not task.progress_at and len(wording) > MAX_TITLE_STEMS:
        label = ""
    # "the editor (Phase 4) ← next" points at a phase. A plain box beside one is only a step of it.
    if not label and not done and status.start > title.start and not passage.cells:
        label = next((_label(each) for each in _LABEL.finditer(title.text) if f"({each[0]})" in title.text), "")
    if label or task.progress is not Progress.STARTED:
        yield WorkState(
            entry=task,
            span=title.span,
            sentence=title,
            done=done,
            label=label,
            wording=wording if len(wording) <= MAX_WORDING_STEMS or label else frozenset(),
            name=_words(passage.label, status) if passage.label else frozenset(),
            within=_within(passage),
        )


def _own_label(passage: Passage, title: Prose) -> tuple[str, Prose]:
    """The label that a task opens with, and the rest of its title. Under the column "Phase", "9. Export" has one."""
    named = _LABEL.search(title.text)
    if named and not any(map(str.isalpha, title.text[: named.start()].lower().replace("[x]", ""))):
        return _label(named), title.cut(named.end())
    for column, cell in passage.cells[:1]:
        if named := _LABEL.fullmatch(cell.text):
            return _label(named), title
        if column in WORDS["work_labels"] and (named := _LABEL.match(f"{column} {cell.text}")):
            return _label(named), cell.cut(named.end() - len(column) - 1)
    return "", title


def _words(prose: Prose, status: Span) -> frozenset[str]:
    """The wording of a task, less its status and its asides."""
    plain = Prose(ASIDE.sub(lambda aside: " " * len(aside[0]), prose.text), prose.start)
    return _wording(
        token.key or token.text.lower() for token in plain.tokens if not status.overlaps(plain.span_of(token))
    )


def _of_section(heading: Entry, passage: Passage) -> Iterator[WorkState]:
    """A phase's heading takes its state from a status line under it, or from boxes that are all open."""
    named = _LABEL.search(passage.prose.text)
    if named is None or any(map(str.isalpha, passage.prose.text[: named.start()])) or passage.part is Part.HISTORY:
        return
    below = heading.note.under(heading)
    lines = (entry.passages[0] for entry in below[:4])
    status = next((each.body for each in lines if each.label_in(NOTE_WORDS["status_labels"]) and each.body), None)
    stated = progress_at(status, 0) if status else None
    boxes = {entry.progress for entry in below if entry.progress_at and entry.passages[0].part is Part.BODY}
    state = stated[0] if stated else Progress.OPEN if boxes == {Progress.OPEN} and not status else None
    if state and state is not Progress.DROPPED and (state is Progress.DONE or heading.note.role is not Role.LOG):
        span = stated[1] if stated else passage.prose.span
        sentence = status if status and stated else passage.prose
        done, wording = state is Progress.DONE, _wording(passage.prose.cut(named.end()).keys)
        yield WorkState(entry=heading, span=span, sentence=sentence, done=done, label=_label(named), wording=wording)


def _of_label(entry: Entry, passage: Passage) -> Iterator[WorkState]:
    """ "Done (Phase 4): the **editor**", "Not started: import, export"."""
    label = passage.label
    state = tasks_under(bare_words(label)) if label and not passage.cells else None
    if label is None or state not in (Progress.DONE, Progress.OPEN) or not passage.body:
        return
    done = state is Progress.DONE
    if named := _LABEL.search(label.text):
        wording = _wording(passage.body.sentences[0].keys)
        yield WorkState(entry=entry, span=label.span, sentence=label, done=done, label=_label(named), wording=wording)
    listing = passage.body.sentences[0]
    items = [listing.cut(*item.span()) for item in re.finditer(r"[^,;()]+", listing.text)]
    for item in filter(None, (*items, *map(passage.body.within, passage.emphases))):
        yield WorkState(entry=entry, span=item.span, sentence=item, done=done, wording=_wording(item.keys))


def _of_sentences(entry: Entry, passage: Passage) -> Iterator[WorkState]:
    """ "Phase 2 is complete", "Sprint 3: not started", "Next: Phase 4"."""
    above = [*([passage.lead.prose] if passage.lead else []), *passage.headings[-1:], *filter(None, [passage.label])]
    # In a table, or under "Prerequisites", "Phase 5 complete" is a condition.
    if passage.cells or not names_work(passage.prose) or any(WORDS["gates"].within(each.keys) for each in above):
        return
    for sentence in takewhile(lambda each: each.keys[:2] != ("previously", ":"), passage.prose.sentences):
        if WORDS["gates"].within(sentence.keys) or tense(sentence) is Tense.UNREAL:
            continue
        for named in _LABEL.finditer(sentence.text):
            before, rest = sentence.cut(0, named.start()), sentence.cut(named.end())
            title = _TITLE.match(rest.text)
            after = _state_after(rest.cut(title.end()) if title and not _state_after(rest) else rest)
            start, done = sentence.start + named.start(), None
            if after and not before.text[-1:].isalnum():
                done, span = after[0] is Progress.DONE, Span(start, after[1].end)
            elif not NOTE_WORDS["progress.done"].within(rest.keys):
                done, span = _state_before(before, rest), Span(start, sentence.start + named.end())
            if done is not None:
                title = title or _TITLE_AFTER_A_MARK.match(rest.text)
                wording = _wording(rest.cut(0, title.end()).keys) if title else frozenset()
                yield WorkState(
                    entry=entry, span=span, sentence=sentence, done=done, label=_label(named), wording=wording
                )


def _state_after(rest: Prose) -> tuple[Progress, Span] | None:
    links = takewhile(lambda word: word.has(*_LINKS) and not word.has("negation"), words_of(rest.text))
    state = progress_at(rest, max((word.stop for word in links), default=0))
    if state is None or state[0] is Progress.DROPPED:
        return None
    following = rest.after(state[1].end, 1).keys
    return state if not following or not following[0].isalnum() or following[0] in WORDS["after_state"] else None


def _state_before(before: Prose, rest: Prose) -> bool | None:
    """Whether the words before a label call it done or open. "Completed Phase 2 tests" is about the tests."""
    words = before.keys[pause_before(before.keys[:-1], max(0, len(before.keys) - 1)) :]
    words = tuple(key for key in words if key.isalpha() or key == ":")
    if rest.keys[:1] and rest.keys[0].isalnum():
        return None
    is_done = NOTE_WORDS["task_sections.done"].exactly(tuple(key for key in words if key not in (":", "just", "last")))
    if words == ("complete",):  # without a colon, an order
        return None
    return True if is_done else False if WORDS["before_open_label"].exactly(words) else None


def _label(match: re.Match[str]) -> str:
    if match["ticket"]:
        return match["ticket"]
    return f"{(match['kind'] or 'milestone').lower()} {(match['number'] or match['short']).lower().lstrip('0') or '0'}"


def _within(passage: Passage) -> str:
    above: list[Prose] = [*([passage.lead.prose] if passage.lead else []), *reversed(passage.headings)]
    return next((_label(found) for prose in above if (found := _LABEL.search(prose.text))), "")


def _wording(keys: Iterable[str]) -> frozenset[str]:
    return stems(key for key in keys if key not in NOTE_WORDS["progress.done"] and not leading_date(key)) - _WORK_VERBS
