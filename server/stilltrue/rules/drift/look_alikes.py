"""The words in the code that are like a canonical name. No parser is needed."""

import re
from collections.abc import Collection
from dataclasses import astuple

from stilltrue.claims.conventions import Name
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code.corpus import Corpus, names_in
from stilltrue.rules.drift.canon import Canon
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.recording import Recording
from stilltrue.store.cache import digest

_IDENTIFIER = re.compile(r"(?<![\w$])(?:[^\W\d]|\$)[\w$]{2,63}(?![\w$])")


def look_alikes(snapshot: Snapshot) -> set[str]:
    """A word that is older than the note may stay, so only the files that have changed since are searched.

    The names that are being written have a search of their own, which is a short one.
    """
    tree, repo = snapshot.tree, snapshot.repo
    commits = {claim: Recording(snapshot, claim).commit or "" for claim in snapshot.ledger.claims(Name)}
    if tree.head is None:
        return _among(snapshot, "all", list(commits), repo.code.paths)
    older = {claim: commit for claim, commit in commits.items() if commit != tree.head}
    edited = repo.change.uncommitted | tree.listing.unwatched
    found = _among(snapshot, "new", [claim for claim in commits if claim not in older], edited)
    if older:
        found |= _among(snapshot, "older", list(older), edited | repo.history.changed_after(set(older.values())))
    return found


def _among(snapshot: Snapshot, label: str, claims: list[Name], paths: Collection[str]) -> set[str]:
    if not claims:
        return set()
    canon, by_scope = Canon(snapshot, (label, claims)), {claim.scope: claim for claim in claims}
    seen: set[bytes] = set()
    alike: dict[bytes, list[str]] = {}

    def read(path: str, data: bytes) -> list[str]:
        """Files share most of their words, so each is compared once."""
        words = set(names_in(data) if any(governs(claim, path) for claim in by_scope.values()) else ())
        for word in (new := words - seen):
            if names := list(filter(canon.likeness, _IDENTIFIER.findall(word.decode("utf-8", "replace")))):
                alike[word] = names
        seen.update(new)
        return sorted({name for word in alike.keys() & words for name in alike[word]})

    scopes = [[sorted(map(str, it)) if isinstance(it, frozenset) else it for it in astuple(each)] for each in by_scope]
    basis = digest(repr((sorted(canon.claims), sorted(name for each in claims for name in each.ruled_out), scopes)))
    sources = tuple(filter(frozenset(paths).__contains__, snapshot.repo.code.paths))
    return set().union(*Corpus(snapshot.tree, f"{label} names", sources).scan(f"like {basis}", read).values())
