"""Code that a review found to break a decision.

It covers the rules that are in the project's own words, which no other rule can read.

```markdown
- Every route is rate limited.
```

> The share route has no limiter.

## Evidence

A verdict that [`stilltrue review --code` or `--since`](../review.md) has stored, with quotes that were found in the
note and in the code. It is reported until the entry or that code changes, and no model is needed to report it. A
verdict of which the model was not sure is info.

## Fixes

- **Change the decision** to the model's corrected words.
- **Supersede** it.
"""

from functools import partial

from stilltrue.engine import faults
from stilltrue.engine.code_verdicts import DECISION_DRIFT
from stilltrue.engine.finding import Rule

RULE = Rule(
    name=DECISION_DRIFT,
    summary="code that a review found to break a decision",
    check=partial(faults.findings, rule=DECISION_DRIFT),
)
