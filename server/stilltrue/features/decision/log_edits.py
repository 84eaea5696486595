"""Where a new decision goes: which log, which end of it, and under which id."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from stilltrue.engine.privacy import hidden_from, view_for
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.decision.entry_text import NewDecision, accepted_word, entry_like, head_prefix
from stilltrue.features.drafts.stamps import date_like, id_number, next_number, redated, renumbered
from stilltrue.features.drafts.target import to_edit
from stilltrue.features.drafts.wording import block_after, sentence, slug
from stilltrue.notes.dates import find_date
from stilltrue.notes.discovery import Form, classify
from stilltrue.notes.ids import file_number
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import Entry, Kind, Note, Role, Shape
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError

DEFAULT_LOG = "DECISIONS.md"
# A log that changed its shape is continued in the shape of its latest entries.
_RECENT = 8
_RULE = re.compile(r"(?<=\n)\r?\n(---+|\*\*\*+|___+)[ \t]*(?=\r?\n|\Z)")
_FRONT_FIELD = re.compile(r"^(status|date|title|id):[ \t]*(['\"]?)(.*?)\2[ \t]*\r?$", re.MULTILINE | re.IGNORECASE)


def log_place(note: Note) -> str:
    """What a user calls a log: its file, or the folder of its ADRs."""
    source = classify(note.path)
    return note.path.rpartition("/")[0] if source and source.form is Form.ADR else note.path


def choose_log(snapshot: Snapshot, near: Entry | None) -> str:
    """The log of the entry that is replaced; else the repository's most recently used one."""
    if near and near.note.role is Role.LOG:
        return log_place(near.note)
    logs: dict[str, list[Entry]] = {}
    for note in snapshot.notes:
        if note.role is Role.LOG and not note.historical and not note.folder:
            logs.setdefault(log_place(note), []).extend(_decisions(note))

    def recency(place: str) -> tuple[dt.datetime, int]:
        return max((entry.date for entry in logs[place] if entry.date), default=dt.datetime.min), len(logs[place])

    return max(logs, key=recency, default=DEFAULT_LOG)


def additions(snapshot: Snapshot, place: str, new: NewDecision, related: Sequence[Entry]) -> Iterator[Edit]:
    """Ways to add the decision, from the most faithful to the plainest."""
    notes = [note for note in snapshot.notes if note.role is Role.LOG and log_place(note) == place]
    if notes and notes[0].path != place:
        yield from _new_adr(snapshot, place, notes, new)
        return
    if notes and notes[0].problems:
        raise StilltrueError(f"{place} cannot be read as it is; `stilltrue check` says why. Nothing was written.")
    document = to_edit(snapshot, place)
    if document.exists and not notes and place not in snapshot.tree.unsaved:
        raise StilltrueError(f"{place} is not read as a decision log. Name it under `include` in stilltrue.toml.")
    entries = _decisions(notes[0]) if notes else []
    newest_first = _is_newest_first(entries)
    for models in _families(entries if newest_first else entries[::-1]):
        numbered = new._replace(number=_next_number(snapshot, models[0]))
        if models[0].shape in (Shape.ITEM, Shape.ROW):
            yield _in_list(models, numbered, related, newest_first=newest_first)
        else:
            yield _as_section(entries, models, entry_like(models, numbered), newest_first=newest_first)
    number = next_number(entry.id.key[1] for entry in snapshot.ledger.entries if entry.id and entry.id.key[0] == "D")
    text = _plain_entry(f"## D-{number.zfill(3)}: {new.title}", new)
    yield block_after(document, len(document.text), text if document.text.strip() else f"# Decisions\n\n{text}")


def _plain_entry(heading: str, new: NewDecision) -> str:
    fields = {"Date": f"{new.now:%Y-%m-%d}", "Status": "Accepted"}
    fields |= {"Decision": sentence(new.text)} if new.needs_body else {}
    fields |= {"Reason": new.reason} if new.because else {}
    return "\n".join([heading, "", *(f"- **{label}:** {value}" for label, value in fields.items())])


def _decisions(note: Note) -> list[Entry]:
    return [entry for entry in note.entries if entry.kind is Kind.DECISION]


