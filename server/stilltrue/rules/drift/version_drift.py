"""Code that needs a newer runtime than the notes pin, or a manifest that asks for a version that they rule out.

```markdown
Everything has to run on Python 3.9. We stay on Tailwind 3 for now.
```

A `match` statement, `import tomllib` and `"tailwindcss": "^4.1.0"` each break this.

It knows the syntax and standard modules of Python 3.8 to 3.14, and the main ones of Node.js, Java and Go. A use behind
`try`, a version test or `TYPE_CHECKING` is fine, and so is an annotation that is never evaluated. The nearest pin
holds, so each package of a monorepo may have its own, in its notes or its manifest. A pin that more than ten old files
break is reported once, on the note: see [Warning or hint](../drift.md#warning-or-hint).

A manifest is reported where the note holds a version back: "stay on", "pinned to", "not v4 yet". Where the note only
describes a version and the manifest has moved on, the note is at fault, and `stale-version` says so.

**Fixes.** Go back to the earlier version; supersede the decision; ignore it here.

**Limits.** For JavaScript that may be compiled or run in a browser, only Node's own modules are checked.
"""

from collections.abc import Iterable
from itertools import chain

from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.drift import pins
from stilltrue.rules.drift.reporting import report
from stilltrue.rules.drift.weighing import weighed


def check(snapshot: Snapshot) -> Iterable[Finding]:
    found = chain(pins.manifest_breaches(snapshot), pins.code_breaches(snapshot))
    return report(snapshot, RULE.name, weighed(snapshot, found))


RULE = Rule(
    name="version-drift",
    summary="syntax or a standard module newer than the pinned runtime, or a version that was ruled out",
    check=check,
)
