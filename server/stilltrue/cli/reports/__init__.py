"""A report in each of the formats of `stilltrue check`."""
