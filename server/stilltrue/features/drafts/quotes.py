"""An entry's own words on one line: whole sentences, with enough around them to be understood elsewhere."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from stilltrue.claims.statements import Statement
from stilltrue.features.drafts.clarity import needs_the_last, self_contained
from stilltrue.features.drafts.sections import ground_of, setting_of, under
from stilltrue.features.drafts.wording import WORDS, gist, has_a_figure, is_passing, plain, sentence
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
_SECOND_SENTENCE = re.compile(r"\n\s*[A-Z]")


def excerpt(passage: Passage, said: Prose, key: Span | None = None, *, fully: bool = False) -> list[Prose]:
    """The sentences that matter: the first, the one at `key` and the rules. Then the next: more of them if `fully`."""
    sentences = said.sentences
    if len(sentences) < 2:
        return list(sentences)
    kept: set[int] = set()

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
        if index not in kept and (rules.lays_down(each) or is_stressed(passage, each)):
            keep(index, _MOST)
    for index, each in enumerate(sentences):
        may_rot = not fully and (is_passing(each) or has_a_figure(each))
        if index not in kept and (may_rot or not keep(index, _MOST if fully else _ENOUGH)):
            break
    chosen = [sentences[index] for index in sorted(kept)]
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
    keyed = (each.body for each in bodies if key and each.prose.span.overlaps(key))
    decided = (each for each in fields(entry, "decision_labels") if entry.passage_at(each.span).shape in _TEXT)
    stated = (each.body for each in bodies if len(bare_words(each.body)) >= _STATEMENT_WORDS)
    body = next(chain(keyed, filter(bare_words, decided), stated), None)
    if not body or _is_aside(body) or body.span.overlaps(title.span):
        return [title]
    passage = entry.passage_at(body.span)
    if passage.label and not passage.label_in(NOTE_WORDS["decision_labels"]):
        body = passage.prose
    found = [each for each in excerpt(passage, body, key) if not _is_aside(each)]
    filled = _filled_out(found, [each for each in bodies if each.prose.start > body.start], passage)
    return [title, *filled]


def statement_of(entry: Entry, said: Sequence[Prose] = ()) -> str:
    """What a decision decides, in its deciding words or in those that are given."""
    texts = [_STAMP.sub("", plain(entry.document, each)) for each in said or deciding_words(entry)]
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
    said = self_contained(entry, [entry.title, reason.sentences[0]])[1:] if reason else []
    text = plain(entry.document, said[0]) if said else ""
    return text.rstrip(".") if len(text) <= _MOST_REASON else ""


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


def _may_decide(passage: Passage) -> bool:
    is_field = passage.label is not None and leading_date(passage.body.text) is not None
    return passage.part is Part.BODY and passage.shape in _TEXT and not is_field and passage.prose.keys[:1] != ("why",)


def _filled_out(found: list[Prose], later: Sequence[Passage], passage: Passage) -> Iterator[Prose]:
    """With the list that it introduces or opens, or else with the later sentences that are bans or stressed."""
    introduces = bool(found) and found[-1].text.endswith(":")
    if passage.shape is Shape.ITEM:
        listed = list(takewhile(lambda each: each.shape is Shape.ITEM and each.headings == passage.headings, later))
    else:
        listed = [each for each in later if each.lead is passage and introduces]
    points = [each.prose.sentences[0] for each in listed if each.prose and not each.prose.text.endswith(":")]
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
        if is_stressed(each, said) or rules.forbids(said)
    )
    room = _MOST_DECIDED - sum(len(each.plain) for each in found)
    for index, each in enumerate(points or firm):
        room -= len(each.plain)
        if room < 0 and (index or not (introduces and points)):
            return
        yield each


def _is_aside(body: Prose) -> bool:
    """True if it opens with the reason, or with a link to another entry."""
    return body.keys[:1] == ("because",) or bool(WORDS["links"].at(body.keys))


def _reasons(passage: Passage, labels: str = "reason_labels") -> list[Prose]:
    wanted = WORDS[labels]
    heading = bare_words(passage.headings[-1]) if passage.headings and passage.shape is not Shape.HEADING else ()
    found = [cell.prose for cell in passage.cells if cell.column in wanted]
    found += [passage.body] if passage.label_in(wanted) else [passage.prose] if wanted.exactly(heading) else []
    found += [said.between(1) for said in passage.prose.sentences if said.keys[0] == "because"]
    return list(filter(None, found))
