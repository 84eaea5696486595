"""Links to a heading that the page does not have."""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.claims.readers.paths import HeadingReference
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_a_skills_reference
from stilltrue.notes.blocks import read_blocks
from stilltrue.notes.model import Shape
from stilltrue.rules.stale.path_lookup import joined
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import witness
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit
from stilltrue.text.errors import UnreadableError

# Line numbers, a heading that a site's generator includes, and what every browser knows.
_NO_HEADING = re.compile(r"L?\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|readme|.*[:=./].*")
_INCLUDES = re.compile(r"^(?::::|--8<--|\{[{%!]|import .* from )", re.MULTILINE)


def lost_headings(snapshot: Snapshot) -> Iterator[Stale]:
    # A skill's other pages are often converted papers and manuals, with anchors of their own kind.
    claims = snapshot.ledger.claims(HeadingReference)
    for claim in (each for each in claims if each.page or not is_a_skills_reference(each.entry.note)):
        own = claim.entry.note.path
        paths = joined((own.rpartition("/")[0], ""), claim.page) if claim.page else (own,)
        page = next((snapshot.tree.read(path) for path in paths if path in snapshot.tree.listing.files), None)
        if page is None or _NO_HEADING.fullmatch(claim.anchor) or _leads_somewhere(claim.anchor, page):
            continue
        message = f"{page.path} has no heading for `#{claim.anchor}`."
        cause = f"{page.path}#{claim.anchor}"
        if new := _renamed(snapshot, claim, page):
            edit = Edit(claim.entry.document, claim.span, new)
            yield Stale(claim, cause, f"{message} It is `#{new}` now.", update=edit, title=f"Change to #{new}")
        else:
            yield Stale(claim, cause, message)


@lru_cache(maxsize=256)  # every check asks again
def _leads_somewhere(anchor: str, page: Document) -> bool:
    """Sites differ in how they spell a heading, so only letters and digits are compared."""
    known = {_letters(each) for each in _anchors(page.text)}
    is_explicit = re.search(rf"""(?:(?:id|name)=["']?|\{{[: ]*#|^\(){re.escape(anchor)}""", page.text, re.I | re.M)
    forms = (anchor, re.sub(r"[-_]\d+$", "", anchor.removeprefix("user-content-")))
    return not known or not known.isdisjoint(map(_letters, forms)) or bool(is_explicit or _INCLUDES.search(page.text))


def _renamed(snapshot: Snapshot, claim: HeadingReference, page: Document) -> str | None:
    """The new heading in the old one's place, if the page has as many as it had."""
    commit = witness(snapshot, claim)
    then = snapshot.repo.history.document_at(commit, page.path) if commit else None
    before, after = _anchors(then.text) if then else (), _anchors(page.text)
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return next((new for old, new in pairs if _letters(old) == _letters(claim.anchor) and new not in before), None)


@lru_cache(maxsize=32)
def _anchors(text: str) -> tuple[str, ...]:
    """As GitHub spells them. Empty for a page that cannot be read."""
    try:
        titles = [block.prose.plain for block in read_blocks(text).blocks if block.shape is Shape.HEADING]
    except UnreadableError:
        return ()
    titles += re.findall(r"<h[1-6][^>]*>([^<]+)", text)
    return tuple(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)


def _letters(anchor: str) -> str:
    return "".join(filter(str.isalnum, anchor.lower()))
