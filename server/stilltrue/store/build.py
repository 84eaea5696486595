"""Tells this build of the program from any other: those from a clone share one version number."""

# ruff: noqa: PTH116, PTH120 - a command that only talks to the worker does without pathlib

import os
import sys
import zlib
from functools import cache


@cache
def build_id() -> str:
    files = [sys.executable]
    package = os.path.dirname(os.path.dirname(__file__))
    for parent, folders, names in () if getattr(sys, "frozen", False) else os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        files += (f"{parent}/{name}" for name in sorted(names))
    stamps = [(file, (info := os.stat(file)).st_mtime_ns, info.st_size) for file in files if os.access(file, os.F_OK)]
    return f"{zlib.crc32(ascii(stamps).encode()):08x}"
