"""A new decision in the shape of an old one: the same head, labels, markup and spacing."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from stilltrue.features.drafts.stamps import date_like, redated, renumbered
from stilltrue.features.drafts.wording import WORDS, sentence, shortened
from stilltrue.notes.dates import find_date, leading_date
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Entry, EntryId, Part, Passage, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

MAX_TITLE = 110

_LABEL = re.compile(
    r"(?P<marker>\s*(?:[-*+>•]\s+)?)(?P<bold>\*\*|__|\*|)(?P<label>[^*_:：.]+)(?:(?P=bold)[:：.]|[:：.](?P=bold))[ \t]*"
)
_MARKER = re.compile(r"\s*(?:#+ +|[-*+•] +|\d+[.)] +)?")
_CLOSERS = {"(": ")", "[": "]"}
_TAG = re.compile(r"\([^()]*\)\s*([-–—:]\s+)")


class NewDecision(NamedTuple):
    text: str
    because: str
    now: dt.datetime
    number: str = ""
    opens_with_a_name: bool = False  # of the reason, whose first letter then stays as it is

    @property
    def title(self) -> str:
        return shortened(Prose(self.text).sentences[0].text.removesuffix("."), MAX_TITLE)

    @property
    def needs_body(self) -> bool:
        return self.title != self.text.removesuffix(".")

    @property
    def reason(self) -> str:
        """The reason as a sentence under a label."""
        first = self.because.partition(" ")[0]
        is_a_word = first.isalpha() and first.islower() and not self.opens_with_a_name
        return sentence(self.because[0].upper() + self.because[1:] if is_a_word else self.because)

    def unlabelled_reason(self, *, english: bool) -> str:
        opens_itself = WORDS["because"].at(Prose(self.because).keys)
        return self.reason if opens_itself or not english else sentence(f"Because {self.because}")


class _Role(Enum):
    DATE = auto()
    STATUS = auto()
    DECISION = auto()
    REASON = auto()
    CONTEXT = auto()


class _Field(NamedTuple):
    role: _Role
    label: str
    before: str  # all that stands before the value, from the end of the previous line
    example: str
    after: str = ""  # the two spaces of a hard line break


def own_id(entry: Entry) -> EntryId | None:
    """Also one that is all that a heading says besides its date: `## 2026-03-02 - RX-74`."""
    head = entry.passages[0].prose
    date = None if entry.id or entry.shape is not Shape.HEADING else leading_date(head.text)
    found = leading_id(head.cut(date.end)) if date else None
    return found if found and found.span.end == head.span.end else entry.id


def heading_like(line: str, new: NewDecision) -> str:
    """A heading with its date made today's, and its own words replaced by the new title."""
    marker, _, text = line.strip().partition(" ")
    date = find_date(text)
    if date is None:
        return f"{marker} {new.title}"
    before, after = text[: date.start], text[date.end :]
    if any(map(str.isalpha, before)):
        return f"{marker} {new.title}{_dated_end(text, new)}"
    topic = re.search(r"\s[-–—·]\s+|:\s+|$", after)
    closer = _CLOSERS.get(before[-1:], "")
    return f"{marker} {before}{date_like(text, new.now)}{closer}{topic[0] + new.title if topic and topic[0] else ''}"


def _dated_end(text: str, new: NewDecision) -> str:
    """The date that follows a title, set off as in the text, without any remark around it."""
    date = find_date(text)
    before, today = text[: date.start] if date else "", date_like(text, new.now)
    if bracket := re.search(r"([(\[])[^()\[\]]*$", before) or re.search(r"^[^(]*()\)", text[len(before) :]):
        return f" {bracket[1] or '('}{today}{_CLOSERS[bracket[1] or '(']}"
    gap = re.search(r"\W+$", before)
    return f"{gap[0] if gap and gap[0].strip() else ' - '}{today}"


def head_prefix(entry: Entry) -> str:
    """The source before the title on an entry's first line: `### D-7 `, `- [2026-03-02] **`."""
    document, head = entry.document, entry.passages[0]
    line = document.line_span(document.line_of(head.prose.start))
    if not line.holds(entry.title.start):
        return document.slice(line).rstrip() if _only_stamps(entry) else _opening(entry)
    prefix = document.text[line.start : entry.title.start]
    tag = _TAG.match(entry.title.text)
    return prefix + tag[1] if tag and find_date(prefix) else prefix


def _only_stamps(entry: Entry) -> bool:
    """True if its first line has no words of its own, but only a date, an id or "Decision"."""
    head, own = entry.passages[0].prose, own_id(entry)
    text = head.text.replace(own.text, "") if own else head.text
    date = find_date(text)
    words = bare_words(Prose(text[: date.start] + text[date.end :] if date else text))
    return not words or _role(words) is not None or entry.passages[0].shape is not Shape.HEADING


