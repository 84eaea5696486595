"""How large the window is, and how that is known."""

import tomllib
from enum import StrEnum, auto
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stilltrue.transcripts.gauge import Gauge


class Basis(StrEnum):
    SETTING = auto()
    TRANSCRIPT = auto()
    HOOK = auto()
    MODEL = auto()
    DEFAULT = auto()
    USAGE = auto()  # raised, because more than that is in use


class Window(NamedTuple):
    tokens: int
    basis: Basis

    @property
    def is_guess(self) -> bool:
        return self.basis in (Basis.MODEL, Basis.DEFAULT, Basis.USAGE)


def window_for(source: str | None, gauge: Gauge, setting: int | None = None, hook: int | None = None) -> Window:
    used = gauge.used or 0
    for tokens, basis in ((setting, Basis.SETTING), (gauge.stated_window, Basis.TRANSCRIPT)):
        if tokens:
            return Window(tokens, basis) if used <= tokens else Window(used, Basis.USAGE)
    guess = _guess(source, gauge.model)
    if hook and used <= hook:
        if not gauge.changed_model or hook == guess.tokens:
            return Window(hook, Basis.HOOK)
        # The hook may have spoken of the model before this one. The smaller window is the safer guess.
        return guess if gauge.peak <= guess.tokens < hook else Window(hook, Basis.DEFAULT)
    if gauge.estimated:
        # A long chat does not prove a large window: its client may have dropped the start.
        return guess if used <= guess.tokens else Window(used, Basis.USAGE)
    if gauge.peak <= guess.tokens:
        return guess
    # The agent's own count proves a larger window, which can only be the long one of its family.
    long = _table()["defaults"].get(source or "", 0)
    return Window(max(long, gauge.peak), Basis.USAGE)


def _guess(source: str | None, model: str) -> Window:
    # Copilot cuts every vendor's window down to its own limits.
    for pattern, tokens in _table()["models"].items() if source != "copilot" else ():
        if fnmatchcase(model.lower(), pattern):
            return Window(tokens, Basis.MODEL)
    defaults = _table()["defaults"]
    return Window(defaults.get(source or "", defaults["other"]), Basis.DEFAULT)


@cache
def _table() -> dict[str, dict[str, int]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
