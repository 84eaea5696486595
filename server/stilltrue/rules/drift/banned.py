"""Holds a ban against the code, as firmly as its words allow."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from stilltrue.claims.conventions import BansCode, CodeBan, Force
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.placement import STAGES
from stilltrue.repo.code import Source
from stilltrue.rules.drift.ground import governs, outside_tests
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.snapshot import Snapshot
from stilltrue.text.document import Location, Span

# A project that does what it "avoids" in more files than this is giving advice, which is for the work in hand.
MAX_FILES_OF_A_SOFT_BAN = 5
_WAIVES_THIS_LINE = re.compile(r"eslint-disable-line|# noqa|//nolint|rubocop:disable")
_WAIVES_NEXT_LINE = re.compile(r"(?:es|ox)lint-disable-next-line|biome-ignore|#\[(?:allow|expect)\(")

Finder = Callable[[Source], list[Span]]


def places_against(
    snapshot: Snapshot, claim: CodeBan, words: list[str], find: Finder, where: Callable[[str], bool] = bool
) -> list[list[Location]]:
    """The places of each file that breaks the ban. Only files that hold one of the words are read."""
    slot = ("banned", claim.summary, isinstance(claim, BansCode) and claim.exact)
    changed = snapshot.repo.change.paths if claim.force is not Force.FIRM or claim.scope.qualifiers & STAGES else ()

    def holders(among: Callable[[str], bool]) -> Iterator[tuple[Source, list[Span]]]:
        for source in snapshot.repo.code.mentioning(
            words, lambda path: among(path) and where(path) and governs(claim, path)
        ):
            places = snapshot.tree.memo.get((slot, source.path), source, partial(find, source))
            places = [span for span in outside_tests(snapshot, claim, source, places) if not _is_waived(source, span)]
            if places and source.parses and not _provides_the_alternative(claim, source, places):
                yield source, places

    in_hand = claim.force is Force.PREFERRED or bool(claim.scope.qualifiers & STAGES)
    if in_hand and not any(holders(changed.__contains__)):
        return []
    is_common = claim.force is not Force.FIRM and any(islice(holders(bool), MAX_FILES_OF_A_SOFT_BAN, None))
    if is_common and claim.force >= Force.VAGUE:
        return []
    found = []
    for source, places in holders(changed.__contains__ if is_common else bool):
        if claim.force is not Force.FIRM and (then := Recording(snapshot, claim).source(source.path)):
            old = outside_tests(snapshot, claim, then, find(then))
            if old and claim.force >= Force.VAGUE:
                return []
            places = list(_beyond(source, places, then, old))
        if in_hand or is_common:
            added = snapshot.repo.change.added_lines(source.path)
            places = [span for span in places if source.document.line_of(span.start) in added]
        if places:
            found.append([source.document.at(span) for span in places])
    return found


def _is_waived(source: Source, span: Span) -> bool:
    """Whoever switched a linter off for the line has made an exception already."""
    document, line = source.document, source.document.line_of(span.start)
    waived = _WAIVES_THIS_LINE.search(document.line_text(line)) or (
        line > 1 and _WAIVES_NEXT_LINE.search(document.line_text(line - 1))
    )
    return bool(waived) and not source.in_comment(span.start)


def _beyond(source: Source, places: list[Span], then: Source, old: list[Span]) -> Iterator[Span]:
    """Those on lines that the file did not have, if it has more of them than it had."""
    if len(places) > len(old):
        lines = {_line(then, span) for span in old}
        yield from (span for span in places if _line(source, span) not in lines)


def _line(source: Source, span: Span) -> str:
    return source.document.line_text(source.document.line_of(span.start)).strip()


def _provides_the_alternative(claim: CodeBan, source: Source, places: list[Span]) -> bool:
    """The logger is where `console.log` belongs."""
    path = PurePosixPath(source.path)
    own_name = words_of(path.parent.name if path.stem in ("index", "__init__", "mod") else path.stem)
    for provider in claim.providers:
        head = provider.partition("(")[0].partition(".")[0]
        if ("." in provider and f"/{source.path}".endswith(f"/{provider}")) or words_of(
            head.rpartition("/")[2]
        ) == own_name:
            return True
        if any(
            item.kind in ("function", "class") or item.whole.covers(places[0]) for item in source.definitions_of(head)
        ):
            return True
    return False
