"""Stands in for run-time hooks that we do not need, and whose imports would double the time of `stilltrue hook`."""
