"""A fact that is carried into another note names its source, so that the copy can be retired with it."""

import re

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.wording import gist
from stilltrue.notes.model import Entry, Note
from stilltrue.text.document import Document, Location, Span

REASON_MARK = " — why: "
# The stack line is gathered, and made anew when the stack changes. Released versions gathered it from the notes.
GATHERED = " (from the manifests)"
_GATHERED = (GATHERED, " (from the notes)")
# The protocol wants a summary, even where nobody gave one.
OPENING_SUMMARY = "The decisions, names and limits that govern the work on "
HANDOFF_START = "<!-- stilltrue:handoff -->"

_CITATION = re.compile(r"(?P<said>.*) \(from (?P<source>[^()]+)\)\.?(?: \(superseded[^()]*\))?")
_HANDOFF = re.compile(
    rf"^{HANDOFF_START}(?:(?!{HANDOFF_START}).)*?^<!-- /stilltrue:handoff[^>]*-->", re.DOTALL | re.MULTILINE
)


def source_name(entry: Entry) -> str:
    """Its id if that means something outside its own file, and else its file."""
    return entry.id.text if entry.id and not entry.id.text.isdigit() else entry.note.path


def cited(text: str, entry: Entry) -> str:
    return f"{text.removesuffix('.')} (from {source_name(entry)})"


def is_cited(line: str) -> bool:
    return _CITATION.fullmatch(line) is not None


def has_copies(note: Note) -> bool:
    return any(is_cited(entry.passages[0].prose.plain) for entry in note.entries)


def origin(snapshot: Snapshot, line: str, home: Note | None) -> Entry | None:
    """The entry that a line in `home` was copied from. None if it has words of its own."""
    citation = _CITATION.fullmatch(line)
    if citation is None:
        return None
    words = set(gist(citation["said"]).split()) - {"in", "why", "don", "t", "decision", "style", "secret", "including"}
    candidates = [e for e in snapshot.ledger.entries if e.note is not home and source_name(e) == citation["source"]]
    found = [entry for entry in candidates if words <= _words_of(entry)]
    return next((entry for entry in found if entry.live), found[0] if found else None)


def is_derived(snapshot: Snapshot, entry: Entry) -> bool:
    """True for a copy, which is never a source: its original may have moved on."""
    text = entry.passages[0].prose.plain
    return text.endswith(_GATHERED) or origin(snapshot, text, entry.note) is not None


def is_outdated(snapshot: Snapshot, at: Location) -> bool:
    """True for a place in a copy that only needs refreshing, and so casts no doubt on what it conflicts with."""
    note = snapshot.note(at.path)
    entry = note.entry_at(at.span.start) if note else None
    text = entry.passages[0].prose.plain if entry else ""
    source = origin(snapshot, text, note)
    return text.endswith(_GATHERED) or (source is not None and not source.live)


def copies_of(snapshot: Snapshot, entry: Entry) -> list[Entry]:
    """The live ones."""
    citing = (each for each in snapshot.ledger.live if each.passages[0].prose.text.endswith(f"{source_name(entry)})"))
    return [each for each in citing if origin(snapshot, each.passages[0].prose.plain, each.note) is entry]


def handoff_span(document: Document) -> Span | None:
    """Our section of a handoff, with its two markers."""
    found = _HANDOFF.search(document.text)
    return Span(*found.span()) if found else None


def _words_of(entry: Entry) -> set[str]:
    """With those of its setting."""
    first = entry.passages[0]
    read = [passage.prose.plain for passage in entry.passages]
    read += [*(heading.plain for heading in first.headings), *(cell.column for cell in first.cells)]
    lead = first.lead
    while lead:
        read.append(lead.prose.plain)
        lead = lead.lead
    return set(gist(" ".join([entry.note.folder, *entry.note.globs, entry.document.slice(entry.span), *read])).split())
