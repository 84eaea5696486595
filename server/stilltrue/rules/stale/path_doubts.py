"""Why a note may be right to name a path that the repository has lost."""

import posixpath

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.mentions import is_put_elsewhere
from stilltrue.claims.references import PathReference
from stilltrue.claims.samples import is_a_sample, is_made_by_the_note
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach, Role, Shape
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS
from stilltrue.repo.listing import is_vendored
from stilltrue.repo.moves import KEEPERS
from stilltrue.rules.stale.path_lookup import candidates, resolve
from stilltrue.rules.stale.reporting import can_judge, may_tell_of_the_past

MAX_DEPARTURES = 2


def doubts_about(snapshot: Snapshot, claim: PathReference, old: str, new: str | None) -> Doubts:
    """`old` is the path that was there, and `new` where it went, if anywhere."""
    is_an_example = is_a_sample(claim) or _is_one_of_many_prefixes(snapshot, claim)
    return (
        Doubt.EXAMPLE.when(
            is_an_example or (new is None and (is_made_by_the_note(claim) or _is_an_output(snapshot, old)))
        )
        | Doubt.MAY_BE_ELSEWHERE.when(_may_be_another(snapshot, claim, old, is_deleted=new is None))
        | Doubt.FOREIGN.when(may_tell_of_the_past(claim) if new else not can_judge(claim))
    )


def is_loosely_named(snapshot: Snapshot, claim: PathReference, old: str, new: str | None, *, is_listed: bool) -> bool:
    """True where it may be another place of that name, or a folder that is only empty."""
    if claim.is_link:
        return False
    path, folder, history = posixpath.normpath(claim.path).strip("/"), claim.entry.note.folder, snapshot.repo.history
    if not (old.startswith(folder) or old in candidates(claim)):
        return True
    if new is None and "/" not in path and path.endswith(".md") and not (claim.inventory and claim.entry.note.rulebook):
        return True  # pages of one name are kept in many places, and are put away when their work is done
    below = () if old in history.departed.files else history.departures_below(old)
    is_a_folder = bool(below)
    # One that held documents or data, and no program, may fill again.
    if is_a_folder and new is None and not any(each.endswith(PROGRAM_ENDINGS) for each in below):
        return True
    if claim.entry.passage_at(claim.span).shape is not Shape.CODE:
        return is_a_folder and "/" not in path and not is_listed
    # Under a name that no folder has, a drawing may be a model for any project.
    is_under_another_name = claim.drawn_root and not f"/{old}".endswith(f"/{path}")
    return is_under_another_name and (
        (is_a_folder and not is_listed) or old.removeprefix(folder) != path.partition("/")[2]
    )


def _may_be_another(snapshot: Snapshot, claim: PathReference, old: str, *, is_deleted: bool) -> bool:
    note, written, is_bare = claim.entry.note, claim.location.text, "/" not in claim.path.strip("/")
    if ".local" in posixpath.basename(old):  # each clone has its own
        return True
    # A skill is often the manual of a tool, with that tool's file names and sample trees.
    if note.reach is Reach.GUIDE and (claim.drawn_root or is_bare):
        return True
    if is_deleted and (is_a_tools_state(old) or (note.role is Role.LOG and is_bare)):
        return True
    if is_bare and (is_put_elsewhere(claim) or _is_looked_for(snapshot, claim.path)):
        return True
    # A test runner takes part of a file's name.
    if is_bare and claim.is_an_argument and any(each.endswith(claim.path) for each in snapshot.tree.listing.files):
        return True
    if "\\" in written and "." not in written and "composer.json" in snapshot.tree.listing:  # a PHP namespace
        return True
    # `actions/setup-go` ends the path of a local action that is gone, and workflows still name the published one.
    is_a_tail = old not in candidates(claim) and "/" in written.rstrip("/") and not posixpath.splitext(claim.path)[1]
    return is_a_tail and (is_vendored(f"{old}/") or not snapshot.absent_names([written]))


def _is_one_of_many_prefixes(snapshot: Snapshot, claim: PathReference) -> bool:
    """`docs/` beside `feat/` and `fix/`, which never were folders, is how a branch's name begins."""
    others = (each for each in snapshot.ledger.claims_of(claim.entry) if isinstance(each, PathReference))
    bare = [each for each in others if each.sentence == claim.sentence and each.path.find("/") == len(each.path) - 1]
    known = (snapshot.tree.listing, snapshot.repo.history.departed)
    unknown = [each for each in bare if not any(resolve(each, index) for index in known)]
    return claim in bare and len(unknown) > max(1, len(bare) / 2)


def _is_looked_for(snapshot: Snapshot, name: str) -> bool:
    """True for a file or folder that the code still opens by that name, perhaps in its users' folders."""
    name = name.strip("/")
    return not name.isalpha() and not snapshot.absent_names([name], holds=_is_a_string)


def _is_a_string(name: bytes, path: str, content: bytes) -> bool:
    return path.endswith(PROGRAM_ENDINGS) and (b'"%s"' % name in content or b"'%s'" % name in content)


def _is_an_output(snapshot: Snapshot, path: str) -> bool:
    """True for a file that comes and goes, and for a folder that git only held open, or whose files it now ignores."""
    history = snapshot.repo.history
    if not (below := history.departures_below(path)):
        return history.times_deleted(path) > MAX_DEPARTURES
    return all(each.endswith(KEEPERS) for each in below) or bool(snapshot.tree.ignored(below))


def is_a_tools_state(path: str) -> bool:
    """What a tool keeps in its hidden folder comes and goes."""
    return (
        path.startswith(".") and "/" in path and not path.startswith(".github/") and not path.endswith((".md", ".mdc"))
    )
