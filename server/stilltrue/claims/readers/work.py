"""Whether a piece of work is done, by its label ("Phase 2", "M3", "ABC-12") or by its wording."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stilltrue.claims.grammar import stem, stems
from stilltrue.claims.model import Claim
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Role, Shape
from stilltrue.notes.parts import tasks_under
from stilltrue.notes.status import progress_at
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

MAX_WORDING_STEMS = 12
_LABEL = re.compile(
    rf"\b(?:(?i:(?P<kind>{'|'.join(WORDS.raw('work_labels'))})) (?P<number>\d+(?:\.\d+)*[a-zA-Z]?)"
    r"|M(?P<short>\d+(?:\.\d+)*)"
    r"|(?P<ticket>[A-Z]{2,8}-\d+))\b(?!\.\d|-\w|\s?[–-]\s?(?:M|\d+\b(?!\w))|['’]s|\+)"
)
_WORK_VERBS = frozenset(map(stem, WORDS.raw("work_verbs")))
_PARTS = (Part.BODY, Part.HISTORY, Part.FUTURE, Part.META)


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkState(Claim):
    done: bool
    label: str = ""  # "phase 2"
    wording: frozenset[str] = frozenset()  # stems, less verbs such as "add"
    within: str = ""  # the label of the section that it is in

    @property
    def decides(self) -> bool:
        return False

    @property
    def checked(self) -> bool:
        return False


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    first = entry.passages[0]
    if first.part not in _PARTS or first.shape is Shape.CODE or not entry.note.english:
        return
    if entry.kind is Kind.TASK:
        yield from _of_task(entry, first)
        return
    for passage in (each for each in entry.passages if each.part in _PARTS and each.shape is not Shape.CODE):
        found = [*_of_label(entry, passage), *_of_sentences(entry, passage)]
        # A log, or a section that narrates, may say that work is done, never that it is open.
        yield from (
            each for each in found if each.done or not (entry.note.role is Role.LOG or passage.part is Part.HISTORY)
        )


def _of_task(task: Entry, passage: Passage) -> Iterator[WorkState]:
    done = task.progress is Progress.DONE
    is_stale_by_nature = task.note.role is Role.LOG or (
        passage.part is Part.HISTORY and passage.shape is not Shape.VALUE
    )
    if not task.title or (not done and (task.progress is not Progress.OPEN or is_stale_by_nature)):
        return
    title = task.title.sentences[0]
    status = task.progress_at or Span(0, 0)
    labels = list(_LABEL.finditer(title.text))
    leading = [
        label for label in labels[:1] if not any(map(str.isalnum, re.sub(r"\[.\]", "", title.text[: label.start()])))
    ]
    # "the editor (Phase 4) ← next" points at a phase. A plain box beside one is only a step of it.
    is_pointed_at = (
        not done and title.span.end <= status.end and task.progress_at is not None and status.start > title.start
    )
    bracketed = [
        label
        for label in labels
        if is_pointed_at and title.text[label.start() - 1 : label.end() + 1] == f"({label[0]})"
    ]
    keys = (token.key or token.text.lower() for token in title.tokens if not status.overlaps(title.span_of(token)))
    wording = _wording(keys) - stems(word for label in labels[:1] if leading for word in label[0].lower().split())
    named = leading or bracketed[:1]
    yield WorkState(
        entry=task,
        span=title.span,
        sentence=title,
        done=done,
        label=_label(named[0]) if named else "",
        wording=wording if len(wording) <= MAX_WORDING_STEMS else frozenset(),
        within=_within(passage),
    )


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
    for item in (*items, *(passage.body.within(span) for span in passage.emphases)):
        if item and not WORDS["waits"].within(item.keys):
            yield WorkState(entry=entry, span=item.span, sentence=item, done=done, wording=_wording(item.keys))


def _of_sentences(entry: Entry, passage: Passage) -> Iterator[WorkState]:
    """ "Phase 2 is complete", "Sprint 3: not started"."""
    for sentence in passage.prose.sentences if _LABEL.search(passage.prose.text) else ():
        for named in _LABEL.finditer(sentence.text):
            rest = sentence.cut(named.end())
            skipped = WORDS["before_state"].at(rest.keys)
            state = progress_at(rest, skipped) if skipped < len(rest.keys) else None
            opens = not sentence.text[: named.start()].rstrip()[-1:].isalnum()
            if (
                state is None
                or state[0] not in (Progress.DONE, Progress.OPEN)
                or not opens
                or WORDS["waits"].within(sentence.keys)
            ):
                continue
            after = rest.cut(state[1].end - rest.start)
            if not after or not after.keys[0].isalnum() or after.keys[0] == "and":
                span = Span(sentence.start + named.start(), state[1].end)
                yield WorkState(
                    entry=entry, span=span, sentence=sentence, done=state[0] is Progress.DONE, label=_label(named)
                )


def _label(match: re.Match[str]) -> str:
    if match["ticket"]:
        return match["ticket"]
    return f"{(match['kind'] or 'milestone').lower()} {(match['number'] or match['short']).lower().lstrip('0') or '0'}"


def _within(passage: Passage) -> str:
    above: list[Prose] = [*([passage.lead.prose] if passage.lead else []), *reversed(passage.headings)]
    return next((_label(found) for prose in above if (found := _LABEL.search(prose.text))), "")


def _wording(keys: Iterable[str]) -> frozenset[str]:
    return (
        stems(key for key in keys if key not in NOTE_WORDS["progress.done"] and not re.match(r"\d{4}-\d\d", key))
        - _WORK_VERBS
    )
