"""An entry's own words on one line: whole sentences, with enough around them to be understood elsewhere."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.claims.statements import Statement
from stilltrue.features.drafts.wording import WORDS, gist, note_line, plain, sentence
from stilltrue.language import rules
from stilltrue.language.reader import is_prohibition
from stilltrue.notes.dates import leading_date
from stilltrue.notes.fields import fields
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

# In characters. A passage is quoted as far as the first, and its rules as far as the second.
_ENOUGH, _MOST = 240, 440
_MOST_REASON = 120
_TITLE_WORDS = 6
_STAMP = re.compile(r"^(?:\[[\d :/-]+\]|\([^()]*\)(?= [-–—]))[ –—-]*")
_NUMBERING = re.compile(r"^\W*(?:\d+(?:\.\d+)*[.)]?\s+)?(?=[\w`])(?<![`.])")
_SECOND_SENTENCE = re.compile(r"\n\s*[A-Z]")


def excerpt(passage: Passage, said: Prose, key: Span | None = None) -> list[Prose]:
    """The sentences that matter: the first, the one at `key`, the rules, and as many of the next as are short."""
    sentences = said.sentences
    if len(sentences) < 2:
        return list(sentences)
    kept: set[int] = set()

    def keep(index: int, room: float) -> bool:
        first, last = index, index
        while first and rules.leans_on_the_last(sentences[first]):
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
    for index in range(len(sentences)):
        if index not in kept and not keep(index, _ENOUGH):
            break
    chosen = [sentences[index] for index in sorted(kept)]
    return chosen[:-1] if chosen[1:] and chosen[-1].text.endswith(":") else chosen


def words_of(entry: Entry, passage: Passage, sentences: Sequence[Prose]) -> str:
    """A row is given whole, with the names of its columns."""
    if not passage.cells:
        return " ".join(plain(entry.document, each) for each in sentences)
    cells = [cell for cell in passage.cells if gist(cell.prose.text) and not leading_date(cell.prose.text)]
    is_contrast = any(WORDS["turning"].within(Prose(cell.column).keys) for cell in passage.cells)
    named = [
        f"{cell.column}: "
        * ((is_contrast or index > 0) and bool(cell.column) and cell.column not in WORDS["plain_columns"])
        + plain(entry.document, cell.prose)
        for index, cell in enumerate(cells)
    ]
    return " — ".join(named)


def setting_of(entry: Entry, passage: Passage) -> str:
    """What a passage cannot be understood without: the folder of its note, its heading, the line that leads to it."""
    heading = next((each for each in reversed(sections_above(entry, passage)) if _is_telling(each)), None)
    lead = passage.lead
    leads = [lead_in(lead)] if lead and lead.prose else []
    while lead := lead and lead.lead:
        leads[:0] = [lead_in(lead)] if lead.prose and _turns(lead_in(lead)) else []
    above = [each for each in (heading, *leads) if each and (_is_telling(each) or each.text[-1:].islower())]
    texts = [_NUMBERING.sub("", plain(entry.document, each)).rstrip(":. ") for each in above]
    return ": ".join(filter(None, [ground_of(entry), *texts]))


def ground_of(entry: Entry) -> str:
    """A nested note's words hold only for its folder, which a copy must say."""
    ground = entry.note.globs or ((entry.note.folder,) if entry.note.folder else ())
    return note_line(f"In {', '.join(f'`{each}`' for each in ground)}") if ground else ""


def under(setting: str, text: str) -> str:
    return f"{setting}: {text}" if setting else text


def sections_above(entry: Entry, passage: Passage) -> tuple[Prose, ...]:
    """Its headings, less the title of the note, unless that forbids what follows."""
    first = entry.note.entries[0].passages[0]
    is_titled = entry.document.line_text(entry.document.line_of(first.prose.start)).startswith("# ")
    return tuple(each for each in passage.headings if not is_titled or each != first.prose or is_prohibition(each.text))


def lead_in(lead: Passage) -> Prose:
    """The sentence that introduces a list."""
    return lead.prose.sentences[-1 if lead.prose.text.endswith(":") else 0]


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
    if entry.shape in (Shape.ITEM, Shape.VALUE) or (entry.shape is Shape.PARAGRAPH and not entry.passages[1:]):
        said = head.prose.within(Span(title.start, head.prose.span.end))
        found = [each for each in excerpt(head, said, key) if not _is_aside(each)]
        is_whole = len(bare_words(said)) >= _TITLE_WORDS and not said.text.endswith(":")
        if is_whole or not entry.passages[1:]:
            return found
    bodies = [p for p in entry.passages[1:] if p.part is Part.BODY and p.shape in (Shape.PARAGRAPH, Shape.ITEM)]
    keyed = next((p.body for p in bodies if key and p.prose.span.overlaps(key)), None)
    body = keyed or next(fields(entry, "decision_labels"), None) or next((p.body for p in bodies if p.body), None)
    if not body or _is_aside(body) or body.span.overlaps(title.span):
        return [title]
    passage = entry.passage_at(body.span)
    if passage.shape is Shape.ITEM and passage.label and not passage.label_in(NOTE_WORDS["decision_labels"]):
        body = passage.prose
    found = [each for each in excerpt(passage, body, key) if not _is_aside(each)]
    return [title, *_filled_out(found, [each for each in bodies if each.prose.start > body.start], passage)]


def statement_of(entry: Entry, key: Span | None = None) -> str:
    """What a decision decides."""
    texts = [_STAMP.sub("", plain(entry.document, each)) for each in deciding_words(entry, key)]
    title, *rest = [text for text in texts if gist(text)] or [""]
    body = " ".join([*map(sentence, rest[:-1]), *rest[-1:]])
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
    text = plain(entry.document, reason.sentences[0]) if reason else ""
    return text.rstrip(".") if len(text) <= _MOST_REASON and not text.endswith(":") else ""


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


def _filled_out(found: list[Prose], later: Sequence[Passage], passage: Passage) -> Iterator[Prose]:
    """With the list that it introduces or opens, and the later sentences that are rules or stressed."""
    listed = [each for each in later if each.lead is passage or (passage.shape is Shape.ITEM is each.shape)]
    points = [each.prose.sentences[0] for each in listed if each.prose and not each.prose.text.endswith(":")]
    if not points and found and found[-1].text.endswith(":"):
        found = found[:-1]
    yield from found
    firm = (
        said
        for each in later[:8]
        for said in each.body.sentences
        if not (each.lead or rules.leans_on_the_last(said) or said.text.endswith(":"))
        if is_stressed(each, said) or rules.forbids(said)
    )
    room = _MOST - sum(len(each.plain) for each in found)
    for index, each in enumerate(points or firm):
        room -= len(each.plain)
        if room < 0 and (index or not found or not found[-1].text.endswith(":")):
            return
        yield each


def _turns(above: Prose) -> bool:
    return WORDS["turning"].within(above.keys) or is_prohibition(above.text)


def _is_telling(heading: Prose) -> bool:
    """False for "Key conventions", which says only what kind of thing follows."""
    words, index = bare_words(heading), 0
    while index < len(words) and (
        step := WORDS.which("sections", words, index)[1] or words[index] in WORDS["plain_headings"]
    ):
        index += step
    return index < len(words) or _turns(heading)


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
