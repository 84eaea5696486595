"""A plan that needs more than half of the agent's context window before any work is done.

An agent reads the plan and every file that it lists, and then needs room for edits, test output and talk.
Past half the window its answers get worse, and a compaction in the middle of the work loses decisions.

```markdown
## Files to touch
- `src/`                     <!-- 140,000 tokens, in a window of 200,000 -->
```

List single files or line ranges (`src/orders.py:120-260`), or run Split Plan (`stilltrue plan --split`).

Only the section "Files to touch" counts, so a plan without one is never reported. The window is `window` under
`[meter]` in stilltrue.toml, or else 200,000 tokens.
"""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Related, Rule, Severity
from stilltrue.engine.layouts import sections_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Role
from stilltrue.rules.form.plan_cost import Piece, distinct, listed_in, size_of, tokens_of, window_of

_LARGEST_SHOWN = 3


def _check(snapshot: Snapshot) -> Iterator[Finding]:
    tree, window = snapshot.tree, window_of(snapshot)
    for plan in (note for note in snapshot.notes if note.role is Role.PLAN):
        listed = listed_in(tree, plan)
        pieces = [Piece(plan.path), *(piece for piece in distinct(listed) if piece.path != plan.path)]
        # Most plans are let off by their size in bytes, without loading the tokeniser.
        if not listed or sum(size_of(tree, piece) for piece in pieces) * 2 <= window:
            continue
        total = sum(tokens_of(tree, piece) for piece in pieces)
        if total * 2 <= window:
            continue
        costs = [(sum(tokens_of(tree, piece) for piece in each.pieces), each.at) for each in listed]
        largest = sorted(costs, key=lambda cost: -cost[0])[:_LARGEST_SHOWN]
        section = sections_of(plan.document, "plan").get("Files to touch")
        yield Finding(
            rule=RULE.name,
            severity=Severity.INFO,
            message=f"This plan and its files take {total:,} tokens, more than half of the window of {window:,}. "
            "List line ranges, or split the plan.",
            at=plan.document.at(section.heading.prose.span) if section else listed[0].at,
            key=(),
            related=tuple(Related(at, f"{tokens:,} tokens") for tokens, at in largest),
        )


RULE = Rule(
    name="over-budget",
    summary="a plan that needs more than half the window",
    check=_check,
    severity=Severity.INFO,
)
