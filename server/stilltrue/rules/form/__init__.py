"""A note's form."""

RULES = (
    "incomplete-note",
    "invalid-check-comment",
    "invalid-checkpoint",
    "long-checkpoint",
    "over-budget",
    "unreadable-note",
)