def _opening(entry: Entry) -> str:
    """A heading up to the end of its leading date or id, and of the separator after that."""
    document, head = entry.document, entry.passages[0].prose
    date = leading_date(head.text)
    end = max(
        head.start + (date.end if date else 0), entry.id.span.end if entry.id and head.span.covers(entry.id.span) else 0
    )
    gap = re.match(r"[\])]?[ :.·–—-]*", document.text[end : head.span.end])
    return document.text[document.line_span(document.line_of(head.start)).start : end] + (gap[0] if gap else "")


def entry_like(models: Sequence[Entry], new: NewDecision) -> str:
    """`models` are entries of one shape, newest first. The first is followed, and the rest fill its gaps."""
    model = models[0]
    if model.shape is Shape.ROW:
        return _row(models, new)
    fields = _fields_of(models)
    roles = {field.role for field in fields}
    text = _head(model, new, stated_below=_Role.DECISION in roles)
    is_heading = model.passages[0].shape is Shape.HEADING
    body = [sentence(new.text)] if is_heading and new.needs_body and _Role.DECISION not in roles else []
    for field in fields:
        if body and field.role in (_Role.REASON, _Role.CONTEXT):
            text += f"\n\n{body.pop()}"
        if value := _value(field, models, new):
            text = text.rstrip(" ") if field.before.startswith("\n\n") else text
            text += field.before + value + field.after
    if new.because and not roles & {_Role.REASON, _Role.CONTEXT}:
        body.append(new.unlabelled_reason(english=model.note.english))
    gap = "\n\n" if is_heading else "\n" if model.shape is Shape.PARAGRAPH else " "
    if is_heading and not fields and all(each.shape is Shape.ITEM for each in model.passages[1:]):
        gap = _under(model, model.passages[0], model.passages[1:2])[0]
    return text.rstrip(" ") + (gap + " ".join(body) if body else "")


def accepted_word(models: Sequence[Entry]) -> str:
    said = [model.document.slice(model.status_at) for model in models if model.status_at]
    fitting = Counter(word for word in said if WORDS["accepted"].exactly(Prose(word).keys))
    # In another language, what most entries have for a status must do.
    unknown = Counter(
        field.example
        for model in models
        if not model.note.english
        for field in _fields(model)
        if field.role is _Role.STATUS
    )
    if unknown and (usual := unknown.most_common(1)[0])[1] > max(1, len(models) / 2, fitting.total()):
        return usual[0]
    if fitting:
        return fitting.most_common(1)[0][0]
    return "accepted" if said and said[0].islower() else "Accepted"


def _head(model: Entry, new: NewDecision, *, stated_below: bool) -> str:
    document, head = model.document, model.passages[0]
    line = document.line_span(document.line_of(head.prose.start))
    prefix = _stamped(head_prefix(model), model, new)
    if not line.holds(model.title.start):
        if not _only_stamps(model):
            return prefix + new.title
        return prefix if stated_below else f"{prefix}: {new.title}"
    closer = "**" * (prefix.count("**") % 2)
    if head.shape is Shape.HEADING:
        suffix = document.text[model.title.span.end : line.end]
        # The date may also lie in a remark that is read as part of the title.
        suffix += "".join(re.findall(r" \([^()]*\)$", model.title.text)) * (not find_date(prefix + suffix))
        return prefix + new.title + closer + (_dated_end(suffix, new) if find_date(suffix) else "")
    return prefix + (new.title if stated_below else sentence(new.text)) + closer


def _stamped(prefix: str, model: Entry, new: NewDecision) -> str:
    date = find_date(prefix)
    pieces = [prefix[: date.start], prefix[date.end :]] if date else [prefix]
    if own_id(model):
        pieces = [renumbered(piece, new.number) for piece in pieces]
    return date_like(prefix, new.now).join(pieces)


def _value(field: _Field, models: Sequence[Entry], new: NewDecision) -> str:
    if field.role is _Role.DATE:
        return date_like(field.example, new.now)
    if field.role is _Role.STATUS:
        return accepted_word(models)
    if field.role is not _Role.DECISION:
        return new.reason if new.because else ""
    stamp = leading_date(field.example)
    separator = re.match(r"[\])]?[\s:–—-]*", field.example[stamp.end :]) if stamp else None
    opening = redated(field.example[: stamp.end] + separator[0], new.now) if stamp and separator else ""
    return opening + sentence(new.text)


