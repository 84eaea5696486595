"""What a shell command line is for, going by its words."""

import re
from functools import lru_cache

from stilltrue.features.meter.words import WORDS

_SEPARATOR = re.compile(r"&&|\|\||[;|\n]")
_LOOKED_AT = 1000


@lru_cache(maxsize=256)
def steps(command: str) -> tuple[tuple[str, ...], ...]:
    """The words of each simple command. A here-document is data, and is left out."""
    found = []
    for step in _SEPARATOR.split(command[:_LOOKED_AT].partition("<<")[0]):
        words = [word.strip("\"'()") for word in step.split()]
        while words and ("=" in words[0] or words[0].isdigit() or words[0] in WORDS["commands.wrappers"]):
            words.pop(0)
        if words and words[0] not in WORDS["commands.plumbing"]:
            found.append(tuple(words))
    return tuple(found)


def working_words(command: str) -> frozenset[str]:
    """The programs and arguments of the steps that do work, as against those that only look."""
    return frozenset(
        word.rpartition("/")[2].lower()
        for words in steps(command)
        if words[0] not in WORDS["commands.probes"]
        for word in words
        if word[:1] not in "-<>&2" and word not in WORDS["commands.launchers"]
    )


def runs_tests(command: str) -> bool:
    if installed_packages(command):
        return False
    return any(part in WORDS["commands.tests"] for word in working_words(command) for part in re.split("[-_:.]", word))


def installed_packages(command: str) -> list[str]:
    """The packages that the command adds, without their versions and extras."""
    return [
        name[0]
        for words in steps(command)
        if words[0] not in WORDS["commands.probes"]
        for _, stop in WORDS["commands.installers"].spans(words[:4])
        for word in words[stop:]
        if (name := re.match(r"@?\w[\w./-]*", word))
    ]
