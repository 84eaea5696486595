"""An entry's own words on one line: whole sentences, with enough around them to be understood elsewhere."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from stilltrue.claims.statements import Statement
from stilltrue.features.drafts.clarity import is_all_bold, needs_the_last, self_contained
from stilltrue.features.drafts.sections import IN_PART, ground_of, promises_all, setting_of, under
from stilltrue.features.drafts.wording import (
    WORDS,
    first_verb_is_past,
    gist,
    has_a_figure,
    is_passing,
    note_line,
    plain,
    sentence,
    telling_terms,
)
from stilltrue.language import rules
from stilltrue.notes.dates import leading_date
from stilltrue.notes.fields import fields
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

# In characters. A passage is quoted as far as the first, and its rules as far as the second.
_ENOUGH, _MOST = 240, 400
_MOST_REASON = 120
_MOST_DECIDED = 300
_TITLE_WORDS, _STATEMENT_WORDS = 6, 3
_NEAR = 8  # passages
_TEXT = (Shape.PARAGRAPH, Shape.ITEM)
_STAMP = re.compile(r"^(?:\[[\d :/-]+\]|\([^()]*\)(?= [-–—]))[ –—-]*")
_NAMES = re.compile(r"`[^`]*`|\([^()]*\)")
_SECOND_SENTENCE = re.compile(r"\n\s*[A-Z]")


def excerpt(passage: Passage, said: Prose, key: Span | None = None, *, fully: bool = False) -> list[Prose]:
    """The sentences that matter: the first, the one at `key` and the rules. Then the next: more of them if `fully`."""
    sentences = said.sentences
    if len(sentences) < 2:
        return list(sentences)
    kept: set[int] = set()
    is_cut = False  # a rule did not fit, and a few words after it may only sum it up

    def keep(index: int, room: float) -> bool:
        first, last = index, index
        while first and needs_the_last(sentences[first]):
            first -= 1
        while last + 1 < len(sentences) and WORDS["exceptions"].at(sentences[last + 1].keys):
            last += 1
        wanted = kept.union(range(first, last + 1))
        fits = sum(len(sentences[each].plain) for each in wanted) <= room
        kept.update(wanted if fits else ())
        return fits

    keep(0, float("inf"))
    if len(bare_words(sentences[0])) < _TITLE_WORDS:
        keep(1, _MOST)
    for index, each in enumerate(sentences):
        if key and each.span.overlaps(key):
            keep(index, 2 * _MOST)
    for index, each in enumerate(sentences):
        is_an_afterword = len(bare_words(each)) < _TITLE_WORDS and index - 1 not in kept and is_cut
        if index not in kept and not is_an_afterword and (rules.lays_down(each) or is_stressed(passage, each)):
            is_cut |= not keep(index, _MOST)
    for index, each in enumerate(sentences):
        may_rot = not fully and (is_passing(each) or has_a_figure(each))
        if index not in kept and (may_rot or not keep(index, _MOST if fully else _ENOUGH)):
            break
    kept -= {index for index in kept if key and index and _is_a_tale(passage, *sentences[index : index + 2])}
    chosen = [sentences[index] for index in sorted(kept) if not (index and _is_a_link(passage, sentences[index]))]
    return chosen[:-1] if chosen[1:] and chosen[-1].text.endswith(":") else chosen


def words_of(entry: Entry, passage: Passage, sentences: Sequence[Prose]) -> str:
    """A row is given whole, with the names of its columns."""
    if not passage.cells:
        return " ".join(plain(entry.document, each) for each in sentences)
    cells = [cell for cell in passage.cells if gist(cell.prose.text) and not leading_date(cell.prose.text)]
    is_contrast = any(WORDS["turning"].within(Prose(cell.column).keys) for cell in passage.cells)
    named = []
    for index, cell in enumerate(cells):
        is_named = (is_contrast or index > 0) and cell.column not in WORDS["plain_columns"]
        named.append(under(cell.column if is_named else "", plain(entry.document, cell.prose)))
    return " — ".join(named)


def quote(entry: Entry, passage: Passage, said: Prose, *, alone: bool = False) -> str:
    """Part of a passage. Unless `alone`, it comes with its setting."""
    setting = ground_of(entry) if alone else setting_of(entry, passage)
    return under(setting, words_of(entry, passage, excerpt(passage, said)))


def title_of(entry: Entry) -> Prose:
    """After a time stamp, a title has no full stop, and so runs on into the text below it."""
    title = entry.title
    is_stamped = entry.shape is Shape.PARAGRAPH and leading_date(entry.passages[0].prose.text)
    return title.cut(0, title.text.index("\n")) if is_stamped and _SECOND_SENTENCE.search(title.text) else title


def deciding_words(entry: Entry, key: Span | None = None) -> list[Prose]:
    """A decision's title, then the sentences that decide: at `key`, in a field of that name, or else the first."""
    head, title = entry.passages[0], title_of(entry)
    if head.cells:
        return [cell.prose for cell in head.cells if cell.prose and cell.prose.span.overlaps(title.span)]
    if entry.shape in (Shape.ITEM, Shape.VALUE, Shape.PARAGRAPH):
        is_cut = title != entry.title
        said = head.prose.within(Span(title.span.end if is_cut else title.start, head.prose.span.end))
        is_told = len(bare_words(said)) >= _TITLE_WORDS and not said.text.endswith(":")
        if not entry.passages[1:] or (is_told and (is_cut or entry.shape is not Shape.PARAGRAPH)):
            return [title] * is_cut + [each for each in excerpt(head, said, key) if not _is_aside(each)]
    bodies = [each for each in entry.passages[1:] if _may_decide(each)]
    told = (said for each in bodies for said in each.body.sentences if WORDS["deciding"].at(said.keys))
    key = key or next(
        (said.span for said in told if len(said.plain) <= _MOST and not any(fields(entry, "decision_labels"))), None
    )
    keyed = (each.body for each in bodies if key and each.prose.span.overlaps(key))
    decided = (each for each in fields(entry, "decision_labels") if entry.passage_at(each.span).shape in _TEXT)
    stated = (
        each.body for each in bodies if len(bare_words(each.body)) >= _STATEMENT_WORDS and not _argues(entry, each)
    )
    body = next(chain(keyed, filter(bare_words, decided), stated), None)
    if not body or _is_aside(body) or body.span.overlaps(title.span):
        return [title]
    passage = entry.passage_at(body.span)
    if passage.label and not passage.label_in(NOTE_WORDS["decision_labels"]):
        body = passage.prose
    found = [each for each in excerpt(passage, body, key) if not _is_aside(each)]
    later = [each for each in bodies if each.prose.start > body.start]
    return [title, *_filled_out(entry, found, later, passage)]


