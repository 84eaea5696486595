"""A project, its snapshots and their findings: what every rule and feature works with."""
