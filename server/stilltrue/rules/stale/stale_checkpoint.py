"""A checkpoint that the work has left behind.

The next session takes a checkpoint for the present. It is reported when:

- it is older than its status allows: 7 days in progress, 3 blocked, 14 complete or with no status, and never if failed;
- the branch has 25 or more commits since the one that it is stamped with; or
- a log has live decisions from a later day that it does not mention.

Run Refresh Checkpoint, or `stilltrue checkpoint --name NAME`. Delete the checkpoint if its work is over.

Only the newest unfinished checkpoint is expected to hold new decisions, since the others may be about other work.
A CHECKPOINT.md that is not made of labelled bullets has a layout of its own, and is not reported.
"""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from stilltrue.engine.finding import Finding, Related, Rule, Severity
from stilltrue.engine.layouts import bullets_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Checkpoint, CheckpointForm, Entry, Kind, Note, Role
from stilltrue.text.document import Span
from stilltrue.text.structured import parse

MAX_DAYS = {"in_progress": 7, "blocked": 3}
DEFAULT_MAX_DAYS = 14
MAX_COMMITS_BEHIND = 25
_RELATED_SHOWN = 5


def _check(snapshot: Snapshot) -> Iterator[Finding]:
    stamped = [
        (note, stamp)
        for note in snapshot.notes
        if (stamp := note.checkpoint) and stamp.status != "failed" and not note.problems and not note.historical
        if stamp.form is not CheckpointForm.MARKDOWN or bullets_of(note)
    ]
    newest = max((stamp.date for _, stamp in stamped if stamp.date and stamp.status != "complete"), default=None)
    for note, stamp in stamped:
        missing = _missing(snapshot, note, stamp.date) if stamp.date and stamp.date == newest else []
        reasons = [*_age(snapshot, stamp), *_lag(snapshot, stamp)]
        reasons += [f"lacks {len(missing)} newer decision{'s' * (len(missing) > 1)}"] if missing else []
        if reasons:
            yield Finding(
                rule=RULE.name,
                severity=Severity.INFO,
                message=f"This checkpoint {' and '.join(reasons)}.",
                advice="Refresh it, or delete it if its work is over.",
                at=note.document.at(
                    snapshot.tree.memo.get(("stamp", note.path), note, partial(_stamp_span, note, stamp))
                ),
                key=(),
                related=tuple(Related(entry.location, "decided since") for entry in missing[:_RELATED_SHOWN]),
            )


def _age(snapshot: Snapshot, stamp: Checkpoint) -> Iterator[str]:
    # In whole days of the calendar, so that a report holds until midnight.
    days = (snapshot.now.date() - stamp.date.date()).days if stamp.date else 0
    if days > MAX_DAYS.get(stamp.status or "", DEFAULT_MAX_DAYS):
        yield f"is {days} days old"


def _lag(snapshot: Snapshot, stamp: Checkpoint) -> Iterator[str]:
    git, head = snapshot.tree.git, snapshot.tree.head
    if not (git and head and stamp.commit) or stamp.commit == head:
        return

    def count() -> int:
        commit = git.commit_of(stamp.commit or "")
        return int(git.text("rev-list", "--count", "--first-parent", f"{commit}..{head}") or 0) if commit else 0

    if (behind := snapshot.tree.memo.get(("commits since", stamp.commit), head, count)) >= MAX_COMMITS_BEHIND:
        yield f"is {behind} commits behind"


def _missing(snapshot: Snapshot, note: Note, date: dt.datetime) -> list[Entry]:
    text = " ".join(entry.passages[0].prose.plain for entry in note.entries).lower()
    today = snapshot.now.date()
    return [
        entry
        for entry in snapshot.ledger.live
        if entry.kind is Kind.DECISION and entry.note.role is Role.LOG and entry.note.folder == note.folder
        if entry.date and date.date() < entry.date.date() <= today
        if entry.title.plain.lower().rstrip(".") not in text
        and not (entry.id and entry.id.text.lower() in text.split())
    ]


def _stamp_span(note: Note, stamp: Checkpoint) -> Span:
    document = note.document
    if stamp.form is CheckpointForm.MARKDOWN:
        return document.trimmed(document.line_span(document.line_of(stamp.span.start)))
    tree = parse(document)
    nodes = (tree.get(key) for key in ("updated_at", "date", "created_at"))
    return next((node.span for node in nodes if node), tree.members[0][0].span)


RULE = Rule(
    name="stale-checkpoint",
    summary="a checkpoint that is too old, many commits behind, or lacks newer decisions",
    check=_check,
    severity=Severity.INFO,
)
