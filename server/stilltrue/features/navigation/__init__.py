"""Hovers, definitions, references and outlines."""
