"""Notes against the repository."""

RULES = (
    "stale-checkpoint",
    "stale-claim",
    "stale-command",
    "stale-dependency",
    "stale-path",
    "stale-symbol",
    "stale-task",
    "stale-value",
    "stale-version",
)
