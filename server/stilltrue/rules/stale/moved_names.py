"""A sentence names a definition with its file. The file is still there, and the definition has left it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.references import PathReference, SymbolReference
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Role
from stilltrue.repo.code import spans_of
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS, SETTINGS_ENDINGS, declaration
from stilltrue.repo.code.mentions import is_mentioned
from stilltrue.repo.manifests import is_manifest
from stilltrue.rules.stale.name_lookup import definition_in
from stilltrue.rules.stale.path_lookup import resolve, respelt
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import can_judge, witness
from stilltrue.text.document import Document, Span


def moved_names(snapshot: Snapshot) -> Iterator[Stale]:
    files: dict[Entry, list[PathReference]] = {}
    for path in snapshot.ledger.claims(PathReference):
        if (
            path.path.endswith(PROGRAM_ENDINGS + SETTINGS_ENDINGS)
            and path.entry.note.role is Role.STANDING
            and can_judge(path)
        ):
            files.setdefault(path.entry, []).append(path)
    names: dict[Entry, list[SymbolReference]] = {}
    for claim in snapshot.ledger.claims(SymbolReference):
        names.setdefault(claim.entry, []).append(claim)
    for entry, paths in files.items():
        for claim in names.get(entry, ()):
            # In a table, the name and its file are in different cells.
            beside = [each for each in paths if entry.passages[0].cells or each.sentence == claim.sentence]
            if beside and (stale := _moved(snapshot, claim, beside, is_alone=len(names[entry]) == 1)):
                yield stale


def _moved(snapshot: Snapshot, claim: SymbolReference, beside: list[PathReference], *, is_alone: bool) -> Stale | None:
    tree, history, name = snapshot.tree, snapshot.repo.history, claim.name
    # A plain word is mostly a field, which is used far from where it is first set.
    is_plain = name.isalpha() and name.islower() and f"{name}(" not in claim.sentence.text
    path = min(beside, key=lambda each: abs(each.span.start - claim.span.start))
    old = resolve(path, tree.listing)
    if not old or (is_plain and not old.endswith(SETTINGS_ENDINGS)):
        return None
    if not {"calls", "called"}.isdisjoint(claim.sentence.keys):  # the file may be where it is called
        return None
    # `models.py` may stand for several files.
    meant = {each for path in beside for each in (resolve(path, tree.listing), *tree.listing.ending_with(path.path))}
    documents = {path: document for path in meant if path and (document := tree.read(path))}
    if len(documents) < len(meant - {None}) or any(_still_offers(snapshot, each, name) for each in documents.values()):
        return None
    commit = witness(snapshot, claim)
    then = history.document_at(commit, old) if commit else None
    # Parsing is slow, and a definition cannot have left a file that has all its lines still.
    if then is None or not _has_lost_a_line(snapshot, name, then, documents[old]):
        return None
    if any(_definition(snapshot, each, name) for each in documents.values()) or not _definition(snapshot, then, name):
        return None
    if old.endswith(SETTINGS_ENDINGS):
        is_lost = is_alone and len(beside) == 1 and not is_manifest(old)
        return Stale(claim, name, f"{old} no longer has the key `{name}`.") if is_lost else None
    holders = snapshot.repo.code.programs_holding(name)
    others = filter(None, (tree.read(each) for each in holders if is_test(each) == is_test(old)))
    homes = [each.at(span) for each in others if (span := _definition(snapshot, each, name))]
    if len(homes) != 1 or homes[0].path in meant:
        return None
    new = homes[0]
    # A namesake that was there all along is not where it went.
    if (earlier := history.document_at(commit or "", new.path)) and _definition(snapshot, earlier, name):
        return None
    return Stale(
        claim,
        f"{name} in {old}",
        f"`{name}` has moved to {new.path}, out of {old}.",
        evidence=(Related(new.document.at(Span(new.span.start, new.span.start + len(name))), "It is defined here."),),
        update=respelt(path, old, new.path) if is_alone and len(beside) == 1 else None,
        title=f"Change to {new.path}",
    )


def _has_lost_a_line(snapshot: Snapshot, name: str, then: Document, now: Document) -> bool:
    def lines(document: Document) -> Counter[str]:
        return Counter(document.line_text(document.line_of(span.start)) for span in spans_of(name, document.text))

    return snapshot.tree.memo.get(("lost a line", name, then), now, lambda: bool(lines(then) - lines(now)))


def _definition(snapshot: Snapshot, document: Document, name: str) -> Span | None:
    span = snapshot.tree.fact(f"definition of {name}", document, partial(definition_in, document, name))
    return span and Span(*span)


def _still_offers(snapshot: Snapshot, document: Document, name: str) -> bool:
    return bool(snapshot.tree.fact(f"offers {name}", document, partial(_offers, document, name)))


def _offers(document: Document, name: str) -> bool:
    """True if the file plainly defines the name or passes it on, and false if it may only call it."""
    if not is_mentioned(name.encode(), document.path, document.text.encode("utf-8", "replace")):
        return bool(re.search(r"^(?:export \*|from \S+ import \*|pub use .*\*)", document.text, re.MULTILINE))
    is_called = any(document.text.startswith("(", span.end) for span in spans_of(name, document.text))
    return not is_called or bool(declaration(document, name))
