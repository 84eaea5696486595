"""A construct, a call or another piece of code that the notes ban.

```markdown
- Keep the code synchronous.
- Don't call `print()` except in tests.
- Named exports only.
<!-- check: {forbid: "console.log", in: "src/**"} -->
```

It knows async code, `any`, default exports, `unwrap`, `unsafe`, panics, classes, enums, `var`, CommonJS, wildcard and
relative imports, imports inside functions, bare `except` and others, and any call or name in backticks. It reads
syntax, so comments and strings never count, and `pattern.exec()` is not `exec()`. A banned program counts where code
starts it, as in `subprocess.run(["ifconfig"])`.

A ban holds for the whole repository. After "avoid", "directly" or "in new code", what was there when it was written may
stay. The file that provides what the note offers instead, such as the logger, may use the banned thing. So may a line
for which a linter is switched off, and a config file or a framework's route may have its default export. An
inline style that is worked out at run time, and a subclass of `Error`, are fine too.

A ban that more than ten old files break is reported once, on the note. One whose wording leaves doubt may be a hint:
see [Warning or hint](../drift.md#warning-or-hint).

**Fixes.** Supersede the decision; ignore it here. Rewriting the code is left to you.

**Limits.** A ban with a condition ("never `exec()` with user input") is not checked. Make it exact with a check
comment.
"""

from collections.abc import Iterable
from itertools import chain

from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.drift import patterns, programs
from stilltrue.rules.drift.reporting import report
from stilltrue.rules.drift.weighing import weighed


def check(snapshot: Snapshot) -> Iterable[Finding]:
    return report(
        snapshot, RULE.name, weighed(snapshot, chain(patterns.breaches(snapshot), programs.breaches(snapshot)))
    )


RULE = Rule(name="pattern-drift", summary="a banned construct or call", check=check)