def _is_newest_first(entries: list[Entry]) -> bool:
    numbers = [id_number(entry) for entry in entries if entry.id]
    days = [entry.date.toordinal() for entry in entries if entry.date]
    steps = [(a > b) - (a < b) for order in (numbers, days) for a, b in pairwise(order)]
    if sum(steps) == 0 and entries:
        return bool(
            re.search(
                r"(?i)(newest|latest|most recent)\W+(\w+\W+){0,3}(first|top)",
                entries[0].document.text[: entries[0].span.start],
            )
        )
    return sum(steps) > 0


def _families(entries: list[Entry]) -> list[list[Entry]]:
    """Entries whose heads look alike, given and returned newest first. The family most in use leads."""
    entries = [entry for entry in entries if entry.live] or entries
    entries = [entry for entry in entries if not (entry.id and "." in entry.id.key[1])] or entries  # D7.1 is a part
    looks = {entry: _look(entry) for entry in entries}
    ever, recent = Counter(looks.values()), Counter(looks[entry] for entry in entries[:_RECENT])
    order = sorted(ever, key=lambda look: -(2 * recent[look] / _RECENT + ever[look] / len(entries)))
    return [[entry for entry in entries if looks[entry] == look] for look in order[:3]]


def _look(entry: Entry) -> str:
    if entry.shape is Shape.ROW:
        return "|".join(cell.column for cell in entry.passages[0].cells)
    return re.sub(r"\d+", "0", redated(head_prefix(entry), dt.datetime(2000, 1, 1)))


def _next_number(snapshot: Snapshot, model: Entry) -> str:
    if model.id is None:
        return ""
    prefix = model.id.key[0]
    # A prefixed id is cited from anywhere, so it must be new in every log.
    entries = snapshot.ledger.entries if prefix else model.note.entries
    return next_number(entry.id.key[1] for entry in entries if entry.id and entry.id.key[0] == prefix)


def _as_section(entries: list[Entry], models: list[Entry], text: str, *, newest_first: bool) -> Edit:
    document = models[0].document
    starts = sorted(document.whole_lines(model.span).start for model in models)
    rule = next(
        (found for found in _RULE.finditer(document.text) if _only_blank(document, found.end(), starts[-1])), None
    )
    divider = f"{rule[1]}\n\n" if rule and len(starts) > 1 else ""
    sections = [entry for entry in entries if entry.shape in (Shape.HEADING, Shape.PARAGRAPH)]
    if newest_first:
        return Edit.insert(document, document.whole_lines(sections[0].span).start, f"{text}\n\n{divider}")
    return block_after(document, _end_of_section(sections[-1]), divider + text)


def _only_blank(document: Document, start: int, end: int) -> bool:
    return start <= end and not document.text[start:end].strip()


def _end_of_section(last: Entry) -> int:
    """Past the comments that belong to an entry, but before a closing rule and the footer under it."""
    document, blocks = last.document, parse_markdown(last.document.text).blocks
    end = next((block.span.start for block in blocks if block.span.start >= last.span.end), len(document.text))
    end = document.line_span(document.line_of(end)).start if end < len(document.text) else end
    for rule in _RULE.finditer(document.text, last.span.start, end):
        below = [block for block in blocks if rule.end() <= block.span.start < end]
        in_block = any(block.span.covers(Span(*rule.span(1))) for block in blocks)
        if not in_block and len(below) <= 2 and not any(block.level for block in below):
            return rule.start()
    return end


