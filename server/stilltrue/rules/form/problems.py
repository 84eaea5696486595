"""What went wrong in reading a note, as findings."""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Related, Severity
from stilltrue.engine.recency import is_left_behind
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach
from stilltrue.text.plurals import counted


def problem_findings(snapshot: Snapshot, rule: str, *, in_checkpoint: bool) -> Iterator[Finding]:
    """One finding a file, with its further problems as related places."""
    for note in snapshot.notes:
        if problems := [problem for problem in note.problems if problem.in_checkpoint == in_checkpoint]:
            first, *rest = problems
            # Little is lost with a skill or a spec, which may well be encrypted, or hold one fence inside another.
            is_minor = note.reach is not Reach.PROJECT or is_left_behind(snapshot, note)
            is_slight = is_minor and not note.document.slice(first.span).startswith("<<<")
            yield Finding(
                rule=rule,
                severity=Severity.INFO if is_slight else Severity.ERROR,
                message=first.message + (f" It has {counted(len(rest), 'more problem')}." if rest else ""),
                at=note.document.at(first.span),
                key=tuple(note.document.slice(problem.span) for problem in problems),
                related=tuple(Related(note.document.at(each.span), each.message, again=True) for each in rest),
            )
