"""Recording a decision."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stilltrue.claims.related import Related
from stilltrue.engine import marking
from stilltrue.engine.finding import Finding
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.worktrees import worktrees_of
from stilltrue.features.decision.entry_text import MAX_TITLE, NewDecision
from stilltrue.features.decision.log_edits import Around, additions, choose_log
from stilltrue.features.decision.rivals import Rival, rivals
from stilltrue.features.drafts.bearing import jobs_in
from stilltrue.features.drafts.copies import copies_of, is_derived
from stilltrue.features.drafts.trial import after, local_now, masker_for, new_warnings, save
from stilltrue.features.drafts.wording import block_after, gist, note_line, shortened
from stilltrue.features.meter.words import content_words
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Entry, Kind, Note, Part, Shape, Status
from stilltrue.repo.worktrees import shared_folder
from stilltrue.store.lock import locked
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.masking import MASK
from stilltrue.text.prose import Prose

MAX_RELATED = 5
MAX_LENGTH = 4000
_LINE_MARKERS = re.compile(r"^[ \t]*(?:(?://+|/\*+|[#*>]+|--?|\d+\.)[ \t]+(?:\[.\] )?)|[ \t]*\*/", re.MULTILINE)


@dataclass(frozen=True)
class Recorded:
    """`entry` and `warnings` are placed in the text as it is after `edits`."""

    edits: list[Edit]
    entry: Entry
    checks: list[str]
    related: list[Entry]
    warnings: list[Finding]
    replaced: Entry | None
    rivals: list[Rival]

    @property
    def summary(self) -> str:
        """Where it went, what it replaces, and how it will be checked."""
        name = f"{self.entry.id.text} " if self.entry.id else ""
        marked = f" Marked {self.replaced.name}." if self.replaced else ""
        unchecked = "Not checked: nothing in it can be tested, unless you add a check comment"
        how = f"Checked: {'; '.join(self.checks)}" if self.checks else unchecked
        masked = " What looks like a secret is masked." if any(MASK in edit.text for edit in self.edits) else ""
        rivalry = "".join(f" {rival.message}" for rival in self.rivals)
        return f"Recorded {name}at {self.entry.location}.{marked}{masked} {how}.{rivalry}"


def decide(project: Project, text: str, because: str = "", **where: str) -> Recorded:
    """Append a decision and save it. All worktrees take turns, so that no id is given twice."""
    with locked(project.root), locked(shared_folder(project.root) or project.root):
        project.refresh()
        recorded = draft_decision(project.snapshot(), text, because, **where)
        save(project, recorded.edits)
    return recorded


def draft_decision(
    snapshot: Snapshot,
    text: str,
    because: str = "",
    *,
    supersedes: str = "",
    amends: str = "",
    log: str = "",
    series: str = "",
) -> Recorded:
    """`supersedes` and `amends` are an id or PATH:LINE. `series` is the prefix of an id, such as ADR."""
    new = NewDecision(note_line(text), note_line(because), local_now(snapshot))
    if not gist(new.text):
        raise StilltrueError("Say what was decided.")
    if len(new.text + new.because) > MAX_LENGTH:
        raise StilltrueError(f"A decision and its reason may have {MAX_LENGTH:,} characters at most.")
    if supersedes and amends:
        raise StilltrueError("A decision either supersedes another or amends it. Give one of the two.")
    old = find_entry(snapshot, supersedes or amends) if supersedes or amends else None
    related = related_entries(snapshot, f"{new.text} {new.because}")
    place = log.rstrip("/") or choose_log(snapshot, old)
    masked = masker_for(snapshot, place)
    new = new._replace(
        text=masked(new.text), because=masked(new.because), opens_with_a_name=_opens_with_a_name(snapshot, new)
    )
    worktrees = worktrees_of(snapshot)
    for addition in additions(snapshot, place, new, Around(old, related, series, worktrees)):
        trial = after(snapshot, [addition])
        if entry := _added(trial, addition):
            break
    else:
        raise StilltrueError(
            f"A decision added to {place} would not be read as a live one, so nothing was written. "
            "Is the log marked as history or left out of the notes, "
            "or does the text open with a status or a section's name?"
        )
    edits = [addition]
    opposed = list(rivals(trial, [each._replace(unseen=[entry]) for each in worktrees]))
    if old:
        marks = (marking.supersede if supersedes else marking.amend)(_moved(trial, old, addition), entry)
        if _shares_its_day(old):
            marks = tuple(mark for mark in marks if not _is_link_back(mark, entry))
        # Copies in checkpoints, plans and handoffs go with their original, or they would contradict the new entry.
        for copy in copies_of(snapshot, old) if supersedes else ():
            marks += tuple(mark for mark in marking.supersede(copy, entry) if mark.document is copy.document)
        edits = _combined(addition, [_at_foot(mark, entry) for mark in marks])
    checks = list(dict.fromkeys(claim.summary for claim in trial.ledger.claims_of(entry) if claim.checked))
    final = after(snapshot, edits).note(entry.note.path)
    twins = [each for each in final.entries if each.title.plain.startswith(entry.title.plain[:40])] if final else []
    start = entry.span.start
    entry = min(twins, key=lambda each: abs(each.span.start - start), default=entry)
    others = [each for each in related if each is not old]
    return Recorded(edits, entry, checks, others, new_warnings(snapshot, edits), old, opposed)


def related_entries(snapshot: Snapshot, text: str) -> list[Entry]:
    """The live entries that a new decision is likeliest to replace."""
    entries = [
        entry
        for entry in snapshot.ledger.live
        if entry.kind is Kind.DECISION or any(claim.decides for claim in snapshot.ledger.claims_of(entry))
        if entry.passages[0].part is Part.BODY and entry.shape is not Shape.CODE and not is_derived(snapshot, entry)
    ]

    def text_of(entry: Entry) -> str:
        return f"{entry.title.text} {entry.document.slice(entry.span)} {jobs_in(snapshot, entry.title)}"

    # In a short log, even "use" is rare enough to count.
    about = " ".join(word for word in text.split() if content_words(Prose(word)))
    return Related(entries, text_of).to(f"{about} {jobs_in(snapshot, Prose(text))}", MAX_RELATED)


def headline(entry: Entry) -> str:
    return shortened(note_line(entry.title.plain), MAX_TITLE)


def from_selection(text: str) -> str:
    """Selected prose or comment lines as one line. Nothing if it is too short or too long to be a decision."""
    line = note_line(_LINE_MARKERS.sub("", text)) if len(text) <= MAX_LENGTH else ""
    return line if " " in line or not line.isascii() else ""


def find_entry(snapshot: Snapshot, reference: str) -> Entry:
    """The one live entry with an id, or at PATH:LINE."""
    path, _, line = reference.replace("\\", "/").removeprefix("./").rpartition(":")
    if line.isdecimal() and path:
        note = snapshot.note(path)
        if note is None:
            raise StilltrueError(f"{path} is not one of the notes. Give its path from the project's root.")
        found = _entries_on(note, int(line))
    else:
        wanted = leading_id(Prose(reference.strip().upper()), bare=True)
        same_number = [e for e in snapshot.ledger.entries if wanted and e.id and e.id.key[1] == wanted.key[1]]
        exact = [e for e in same_number if wanted and e.id and e.id.key == wanted.key]
        found = exact or [e for e in same_number if wanted and e.id and not (wanted.key[0] and e.id.key[0])]
    if not found:
        raise StilltrueError(f"There is no entry {note_line(reference)}. `stilltrue decisions` lists them.")
    current = [entry for entry in found if entry.live or entry.status is Status.PROPOSED]
    if not current:
        raise StilltrueError(f"{found[0].name} is {found[0].status} already.")
    if len(current) > 1:
        places = " or ".join(str(entry.location) for entry in current)
        raise StilltrueError(f"More than one entry is {reference}. Give {places}.")
    return current[0]


def _entries_on(note: Note, line: int) -> list[Entry]:
    """Those whose title is on the line, or else the one that the line lies in."""
    if not 0 < line <= note.document.line_count:
        return []
    around = note.entry_at(note.document.trimmed(note.document.line_span(line)).end)
    return [entry for entry in note.entries if entry.location.line == line] or ([around] if around else [])


def _opens_with_a_name(snapshot: Snapshot, new: NewDecision) -> bool:
    """True if the reason's first word is a technology, a package or a file, or opens the decision in lower case too."""
    word, vocabulary = new.because.partition(" ")[0], snapshot.vocabulary
    is_known = vocabulary.named(word) is not None and not vocabulary.lexicon.is_ordinary(word)
    return is_known or new.text.startswith(f"{word} ") or bool(snapshot.tree.listing.named(word))


