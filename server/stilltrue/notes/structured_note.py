"""A JSON or YAML checkpoint into a note."""

import datetime as dt
from collections.abc import Iterator
from typing import TypeVar

from stilltrue.notes.checkpoint_format import OUR_KEY, is_opchain, standard_key
from stilltrue.notes.dates import date_in
from stilltrue.notes.model import (
    Checkpoint,
    CheckpointForm,
    Entry,
    Kind,
    Note,
    Part,
    Passage,
    Problem,
    Progress,
    Shape,
)
from stilltrue.notes.passages import labelled
from stilltrue.notes.status import progress_aside, retiring_mark
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose
from stilltrue.text.structured import Node, StructureError, parse

T = TypeVar("T")

_FIELDS: dict[tuple[str, ...], tuple[Kind, Part]] = {
    ("decisions",): (Kind.DECISION, Part.BODY),
    ("context_primer", "key_decisions"): (Kind.DECISION, Part.BODY),
    ("context_primer", "user_preferences"): (Kind.STATEMENT, Part.BODY),
    ("context_primer", "generated_files"): (Kind.STATEMENT, Part.FILES),
    ("progress_summary",): (Kind.STATEMENT, Part.HISTORY),
    ("next_actions",): (Kind.TASK, Part.FUTURE),
    ("out_of_scope",): (Kind.STATEMENT, Part.OUT_OF_SCOPE),
    (OUR_KEY, "out_of_scope"): (Kind.STATEMENT, Part.OUT_OF_SCOPE),
}
_PROGRESS = {"complete": Progress.DONE, "not_started": Progress.OPEN, "failed": Progress.DROPPED}


def read_structured(note: Note) -> None:
    from stilltrue.notes.checkpoint_schema import problems  # pydantic is slow to import

    try:
        tree = parse(note.document)
    except StructureError as error:
        note.problems.append(Problem(f"This checkpoint {error}.", error.span, in_checkpoint=True))
        return
    note.problems += problems(tree, note.path)
    note.checkpoint = Checkpoint(
        name=_value(tree, str, "skill") or note.path.rpartition("/")[2].partition(".checkpoint.")[0],
        form=CheckpointForm.OPCHAIN if is_opchain(tree) else CheckpointForm.SHORT,
        span=tree.span,
        turn=_value(tree, int, OUR_KEY, "turn") or _value(tree, int, "turn"),
        date=_date(tree),
        commit=_value(tree, str, OUR_KEY, "commit"),
        status=_value(tree, str, "status"),
        phase=_value(tree, str, "phase"),
    )
    entries = [*_facts(note, tree), *_names(note, tree), *_progress_rows(note, tree)]
    note.entries = sorted(entries, key=lambda entry: entry.span)


def _field(tree: Node, key: str, *path: str) -> Node | None:
    spelt = (value for own, value in tree.members if standard_key(own.value) == key)
    field = tree.get(key) or next(spelt, None)
    return field.get(*path) if field else None


def _value(tree: Node, kind: type[T], *path: str) -> T | None:
    node = _field(tree, *path)
    return node.value if node and isinstance(node.value, kind) else None


def _date(tree: Node) -> dt.datetime | None:
    dates = (date_in(_value(tree, str, key) or "") for key in ("updated_at", "date", "created_at"))
    return next(filter(None, dates), None)


def _facts(note: Note, tree: Node) -> Iterator[Entry]:
    for path, (kind, part) in _FIELDS.items():
        field = _field(tree, *path)
        for item in [] if field is None else field.children or [field]:
            if passage := _passage(item, keyed=item is not field):
                passage.part = part
                entry = _entry(note, kind, item, passage, keyed=item is not field)
                if kind is Kind.TASK:
                    entry.progress, entry.progress_at = progress_aside(passage.prose) or (Progress.OPEN, None)
                yield entry


def _passage(item: Node, *, keyed: bool) -> Passage | None:
    """A string; a `key: value` pair; or a map that holds its text under `text` or `decision`."""
    if item.children:
        inner = item.get("text") or item.get("decision")
        if inner is None and len(item.members) != 1:
            return None
        return _passage(inner or item.children[0], keyed=inner is None)
    if item.value is None or not item.prose:
        return None
    if not (keyed and item.key):
        return labelled(Shape.VALUE, item.prose)
    key, value = item.key.prose, item.prose
    text = f"{key.text}:".ljust(value.start - key.start) + value.text
    return Passage(Shape.VALUE, Prose(text, key.start), value, key)


def _names(note: Note, tree: Node) -> Iterator[Entry]:
    for field in filter(None, (*(_field(tree, key) for key in ("names", "helpers")), tree.get(OUR_KEY, "names"))):
        for item in field.children:
            pair = item if item.key or item.get("name") or not item.members else item.children[0]
            name = pair.get("name") or pair.key or pair
            path = pair.get("path") or (pair if pair.key else None)
            if isinstance(name.value, str) and name.prose:
                body = path.prose if path and isinstance(path.value, str) else Prose("", name.span.end)
                passage = Passage(Shape.VALUE, name.prose, body, name.prose, Part.NAMES)
                yield _entry(note, Kind.STATEMENT, item, passage, keyed=True)


def _progress_rows(note: Note, tree: Node) -> Iterator[Entry]:
    table = tree.get("progress_table")
    for row in table.items if table else []:
        label, status = row.get("label"), row.get("status")
        if label and status and isinstance(label.value, str) and isinstance(status.value, str):
            entry = _entry(note, Kind.TASK, row, Passage(Shape.VALUE, label.prose, label.prose, part=Part.HISTORY))
            entry.progress, entry.progress_at = _PROGRESS.get(status.value, Progress.STARTED), status.prose.span
            yield entry


def _entry(note: Note, kind: Kind, item: Node, passage: Passage, *, keyed: bool = False) -> Entry:
    span = Span(item.key.span.start if keyed and item.key else item.span.start, item.span.end)
    entry = Entry(note, kind, Shape.VALUE, span, passage.prose, [passage])
    entry.date = note.checkpoint.date if note.checkpoint else None
    entry.status, entry.status_at = retiring_mark(passage.prose)
    return entry
