"""Notes against notes."""

RULES = ("contradiction", "duplicate-id", "status-conflict", "unknown-id", "unmarked-reversal")
