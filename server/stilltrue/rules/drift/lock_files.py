"""The lock file of a package manager that the notes rule out."""

import posixpath
from collections.abc import Iterator

from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Bans, Uses
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import Breach, first_line
from stilltrue.rules.drift.weighing import doubts_about

_JOB = "package manager"


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    choices: list[Bans | Uses] = [*snapshot.ledger.claims(Bans), *snapshot.ledger.claims(Uses)]
    choices = [claim for claim in choices if _JOB in claim.technology.jobs]
    # Bun runs programs too, and a project that runs on it may install with another.
    choices = [claim for claim in choices if isinstance(claim, Bans) or "runtime" not in claim.sentence.keys]
    lexicon = snapshot.vocabulary.lexicon
    locks = {
        path: manager
        for manager in (lexicon.technologies if choices else ())
        for name in manager.files
        if _JOB in manager.jobs and "lock" in name
        for path in snapshot.tree.listing.named(name)
    }
    for path, manager in locks.items():
        rivals = {other: each for other, each in locks.items() if lexicon.rivals(manager, each, _JOB)}
        holding = [claim for claim in choices if governs(claim, path)]
        if any(isinstance(claim, Uses) and claim.technology == manager for claim in holding):
            continue
        for claim in holding:
            if _rules_out(snapshot, claim, path, manager, rivals) and _arrived_after(snapshot, claim, path):
                yield Breach(
                    claim=claim,
                    cause=manager.name,
                    places=[first_line(snapshot, path)],
                    what=f"This is a lock file of {manager.name}",
                    remedy="Delete it",
                    doubts=doubts_about(claim),
                )


def _rules_out(
    snapshot: Snapshot, claim: Bans | Uses, path: str, manager: Technology, rivals: dict[str, Technology]
) -> bool:
    """A committed lock file that is alone in its folder may belong to a project of its own."""
    folder, is_new = posixpath.dirname(path), path in snapshot.repo.change.paths
    beside = {each for other, each in rivals.items() if posixpath.dirname(other) == folder}
    if isinstance(claim, Uses):
        above = {each for other, each in rivals.items() if path.startswith(other[: other.rfind("/") + 1])}
        return claim.technology in (above if is_new and (claim.chosen or claim.exclusive) else beside)
    return claim.technology == manager and (bool(beside) or (is_new and not claim.purpose))


def _arrived_after(snapshot: Snapshot, claim: Bans | Uses, path: str) -> bool:
    """False too for one that has been updated since it came, which somebody keeps on purpose."""
    commit, history = Recording(snapshot, claim).commit, snapshot.repo.history
    return commit is None or not (path in history.files_at(commit) or history.commits_touching([path], 2)[1:])
