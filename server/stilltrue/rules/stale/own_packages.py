"""Packages of the project's own that a note names, or picks in a command, and that no manifest describes any more."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from stilltrue.claims.model import Claim
from stilltrue.claims.readers.commands import Invocation
from stilltrue.claims.readers.labels import Label
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.manifests import is_manifest, parse_manifest
from stilltrue.rules.stale.departures import departure
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import can_judge, witness
from stilltrue.text.edits import Edit

_PICKING = {
    "cargo": ("-p", "--package"),
    "cargo run": ("-p", "--package"),
    "uv": ("--package",),
    **dict.fromkeys(("pnpm", "bun", "turbo"), ("--filter", "-F")),
    "yarn": ("workspace",),
}
_NAME = re.compile(r"(?:@[\w-]+/)?[a-z][\w-]+")


def lost_packages(snapshot: Snapshot) -> Iterator[Stale]:
    manifests = snapshot.repo.manifests.all
    known = {each.name for each in manifests} | {each.name for each in snapshot.repo.manifests.dependencies}
    named = [each for each in (*snapshot.ledger.claims(Label), *_picked(snapshot)) if each.location.text not in known]
    absent = snapshot.absent_names({each.location.text for each in named}, test_data=False) if manifests else set()
    snapshot.repo.history.expect(absent)
    for claim in (each for each in named if each.location.text in absent and can_judge(each)):
        if stale := _gone(snapshot, claim):
            yield stale


def _picked(snapshot: Snapshot) -> Iterator[Invocation]:
    for claim in snapshot.ledger.claims(Invocation):
        for option, word in pairwise(claim.words) if claim.program in _PICKING else ():
            if option.text in _PICKING[claim.program] and _NAME.fullmatch(word.text):
                yield claim.at(word)


def _gone(snapshot: Snapshot, claim: Claim) -> Stale | None:
    history, name, commit = snapshot.repo.history, claim.location.text, witness(snapshot, claim)
    then = (
        history.documents_at((commit, path) for path in history.files_with(name, commit, is_manifest)) if commit else ()
    )
    old = next((each.path for each in then if parse_manifest(each).name == name), None)
    # A package goes on being called by its folder's name.
    if old is None or snapshot.tree.listing.named(name):
        return None
    if any(str(folder) in snapshot.tree.listing.files for folder in PurePosixPath(old).parents):
        return None  # its folder has become a submodule
    paths = snapshot.repo.moves.trail(old)
    in_head = old in history.files_with(name, snapshot.tree.head or "", is_manifest)
    when = departure(snapshot, name, paths, in_head=in_head, after=commit)
    new = next((each.name for each in snapshot.repo.manifests.all if each.path == paths[-1]), None)
    if new is None:
        return Stale(claim, name, f"The package `{name}` is gone: {old} was deleted {when}.", left=when)
    edit, message = Edit(claim.entry.document, claim.span, new), f"The package `{name}` was renamed to `{new}` {when}."
    return Stale(claim, name, message, update=edit, title=f"Change to {new}", left=when, is_renamed=True)
