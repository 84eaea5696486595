"""A handoff, drafted from the notes and git. It lives in a marked section, so the file may be anybody's."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from stilltrue.engine.finding import Finding
from stilltrue.engine.layouts import LAYOUTS
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies, work
from stilltrue.features.drafts.facts import DISPUTES, Doubts, Fact, Topic, located
from stilltrue.features.drafts.quotes import statement_of
from stilltrue.features.drafts.ranking import ranked
from stilltrue.features.drafts.stamps import id_number
from stilltrue.features.drafts.wording import block_after, gist, note_line
from stilltrue.notes.model import Kind, Progress, Role
from stilltrue.rules.form.plan_cost import listed_in
from stilltrue.text.document import LINE_END, Document
from stilltrue.text.edits import Edit
from stilltrue.text.plurals import counted

DEFAULT_PATH = "HANDOFF.md"
MAX_FILES = 15
_FEW = 5
_NOTHING = "None recorded."
_DRAFTED = re.compile(r"/stilltrue:handoff drafted:(\d*)")
_MARKER = re.compile(r"<!-- /?stilltrue:handoff[^>]*-->")
_DIGEST = 6
_TASKS = ("State", "Next steps")
_STATES = ("Done", "In progress", "Untouched")
_STATE = re.compile(rf"- (?:({'|'.join(_STATES)}): )?(.*)")

Sections = dict[str, list[str]]


@dataclass(frozen=True)
class Told:
    """What the caller adds in its own words. It is kept like a typed line. `files` maps a path to why it changed."""

    done: Sequence[str] = ()
    in_progress: Sequence[str] = ()
    untouched: Sequence[str] = ()
    decisions: Sequence[str] = ()
    files: Mapping[str, str] | None = None
    next_steps: Sequence[str] = ()
    open_questions: Sequence[str] = ()
    do_not_redo: Sequence[str] = ()

    def sections(self, change: Callable[[str], str]) -> Sections:
        def said(texts: Sequence[str], label: str = "") -> list[str]:
            return [label + change(text) for text in texts if text.strip()]

        states = zip(_STATES, (self.done, self.in_progress, self.untouched), strict=True)
        return {
            "State": [line for state, texts in states for line in said(texts, f"{state}: ")],
            "Decisions made": said(self.decisions),
            "Files changed": [line for path, why in (self.files or {}).items() for line in said([why], f"`{path}`: ")],
            "Next steps": said(self.next_steps),
            "Open questions": said(self.open_questions),
            "Do not redo": said(self.do_not_redo),
        }


def drafted_sections(snapshot: Snapshot, findings: Sequence[Finding]) -> Sections:
    doubts, change = Doubts(findings), snapshot.repo.change
    own = work.commits(snapshot, change.base) if change.base else []
    # On the trunk, committed work is no part of the change. Edits to notes, as by the last handoff, are no work.
    commits = own or (work.commits(snapshot, None, 3) if all(map(snapshot.note, change.paths)) else [])
    facts = [fact for fact in ranked(snapshot, findings) if fact.entry and fact.entry.kind is Kind.DECISION]
    facts = [fact for fact in facts if fact.span is None and fact.topic is not Topic.NAME and not fact.doubt]
    facts = [fact for fact in facts if not work.is_handed(fact)]
    facts.sort(key=lambda fact: _recency(snapshot, fact))
    decided = facts[:_FEW]

    def tasks(state: Progress) -> list[str]:
        return [fact.text for fact in work.tasks(snapshot, doubts, state) if not (fact.doubt or work.is_handed(fact))]

    steps = [step.text for step in work.next_steps(snapshot, doubts) if not work.is_handed(step)][:3]
    uncommitted = [f"uncommitted edits to {counted(len(change.uncommitted), 'file')}"] if change.uncommitted else []
    state = {
        "Done": [*([commit.subject for commit in commits][:_FEW]), *tasks(Progress.DONE)[-3:]],
        "In progress": [*tasks(Progress.STARTED)[:_FEW], *uncommitted],
        "Untouched": _few([task for task in tasks(Progress.OPEN) if task not in steps], 3),
    }
    disputes = [f"Disputed: {located(finding)}" for finding in findings if finding.rule in DISPUTES]
    retired = [f"{e.status.capitalize()}: {copies.cited(statement_of(e), e)}" for e in work.retired_decisions(snapshot)]
    options = [
        f"Turned down: {copies.cited(option, fact.entry)}"
        for fact in decided
        if fact.entry
        for option in work.given_up(fact.entry)
    ]
    return {
        "State": [
            line
            for label, points in state.items()
            for line in [f"{label}: {point}" for point in points] or [_nothing_as(label)]
        ],
        "Decisions made": [fact.line for fact in decided],
        "Files changed": _few(list(_files(snapshot, commits)), MAX_FILES),
        "Next steps": steps,
        "Open questions": _few([*work.open_questions(work.working_notes(snapshot)), *disputes]),
        "Do not redo": [*retired[-3:], *options[:_FEW]],
    }


def section_text(snapshot: Snapshot, document: Document, sections: Sections, told: Sections) -> str:
    """The marked section. Only what is drafted gets a digest, so what is told, typed or corrected is carried over."""
    head, name = snapshot.tree.head, work.branch(snapshot)
    stamp = (
        f"{snapshot.now.astimezone():%Y-%m-%d}" + (f", {name}" if name else "") + (f" at {head[:7]}" if head else "")
    )
    given = {heading: _bullets(points) for heading, points in told.items()}
    theirs = _without_moved(_written_by_hand(document), given)
    tasks = {_task(line)[1] for heading in _TASKS for line in (*given[heading], *theirs.get(heading, []))}
    drafted = [f"## Handoff ({note_line(stamp)})"]
    lines = [drafted[0], *(["", *theirs[""]] if theirs.get("") else [])]
    for heading, points in sections.items():
        kept = theirs.get(heading, [])
        new = [line for line in given[heading] if line not in kept]
        subjects = {*map(_subject, (*new, *kept)), *(f"- {_nothing_as(_task(line)[0])}" for line in (*new, *kept))}
        ours = [line for line in _bullets(points) if _subject(line) not in subjects]
        ours = [line for line in ours if heading not in _TASKS or _task(line)[1] not in tasks]
        ours = ours or [f"- {_NOTHING}"] * (not kept and not new)
        drafted += ours
        # A list of theirs goes first. Anything else, such as a paragraph or a sub-bullet, follows ours.
        is_list = all(line.startswith("- ") for line in kept[:1]) and all(line[:1] in ("-", " ") for line in kept)
        lines += ["", f"### {heading}", "", *new, *([*kept, *ours] if is_list else [*ours, *kept])]
    return _marked("\n".join(lines), "".join(dict.fromkeys(map(_digest, drafted))))


def _bullets(points: Sequence[str]) -> list[str]:
    return [f"- {text}" for point in dict.fromkeys(points) if (text := note_line(point).replace("<!--", "&lt;!--"))]


def _nothing_as(state: str) -> str:
    return f"Nothing is recorded as {state.lower()}."


def _task(line: str) -> tuple[str, str]:
    """The state that a line gives, if any, and what it gives it for."""
    found = _STATE.fullmatch(line)
    return (found[1] or "", gist(found[2])) if found else ("", line)


def _without_moved(theirs: Sections, given: Sections) -> Sections:
    """A task that is now told in another state leaves its old place, unless something is written under it."""
    now = [line for heading in _TASKS for line in given[heading]]
    moved = {_task(line)[1] for line in now}
    return {
        heading: [
            line
            for line, below in pairwise([*lines, ""])
            if heading not in _TASKS or line in now or _task(line)[1] not in moved or below.startswith((" ", "\t"))
        ]
        for heading, lines in theirs.items()
    }


def handoff_edit(document: Document, text: str) -> Edit:
    """Put a section, corrected or not, in the place of the last one, or else at the end."""
    # Whatever was typed outside the markers goes inside, or each save of a draft would add it again.
    drafted = _DRAFTED.search(text)
    text = _marked(_MARKER.sub("", text).strip(), drafted[1] if drafted else "")
    if span := copies.handoff_span(document):
        return Edit(document, span, text)
    return block_after(document, len(document.text), text)


def _marked(text: str, digests: str) -> str:
    return f"{copies.HANDOFF_START}\n{text}\n\n<!-- /stilltrue:handoff drafted:{digests} -->"


def _written_by_hand(document: Document) -> Sections:
    """By the heading of ours that they stand under. A heading of their own is one more line."""
    span = copies.handoff_span(document)
    _, *lines, closing = LINE_END.split(document.slice(span)) if span else ["", ""]
    found = _DRAFTED.search(closing)
    digests = set(re.findall(f".{{{_DIGEST}}}", found[1])) if found else set()
    theirs: Sections = {}
    heading = ""
    for line in lines:
        if line.removeprefix("### ").strip() in LAYOUTS.table("handoff") and line.startswith("### "):
            heading = line[4:].strip()
        elif _digest(line) not in digests and (line.strip() or theirs.get(heading)):
            theirs.setdefault(heading, []).append(line)
    return {heading: "\n".join(lines).rstrip().split("\n") for heading, lines in theirs.items()}


def _digest(line: str) -> str:
    """In digits, which take fewer tokens than letters."""
    return str(int.from_bytes(hashlib.sha256(line.rstrip().encode("utf-8", "replace")).digest()))[-_DIGEST:]


def _subject(line: str) -> str:
    """A line about a file stands for that file, whatever it says of it."""
    about_file = re.match(r"- `[^`]+`(?:, `[^`]+`)*:", line)
    return about_file[0] if about_file else line


def _recency(snapshot: Snapshot, fact: Fact) -> tuple[object, ...]:
    assert fact.entry
    entry = fact.entry
    is_new = entry.location.line in snapshot.repo.change.added_lines(entry.note.path)
    return (
        not is_new,
        -(entry.date.toordinal() if entry.date else 0),
        -id_number(entry),
        -entry.span.start * (entry.note.role is Role.LOG),
    )


def _files(snapshot: Snapshot, commits: Sequence[work.Commit]) -> Iterator[str]:
    """A line a file, unless many changed for one reason."""
    change, plan = snapshot.repo.change, work.active_plan(snapshot)
    listed = listed_in(snapshot.tree, plan) if plan else []
    planned = {piece.path: each.remark.strip(" ():—–-") for each in listed for piece in each.pieces}
    handoff = work.handoff_note(snapshot)
    by_reason: dict[str, list[str]] = {}
    for path in dict.fromkeys([*change.paths, *(path for commit in commits for path in commit.paths)]):
        why = next((commit.subject for commit in commits if path in commit.paths), planned.get(path))
        is_there = path in snapshot.tree.listing.files or path in snapshot.tree.unsaved
        state = "deleted" if not is_there else _uncommitted(snapshot, path) if path in change.uncommitted else ""
        if path != (handoff.path if handoff else DEFAULT_PATH):
            by_reason.setdefault(f"{why} ({state})" if why and state else why or state or "changed", []).append(
                f"`{path}`"
            )
    for reason, paths in by_reason.items():
        if len(paths) > _FEW or (len(paths) > 1 and not reason.endswith("not committed")):
            yield f"{', '.join(_few(paths))}: {reason}"
        else:
            yield from (f"{path}: {reason}" for path in paths)


def _uncommitted(snapshot: Snapshot, path: str) -> str:
    head = snapshot.tree.head
    return f"{'edited' if head and path in snapshot.repo.history.files_at(head) else 'new'}, not committed"


def _few(lines: Sequence[str], limit: int = _FEW) -> list[str]:
    return list(lines) if len(lines) <= limit + 1 else [*lines[:limit], f"and {len(lines) - limit:,} more"]