def _fields_of(models: Sequence[Entry]) -> list[_Field]:
    """The fields that can be filled in, with one place for the reason."""
    labelled = [model for model in models if any(_fields(model))]
    models = labelled if 2 * len(labelled) > len(models) else models  # the newest may be the odd one out
    fields = list(_fields(models[0]))
    roles = {field.role for field in fields}
    if _Role.REASON in roles:
        return [field for field in fields if field.role is not _Role.CONTEXT]
    if _Role.CONTEXT in roles:
        return fields
    others = (field for model in models[1:] for field in _fields(model) if field.role is _Role.REASON)
    if borrowed := next(others, None):
        return [*fields, borrowed]
    decision = next((field for field in fields if field.role is _Role.DECISION and field.label), None)
    if decision and models[0].note.english:
        return [*fields, _Field(_Role.REASON, "Reason", decision.before.replace(decision.label, "Reason"), "")]
    return fields


def _fields(entry: Entry) -> Iterator[_Field]:
    seen = set()
    for index, passage in enumerate(entry.passages):
        in_front_matter = passage.prose.start < entry.passages[0].prose.start
        field = None if in_front_matter or passage.part is Part.REJECTED else _field(entry, index)
        # A log may date an entry twice, as decided and as recorded.
        if field and (key := field.label if field.role is _Role.DATE else field.role) not in seen:
            seen.add(key)
            yield field


def _field(entry: Entry, index: int) -> _Field | None:
    document, passage = entry.document, entry.passages[index]
    name = passage.prose if passage.shape is Shape.HEADING else passage.label
    role = _role(bare_words(name)) if name and not passage.cells else None
    if name is None or role is None or (index == 0 and passage.shape is not Shape.HEADING):
        return None
    number = document.line_of(passage.prose.start)
    line = document.line_text(number)
    gap = "\n" if number > 1 and document.line_text(number - 1).strip() else "\n\n"
    if passage.shape is Shape.HEADING:
        if index == 0 and entry.title.start < passage.prose.span.end:
            return None
        opening, example = _under(entry, passage, entry.passages[index + 1 : index + 2])
        return _Field(role, name.plain, (gap + line.rstrip() if index else "") + opening, example)
    label = _LABEL.match(line)
    if label is None or "(" in label["label"] or (role is _Role.DATE and not find_date(passage.body.text)):
        return None
    before = label[0] if label[0].endswith((" ", "：")) else f"{label[0]} "
    return _Field(role, label["label"], gap + before, passage.body.text, "  " * line.endswith("  "))


def _under(entry: Entry, heading: Passage, following: Sequence[Passage]) -> tuple[str, str]:
    """What stands between a field's heading and its value, and that value."""
    if not following or following[0].shape is Shape.HEADING:
        return "\n\n", ""
    document, value = entry.document, following[0]
    number = document.line_of(value.prose.start)
    marker = _MARKER.match(document.line_text(number))
    bullet = marker[0] if marker and value.shape is Shape.ITEM else ""
    return ("\n" if number == document.line_of(heading.prose.start) + 1 else "\n\n") + bullet, value.prose.text


def _role(words: tuple[str, ...]) -> _Role | None:
    lists = {
        _Role.DATE: NOTE_WORDS["date_labels"],
        _Role.STATUS: NOTE_WORDS["status_labels"],
        _Role.DECISION: NOTE_WORDS["decision_labels"],
        _Role.REASON: WORDS["reason_labels"],
        _Role.CONTEXT: WORDS["context_labels"],
    }
    return next((role for role, phrases in lists.items() if phrases.exactly(words)), None)


def _row(models: Sequence[Entry], new: NewDecision) -> str:
    model = models[0]
    document, cells = model.document, model.passages[0].cells
    roles = [_role(Prose(cell.column).keys) for cell in cells]
    ids = [bool(model.id and cell.prose.span.covers(model.id.span)) for cell in cells]
    free = [index for index, role in enumerate(roles) if role is None and not ids[index]]
    deciding = [index for index, role in enumerate(roles) if role is _Role.DECISION]
    stated = (deciding or free or [len(cells) - 1])[-1 if deciding else 0]
    reasoned = next((roles.index(role) for role in (_Role.REASON, _Role.CONTEXT) if role in roles), None)
    values = []
    for index, (cell, role) in enumerate(zip(cells, roles, strict=True)):
        if index == stated:
            bold = "**" * document.text.endswith("**", 0, cell.prose.start)
            reason = f" {new.unlabelled_reason(english=model.note.english)}" if new.because and reasoned is None else ""
            values.append(f"{bold}{sentence(new.text) if reason or bold else new.text}{bold}{reason}")
        elif model.id and ids[index]:
            values.append(renumbered(model.id.text, new.number))
        elif role in (_Role.DATE, _Role.STATUS) or index == reasoned:
            values.append(_value(_Field(role or _Role.REASON, "", "", cell.prose.text), models, new))
        else:
            values.append("")
    return "| " + " | ".join(value.replace("|", "\\|") for value in values) + " |"
