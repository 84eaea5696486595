"""A JSON or YAML checkpoint that does not parse, or breaks its schema.

An agent that resumes from it may fail, or start from nothing. The schemas are under
[checkpoints](../checkpoints.md). Keys that they do not know are allowed. A checkpoint that parses is still read,
whatever else is wrong with it.

```json
"status": "nearly_done"
```

Here `status` must be `in_progress`, `blocked`, `complete` or `failed`.

## Fixes

None: only you know what was meant, and Stilltrue never rewrites a file that does not parse.
"""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Rule, Severity
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.form.problems import problem_findings


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return problem_findings(snapshot, RULE.name, in_checkpoint=True)


RULE = Rule(
    name="invalid-checkpoint",
    summary="a checkpoint that does not parse, or breaks its schema",
    check=check,
    severity=Severity.ERROR,
)
