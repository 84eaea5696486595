"""An import or a manifest entry that the notes rule out.

```markdown
We use `requests` for HTTP calls. No ORM.
```

```python
import aiohttp  # a rival of the chosen library
from sqlalchemy import select  # an ORM
```

It reports:

- a library that is banned by name ("don't use lodash", "chi, not Gin") or by its job ("no ORM", "auth: none");
- a rival of a chosen library. A driver is no rival of an ORM, and a library that only tests or scripts use is no rival
  of one in the product;
- a module that one part of the project must not import ("`domain/` never imports `ui/`"), by its path or by the
  name of its package;
- the lock file of another package manager than the chosen one, if it arrived after the choice;
- a dependency that a change adds where the notes allow no new ones. A new version of an old one is not new, and
  neither is one that a live decision chooses.

Where the words leave room for both, as "PostgreSQL for orders" does for SQLite, a rival counts only if it arrived after
they were written. A ban in an aside, a long sentence or a plan is a warning only if the project has kept to it: see
[Warning or hint](../drift.md#warning-or-hint).

**Fixes.** Remove the import or the dependency; supersede the decision; ignore it here.

**Limits.** Rivals and jobs come from the lexicon, which `stilltrue.toml` can extend.
"""

from collections.abc import Iterable
from itertools import chain

from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.drift import choices, layers, lock_files, newcomers
from stilltrue.rules.drift.reporting import report
from stilltrue.rules.drift.weighing import weighed


def check(snapshot: Snapshot) -> Iterable[Finding]:
    found = chain.from_iterable(each.breaches(snapshot) for each in (choices, layers, newcomers, lock_files))
    return report(snapshot, RULE.name, weighed(snapshot, found))


RULE = Rule(
    name="dependency-drift",
    summary="a library that is banned, rivals the chosen one, or is new where the notes allow none",
    check=check,
)
