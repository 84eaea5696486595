"""Files and tests that a note says are not there, and that are."""

import re
from collections.abc import Iterator

from stilltrue.claims.figures import Denial
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.assignments import is_a_program
from stilltrue.repo.code.authorship import is_own_path
from stilltrue.repo.listing import PathIndex
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import witnesses
from stilltrue.text.document import Span

_WORKFLOWS = ".github/workflows/"
_RUNS_TESTS = re.compile(r"\brun: .*(?:test|jest|rspec)\b")


def disproved_denials(snapshot: Snapshot) -> Iterator[Stale]:
    """What was there when the line was written is not what its writer meant, unless it is a suite that gets run."""
    for claim in snapshot.ledger.claims(Denial):
        found = _denied(claim, snapshot.tree.listing)
        earlier = (snapshot.repo.history.files_at(commit) for commit in witnesses(snapshot, claim))
        if found and (any(not _denied(claim, then) for then in earlier) or _is_run(snapshot, claim, found)):
            document = snapshot.tree.read(found)
            said = f"is no `{claim.path}`" if claim.path else "are no tests"
            yield Stale(
                claim,
                f"no {claim.path or 'tests'}",
                f"This says that there {said}, but `{found}` is there.",
                evidence=(Related(document.at(Span(0, 0)), "It is here."),) if document else (),
            )


def _is_run(snapshot: Snapshot, claim: Denial, test: str) -> bool:
    folder = claim.entry.note.folder
    if claim.path or test.removeprefix(folder).count("/") > 1:
        return False
    manifests = (each for each in snapshot.repo.manifests.all if each.folder == folder)
    workflows = (snapshot.tree.read(path) for path in snapshot.tree.listing.files if path.startswith(_WORKFLOWS))
    return any(script.name == "test" for each in manifests for script in each.scripts) or (
        not folder and any(each and _RUNS_TESTS.search(each.text) for each in workflows)
    )


def _denied(claim: Denial, index: PathIndex) -> str | None:
    folder = claim.entry.note.folder
    if claim.path:
        return path if (path := folder + claim.path.removeprefix("./").strip("/")) in index else None
    # By its own name: a `tests` folder may hold only helpers.
    tests = (path for path in index.files if path.startswith(folder) and is_test(path.rpartition("/")[2]))
    return min((path for path in tests if is_a_program(path) and is_own_path(path)), default=None)
