"""What the rules about the repository share: one finding a cause and file, and the ways to mend a note."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.claims.passing import PassingMention
from stilltrue.claims.references import LinkReference, Reference
from stilltrue.claims.scope import is_test
from stilltrue.engine.confidence import is_hopeless
from stilltrue.engine.finding import Finding, Fix, Related
from stilltrue.engine.marking import strike, supersede
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_survey
from stilltrue.notes.links import is_keyed_by_its_text
from stilltrue.notes.model import Entry, Kind, Role, Shape
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.repo.history import Commit
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.place_doubts import doubts_about_place
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit

R = TypeVar("R", bound=Reference)
MAX_APART = 5
PLACEHOLDER = re.compile(
    r"[][<>{}*]|\.\.\.|\d-\d\.|path/to/|\.wiki/|YYYY|XXX|xxx|NNN|\bMy[A-Z]|(?:N|[-_/]n)ame\.|(?i:(?<![a-z])(?:my|your|foo|bar|example)(?![a-z]))"
)


def stale_findings(snapshot: Snapshot, rule: str, places: Iterable[Stale]) -> Iterator[Finding]:
    doubted = (place._replace(doubts=doubts_about_place(snapshot, place)) for place in places)
    for group in _grouped([place for place in doubted if not is_hopeless(place.doubts)]):
        by_span = {place.claim.span: place for place in reversed(group)}
        found = sorted(by_span.values(), key=lambda place: place.claim.span)
        found = [place for place in found if not place.doubts] or found
        # Links that share a definition are one place, in several sentences.
        spans = {place.claim.span for place in found}
        uses = [place.claim for place in group if place.claim.span in spans]
        first, *rest = found
        others = len({place.cause for place in found}) - 1
        yield Finding(
            rule=rule,
            doubts=first.doubts,
            message=first.message + (f" The same goes for {others} more." if others else ""),
            advice="Update the note, or the repository.",
            at=first.claim.location,
            key=(first.cause,),
            related=(
                *first.evidence,
                *(Related(place.claim.location, _also(first, place), again=True) for place in rest),
            ),
            fixes=_fixes(found, uses, first.doubts),
        )


def _grouped(places: list[Stale]) -> Iterable[list[Stale]]:
    """What one commit took from a note is one fault, if it is much. A survey of the code is made anew as a whole."""

    def batch(place: Stale) -> Hashable:
        return place.claim.entry.note, place.left, place.update is None

    sizes = Counter(key for key, _ in {(batch(place), place.cause) for place in places if place.left})
    groups: dict[Hashable, list[Stale]] = {}
    for place in places:
        entry = place.claim.entry
        is_one_fault = sizes[batch(place)] > (0 if entry.shape is Shape.FILE else MAX_APART)
        own = batch(place) if is_one_fault else (entry.note, place.event or place.cause)
        groups.setdefault(entry.note if is_survey(entry.note) else own, []).append(place)
    return groups.values()


def _also(first: Stale, place: Stale) -> str:
    return "Here too." if place.cause == first.cause else f"`{place.cause}` went with it."


def can_judge(claim: Claim) -> bool:
    """In another language only a rulebook or a drawing is known to describe today."""
    note = claim.entry.note
    return note.english or note.rulebook or claim.entry.shape is Shape.CODE


def is_understood(claim: Claim) -> bool:
    """True where no unread word can turn it round: in English, in a code block, and for a link."""
    return claim.entry.note.english or claim.entry.shape is Shape.CODE or isinstance(claim, LinkReference)


def may_tell_of_the_past(claim: Claim) -> bool:
    """True in a log or a plan in another language, where even a rename needs no edit if the line is a record."""
    return not can_judge(claim) and claim.entry.note.role is not Role.STANDING


def is_lasting(source: Source, definition: Definition) -> bool:
    """False for a local name, and for a key of an object that a function builds, which is mostly a library's option."""
    if definition.kind is not SymbolKind.FIELD or source.language.family != "javascript":
        return not definition.local
    if is_test(source.path) or ".config." in source.path:  # a mock's keys, like a tool's, are another's names
        return False
    is_key = source.document.slice(definition.whole).startswith(f"{definition.name}:")
    callables = (each for each in source.definitions if each.kind in (SymbolKind.FUNCTION, SymbolKind.METHOD))
    return not (is_key and any(each.whole.covers(definition.span) for each in callables))


