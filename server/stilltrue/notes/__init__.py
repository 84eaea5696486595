"""Finds notes and reads them into entries."""