def _added(trial: Snapshot, addition: Edit) -> Entry | None:
    note = trial.note(addition.document.path)
    inserted = Span(addition.span.start, addition.span.start + len(addition.new_text))
    entries = (entry for entry in (note.entries if note else ()) if inserted.covers(entry.title.span))
    return next((entry for entry in entries if entry.live and entry.kind is Kind.DECISION), None)


def _moved(trial: Snapshot, old: Entry, addition: Edit) -> Entry:
    """The old entry as it is read once the new one is there."""
    note, start = trial.note(old.note.path), old.title.start
    if note is None or note.path != addition.document.path:
        return old
    start += len(addition.new_text) if start >= addition.span.start else 0
    if entry := note.entry_at(start):
        return entry
    raise StilltrueError(f"{old.name} cannot be marked here. Record the decision alone, and mark it by hand.")


def _shares_its_day(old: Entry) -> bool:
    """An entry without an id is cited by its date, which would then point at its neighbours too."""
    days = [entry.date.date() for entry in old.note.entries if entry.kind is Kind.DECISION and entry.date]
    return old.id is None and old.date is not None and days.count(old.date.date()) > 1


def _is_link_back(mark: Edit, new: Entry) -> bool:
    return mark.document is new.document and new.span.holds(mark.span.start)


def _at_foot(mark: Edit, new: Entry) -> Edit:
    """A line that says what the new entry replaces goes last in it, so that its fields stay under its heading."""
    if not (_is_link_back(mark, new) and mark.text.startswith("\n")):
        return mark
    return block_after(new.document, new.span.end, mark.text.strip())


def _combined(addition: Edit, marks: Sequence[Edit]) -> list[Edit]:
    """The marks are edits of the text after the addition. Make all of them edits of the text before it."""
    start, length = addition.span.start, len(addition.new_text)
    inserted = Document(addition.document.path, addition.new_text)

    def shifted(mark: Edit, document: Document, by: int) -> Edit:
        return Edit(document, mark.span.moved(-by), mark.text)

    inside, outside = [], []
    for mark in marks:
        if mark.document.path != inserted.path:
            outside.append(mark)
        elif Span(start, start + length).covers(mark.span):
            inside.append(shifted(mark, inserted, start))
        else:
            outside.append(shifted(mark, addition.document, length if mark.span.start > start else 0))
    return [addition._replace(text=by_file(inside)[0].after.text) if inside else addition, *outside]
