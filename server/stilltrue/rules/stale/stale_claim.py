"""A statement that a review found to be false of the code.

An agent believes it, and builds on what is not there.

```markdown
- Uploads are kept on the local disk.
```

> Uploads go to S3. See src/uploads.ts:14. Update this, or the code. Found by review (qwen3:32b).

## Evidence

A verdict that [`stilltrue review --code`](../review.md) has stored, with quotes that were found in the note and in the
code. It is reported until the entry or that code changes, and no model is needed to report it. A verdict of which the
model was not sure is info. Words that another rule warns of are not reported twice.

## Fixes

- **Change it** to the model's corrected words, or **tick** a task that is done.
- **Mark it as no longer true.**
"""

from functools import partial

from stilltrue.engine import faults
from stilltrue.engine.code_verdicts import STALE_CLAIM
from stilltrue.engine.finding import Rule

RULE = Rule(
    name=STALE_CLAIM,
    summary="a statement that a review found to be false of the code",
    check=partial(faults.findings, rule=STALE_CLAIM),
)
