"""Holds a ban against the code, as firmly as its words allow."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from stilltrue.claims.conventions import CodeBan
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.placement import STAGES
from stilltrue.engine.recency import recently_touched
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source
from stilltrue.rules.drift.ground import governs, outside_tests, rooted
from stilltrue.rules.drift.recording import Recording
from stilltrue.text.document import Location, Span

# A project that does what it "avoids" in more files than this is giving advice, which is for the work in hand.
MAX_FILES_OF_A_SOFT_BAN = 5
_WAIVES_THIS_LINE = re.compile(r"eslint-disable-line|# noqa|//nolint|rubocop:disable")
_WAIVES_NEXT_LINE = re.compile(r"(?:es|ox)lint-disable-next-line|biome-ignore|#\[(?:allow|expect)\(")
_WAIVED_BLOCK = re.compile(
    r"/\* *(?:es|ox)lint-disable (?P<rules>[^*]+)\*/.*?(?:/\* *(?:es|ox)lint-enable|\Z)", re.DOTALL
)

Finder = Callable[[Source], list[Span]]


def places_against(
    snapshot: Snapshot,
    claim: CodeBan,
    words: list[str],
    find: Finder,
    where: Callable[[str], bool] = bool,
    *,
    given: object = None,
) -> list[list[Location]]:
    """The places of each file that breaks the ban. Only files that hold one of the words are read.

    `given` is all that `find` depends on besides the file and the claim's summary.
    """
    claim = rooted(snapshot, claim)
    slot = ("banned", claim.summary, claim.is_exact)
    # Under a soft ban the older code may stay. A vague one was misread if that code did not keep to it.
    is_vague = not claim.doubts.isdisjoint((Doubt.LOCAL, Doubt.PREFERENCE)) and (
        Doubt.PREFERENCE in claim.doubts or not claim.is_well_known
    )
    is_soft = is_vague or Doubt.SOFT in claim.doubts
    changed = snapshot.repo.change.paths if is_soft or claim.scope.qualifiers & STAGES else ()

    def holders(among: Callable[[str], bool]) -> Iterator[tuple[Source, list[Span]]]:
        for source in snapshot.repo.code.mentioning(
            words, lambda path: among(path) and where(path) and governs(claim, path)
        ):
            places = snapshot.tree.memo.get((slot, source.path), (source, given), partial(find, source))
            places = _not_waived(source, outside_tests(snapshot, claim, source, places))
            if places and not _provides_the_alternative(claim, source, places):
                yield source, places

    # Old code that breaks an old sentence is not reported, so it need only be parsed if newer code does too.
    touched = None if claim.is_exact else recently_touched(snapshot)
    if touched is not None and claim.entry.note.path not in touched and not any(holders(touched.__contains__)):
        return []
    in_hand = Doubt.PREFERENCE in claim.doubts or bool(claim.scope.qualifiers & STAGES)
    if in_hand and not any(holders(changed.__contains__)):
        return []
    is_common = is_soft and any(islice(holders(bool), MAX_FILES_OF_A_SOFT_BAN, None))
    if is_common and is_vague:
        return []
    found = []
    for source, places in holders(changed.__contains__ if is_common else bool):
        if is_soft and (then := Recording(snapshot, claim).source(source.path)):
            old = outside_tests(snapshot, claim, then, find(then))
            if old and is_vague:
                return []
            places = list(_beyond(source, places, then, old))
        if in_hand or is_common:
            added = snapshot.repo.change.added_lines(source.path)
            places = [span for span in places if source.document.line_of(span.start) in added]
        if places:
            found.append([source.document.at(span) for span in places])
    return found


def _not_waived(source: Source, places: list[Span]) -> list[Span]:
    """Whoever switched a linter off for the line, or its rule on this matter for a block, has made an exception."""
    document = source.document
    blocks = list(_WAIVED_BLOCK.finditer(document.text)) if places and "lint-disable " in document.text else []

    def is_waived(span: Span) -> bool:
        line, words = document.line_of(span.start), set(words_of(document.slice(span)))
        return bool(
            _WAIVES_THIS_LINE.search(document.line_text(line))
            or (line > 1 and _WAIVES_NEXT_LINE.search(document.line_text(line - 1)))
            or any(Span(*each.span()).covers(span) and words & set(words_of(each["rules"])) for each in blocks)
        )

    return [span for span in places if source.in_comment(span.start) or not is_waived(span)]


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
