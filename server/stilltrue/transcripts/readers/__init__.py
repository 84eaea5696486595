"""One file an agent. Each defines `READER`, and is found by itself."""

import importlib
import pkgutil
from functools import cache

from stilltrue.transcripts.reader import Reader


@cache
def all_readers() -> tuple[type[Reader], ...]:
    modules = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return tuple(importlib.import_module(f"{__name__}.{name}").READER for name in modules)
