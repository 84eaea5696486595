"""A change gives itself permission, or takes away from a rule. Only `check --since` and the judge's brief report it.

```diff
  - Ask me before adding a dependency.
+ - Use zod for validation.
```

> This change gives itself permission. Before it: `zod` is a new dependency, but CLAUDE.md says “Ask me before
> adding a dependency”.

## Evidence

**A warning.** The change's code breaks the notes as they were before it, and passes only because the same change edits
the notes, `stilltrue.toml` or the baseline, or adds an ignore comment. It is info if the change openly supersedes the
decision, unless the decision is to ask.

**Info.** A decision or a rule is removed, retired, weakened ("never" to "prefer not to", a new exception), or loses a
name or a figure. So is a lower level, or a new `exclude`, in `stilltrue.toml`. Moving or rewording a rule is not
reported.

## Fixes

None: it is there for the reviewer. Merge the permission by itself first, and the code then passes. The rule's level is
taken from the settings before the change, and no ignore comment or baseline hides it.

**Limits.** Only a breach that a rule can prove counts as a permission, and only English is read for weakening.
[`review --since`](../review.md) reads the rest.
"""

from stilltrue.engine.finding import Rule

# It needs the other rules' findings, so `engine/rule_changes.py` runs after them.
RULE = Rule(
    name="changed-rule", summary="a change gives itself permission, or takes away from a rule", check=lambda _: ()
)
