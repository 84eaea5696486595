"""Where a new decision goes: which log, which end of it, and under which id."""

import datetime as dt
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stilltrue.engine.privacy import hidden_from, view_for
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.worktrees import Worktree
from stilltrue.features.decision.entry_text import NewDecision, accepted_word, entry_like, heading_like
from stilltrue.features.decision.series import families, is_newest_first, number_after, prefix_of, real_series
from stilltrue.features.drafts.stamps import date_like, next_number, renumbered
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
_STAMPS = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by their length, at the start of a file's name
_RULE = re.compile(r"(?<=\n)\r?\n(---+|\*\*\*+|___+)[ \t]*(?=\r?\n|\Z)")
_FRONT_FIELD = re.compile(r"^(status|date|title|id):[ \t]*(['\"]?)(.*?)\2[ \t]*\r?$", re.MULTILINE | re.IGNORECASE)


class Around(NamedTuple):
    """What bears on a new decision's place and id."""

    replaced: Entry | None
    related: Sequence[Entry]
    series: str
    worktrees: Sequence[Worktree]


def log_place(note: Note) -> str:
    """What a user calls a log: its file, or the folder of its ADRs."""
    source = classify(note.path)
    return note.path.rpartition("/")[0] if source and source.form is Form.ADR else note.path


def choose_log(snapshot: Snapshot, near: Entry | None) -> str:
    """The log of the entry that is replaced; else the repository's most recently used one."""
    if near and near.note.role is Role.LOG:
        return log_place(near.note)
    logs: dict[str, list[Entry]] = {}
    records = {note.path for note in snapshot.notes if log_place(note) != note.path}
    for note in snapshot.notes:
        if note.role is Role.LOG and not note.historical and not note.folder:
            own = (entry for entry in _decisions(note) if not _is_listed(entry, records))
            logs.setdefault(log_place(note), []).extend(own)

    def recency(place: str) -> tuple[dt.datetime, int]:
        return max((entry.date for entry in logs[place] if entry.date), default=dt.datetime.min), len(logs[place])

    return max(logs, key=recency, default=DEFAULT_LOG)


def additions(snapshot: Snapshot, place: str, new: NewDecision, around: Around) -> Iterator[Edit]:
    """Ways to add the decision, from the most faithful to the plainest."""
    related, others = [*filter(None, [around.replaced]), *around.related], around.worktrees
    notes = [note for note in snapshot.notes if note.role is Role.LOG and log_place(note) == place]
    if notes and notes[0].path != place:
        elsewhere = [note.path.removeprefix(each.folder) for each in others for note in each.logs]
        yield from _new_adr(snapshot, place, notes, new, elsewhere)
        return
    if notes and notes[0].problems:
        raise StilltrueError(f"{place} cannot be read as it is; `stilltrue check` says why. Nothing was written.")
    document = to_edit(snapshot, place)
    if document.exists and not notes and place not in snapshot.tree.unsaved:
        raise StilltrueError(f"{place} is not read as a decision log. Name it under `include` in stilltrue.toml.")
    everywhere = [*snapshot.ledger.entries, *(entry for each in others for entry in each.decisions)]
    own = [entry for entry in everywhere if entry.note.path in (place, *(each.folder + place for each in others))]
    entries = real_series(_decisions(notes[0]) if notes else [], around.series, around.replaced)
    newest_first = is_newest_first(entries)
    for models in families(entries if newest_first else entries[::-1]):
        # A prefixed id is cited from anywhere, so it must be new in every log.
        prefix = prefix_of(models[0])
        numbered = new._replace(number=number_after(prefix, everywhere if prefix else own))
        if models[0].shape in (Shape.ITEM, Shape.ROW):
            yield _in_list(entries, models, numbered, related, newest_first=newest_first)
        else:
            yield _as_section(entries, models, numbered, newest_first=newest_first)
    if any(entry.id for entry in entries) and "D" not in map(prefix_of, entries):
        return  # it would start a second series
    text = _plain_entry(f"## D-{number_after('D', everywhere).zfill(3)}: {new.title}", new)
    yield block_after(document, len(document.text), text if document.text.strip() else f"# Decisions\n\n{text}")


def _plain_entry(heading: str, new: NewDecision) -> str:
    fields = {"Date": f"{new.now:%Y-%m-%d}", "Status": "Accepted"}
    fields |= {"Decision": sentence(new.text)} if new.needs_body else {}
    fields |= {"Reason": new.reason} if new.because else {}
    return "\n".join([heading, "", *(f"- **{label}:** {value}" for label, value in fields.items())])


