"""One file a rule: a snapshot goes in, findings come out."""
