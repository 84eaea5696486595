"""Questions for a large model, and the verification of its answers."""
