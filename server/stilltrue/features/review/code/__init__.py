"""The review of entries against the code: evidence, look-ups, and verdicts with their anchors."""
