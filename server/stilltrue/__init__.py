"""Stilltrue keeps notes for coding agents true. Every module is private: the contracts are in docs/."""

__version__ = "0.1.0"