def named_in_passing(snapshot: Snapshot, kind: type[R]) -> list[R]:
    return [each.of for each in snapshot.ledger.claims(PassingMention) if isinstance(each.of, kind)]


def witness(snapshot: Snapshot, claim: Claim) -> str | None:
    """The commit at which a claim should have been true: the one that wrote it, or HEAD for a new line."""
    written = snapshot.repo.history.written_in(claim.location)
    return written.sha if written else snapshot.tree.head


def witnesses(snapshot: Snapshot, claim: Claim) -> Iterator[str]:
    """A note about today is rewritten often, and carries old names along: the commit that brought one in counts too."""
    latest = witness(snapshot, claim)
    yield from filter(None, [latest])
    # A sentence that was written after the name had gone may be about its going, unless it is short and understood.
    is_clear = Doubt.LONG not in claim.doubts and is_understood(claim) and Doubt.IN_PASSING not in claim.doubts
    if claim.entry.note.role is Role.STANDING and is_clear:
        first = snapshot.repo.history.first_mention(claim.location.text, claim.entry.note.path)
        if first and first.sha != latest:
            yield first.sha


def stood_before(snapshot: Snapshot, claim: Claim, commit: Commit) -> bool:
    written = snapshot.repo.history.written_in(claim.location)
    return written is not None and written.time < commit.time


def _fixes(places: Sequence[Stale], uses: Sequence[Claim], doubts: Doubts) -> Callable[[], Iterator[Fix]]:
    def fixes() -> Iterator[Fix]:
        updates = tuple(place.update for place in places if place.update)
        if len(updates) == len(places):
            more = len({place.title for place in places}) - 1
            title = places[0].title + (f", and follow {more} more" if more else "")
            keys = tuple(edit for place in places for edit in _keeping_links(place))
            yield Fix(title, updates + keys, safe=not doubts and all(place.safe for place in places))
        removals = {claim.sentence.span: _removal(claim) for claim in uses}
        if all(edits for _, edits in removals.values()):
            titles = {title for title, _ in removals.values()}
            edits = tuple(edit for _, each in removals.values() for edit in each)
            yield Fix(titles.pop() if len(titles) == 1 else "Retire what names it", edits)

    return fixes


def _keeping_links(place: Stale) -> Iterator[Edit]:
    """`[old]` finds its definition by its text, so with a new text it becomes `[new][old]`."""
    document = place.claim.entry.document
    for link in place.claim.entry.passage_at(place.claim.sentence.span).links:
        source = document.slice(link.label)
        if place.update and link.label.covers(place.update.span) and is_keyed_by_its_text(source):
            text = source.removesuffix("[]")
            yield Edit(document, Span(link.label.start + len(text), link.label.end), text.removeprefix("!"))


def _removal(claim: Claim) -> tuple[str, tuple[Edit, ...]]:
    """Only a line that says nothing else is deleted. Other text is struck through or marked, and stays."""
    entry, document = claim.entry, claim.entry.document
    passage = entry.passage_at(claim.sentence.span)
    if passage.shape is Shape.CODE:
        return "Remove the line", (Edit(document, document.whole_lines(claim.span), ""),)
    if entry.shape is Shape.VALUE:
        return "Mark it as superseded", supersede(entry)
    if entry.kind is Kind.DECISION and claim.sentence.span.overlaps(entry.title.span):
        return "Mark the decision as superseded", supersede(entry)
    is_whole_item = entry.shape is Shape.ITEM and len(entry.passages) == 1 and len(passage.prose.sentences) == 1
    if is_whole_item and not any(_depends_on(other, entry) for other in entry.note.entries if other is not entry):
        return "Remove the item", (Edit(document, document.whole_lines(entry.span), ""),)
    return "Strike the sentence through", strike(entry, claim.sentence.span)


def _depends_on(other: Entry, item: Entry) -> bool:
    """True if it is nested in the item, or has a link that the item defines."""
    links = (link for passage in other.passages for link in passage.links)
    return other.parent is item or any(item.span.covers(link.span) for link in links)