def statement_of(entry: Entry, said: Sequence[Prose] = ()) -> str:
    """What a decision decides, in its deciding words or in those that are given."""
    said = said or deciding_words(entry)
    texts = [_STAMP.sub("", plain(entry.document, each)) for each in said]
    for index, each in enumerate(said[:-1]):
        items = (item.prose.span for item in entry.passages if item.lead and item.lead.prose.span.end == each.span.end)
        is_closed = promises_all(each) or (each.text.endswith(":") and "only" in each.keys)
        if is_closed and not all(any(item.overlaps(one.span) for one in said) for item in items):
            texts[index] = f"{texts[index].removesuffix(':')}{IN_PART}:"
    title, *rest = [text for text in texts if gist(text)] or [""]
    body = " ".join([*(text if text == sentence(text) else f"{text.rstrip(';,')};" for text in rest[:-1]), *rest[-1:]])
    if gist(body) in gist(title):
        text = title
    elif gist(title) in gist(body):
        text = body
    else:
        text = f"{title} {body}" if title == sentence(title) else f"{title}: {body}"
    return under(ground_of(entry), text.removesuffix(":")) if text else ""


def reason_of(entry: Entry) -> str:
    """The first sentence of a field that gives the reason, if it is short. A context of one sentence stands in."""
    reason = next((each for passage in entry.passages for each in _reasons(passage)), None)
    context = [each for passage in entry.passages for each in _reasons(passage, "context_labels")]
    if reason is None and len(context) == 1 and len(context[0].sentences) == 1:
        reason = context[0]
    if reason and _is_against(entry, reason):
        return ""
    said = self_contained(entry, [entry.title, reason.sentences[0]])[1:] if reason else []
    text = plain(entry.document, said[0]) if said else ""
    is_only_names = not gist(_NAMES.sub("", text))  # as in a row whose cells have slipped
    return text.rstrip(".") if len(text) <= _MOST_REASON and not is_only_names else ""


