"""Agents' transcripts, read into common events; the meter, signals and replay that are built on them."""