def _decisions(note: Note) -> list[Entry]:
    return [entry for entry in note.entries if entry.kind is Kind.DECISION]


def _is_listed(entry: Entry, records: set[str]) -> bool:
    """True for a line of an index, which only links to a record that is kept elsewhere."""
    links = (posixpath.join(posixpath.dirname(entry.note.path), link.target) for link in entry.passages[0].links[:1])
    return any(posixpath.normpath(link) in records for link in links)


def _as_section(entries: list[Entry], models: list[Entry], new: NewDecision, *, newest_first: bool) -> Edit:
    document, text = models[0].document, entry_like(models, new)
    if not find_date(text) and (days := _days(models)):  # only its section will date it
        latest = max(days, key=lambda entry: days[entry])
        if days[latest] != new.now.date():
            return _under_today(days, new, text, newest_first=newest_first)
        entries = [entry for entry in entries if _heading_line(entry) == _heading_line(latest)]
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


def _in_list(
    entries: list[Entry], models: list[Entry], new: NewDecision, related: Sequence[Entry], *, newest_first: bool
) -> Edit:
    document = models[0].document
    peers = [entry for entry in entries if entry.shape is models[0].shape]
    text = entry_like(models, new)
    neighbour = peers[0 if newest_first else -1] if models[0].shape is Shape.ITEM else models[0]
    heading = _heading_line(neighbour)
    title = document.line_text(heading) if heading else ""
    topics = {_heading_line(entry) for entry in peers}
    if neighbour.shape is Shape.ITEM and (days := _days([neighbour, *peers])):
        if days[neighbour] != new.now.date():
            return _under_today(days, new, text, newest_first=newest_first)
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
    """That of the section which the entry stands in."""
    headings = [each for each in entry.passages[0].headings if each.span.end <= entry.span.start]
    return entry.document.line_of(headings[-1].start) if headings else 0


def _days(entries: Sequence[Entry]) -> dict[Entry, dt.date]:
    """The day of each one's section, in a log that has a heading a day. Empty in any other log."""
    titles = {entry: entry.document.line_text(line) for entry in entries if (line := _heading_line(entry))}
    dates = {entry: find_date(title) for entry, title in titles.items() if title.startswith("##")}
    days = {entry: date.value.date() for entry, date in dates.items() if date and date.value}
    return days if entries[0] in days else {}


def _under_today(days: dict[Entry, dt.date], new: NewDecision, text: str, *, newest_first: bool) -> Edit:
    first, *_, last = sorted([*days, *days], key=lambda entry: entry.span.start)
    at_top = days[first] > days[last] or (days[first] == days[last] and newest_first)
    neighbour = first if at_top else last
    heading = heading_like(neighbour.document.line_text(_heading_line(neighbour)), new)
    return _under_new_heading(neighbour, f"{heading}\n\n{text}", at_top=at_top)


def _under_new_heading(neighbour: Entry, text: str, *, at_top: bool) -> Edit:
    document = neighbour.document
    if at_top:
        return Edit.insert(document, document.line_span(_heading_line(neighbour)).start, f"{text}\n\n")
    later = (block for block in parse_markdown(document.text).blocks if block.span.start >= neighbour.span.end)
    level = len(text) - len(text.lstrip("#"))
    end = next((block.span.start for block in later if 0 < block.level <= level), len(document.text))
    return block_after(document, end, text)


def _new_adr(
    snapshot: Snapshot, folder: str, notes: list[Note], new: NewDecision, elsewhere: list[str]
) -> Iterator[Edit]:
    paths = {*elsewhere, *snapshot.tree.listing.files, *snapshot.tree.unsaved, *(note.path for note in notes)}
    in_folder = [path for path in paths if path.startswith(f"{folder}/")]
    # Records that are named by their date may still be numbered in their headings.
    ids = [entry.id.key[1] for note in notes for entry in _decisions(note)[:1] if entry.id]
    new = new._replace(number=next_number([*filter(None, map(file_number, in_folder))] or ids))
    notes = sorted(notes, key=lambda note: (int(file_number(note.path) or -1), note.path), reverse=True)
    name = notes[0].path.rpartition("/")[2]
    if numbered := re.match(r"\D*\d+[-_ ]+", name) if file_number(name) else None:
        opening = renumbered(numbered[0], new.number)
    elif (stamp := re.match(r"(\d+)([-_])", name)) and len(stamp[1]) in _STAMPS:
        opening = new.now.strftime(_STAMPS[len(stamp[1])]) + stamp[2]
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
