"""Which names the repository's files still hold, outside prose and comments."""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from stilltrue.repo.listing import is_vendored
from stilltrue.repo.tree import MAX_FILE_BYTES, Tree

_PROSE_ENDINGS = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".log", ".jsonl", ".patch", ".diff")
_NOT_TEXT_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".woff", ".woff2", ".ttf")
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
_NAMES_ONLY = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(256))
# Only what is plainly a comment. A name that is left in a string or a docstring counts as still there.
_COMMENT_BEFORE = re.compile(rb"^\s*(?:#(?![\[!a-z])|//|/?\*|--\s|<!--)|^[^\"'`]*\s(?:#|//)\s")


def absent_names(tree: Tree, names: Collection[str], is_note: Callable[[str], bool]) -> set[str]:
    """The files on disk are searched for a name once, until one of them changes."""
    if not names:
        return set()
    edited = frozenset(path for path in tree.unsaved if _holds_code(path) and not is_note(path))
    stamps = tree.memo.get("code stamps", tree.generation, lambda: _stamps(tree))
    saved = {path: stamp for path, stamp in stamps.items() if path not in edited and not is_note(path)}
    on_disk: dict[str, bool] = tree.memo.get("names on disk", saved, dict)
    if unknown := {name for name in names if name not in on_disk}:
        missing = _missing(unknown, _contents(tree, saved))
        on_disk.update({name: name not in missing for name in unknown})
    unsaved = (tree.unsaved[path].encode("utf-8", "replace") for path in edited)
    return _missing({name for name in names if not on_disk[name]}, unsaved)


def _stamps(tree: Tree) -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for path in filter(_holds_code, tree.listing.ordered):
        with suppress(OSError, ValueError):
            info = os.lstat(f"{tree.root}/{path}")
            if stat.S_ISREG(info.st_mode) and info.st_size <= MAX_FILE_BYTES:
                stamps[path] = (info.st_mtime_ns, info.st_ctime_ns, info.st_size)
    return stamps


def _holds_code(path: str) -> bool:
    return not path.lower().endswith(_PROSE_ENDINGS + _NOT_TEXT_ENDINGS) and not is_vendored(path)


def _contents(tree: Tree, paths: Iterable[str]) -> Iterator[bytes]:
    for path in paths:
        with suppress(OSError):
            yield (tree.root / path).read_bytes()


def _missing(names: set[str], contents: Iterable[bytes]) -> set[str]:
    wanted = {name.encode() for name in names}
    for content in contents if wanted else ():
        # Cutting a file into words costs as much as about thirty searches.
        held = wanted.intersection(content.translate(_NAMES_ONLY).split()) if len(wanted) > 30 else wanted
        wanted = wanted - {name for name in held if _is_in_code(name, content)}
        if not wanted:
            break
    return {name.decode() for name in wanted}


def _is_in_code(name: bytes, content: bytes) -> bool:
    start = content.find(name)
    while start >= 0:
        end = start + len(name)
        is_whole = not (content[max(0, start - 1) : start] + content[end : end + 1]).translate(_NAMES_ONLY).strip()
        if is_whole and not _COMMENT_BEFORE.match(
            content[max(start - 400, content.rfind(b"\n", 0, start) + 1) : start]
        ):
            return True
        start = content.find(name, end)
    return False
