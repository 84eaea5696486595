"""A checkpoint with more than ten facts, or a Markdown one with no date or turn.

A checkpoint works because it is short enough to paste into any session. Past ten facts it is a second log, and
without a stamp nobody can tell whether it is still the newest.

```markdown
# Checkpoint                 <!-- no date or turn -->
- Decision: one schema for all depots.
```

Move what is settled into the decision log, and keep what governs today's work. Refresh Checkpoint adds a stamp.

Stack, style and decisions count as facts; names, next actions and what is out of scope do not. A checkpoint that is
complete or failed is a record, and a CHECKPOINT.md that is not made of labelled bullets has a layout of its own:
neither is reported. JSON and YAML in the short form need no stamp.
"""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Rule, Severity
from stilltrue.engine.layouts import MAX_CHECKPOINT_FACTS, bullet_label, bullets_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import CheckpointForm, Entry, Note, Part


def _check(snapshot: Snapshot) -> Iterator[Finding]:
    for note in snapshot.notes:
        stamp = note.checkpoint
        if stamp is None or stamp.status in ("complete", "failed") or not (facts := _facts(note)):
            continue
        if len(facts) > MAX_CHECKPOINT_FACTS:
            message = f"This checkpoint has {len(facts)} facts. Keep the {MAX_CHECKPOINT_FACTS} that govern the work"
            yield _finding(facts[MAX_CHECKPOINT_FACTS], f"{message}, and move the rest to the decision log.", "length")
        if stamp.form is CheckpointForm.MARKDOWN and stamp.date is None and stamp.turn is None:
            message = (
                'This checkpoint has no date or turn. Open it with "Status as of turn 30" or a date, or refresh it.'
            )
            yield _finding(note.entries[0], message, "stamp")


def _facts(note: Note) -> list[Entry]:
    is_markdown = note.checkpoint is not None and note.checkpoint.form is CheckpointForm.MARKDOWN
    return [
        entry
        for entry in (bullets_of(note) if is_markdown else note.entries)
        if entry.live and entry.passages[0].part is Part.BODY and bullet_label(entry.passages[0]) != "Phase"
    ]


def _finding(entry: Entry, message: str, key: str) -> Finding:
    return Finding(rule=RULE.name, severity=Severity.INFO, message=message, at=entry.location, key=(key,))


RULE = Rule(
    name="long-checkpoint",
    summary="a checkpoint with more than ten facts, or with no date or turn",
    check=_check,
    severity=Severity.INFO,
)
