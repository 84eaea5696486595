"""Which file a note means by a path. Notes spell paths from the root, from their own folder, or from a package."""

import posixpath
from functools import lru_cache

from stilltrue.claims.references import PathReference
from stilltrue.repo.listing import PathIndex
from stilltrue.text.edits import Edit

MAX_PARTS_FORGOTTEN = 2


def candidates(claim: PathReference) -> tuple[str, ...]:
    """The whole paths that it could stand for, likeliest first."""
    note = claim.entry.note
    beside = note.path.rpartition("/")[0]
    return joined((beside, "") if claim.is_link else (note.folder, "", beside), claim.path)


@lru_cache(maxsize=8192)
def joined(bases: tuple[str, ...], written: str) -> tuple[str, ...]:
    paths = [posixpath.normpath(posixpath.join(base, written.lstrip("/"))) for base in bases]
    return tuple(path for path in dict.fromkeys(paths) if not path.startswith("..") and path != ".")


def resolve(claim: PathReference, index: PathIndex) -> str | None:
    if found := next((path for path in candidates(claim) if path in index), None):
        return found
    tail = posixpath.normpath(claim.path).lstrip("/")
    if claim.is_link or tail.startswith(".."):
        return None
    matches = index.ending_with(tail)
    top, _, rest = tail.partition("/")
    # A drawing often starts with the project's own folder, under any name.
    if (
        not matches
        and claim.drawn_under
        and top not in index.folders
        and f"{claim.entry.note.folder}{top}" not in index.folders
        and claim.drawn_root
    ):
        matches = [rest] if rest in index else index.ending_with(rest)
    folder = claim.entry.note.folder
    return min(matches, key=lambda path: (not path.startswith(folder), len(path)), default=None)


def shorthand_for(path: str, index: PathIndex) -> str | None:
    """The one real path that has these parts in this order, with the same first and last."""
    parts = path.split("/")
    found = [real for real in index.named(parts[-1]) if real.startswith(f"{parts[0]}/") and in_order(parts, real)]
    # Many packages have a `ui` or a `utils`, so a folder may lack only one part.
    is_near = len(found) == 1 and (found[0] in index.files or found[0].count("/") <= len(parts))
    return found[0] if is_near and not is_abridged(path, found[0]) else None


def is_abridged(path: str, real: str) -> bool:
    """True where much is left out, as `src/main/java/org/shop/` is. That is done on purpose."""
    return real.count("/") - path.count("/") > MAX_PARTS_FORGOTTEN and path.partition("/")[0] == real.partition("/")[0]


def in_order(parts: list[str], path: str) -> bool:
    remaining = iter(path.split("/"))
    return all(part in remaining for part in parts)


def respelt(claim: PathReference, old: str, new: str) -> Edit | None:
    """The new path, spelt from where the note spelt the old one."""
    document = claim.entry.document
    written = document.slice(claim.span)
    spelt = written.removeprefix("./").rstrip("/")
    if "{" in written or "\\" in written or any(character in new for character in " \"'`|#") or "%" in written:
        return None
    if claim.is_link and not written.startswith("/"):
        text = posixpath.relpath(new, posixpath.dirname(document.path) or ".")
    elif old.endswith(spelt) and new.startswith(base := old.removesuffix(spelt)):
        text = new.removeprefix(base)
    elif claim.drawn_under or claim.is_link:
        return None
    else:
        text = new
    prefix = "./" if written.startswith("./") and not text.startswith("..") else ""
    return Edit(document, claim.span, prefix + text + ("/" if written.endswith("/") else ""))
