"""A note that cannot be read, so that nothing in it is checked.

That is a file that is not text, is past a [limit](../limits.md), leads out of the project, or holds merge conflict
markers. Its claims and its fixes are suspended, and every other note is checked as usual. A `stilltrue.toml` with a
mistake is reported in the same way in the editor, and stops the command line.

A code fence or a comment that is never closed is reported too, if it hides what looks like entries. The text above it
is still checked. In a skill, a spec, a plan for one piece of work or a page that nobody keeps up, all but conflict
markers is only info.

```markdown
<<<<<<< HEAD
- Queue: Redis
```

## Fixes

None: Stilltrue never rewrites a file that it cannot read. Mend the file, or list it under `exclude` in the
[settings](../settings.md).
"""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Rule, Severity
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.form.problems import problem_findings


def check(snapshot: Snapshot) -> Iterator[Finding]:
    yield from problem_findings(snapshot, RULE.name, in_checkpoint=False)
    if complaint := snapshot.settings_complaint:
        message = f"This file {complaint.message}. The default settings are in force."
        yield Finding(rule=RULE.name, severity=Severity.ERROR, message=message, at=complaint.at, key=())


RULE = Rule(
    name="unreadable-note",
    summary="a note that is not text, is past a limit, or holds merge conflict markers",
    check=check,
    severity=Severity.ERROR,
)