def put_off(entry: Entry, text: str) -> str:
    """What a decision lists as deferred, if its quoted `text` would seem to promise that."""
    for said in (each for passage in entry.passages[1:] for each in passage.prose.sentences):
        length = WORDS["put_off"].at(said.keys)
        if length and said.keys[length : length + 1] == (":",):
            later = plain(entry.document, said.between(length + 1)).rstrip(".")
            if len(later) <= _MOST_REASON and later not in text and len(telling_terms(later) & telling_terms(text)) > 1:
                return f"put off at the time: {later}"
    return ""


def flow_in(block: Passage) -> str:
    """A code block on one line, if it is a chain of steps with an arrow before each."""
    first, *rest = [" ".join(line.split()) for line in block.prose.text.strip().split("\n")]
    text = note_line(" ".join([first, *rest]))
    return text if rest and all(line.startswith(("→", "->", "=>")) for line in rest) and len(text) <= _MOST else ""


def forbids(entry: Entry, passage: Passage, said: Prose) -> bool:
    """True for a sentence that tells its reader what not to do."""
    if said.text.endswith(("?", ":")) or len(said.tokens) < 3:
        return False
    is_listed = said.start == passage.prose.start and passage.shape is Shape.ITEM
    return rules.forbids(said) or (is_listed and Statement(entry, passage, said).is_under_a_ban)


def is_stressed(passage: Passage, said: Prose) -> bool:
    """True if it shouts, or has words in bold that are more than a label."""
    is_bold = any(each.overlaps(said.span) and each.end - each.start > 24 for each in passage.emphases)
    return is_bold or any(token.key in WORDS["shouted"] and token.text.isupper() for token in said.tokens)


def is_under(passage: Passage, headings: str) -> bool:
    """True for an outer item of a section whose heading has one of the listed words."""
    is_point = passage.shape is Shape.ITEM and not (passage.lead and passage.lead.shape is Shape.ITEM) and passage.body
    return bool(is_point) and any(WORDS[headings].within(heading.keys) for heading in passage.headings[-1:])


def _is_a_tale(passage: Passage, said: Prose, following: Prose | None = None) -> bool:
    """True for figures that were once measured. A review verifies how things are, and passes over those."""
    is_needed = rules.lays_down(said) or is_stressed(passage, said) or (following and needs_the_last(following))
    return has_a_figure(said) and first_verb_is_past(said) and not is_needed


def _is_a_link(passage: Passage, said: Prose) -> bool:
    """True for the "Example" that is left of a link without its address."""
    return any(
        gist(said.within(link.label).text) == gist(said.text)
        for link in passage.links
        if link.label.overlaps(said.span)
    )


def _may_decide(passage: Passage) -> bool:
    is_field = passage.label is not None and leading_date(passage.body.text) is not None
    return passage.part is Part.BODY and passage.shape in _TEXT and not is_field and passage.prose.keys[:1] != ("why",)


