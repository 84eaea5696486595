"""Where a claim holds."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from stilltrue.claims.words import WORDS
from stilltrue.text.languages import language_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Scope:
    """The whole repository, unless narrowed. Patterns are in .gitignore syntax."""

    folder: str = ""  # that of a nested note, ending in "/"
    paths: tuple[str, ...] = ()
    excepted: tuple[str, ...] = ()
    languages: frozenset[str] = frozenset()  # as `language_of` names them
    except_tests: bool = False
    # Limits that name no path: "production", "frontend", "new code". Code rules cannot place them, and stay quiet.
    qualifiers: frozenset[str] = frozenset()

    def holds_for(self, path: str) -> bool:
        return (
            path.startswith(self.folder)
            and (not self.paths or self._matches(self.paths, path))
            and not (self.excepted and self._matches(self.excepted, path))
            and (not self.languages or language_of(path) in self.languages)
            and not (self.except_tests and is_test(path))
        )

    def same_ground(self, other: "Scope") -> bool:
        """True if two claims speak of the same code. The narrower of two is an exception, not a conflict."""
        languages_meet = self.languages & other.languages or not (self.languages or other.languages)
        return bool(languages_meet) and self.limits == other.limits

    @cached_property
    def limits(self) -> Hashable:
        """All of it but the languages."""
        return self.folder, frozenset(self.paths), frozenset(self.excepted), self.except_tests, self.qualifiers

    def _matches(self, patterns: tuple[str, ...], path: str) -> bool:
        # A nested note may spell a path from its own folder or from the root.
        return matches(patterns, path) or matches(patterns, path.removeprefix(self.folder))


def matches(patterns: tuple[str, ...], path: str) -> bool:
    return _spec(patterns).match_file(path)


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    parts = stem.lower().replace("_", ".").replace("-", ".").split(".")
    return (
        any(folder.lower().rpartition(".")[2] in WORDS["test_folders"] for folder in folders)
        or any(folder.endswith(("_tests", "-tests")) for folder in folders)
        or parts[0] in ("test", "tests", "conftest")
        or (len(parts) > 1 and parts[-1] in WORDS["test_suffixes"])
        or stem.endswith(("Test", "Tests"))
    )


@lru_cache(maxsize=1024)
def _spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error):  # such as `[z-a]`
        return GitIgnoreSpec.from_lines(())
