"""Turns entries into typed claims, and keeps the ledger of the live ones."""