def _argues(entry: Entry, passage: Passage) -> bool:
    """True for a paragraph that goes on from a field such as "Why:", since it has no label of its own."""
    before = reversed(entry.passages[: entry.passages.index(passage) + 1])
    opener = next((each for each in before if each.label or each.shape is not Shape.PARAGRAPH), passage)
    return opener.shape is Shape.PARAGRAPH and opener.label_in(WORDS["reason_labels"])


def _comes_after_the_reason(entry: Entry, passage: Passage) -> bool:
    return any(each.label_in(WORDS["reason_labels"]) for each in entry.passages[: entry.passages.index(passage)])


def _is_against(entry: Entry, reason: Prose) -> bool:
    """True if it tells of the option turned down just above it, and so would seem to speak against the choice."""
    index = entry.passages.index(entry.passage_at(reason.span))
    option, said = entry.passages[max(0, index - 1)], reason.sentences[0]
    if option.part is not Part.REJECTED or not option.label or option.shape is not Shape.PARAGRAPH:
        return False
    return "it" in said.keys or not telling_terms(said.text).isdisjoint(telling_terms(option.body.text))


def _filled_out(entry: Entry, found: list[Prose], later: Sequence[Passage], passage: Passage) -> Iterator[Prose]:
    """With the list that it introduces or opens, or else with the later sentences that are bans or stressed."""
    introduces = bool(found) and found[-1].text.endswith(":")
    if passage.shape is Shape.ITEM:
        listed = list(takewhile(lambda each: each.shape is Shape.ITEM and each.headings == passage.headings, later))
    else:
        listed = [each for each in later if each.lead is passage and introduces]
    points = [each.prose.sentences[0] for each in listed if each.prose and not each.prose.text.endswith(":")]
    if introduces and points and _is_a_caption(listed[0]):
        points.insert(1, listed[0].prose.sentences[1])
    # The first of several choices would pass for the one that was made.
    is_too_long = sum(len(each.plain) for each in (*found, *points[:2])) > _MOST_DECIDED
    if introduces and points[1:] and is_too_long and all(each.tokens[0].kind is TokenKind.CODE for each in points):
        points = []
    found = found[:-1] if introduces and not points else found
    yield from found
    firm = (
        said
        for each in later[:_NEAR]
        for said in each.prose.sentences
        if not (each.lead or rules.leans_on_the_last(said) or said.text.endswith(":"))
        if rules.forbids(said) or (is_stressed(each, said) and not _comes_after_the_reason(entry, each))
    )
    room = _MOST_DECIDED - sum(len(each.plain) for each in found)
    for index, each in enumerate(points or firm):
        room -= len(each.plain)
        if room < 0 and (index or not (introduces and points)):
            return
        yield each


def _is_a_caption(item: Passage) -> bool:
    """True if it opens with a few bold words, which the next sentence explains."""
    first, *rest = item.prose.sentences or [item.prose]
    is_bold = is_all_bold(item, first)
    return bool(rest) and is_bold and len(first.text.split()) < _TITLE_WORDS and not item.prose.text.endswith(":")


def _is_aside(body: Prose) -> bool:
    """True if it opens with the reason, or with a link to another entry."""
    only_retires = len(bare_words(body)) <= _TITLE_WORDS and bare_words(body)[-2:] == ("is", "superseded")
    return only_retires or body.keys[:1] == ("because",) or bool(WORDS["links"].at(body.keys))


def _reasons(passage: Passage, labels: str = "reason_labels") -> list[Prose]:
    wanted = WORDS[labels]
    heading = bare_words(passage.headings[-1]) if passage.headings and passage.shape is not Shape.HEADING else ()
    found = [cell.prose for cell in passage.cells if cell.column in wanted]
    found += [passage.body] if passage.label_in(wanted) else [passage.prose] if wanted.exactly(heading) else []
    because = (said for said in passage.prose.sentences if said.keys[0] == "because")
    # In the midst of a paragraph, "Because of A, B" explains B.
    found += [said.between(1) for said in because if "," not in said.keys or not passage.prose.sentences[1:]]
    return list(filter(None, found))
