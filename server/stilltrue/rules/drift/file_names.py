"""Names of files against the recorded letter case or pattern."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from stilltrue.claims.conventions import CASES, FileNames
from stilltrue.claims.doubts import Doubt
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.drift.ground import WORDS, depth, governs, is_followed_near, is_numbered, rooted, speaks_of
from stilltrue.rules.drift.reporting import Breach, first_line
from stilltrue.text.languages import NOT_PROGRAMS, language_of

# Routers read meaning from these: `[id].tsx`, `$slug.tsx`, `+page.svelte`, `-query.ts`, `posts_.tsx`, `__init__.py`.
_SET_BY_A_TOOL = re.compile(r"^(?:$|[_+@~-])|[\[($]|_$")


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    claims = [rooted(snapshot, claim) for claim in snapshot.ledger.claims(FileNames)]
    is_any_exact = any(claim.is_exact for claim in claims)
    added = {path for path in snapshot.repo.change.paths if _is_newly_named(snapshot, path)} if claims else set()
    for path in (each for each in snapshot.repo.code.own_paths if is_any_exact or each in added) if claims else ():
        holding = [claim for claim in claims if (claim.is_exact or path in added) and _covers(snapshot, claim, path)]
        holding = [claim for claim in holding if claim.is_exact] or holding
        nearest = [claim for claim in holding if depth(claim) == max(map(depth, holding))]
        if nearest and not any(_fits(claim, path) for claim in nearest) and not _is_made_by_a_tool(snapshot, path):
            yield _breach(snapshot, nearest[0], path)


def _breach(snapshot: Snapshot, claim: FileNames, path: str) -> Breach:
    is_kept = claim.is_exact or is_followed_near(snapshot, claim, path, lambda other: not _fits(claim, other))
    return Breach(
        claim=claim,
        cause="file name",
        places=[first_line(snapshot, path)],
        what=f"The name `{path.rpartition('/')[2]}` is not {' or '.join(claim.forms)}",
        remedy="Rename the file",
        doubts=claim.doubts | Doubt.NOT_KEPT.when(not is_kept) | Doubt.LOCAL.when(_may_be_excepted(claim, path)),
    )


def _is_newly_named(snapshot: Snapshot, path: str) -> bool:
    before = snapshot.repo.change.before(path)
    return before is None or before.path.rpartition("/")[2] != path.rpartition("/")[2]


def _is_made_by_a_tool(snapshot: Snapshot, path: str) -> bool:
    return language_of(path) is not None and snapshot.repo.code.own_document(path) is None


def _covers(snapshot: Snapshot, claim: FileNames, path: str) -> bool:
    """A letter case is for code, and for other files only where the scope names their ending."""
    if not governs(claim, path):
        return False
    if any(form not in CASES for form in claim.forms):
        return "/." not in f"/{path[path.rfind('/') + 1 :]}"
    if "." in path and any(pattern.endswith(path[path.rfind(".") :]) for pattern in claim.scope.paths):
        return True
    language = language_of(path)
    is_code = language is not None and language not in NOT_PROGRAMS
    return is_code and (claim.is_exact or (speaks_of(snapshot, claim, path) and not is_numbered(path)))


def _fits(claim: FileNames, path: str) -> bool:
    name = path.rpartition("/")[2]
    stem = name.partition(".")[0]
    if path.endswith((".go", ".py", ".rb")):  # their test runners ask for the underscore
        stem = re.sub(r"^test_|_(?:test|spec)$", "", stem)
    is_given = bool(_SET_BY_A_TOOL.search(stem)) or stem in (*WORDS.raw("given_names"), *WORDS.raw("route_files"))
    return any(
        (is_given or ".config." in name or CASES[form](stem)) if form in CASES else fnmatchcase(name, form)
        for form in claim.forms
    )


def _may_be_excepted(claim: FileNames, path: str) -> bool:
    """A component's file is usually named after it, and the note may give components a case of their own."""
    is_component = path.endswith((".tsx", ".jsx", ".vue", ".svelte", ".astro")) and path.rpartition("/")[2][0].isupper()
    return is_component and not (claim.is_exact or claim.scope.paths) and "PascalCase" in claim.entry.document.text
