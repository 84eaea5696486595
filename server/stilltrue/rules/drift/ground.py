"""The files that a claim can be held against."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from heapq import nlargest
from typing import TypeVar

from stilltrue.claims.conventions import BansCode, BansConstruct
from stilltrue.claims.lexicon import Kind
from stilltrue.claims.model import Claim, Style, Uses, Version
from stilltrue.claims.paths import literal_head
from stilltrue.claims.placement import fits, is_specimen
from stilltrue.claims.scope import Scope, is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.listing import PathIndex, is_vendored
from stilltrue.repo.manifests import is_manifest
from stilltrue.text.document import Span
from stilltrue.text.languages import NOT_PROGRAMS, language_of
from stilltrue.text.words import WordLists

C = TypeVar("C", bound=Claim)

NEIGHBOURS = 6
_NUMBERED = re.compile(r"[Vm]?\d+[_.-]|\d{3}|[0-9a-f]{12}_")
WORDS = WordLists(__file__, "words.toml")
# These say which part of the project a library or a runtime is for. Its language and its manifest show that too.
_PARTS = frozenset({"frontend", "backend", "production", "development"})


def governs(claim: Claim, path: str) -> bool:
    scope = _scope_of(claim)
    if scope.languages and not isinstance(claim, Style) and is_manifest(path):
        scope = replace(scope, languages=frozenset())
    if not scope.holds_for(path) or (not scope.paths and is_specimen(path.removeprefix(scope.folder))):
        return False
    if isinstance(claim, Version):
        return scope.qualifiers <= _PARTS
    if isinstance(claim, Uses):
        # "PostgreSQL in production" leaves the code free to use something else elsewhere.
        return not scope.qualifiers or (claim.technology.kind is not Kind.SERVICE and scope.qualifiers <= _PARTS)
    return all(fits(qualifier, path) for qualifier in scope.qualifiers)


def rooted(snapshot: Snapshot, claim: C) -> C:
    """The claim with its scope's paths spelt from the root. A check comment means just what it spells."""
    scope = claim.scope
    paths, excepted = (
        tuple(from_root(snapshot, claim, each) for each in patterns) for patterns in (scope.paths, scope.excepted)
    )
    is_same = (paths, excepted) == (scope.paths, scope.excepted)
    return claim if is_same else replace(claim, scope=replace(scope, paths=paths, excepted=excepted))


def from_root(snapshot: Snapshot, claim: Claim, pattern: str) -> str:
    if claim.is_exact or pattern in claim.entry.note.globs:
        return pattern
    return respelt(snapshot.tree.listing, claim.entry.note.path, claim.scope.folder, pattern) or pattern


def respelt(files: PathIndex, note: str, folder: str, pattern: str) -> str | None:
    """For a path that is not where the note puts it: the one that it names from the note's folder, or from another."""
    head = literal_head(pattern)
    path = head.strip("/")
    if "/" not in pattern.rstrip("/") or not path or path in files or folder + path in files:
        return None
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(note), path))
    found = [beside] if beside in files else files.ending_with(path)
    found = [each for each in found if each.startswith(folder) or each == beside]
    found = [each for each in found if not (is_specimen(f"{each}/") or is_test(f"{each}/") or is_vendored(f"{each}/"))]
    return f"/{found[0]}{pattern[len(head.rstrip('/')) :]}" if len(found) == 1 else None


def is_numbered(path: str) -> bool:
    """True for one step of a series: `0007_loans.sql`, `V7__loans.sql`, `20260302_loans/up.sql`."""
    return any(_NUMBERED.match(name) for name in path.split("/")[-2:])


def is_followed_near(snapshot: Snapshot, claim: Claim, path: str, breaks_it: Callable[[str], object]) -> bool:
    """Where the nearest old files of its kind do the same, the claim is for some other part of the project."""
    changed, ending = set(snapshot.repo.change.paths), path[path.rfind(".") :]
    others = (each for each in snapshot.repo.code.own_paths if each.endswith(ending) and each not in changed)
    nearest = nlargest(NEIGHBOURS, others, key=lambda each: len(posixpath.commonpath((each, path))))
    return sum(1 for each in nearest if governs(claim, each) and breaks_it(each)) * 2 <= NEIGHBOURS


def is_narrower(claim: Claim, other: Claim) -> bool:
    return depth(claim) > depth(other)


def depth(claim: Claim) -> tuple[bool, int, bool]:
    """Of two claims that hold for one file, the deeper one is the exception."""
    return bool(claim.scope.paths), len(claim.scope.folder), bool(claim.scope.languages)


def is_how_tests_fail(claim: Claim) -> bool:
    if isinstance(claim, BansCode):
        return claim.literal.strip(".()!") in ("unwrap", "expect", "panic", "assert") and not claim.is_exact
    return isinstance(claim, BansConstruct) and claim.construct == "panic"


def outside_tests(snapshot: Snapshot, claim: Claim, source: Source, places: list[Span]) -> list[Span]:
    """Where tests are excepted, those that share a file with the code are too."""
    may_fail_so = is_how_tests_fail(claim) and "test" not in claim.sentence.text.lower()
    if not (places and (claim.scope.except_tests or "production" in claim.scope.qualifiers or may_fail_so)):
        return places
    if source.language.name == "rust" and _is_a_test_module(snapshot, source.path):
        return []
    tests = source.captures("constructs").get("test-code", ())
    return [span for span in places if not any(test.covers(span) for test in tests)]


def _is_a_test_module(snapshot: Snapshot, path: str) -> bool:
    """True for a Rust file that `#[cfg(test)] mod name;` brings in, and for the modules below it."""
    folder, _, name = path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
    while folder:
        declared = re.compile(rf"#\[cfg\(test\)\]\s*(?:pub\S*\s+)?mod {re.escape(name)};")
        parents = (f"{folder}{ending}" for ending in (".rs", "/mod.rs", "/lib.rs", "/main.rs"))
        documents = (snapshot.tree.read(each) for each in parents if each in snapshot.tree.listing)
        if any(document and declared.search(document.text) for document in documents):
            return True
        folder, _, name = folder.rpartition("/")
    return False


def speaks_of(snapshot: Snapshot, claim: Claim, path: str) -> bool:
    """A convention that names no language is about the one that most of the code is in."""
    scope = _scope_of(claim)
    if scope.languages:
        return True
    paths = snapshot.repo.code.own_paths
    leading = snapshot.tree.memo.get(
        ("leading languages", scope), paths, lambda: _leading(filter(scope.holds_for, paths))
    )
    return _family(path) in leading


def _scope_of(claim: Claim) -> Scope:
    """A heading such as "Plain SQL" names no language that a library or a call could be limited to."""
    scope = claim.scope
    if not scope.languages or isinstance(claim, Style):
        return scope
    return replace(scope, languages=frozenset(name for name in scope.languages if name not in NOT_PROGRAMS))


def _leading(paths: Iterable[str]) -> set[str]:
    """Those with at least half as many files as the commonest, tests aside."""
    code = [(family, is_test(path)) for path in paths if (family := _family(path))]
    counts = Counter(family for family, test in code if not test) or Counter(family for family, _ in code)
    most = max(counts.values(), default=0)
    return {family for family, count in counts.items() if count * 2 > most}


def _family(path: str) -> str | None:
    if language := language_for(path):
        return language.family
    name = language_of(path)
    return name if name and name not in NOT_PROGRAMS else None
