"""A snapshot in, findings out. Each folder lists its rules as `RULES`, and has a file for each and their helpers."""
