"""Which names the repository's files still hold, outside prose and comments."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from stilltrue.repo.code import Code
from stilltrue.repo.code.corpus import names_in
from stilltrue.repo.listing import is_vendored
from stilltrue.repo.tree import MAX_FILE_BYTES, Stamp, Tree
from stilltrue.text.stopping import stop_if_asked

_PROSE_ENDINGS = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".log", ".jsonl", ".patch", ".diff")
_NOT_TEXT_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".woff", ".woff2", ".ttf")
_NAME_BYTE = re.compile(rb"[\w$]")
# Only what is plainly a comment. A name that is left in a string or a docstring counts as still there.
_COMMENT_BEFORE = re.compile(rb"^\s*(?:#(?![\[!a-z])|//|/?\*|--\s|<!--)|^[^\"'`]*\s(?:#|//)\s")
# Cutting a file into words costs as much as about this many searches.
_SEARCHES_PER_CUT = 16

Stamps = dict[str, Stamp]


class _Search(NamedTuple):
    """The files that were searched for a name, and the first that held it."""

    files: Stamps
    holder: str | None = None


def absent_names(
    tree: Tree, code: Code, names: Collection[str], notes: frozenset[str], passed_over: Callable[[str], bool] | None
) -> set[str]:
    """A saved file is searched for a name once, until it changes. Source files are never `passed_over`."""
    if not names:
        return set()
    edited = frozenset(path for path in tree.unsaved if _holds_code(path) and path not in notes)
    left_out = notes | edited
    files = tree.memo.get(
        ("searched files", passed_over),
        (tree.generation, left_out),
        lambda: _in_search_order(tree, code, left_out, passed_over),
    )
    searches: dict[str, _Search] = tree.memo.get(("name searches", passed_over), None, dict)
    absent = _absent_on_disk(tree, code, files, names, searches)
    unsaved = ((path, tree.unsaved[path].encode("utf-8", "replace")) for path in edited)
    return absent - _holders(absent, unsaved).keys()


def _absent_on_disk(
    tree: Tree, code: Code, files: Stamps, names: Collection[str], searches: dict[str, _Search]
) -> set[str]:
    absent: set[str] = set()
    nothing: Stamps = {}
    unsettled: dict[int, tuple[Stamps, set[str]]] = {}  # by the files that are known to lack them
    for name in names:
        searched, holder = searches.get(name, _Search(nothing))
        if holder is None and searched is files:
            absent.add(name)
        elif holder is None or searched[holder] != files.get(holder):
            lacking = nothing if holder else searched
            unsettled.setdefault(id(lacking), (lacking, set()))[1].add(name)
    for lacking, wanted in unsettled.values():
        paths = (path for path, stamp in files.items() if lacking.get(path) != stamp)
        holders = _holders(wanted, _contents(tree, code, paths))
        searches.update({name: _Search(files, holders.get(name)) for name in wanted})
        absent |= wanted - holders.keys()
    return absent


def _in_search_order(
    tree: Tree, code: Code, left_out: frozenset[str], passed_over: Callable[[str], bool] | None
) -> Stamps:
    """Source files hold most names, and small files are quick to rule out."""
    source = set(code.paths)
    wanted = [
        (path not in source, stamp.size, path)
        for path, stamp in tree.stamps.items()
        if stamp.size <= MAX_FILE_BYTES and path not in left_out
        if path in source or (_holds_code(path) and not (passed_over and passed_over(path)))
    ]
    return {path: tree.stamps[path] for _, _, path in sorted(wanted)}


def _holds_code(path: str) -> bool:
    return not path.lower().endswith(_PROSE_ENDINGS + _NOT_TEXT_ENDINGS) and not is_vendored(path)


def _contents(tree: Tree, code: Code, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        stop_if_asked()
        yield path, code.corpus.saved.get(path) or tree.content(path)


def _holders(names: set[str], contents: Iterable[tuple[str, bytes]]) -> dict[str, str]:
    wanted, holders = {name.encode() for name in names}, {}
    uncut = [name for name in wanted if names_in(name) != [name]]
    for path, content in contents if wanted else ():
        is_many = len(wanted) > _SEARCHES_PER_CUT
        likely = wanted.intersection(names_in(content) + uncut) if is_many else wanted
        if held := {name for name in likely if _is_in_code(name, content)}:
            holders.update({name.decode(): path for name in held})
            if not (wanted := wanted - held):
                break
    return holders


def _is_in_code(name: bytes, content: bytes) -> bool:
    start = content.find(name)
    while start >= 0:
        end = start + len(name)
        is_whole = not _NAME_BYTE.search(content[max(0, start - 1) : start] + content[end : end + 1])
        if is_whole and not _COMMENT_BEFORE.match(
            content[max(start - 400, content.rfind(b"\n", max(0, start - 400), start) + 1) : start]
        ):
            return True
        start = content.find(name, end)
    return False
