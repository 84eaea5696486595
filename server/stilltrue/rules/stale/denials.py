"""Files and tests that a note says are not there, and that are."""

from collections.abc import Iterator

from stilltrue.claims.figures import Denial
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.assignments import is_a_program
from stilltrue.repo.code.authorship import is_own_path
from stilltrue.repo.listing import PathIndex
from stilltrue.rules.stale.reporting import Stale, witnesses
from stilltrue.text.document import Span


def disproved_denials(snapshot: Snapshot) -> Iterator[Stale]:
    """What was there when the line was written is not what its writer meant."""
    for claim in snapshot.ledger.claims(Denial):
        found = _denied(claim, snapshot.tree.listing)
        earlier = (snapshot.repo.history.files_at(commit) for commit in witnesses(snapshot, claim))
        if found and any(not _denied(claim, then) for then in earlier):
            document = snapshot.tree.read(found)
            said = f"is no `{claim.path}`" if claim.path else "are no tests"
            yield Stale(
                claim,
                f"no {claim.path or 'tests'}",
                f"The note says that there {said}, and {found} has been added since. Update the note.",
                evidence=(Related(document.at(Span(0, 0)), "It is here."),) if document else (),
            )


def _denied(claim: Denial, index: PathIndex) -> str | None:
    folder = claim.entry.note.folder
    if claim.path:
        return path if (path := folder + claim.path.removeprefix("./").strip("/")) in index else None
    # By its own name: a `tests` folder may hold only helpers.
    tests = (path for path in index.files if path.startswith(folder) and is_test(path.rpartition("/")[2]))
    return min((path for path in tests if is_a_program(path) and is_own_path(path)), default=None)
