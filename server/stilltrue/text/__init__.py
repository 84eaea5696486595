"""Decoding, positions, words and edits. The one owner of offsets, lines and columns."""
