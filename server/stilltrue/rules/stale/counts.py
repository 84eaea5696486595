"""Counts of a folder's files, and of a file's lines, against the repository."""

from collections import Counter
from collections.abc import Iterator

from stilltrue.claims.figures import Count, name_stems
from stilltrue.claims.paths import has_an_ending
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.listing import PathIndex
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import witnesses
from stilltrue.rules.stale.settings import WORDS
from stilltrue.text.edits import Edit

MAX_FOLDERS = 3
FEW = 3
MAX_GROWTH = 3
# Every edit changes a file's length, and "about 20" is no promise of 20.
NEAR_ENOUGH = 0.1
FAR_OFF = 0.2


def changed_counts(snapshot: Snapshot) -> Iterator[Stale]:
    for claim in snapshot.ledger.claims(Count):
        found = _length(snapshot, claim) if claim.of_lines else _size(snapshot, claim)
        if found:
            path, now = found
            yield Stale(
                claim,
                f"{claim.number} in {path}",
                f"`{path}` has {now} {claim.noun}, not {claim.number}.",
                update=Edit(claim.entry.document, claim.number_at, str(now)),
                title=f"Change to {now}",
            )


def _length(snapshot: Snapshot, claim: Count) -> tuple[str, int] | None:
    paths = _meant(claim, snapshot.tree.listing)
    document = snapshot.tree.read(paths[0]) if len(paths) == 1 else None
    if document is None or _is_within(claim, now := len(document.text.splitlines()), FAR_OFF):
        return None
    earlier = (snapshot.repo.history.document_at(commit, document.path) for commit in witnesses(snapshot, claim))
    was_so = any(each and _is_within(claim, len(each.text.splitlines()), NEAR_ENOUGH) for each in earlier)
    return (document.path, now) if was_so else None


def _size(snapshot: Snapshot, claim: Count) -> tuple[str, int] | None:
    """The way of counting that gave the figure then tells what the note counts."""
    listing = snapshot.tree.listing
    folders = [each for each in _meant(claim, listing) if each in listing.folders]
    named = [each for each in _called(claim, listing) if not (claim.path in listing or has_an_ending(claim.path))]
    # A note on the work counts one stretch of it, and "the two rules" are mostly two that the text has named.
    is_of_all = claim.entry.note.rulebook and (claim.of_files or claim.number > FEW or claim.location.text[0].isdigit())
    named = named if claim.path or is_of_all else []
    sizes = {
        each: _sizes_at(snapshot, None, each) for each in folders or named if claim.of_files or _is_named(claim, each)
    }
    slack = FAR_OFF * claim.is_rough
    if len(sizes) > MAX_FOLDERS or any(_is_within(claim, each["things"], slack) for each in sizes.values()):
        return None
    for commit in witnesses(snapshot, claim) if sizes else ():
        for folder, now in sizes.items():
            ways = [
                way for way, size in _sizes_at(snapshot, commit, folder).items() if _is_within(claim, size, slack / 3)
            ]
            if any(_is_within(claim, now[way], slack) for way in ways):
                return None
            if ways and now[ways[0]] * MAX_GROWTH < claim.number <= now["all files"]:
                return None  # they went into subfolders, and which of those count is not known
            # With no path, a folder that has grown out of all proportion has come to hold other things.
            if ways and now[ways[0]] and (folders or now[ways[0]] <= claim.number * MAX_GROWTH):
                return f"{folder}/", now[ways[0]]
    for folder in folders if claim.is_plain and len(folders) == 1 else ():
        if len(set((counts := sizes[folder]).values()) - {0}) == 1 and counts["things"]:
            return f"{folder}/", counts["things"]
    return None


def _is_within(claim: Count, size: int, share: float) -> bool:
    return abs(size - claim.number) <= share * claim.number


def _meant(claim: Count, listing: PathIndex) -> list[str]:
    path = claim.path.removeprefix("./").strip("/")
    exact = [each for each in (claim.entry.note.folder + path, path) if each in listing]
    return exact[:1] or (listing.ending_with(path) if path else [])


def _called(claim: Count, listing: PathIndex) -> list[str]:
    """With no path beside it, "12 commands" may count a folder of that name near the note."""
    *rest, head = claim.noun.split()
    if claim.of_files:
        names = [f"{rest[-1]}s", rest[-1]] if rest else []
    else:
        names = [] if rest and claim.number <= FEW else [head]
    here = claim.entry.note.folder
    found = (path for name in names for path in listing.named(name) if path in listing.folders)
    return [path for path in found if path.startswith(here) and path.removeprefix(here).count("/") <= 1]


def _is_named(claim: Count, folder: str) -> bool:
    """False for "5 endpoints" in `api/`, which may have five files by chance."""
    return bool(name_stems(claim.path or folder.rpartition("/")[2]) & claim.kinds)


def _sizes_at(snapshot: Snapshot, commit: str | None, folder: str) -> Counter[str]:
    index = snapshot.repo.history.files_at(commit) if commit else snapshot.tree.listing
    return snapshot.tree.memo.get(("folder sizes", commit, folder), index, lambda: _sizes(index, folder))


def _sizes(index: PathIndex, folder: str) -> Counter[str]:
    """By each way in which people count, the likeliest first."""
    below = [path[len(folder) + 1 :] for path in index.files if path.startswith(f"{folder}/")]
    below = [path for path in below if "/." not in f"/{path}"]
    files = sorted(path.replace(".yaml", ".yml") for path in below if "/" not in path)
    proper = [name for name in files if name.lower().partition(".")[0] not in WORDS["incidental"] and name[0] != "_"]
    folders = len({path.partition("/")[0] for path in below if "/" in path and path[0] != "_"})
    untested = sum(not is_test(name) for name in proper)
    sizes = Counter({"things but tests": untested + folders, "things": len(proper) + folders, "folders": folders})
    sizes.update({"proper files": len(proper), "proper files but tests": untested})
    sizes.update({"files but tests": sum(not is_test(name) for name in files)})
    sizes.update(f"proper .{name.rpartition('.')[2]}" for name in proper)
    sizes.update(f".{name.rpartition('.')[2]}" for name in files)
    sizes.update({"files": len(files), "all files": len(below)})
    return sizes
