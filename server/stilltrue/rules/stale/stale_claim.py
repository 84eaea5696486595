"""A statement that is false of the repository: a count, a status, or what a review found.

An agent believes it, and builds on what is not there.

```markdown
- `tariffs/` holds two tariff files.
- Uploads are kept on the local disk.
```

> `tariffs/` has 3 tariff files, not 2.

> Uploads go to S3.

## Evidence

**A count** in a note about today is of the folder beside it, or of a folder that its noun names. The noun must be the
name of a folder on its path, or a word for files: "5 endpoints" is left to review. Some way of
counting (files, folders, files of one type, with or without a README) gave the figure when the line was written, and
gives another now. "8 files" straight after a folder that can be counted in only one way needs no history. A file's
length in lines, and a figure after "about", must be off by 20%.

**A lint rule** that a note about today says is enforced, blocked or banned by its code or name, while Ruff's settings,
`.eslintrc.json` or `.oxlintrc.json` turn it off for all files.

**A proposal.** A decision that has been "Proposed" for ten commits, and whose id three source files cite, is in force.
While it is only proposed, nothing is checked against it and no brief holds it.

**A verdict** is one that [`stilltrue review --code`](../review.md) has stored, with quotes that were found in the note
and in the code. It is reported until the entry or that code changes, and no model is needed to report it. A verdict of
which the model was not sure is info. Words that another rule warns of are not reported twice.

## Fixes

- **Change it** to today's count or to the model's corrected words, or **tick** a task that is done.
- **Mark it** as no longer true, or a proposal as accepted.
"""

from collections.abc import Iterator

from stilltrue.engine import faults
from stilltrue.engine.code_verdicts import STALE_CLAIM
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.reviewed import not_yet_warned
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.stale.counts import changed_counts
from stilltrue.rules.stale.lint_rules import rules_turned_off
from stilltrue.rules.stale.proposals import proposals_in_force
from stilltrue.rules.stale.reporting import stale_findings


def check(snapshot: Snapshot) -> Iterator[Finding]:
    proven = list(stale_findings(snapshot, STALE_CLAIM, [*changed_counts(snapshot), *rules_turned_off(snapshot)]))
    proven += proposals_in_force(snapshot, STALE_CLAIM)
    yield from proven
    yield from not_yet_warned(list(faults.findings(snapshot, STALE_CLAIM)), {"proof": proven})


RULE = Rule(
    name=STALE_CLAIM, summary="a count, a status or a reviewed statement that is false of the code", check=check
)
