"""A check comment that cannot be read, and so checks nothing.

```markdown
<!-- check: {forbids: "console.log"} -->
```

The keys are `forbid`, `in`, `except`, `subject` and `value`. A comment needs `forbid`, or both `subject` and `value`.
Values are YAML, so one that starts with `*` needs quotes. A remark such as `<!-- check: is this right? -->` is left
alone.
"""

from collections.abc import Iterable

from stilltrue.claims.check_comments import read_check
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot


def check(snapshot: Snapshot) -> Iterable[Finding]:
    for entry in snapshot.ledger.live:
        for comment in entry.comments:
            read = read_check(entry.document, comment)
            for problem in read.problems if read else ():
                at = entry.document.at(problem.span)
                yield Finding(
                    rule=RULE.name, message=problem.message, at=at, key=(entry.document.slice(comment), at.text)
                )


RULE = Rule(name="invalid-check-comment", summary="a check comment that cannot be read", check=check)
