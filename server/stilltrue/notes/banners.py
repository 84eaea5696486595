"""Notices that turn a whole note, a section or all that follows into a record."""

from bisect import bisect_left

from stilltrue.notes.dates import date_in, find_date
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Part, Role, Shape
from stilltrue.notes.parts import holds_decisions, nested
from stilltrue.notes.passages import Piece
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

TOP_BLOCKS = 6


def historical_spans(pieces: list[Piece], opening: int, role: Role, end: int) -> list[Span]:
    """The first `opening` pieces speak of the whole note."""
    spans = []
    for index, (block, passage) in enumerate(pieces):
        if block.parent or block.shape not in (Shape.PARAGRAPH, Shape.HEADING, Shape.ITEM):
            continue
        at_top = index < min(opening, TOP_BLOCKS)
        if block.shape is Shape.HEADING:
            if at_top and _titled_as_record(passage.prose):
                spans.append(Span(0, end))
            elif _speaks_of_the_rest(passage.prose.keys) and WORDS["banners"].within(passage.prose.keys):
                spans.append(Span(block.span.start, end))
            elif role is not Role.LOG and _heads_a_record(passage.prose):
                spans.append(section_span(pieces, index, end))
        elif block.shape is Shape.PARAGRAPH or (at_top and passage.part is Part.META):
            if (banner := _banner_in(passage.prose)) is None:
                continue
            if _speaks_of_the_rest(banner.keys) and not _opens_section(pieces, index):
                spans.append(Span(block.span.start, end))
            elif at_top:
                spans.append(Span(0, end))
            elif role is not Role.LOG and _opens_section(pieces, index):
                spans.append(section_span(pieces, index - 1, end))
    return spans


def mark_dated_sections(pieces: list[Piece], end: int) -> None:
    """In a note about today, a dated section narrates, unless it is the newest and calls itself the current state."""
    dated = {
        index: date_in(passage.prose.text)
        for index, (block, passage) in enumerate(pieces)
        if block.level and find_date(passage.prose.text)
        if not any(holds_decisions(bare_words(heading)) for heading in (*passage.headings, passage.prose))
    }
    stamps = {index: date for index, date in dated.items() if _is_about_today(pieces[index])}
    newest = max(filter(None, stamps.values()), default=None)
    for index in dated:
        if index not in stamps or stamps[index] != newest:
            stop = bisect_left(pieces, section_span(pieces, index, end).end, key=lambda each: each.block.span.start)
            for _, passage in pieces[index:stop]:
                passage.part = nested(Part.HISTORY, passage.part)


def section_span(pieces: list[Piece], index: int, end: int) -> Span:
    heading = pieces[index].block
    later = (pieces[position].block for position in range(index + 1, len(pieces)))
    return Span(
        heading.span.start, next((block.span.start for block in later if 0 < block.level <= heading.level), end)
    )


def _is_about_today(piece: Piece) -> bool:
    return piece.block.level == 1 or WORDS["today"].within(piece.passage.prose.keys)


def _opens_section(pieces: list[Piece], index: int) -> bool:
    return index > 1 and pieces[index - 1].block.level > 0


def _titled_as_record(title: Prose) -> bool:
    keys = title.keys
    return not leading_id(title, bare=True) and any(
        (first == 0 or title.tokens[first - 1].kind is TokenKind.MARK)
        and (stop == len(keys) or title.tokens[stop].kind is TokenKind.MARK)
        for first, stop in WORDS["banners"].spans(keys)
    )


def _heads_a_record(heading: Prose) -> bool:
    """True for "Conventions (outdated)" and "Earlier notes"."""
    return _titled_as_record(heading) or (len(words := bare_words(heading)) <= 4 and WORDS["bygone"].at(words) > 0)


def _speaks_of_the_rest(keys: tuple[str, ...]) -> bool:
    """True for "everything below" and "the following notes". Not for "see below" or "the colours below"."""
    whole = WORDS["wholes"]
    return WORDS["dividers"].within(keys) or any(
        not any(map(str.isalpha, keys[:first]))
        or whole.before(keys, first)
        or whole.at(keys, stop)
        or WORDS["banners"].before(keys, first)
        for first, stop in WORDS["pointers"].spans(keys)
    )


def _banner_in(prose: Prose) -> Prose | None:
    """The sentence that calls the text a record."""
    for position, sentence in enumerate(prose.sentences[:3] if WORDS["banners"].within(prose.keys) else ()):
        words = tuple(token.key for token in sentence.tokens if token.kind is TokenKind.WORD)
        while words and words[0] in WORDS["banner_prefixes"]:
            words = words[1:]
        if WORDS["banner_doubts"].within(words):
            continue
        if (position == 0 and _opens_with_banner(sentence, words)) or _calls_itself_a_record(words):
            return sentence
    return None


def _calls_itself_a_record(words: tuple[str, ...]) -> bool:
    """True for "This plan is historical" and "Treat all that follows as outdated"."""
    order = WORDS["banner_orders"].at(words)
    words = words[order:]
    first = next((first for first, _ in WORDS["banners"].spans(words[:14])), None)
    if first is None or words[first - 1] in ("not", "isn't", "aren't"):
        return False
    subject = words[:first]
    if order and "as" not in subject and not _speaks_of_the_rest(subject):
        return False
    if WORDS["banner_subjects"].at(words):
        return words[0] not in ("this", "these") or WORDS["banner_nouns"].within(words[1:4])
    return WORDS["wholes"].within(subject[:2]) and _speaks_of_the_rest(subject)


def _opens_with_banner(sentence: Prose, words: tuple[str, ...]) -> bool:
    """True for "Historical." and "Archived plan, see …", but not for "Deprecated APIs live in …"."""
    length = WORDS["banners"].at(words)
    if not length:
        return False
    after = sentence.keys.index(words[length - 1]) + 1
    following = sentence.tokens[after : after + 1]
    return not following or following[0].kind is TokenKind.MARK or following[0].key in WORDS["banner_followers"]
