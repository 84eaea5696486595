"""The one writer, the records in .stilltrue/, and caches."""
