"""What a checkpoint holds, whatever its form: to show, to copy into a chat, and to compare."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from stilltrue.engine.layouts import bullet_label, bullets_of
from stilltrue.features.drafts import copies
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.wording import note_line, plain
from stilltrue.notes.model import Checkpoint, CheckpointForm, Entry, Kind, Note, Part, Shape
from stilltrue.text.prose import Prose

LABELS = {
    Topic.STATE: "Progress",
    Topic.STACK: "Stack",
    Topic.STYLE: "Style",
    Topic.DECISION: "Decision",
    Topic.NAME: "Names",
    Topic.OUT_OF_SCOPE: "Out of scope",
    Topic.NEXT: "Next",
}
_TOPICS = {label: topic for topic, label in LABELS.items()}
_PARTS = {Part.NAMES: Topic.NAME, Part.OUT_OF_SCOPE: Topic.OUT_OF_SCOPE, Part.FUTURE: Topic.NEXT}
_SAME_FACT = 0.6


class Difference(NamedTuple):
    """`before` is None for what was added, and `after` for what was dropped."""

    label: str
    before: str | None
    after: str | None

    @property
    def kind(self) -> str:
        return "added" if self.before is None else "dropped" if self.after is None else "changed"


def label_of(topic: Topic) -> str:
    return LABELS.get(topic, "Decision")


def held_by(note: Note) -> list[Fact]:
    """Each fact's text is as the checkpoint has it, less its label."""
    if note.checkpoint is None or note.checkpoint.form is not CheckpointForm.MARKDOWN:
        return [fact for entry in note.entries if (fact := _held(entry))]
    return [fact for entry in bullets_of(note) if (fact := _held(entry))]


def progress_of(note: Note) -> str:
    """The `progress_summary` of a JSON or YAML checkpoint, unless it is the one that says nothing."""
    told = (entry for entry in note.entries if entry.shape is Shape.VALUE and entry.kind is Kind.STATEMENT)
    texts = (plain(note.document, entry.title) for entry in told if entry.passages[0].part is Part.HISTORY)
    return next((text for text in texts if not text.startswith(copies.OPENING_SUMMARY)), "")


def phase_bullet(note: Note) -> Prose | None:
    """The phase of a Markdown checkpoint, less its label."""
    passages = (entry.passages[0] for entry in bullets_of(note))
    return next((passage.body for passage in passages if bullet_label(passage) == "Phase"), None)


def name_text(fact: Fact) -> str:
    where = " in ".join(filter(None, [fact.kind, fact.path])) if fact.kind else fact.path and f"in {fact.path}"
    return f"{fact.text} ({where})" if where else fact.text


def stamp_line(stamp: Checkpoint) -> str:
    details = [f"turn {stamp.turn}"] if stamp.turn is not None else []
    details += [f"{stamp.date:%Y-%m-%d}"] if stamp.date else []
    details += [f"commit {stamp.commit[:7]}"] if stamp.commit else []
    if not details:
        return "Status:"
    return f"Status as of {details[0]}" + (f" ({', '.join(details[1:])}):" if details[1:] else ":")


def as_bullets(note: Note, doubts: Doubts) -> str:
    """Plain text for a chat, which is itself a Markdown checkpoint."""
    assert note.checkpoint
    facts = [doubts.marked(fact) for fact in held_by(note) if fact.entry and fact.entry.live]
    if not facts and note.checkpoint.form is CheckpointForm.MARKDOWN:
        return note.document.slice(note.checkpoint.span).strip()
    lines = [f"- Phase: {phase}"] if (phase := _phase(note)) else []
    lines += [f"- {LABELS[Topic.STATE]}: {progress}"] if (progress := progress_of(note)) else []
    for topic, label in LABELS.items():
        texts = [name_text(fact) + flag(fact) for fact in facts if fact.topic is topic]
        lines += [f"- {label}: {text}" for text in ([", ".join(texts)] if topic is Topic.NAME and texts else texts)]
    return "\n".join([stamp_line(note.checkpoint), "", *lines])


def flag(fact: Fact) -> str:
    return " [disputed]" if fact.disputed else " [stale]" if fact.doubt else ""


def differences(old: Note | None, new: Note) -> list[Difference]:
    before, after = dict.fromkeys(_lines(old) if old else ()), dict.fromkeys(_lines(new))
    dropped = [line for line in before if line not in after]
    found = []
    for label, text in (line for line in after if line not in before):
        earlier = _most_alike(label, text, (was for kind, was in dropped if kind == label))
        if earlier is not None:
            dropped.remove((label, earlier))
        found.append(Difference(label, earlier, text))
    return [*found, *(Difference(label, text, None) for label, text in dropped)]


def _most_alike(label: str, text: str, candidates: Iterable[str]) -> str | None:
    def likeness(other: str) -> float:
        if label == LABELS[Topic.NAME] and "," not in text + other:
            return float(text.split()[0] == other.split()[0])
        same_subject = ":" in text and text.partition(":")[0] == other.partition(":")[0]
        if same_subject or label in ("Phase", "Status", "Stack"):
            return 1
        return SequenceMatcher(None, text.lower().split(), other.lower().split()).ratio()

    return max((other for other in candidates if likeness(other) >= _SAME_FACT), key=likeness, default=None)


def _phase(note: Note) -> str:
    stamp = note.checkpoint
    if stamp and stamp.form is CheckpointForm.MARKDOWN:
        return note_line(bullet.plain) if (bullet := phase_bullet(note)) else ""
    # The protocol wants a phase, so where none is known it holds the checkpoint's name.
    return note_line(stamp.phase) if stamp and stamp.phase and stamp.phase != stamp.name else ""


def _lines(note: Note) -> Iterator[tuple[str, str]]:
    stamp = note.checkpoint
    for label, value in {"Phase": _phase(note), "Status": stamp.status}.items() if stamp else ():
        if value:
            yield label, note_line(value)
    facts = held_by(note)
    yield from ((label_of(fact.topic), name_text(fact)) for fact in facts if fact.entry and fact.entry.live)
    if not facts:
        yield from (("Text", note_line(entry.passages[0].prose.plain)) for entry in note.entries if entry.live)


def _held(entry: Entry) -> Fact | None:
    passage = entry.passages[0]
    label = bullet_label(passage)
    if label == "Phase" or (entry.shape is Shape.VALUE and passage.part in (Part.HISTORY, Part.FILES)):
        return None
    if entry.shape is Shape.VALUE and passage.part is Part.NAMES:
        return Fact(Topic.NAME, note_line(passage.prose.plain), entry=entry, span=entry.span, path=passage.body.plain)
    preference = entry.shape is Shape.VALUE and entry.kind is Kind.STATEMENT
    topic = _PARTS.get(passage.part) or _TOPICS.get(label or "") or (Topic.STYLE if preference else Topic.DECISION)
    topic = _TOPICS.get(label or "", topic) if entry.shape is Shape.ITEM else topic
    below = [each.passages[0].prose.plain for each in entry.note.entries if each.parent is entry]
    said = [plain(entry.document, passage.body if label and _TOPICS[label] is topic else passage.prose), *below]
    said += [more.prose.plain for more in entry.passages[1:]]
    text = note_line("; ".join(filter(None, said)))
    return Fact(topic, text, entry=entry, span=entry.span) if text else None
