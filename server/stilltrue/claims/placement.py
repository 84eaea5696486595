"""The files that a limit without a path means: "in production code", "in the frontend"."""

from stilltrue.claims.scope import Scope, is_test
from stilltrue.language.stems import stem
from stilltrue.text.words import WordLists

_WORDS = WordLists(__file__, "placement.toml")
# A bare "No Docker." in the body of a log entry may be about that entry's subject, and not about the project.
ITS_OWN_SUBJECT = frozenset({"the entry's subject"})
# "No auth in the MVP" binds the work in hand. What was committed against it may belong to a later stage.
STAGES = frozenset({"phase", "prototype"})
_EVERYWHERE = ITS_OWN_SUBJECT | STAGES | {"development"}


def can_place(scope: Scope) -> bool:
    return scope.qualifiers <= {*_EVERYWHERE, "production", "test", "domain", *_WORDS.table("sides")}


def fits(qualifier: str, path: str) -> bool:
    """Any other limit, such as "in services", means the folders of that name."""
    if qualifier == "production":
        return not is_tooling(path)
    if qualifier in _WORDS.table("sides"):
        return _is_in(f"sides.{qualifier}", path)
    if qualifier == "test":
        return is_test(path)
    return qualifier in _EVERYWHERE or qualifier in map(stem, path.lower().split("/")[:-1])


def is_tooling(path: str) -> bool:
    """True for code that only its developers run."""
    return is_test(path) or _is_in("tooling", path) or ".config." in path or f"/{path}".endswith("/build.rs")


def is_specimen(path: str) -> bool:
    """True for test data, records and agents' own tools, which are not the project's work."""
    return _is_in("specimens", path)


def _is_in(folders: str, path: str) -> bool:
    return any(folder in _WORDS[folders] for folder in path.lower().split("/")[:-1])
