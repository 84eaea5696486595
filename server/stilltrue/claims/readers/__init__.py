"""Each module defines `read(entry, vocabulary)`, which yields the claims of its kinds that an entry makes."""
