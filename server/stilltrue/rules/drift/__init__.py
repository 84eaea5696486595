"""Code against notes."""

RULES = (
    "decision-drift",
    "dependency-drift",
    "naming-drift",
    "pattern-drift",
    "scope-drift",
    "style-drift",
    "version-drift",
)
