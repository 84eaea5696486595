"""Code against notes."""

RULES = (
    "changed-rule",
    "decision-drift",
    "dependency-drift",
    "naming-drift",
    "pattern-drift",
    "scope-drift",
    "style-drift",
    "version-drift",
)
