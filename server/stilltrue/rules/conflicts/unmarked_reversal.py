"""A live entry that a newer one replaces, and that does not say so. It is reported on the older entry.

Whoever finds the old entry first has no reason to read on. In real logs the change is nearly always told in the new
entry alone, while the old one stays "Accepted".

```markdown
### D-002 Invoices are numbered per customer
Status: accepted

### D-005 One invoice sequence for the whole company
Supersedes: D-002
```

> Still reads as live, but D-005 supersedes it with “One invoice sequence for the whole company”.

## Evidence

The newer entry is live, and does one of these:

- heads a clause with "supersedes", "replaces", "reverses", "overrides", "amends" or the like, and then cites the older
  one by id, link, date or title;
- drops what the older one chose: "Dropped Celery", "Postmark replaces SendGrid", "switched from Redux to Zustand";
- stands in the same log, and gives another answer to the same question, as [contradiction](contradiction.md) describes.

Newer means by date, then by id, then by git blame. Where the order is unknown, a dropped choice is a
[contradiction](contradiction.md) instead. An older entry that points to the newer one in any way counts as marked.

## Fixes

- **Mark as superseded** or **Mark as amended**, in the log's own style and linked both ways. `check --fix` applies
  the one that the newer entry's own word asks for.
- **Keep one, supersede the other**, where the newer entry only gives another answer.
- **Both hold** records the pair in `.stilltrue/dismissed.jsonl`.
"""

from collections.abc import Iterator
from functools import partial

from stilltrue.claims.citations import says_it_is_replaced
from stilltrue.claims.model import Claim
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.marking import amend, cites, retire, supersede
from stilltrue.engine.order import outlives
from stilltrue.engine.pairs import id_of, keep_either, pair_key, quoted, where
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Kind
from stilltrue.rules.conflicts.reversals import Reversal, reversals


def check(snapshot: Snapshot) -> Iterator[Finding]:
    told = set()
    for reversal in sorted(reversals(snapshot), key=lambda each: len(each.doubts)):
        old, new = reversal.old, reversal.new
        # One line that several later ones go against is one fault.
        if _is_marked(old.entry, new.entry) or (reversal.verb == "reverses" and old.location in told):
            continue
        told.add(old.location)
        mirrored = f"This {reversal.verb} {_called(old, new, 'an older')}, which still reads as live: {quoted(old)}."
        yield Finding(
            rule=RULE.name,
            message=f"Still reads as live, but {_called(new, old, 'a newer')} {reversal.verb} it with {quoted(new)}.",
            advice=f"Mark the older one as {'amended' if reversal.in_part else 'superseded or amended'}.",
            at=old.location,
            doubts=reversal.doubts,
            key=pair_key(old, new),
            related=(Related(new.location, "The newer entry.", other_side=True, newer=True, mirrored=mirrored),),
            fixes=partial(_fixes, snapshot, reversal),
        )


def _called(claim: Claim, seen_from: Claim, age: str) -> str:
    return id_of(claim.entry) or f"{age} entry {where(claim.location, seen_from.location)}"


def _is_marked(old: Entry, new: Entry) -> bool:
    return cites(old, new) or (new.id is None and says_it_is_replaced(old))


def _fixes(snapshot: Snapshot, reversal: Reversal) -> Iterator[Fix]:
    old, new = reversal.old, reversal.new.entry
    edits = supersede(old.entry, new) if reversal.is_cited else retire(snapshot, old, new)
    outdated = old.location if reversal.is_cited or outlives(snapshot, new, old.entry) else None
    fixes = [
        Fix(
            f"Mark {old.entry.name} as superseded by {new.name}",
            edits,
            safe=reversal.verb == "supersedes" and new.id is not None,
            settles=None if reversal.in_part else outdated,
        )
    ]
    if reversal.verb == "reverses":  # nothing says which is meant, so either may be kept
        fixes = list(keep_either(snapshot, reversal.new, old))
    if old.entry.kind is Kind.DECISION:
        fixes.append(
            Fix(
                f"Mark {old.entry.name} as amended by {new.name}",
                amend(old.entry, new),
                safe=reversal.verb == "amends" and new.id is not None,
                settles=outdated if reversal.in_part else None,
            )
        )
    return iter(fixes[::-1] if reversal.in_part else fixes)


RULE = Rule(name="unmarked-reversal", summary="a live entry that a newer one replaces", check=check)
