"""Paths that the history never had, and that a note about today plainly relies on."""

import posixpath

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.mentions import is_left_open
from stilltrue.claims.references import PathReference
from stilltrue.claims.samples import is_a_sample
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Shape
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS
from stilltrue.repo.code.languages import language_for
from stilltrue.rules.stale.path_doubts import is_a_tools_state
from stilltrue.rules.stale.path_lookup import candidates, is_abridged, resolve, respelt, shorthand_for
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reliance import describes_today, is_plainly_meant
from stilltrue.rules.stale.reporting import PLACEHOLDER, can_judge
from stilltrue.text.document import Span

MAX_BARE_WORDS = 12


def never_was(snapshot: Snapshot, claim: PathReference) -> Stale | None:
    listing = snapshot.tree.listing
    path = claim.path.removeprefix("./").rstrip("/")
    is_ours = "/" in path and any(
        f"{folder}{path.partition('/')[0]}" in listing.folders for folder in ("", claim.entry.note.folder)
    )
    # `/assets/app.js` is an address, where no file was ever there.
    is_an_address = claim.entry.document.text[claim.span.start - 1] == "/" and not claim.is_link
    if not describes_today(claim) or not (is_ours or claim.is_link) or is_an_address or is_a_sample(claim):
        return None
    # `table[key](value)` is code. A link with no ending and no first part here is copied from elsewhere.
    is_foreign = claim.path.lstrip("/").partition("/")[0] not in listing.folders and path[:1] != "."
    if not is_ours and is_foreign and "." not in path and not path.isupper():
        return None
    is_plain = not (claim.drawn_under or claim.is_link or claim.is_an_argument or Doubt.BACKGROUND in claim.doubts)
    if is_ours and is_plain and (real := shorthand_for(path, listing)):
        if real not in listing.files and not snapshot.absent_names([path]):
            return None  # the code imports it by that name
        message = f"`{claim.path}` does not exist. The nearest path is `{real}`."
        return Stale(claim, path, message, frozenset(), (), respelt(claim, path, real), f"Change to {real}")
    # Before the first commit, a note often tells of files to come.
    if PLACEHOLDER.search(claim.path) or not (claim.is_link or snapshot.tree.head or snapshot.repo.history.is_missing):
        return None
    is_relied_on = snapshot.repo.history.is_missing and _is_plainly_relied_on(snapshot, claim)
    # A whole command in a block is run as it stands. One in a sentence shows how it is used.
    shows_a_use = claim.is_an_argument or is_test(posixpath.basename(path))
    is_loose = Doubt.LONG in claim.doubts or (shows_a_use and claim.entry.shape is not Shape.CODE)
    namesakes = listing.named(posixpath.basename(path)) if claim.is_link or not is_loose else []
    # Each tool has its own `settings.json`.
    if any(is_abridged(path, each) or (is_a_tools_state(path) and is_a_tools_state(each)) for each in namesakes):
        return None
    real = namesakes[0] if len(namesakes) == 1 and namesakes[0] in listing.files and not claim.drawn_under else None
    if not is_relied_on and not (
        (real or _is_plainly_relied_on(snapshot, claim)) and is_plainly_meant(snapshot, claim)
    ):
        return None
    if real:
        message = f"`{claim.path}` does not exist. The only file of that name is `{real}`."
        return Stale(claim, path, message, frozenset(), (), respelt(claim, path, real), f"Change to {real}")
    return Stale(claim, path, f"`{claim.path}` does not exist.")


def never_was_but_listed(snapshot: Snapshot, claim: PathReference) -> Stale | None:
    """For a source file among real ones. Anything else may be made when the project runs, or is set up."""
    path, history = claim.path.removeprefix("./"), snapshot.repo.history
    if not path.endswith(PROGRAM_ENDINGS) or is_a_sample(claim) or not snapshot.tree.head or is_left_open(claim):
        return None
    name = posixpath.basename(path)
    if resolve(claim, history.departed) or is_test(name):  # a drawing of tests shows how they are laid out
        return None
    if namesakes := snapshot.tree.listing.named(name):
        is_misplaced = len(namesakes) == 1 and claim.drawn_under and not is_abridged(path, namesakes[0])
        is_below = is_misplaced and f"/{claim.drawn_under}" in f"/{namesakes[0]}"
        message = f"`{claim.path}` does not exist. The only file of that name is `{namesakes[0]}`."
        return Stale(claim, path, message) if is_below else None
    if not snapshot.absent_names([name]):
        return None
    return Stale(claim, path, f"`{claim.path}` does not exist.")


def _is_plainly_relied_on(snapshot: Snapshot, claim: PathReference) -> bool:
    """With nothing in the history, only the wording tells a missing file from an example, or another project's."""
    entry, passage = claim.entry, claim.entry.passage_at(claim.span)
    is_prose = not claim.drawn_under and passage.shape is not Shape.CODE
    if not is_prose or Doubt.BACKGROUND in claim.doubts or not can_judge(claim):
        return False
    if claim.is_link:
        return not claim.path.startswith("~")
    if claim.may_be_to_come or claim.is_an_argument or is_test(posixpath.basename(claim.path)):  # these stand for any
        return False
    if language_for(claim.path):
        is_in_a_folder = any(posixpath.dirname(each) in snapshot.tree.listing for each in candidates(claim))
        return Doubt.LONG not in claim.doubts and (is_in_a_folder or Doubt.ASIDE not in claim.doubts)
    # Git keeps no empty folder, and `internal/logger.New` is a name in a package.
    is_a_file = posixpath.splitext(claim.path)[1].islower() and not is_a_tools_state(claim.path)
    is_quoted = entry.document.slice(Span(claim.span.start - 1, claim.span.end + 1)) == f"`{claim.location.text}`"
    is_bare = entry.note.english and len(passage.prose.text.split()) <= MAX_BARE_WORDS
    return is_a_file and is_quoted and is_bare