def _in_list(models: list[Entry], new: NewDecision, related: Sequence[Entry], *, newest_first: bool) -> Edit:
    document = models[0].document
    peers = [entry for entry in _decisions(models[0].note) if entry.shape is models[0].shape]
    text = entry_like(models, new)
    neighbour = peers[0 if newest_first else -1] if models[0].shape is Shape.ITEM else models[0]
    heading = _heading_line(neighbour)
    title = document.line_text(heading) if heading else ""
    topics = {_heading_line(entry) for entry in peers}
    if neighbour.shape is Shape.ITEM and (date := find_date(title)) and title.startswith("##"):
        if date.value is None or date.value.date() != new.now.date():
            topic = re.match(r"[\])]?\s*[-–—:]\s*", title[date.end :])
            opening = redated(title[: date.end], new.now) + (topic[0] + new.title if topic else "]" * ("[" in title))
            return _under_new_heading(neighbour, f"{opening}\n\n{text}", at_top=newest_first)
    elif neighbour.shape is Shape.ITEM and len(topics) > 1 and not neighbour.id:
        other = f"{title.partition(' ')[0] or '##'} Other decisions"
        homes = [*related, *(entry for entry in peers if document.line_text(_heading_line(entry) or 1) == other)]
        home = next((entry for entry in homes if entry in peers), None)
        if home is None:
            return _under_new_heading(peers[-1], f"{other}\n\n{text}", at_top=False)
        heading = _heading_line(home)
    siblings = [entry for entry in peers if _heading_line(entry) == heading]
    spaced = len(siblings) > 1 and not document.line_text(document.line_of(siblings[-1].span.start) - 1).strip()
    spaced = spaced and neighbour.shape is Shape.ITEM
    if newest_first:
        return Edit.insert(document, document.whole_lines(siblings[0].span).start, text + "\n" * (1 + spaced))
    end = max([siblings[-1].span.end, *(comment.end for comment in siblings[-1].comments)])
    return block_after(document, end, text, gap=spaced)


def _heading_line(entry: Entry) -> int:
    headings = entry.passages[0].headings
    return entry.document.line_of(headings[-1].start) if headings else 0


def _under_new_heading(neighbour: Entry, text: str, *, at_top: bool) -> Edit:
    document = neighbour.document
    if at_top:
        return Edit.insert(document, document.line_span(_heading_line(neighbour)).start, f"{text}\n\n")
    later = (block for block in parse_markdown(document.text).blocks if block.span.start >= neighbour.span.end)
    return block_after(document, next((block.span.start for block in later if block.level), len(document.text)), text)


def _new_adr(snapshot: Snapshot, folder: str, notes: list[Note], new: NewDecision) -> Iterator[Edit]:
    paths = {*snapshot.tree.listing.files, *snapshot.tree.unsaved, *(note.path for note in notes)}
    in_folder = [path for path in paths if path.startswith(f"{folder}/")]
    new = new._replace(number=next_number(filter(None, map(file_number, in_folder))))
    notes = sorted(notes, key=lambda note: (int(file_number(note.path) or -1), note.path), reverse=True)
    name = notes[0].path.rpartition("/")[2]
    if numbered := re.match(r"\D*\d+[-_ ]+", name) if file_number(name) else None:
        opening = renumbered(numbered[0], new.number)
    else:
        opening = f"{new.now:%Y-%m-%d}-" if name[0].isdigit() else ""
    document = to_edit(snapshot, f"{folder}/{opening}{slug(new.title) or 'decision'}.md")
    if document.exists:
        raise StilltrueError(f"{document.path} is there already. Word the decision another way.")
    hidden = hidden_from(view_for(snapshot, document.path))
    notes = [note for note in notes if note.path not in hidden]
    models = [entry for note in notes for entry in _decisions(note)[:1] if entry.passages[0].shape is Shape.HEADING]
    if models := [model for model in models if model.live] or models:
        yield Edit.insert(document, 0, f"{_front_matter(models, new)}{entry_like(models, new)}\n")
    yield Edit.insert(document, 0, _plain_entry(f"# {new.title}", new) + "\n")


def _front_matter(models: list[Entry], new: NewDecision) -> str:
    document = models[0].document
    span = parse_markdown(document.text).front_matter
    lines = []
    for key, quote, old in _FRONT_FIELD.findall(document.slice(span)) if span else ():
        values = {"status": accepted_word(models), "date": date_like(old, new.now), "id": renumbered(old, new.number)}
        title = "'" + new.title.replace("'", "''") + "'"
        lines.append(f"{key}: {quote + values[key.lower()] + quote if key.lower() in values else title}\n")
    return f"---\n{''.join(lines)}---\n\n" if lines else ""
