"""An entry's words on one line, with enough around them to be understood elsewhere."""

import re

from stilltrue.claims.statements import Statement
from stilltrue.features.drafts.wording import WORDS, gist, note_line, plain, shortened
from stilltrue.language import rules
from stilltrue.language.grammar import GRAMMAR
from stilltrue.notes.dates import leading_date
from stilltrue.notes.fields import fields
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

MAX_STATEMENT, MAX_REASON = 240, 160
_SHORT_PASSAGE = 140
_TOPIC_WORDS = 4
_LEANING_WORDS = 5
_STAMP = re.compile(r"^(?:\[[\d :/-]+\]|\([^()]*\)(?= [-–—]))[ –—-]*")
_SECOND_SENTENCE = re.compile(r"\n\s*[A-Z]")


def quote(entry: Entry, passage: Passage, said: Prose, *, alone: bool = False) -> str:
    """A sentence; or its whole passage if that is short; or with the sentence before, if it leans on that."""
    whole, words = passage.prose, bare_words(said)
    leans = rules.leans_on_the_last(said) or len(words) < _LEANING_WORDS
    if not alone and len(whole.plain) <= _SHORT_PASSAGE:
        said = whole
    elif not alone and leans and said.start == whole.start:
        said = whole.within(Span(said.start, whole.sentences[:2][-1].span.end))  # a title, and what it means
    elif not alone and leans:
        start = max((each.start for each in whole.sentences if each.start < said.start), default=said.start)
        both = whole.within(Span(start, said.span.end))
        said = both if len(both.plain) <= MAX_STATEMENT else said
    if passage.cells and len(whole.plain) <= _SHORT_PASSAGE:
        cells = (cell.prose for cell in passage.cells if cell.prose and not leading_date(cell.prose.text))
        text = ": ".join(plain(entry.document, cell) for cell in cells)
    else:
        text = plain(entry.document, said)
    if not alone and Statement(entry, passage, said).is_under_a_ban and not rules.forbids(Prose(text)):
        text = f"Don't: {text.lstrip(''.join(GRAMMAR['rules.crosses']) + ' ')}"
    return _placed(entry, text)


def title_of(entry: Entry) -> Prose:
    """After a time stamp, a title has no full stop, and so runs on into the text below it."""
    title = entry.title
    is_stamped = entry.shape is Shape.PARAGRAPH and leading_date(entry.passages[0].prose.text)
    return title.cut(0, title.text.index("\n")) if is_stamped and _SECOND_SENTENCE.search(title.text) else title


def statement_of(entry: Entry) -> str:
    """What a decision decides. A title that only names a topic is followed by the decision's first sentence."""
    document, head, title = entry.document, entry.passages[0], title_of(entry)
    if entry.shape in (Shape.ITEM, Shape.VALUE) and len(head.prose.plain) <= MAX_STATEMENT and not _reasons(head):
        title = head.prose.within(Span(title.start, head.prose.span.end))
    cells = [cell.prose for cell in head.cells if cell.prose and cell.prose.span.overlaps(title.span)]
    text = _STAMP.sub("", ": ".join(plain(document, each) for each in (cells if len(cells) > 1 else [title])))
    if len(bare_words(Prose(text))) <= _TOPIC_WORDS:
        bodies = (
            p.body for p in entry.passages[1:] if p.part is Part.BODY and p.shape in (Shape.PARAGRAPH, Shape.ITEM)
        )
        body = next(fields(entry, "decision_labels"), None) or next(filter(None, bodies), None)
        first = _STAMP.sub("", plain(document, body.sentences[0])) if body and not _is_aside(body) else ""
        if gist(first) not in gist(text) and not first.endswith(":") and bare_words(Prose(first)):
            text = first if gist(text) in gist(first) else f"{text.rstrip('.:')}: {first}"
    return _placed(entry, text.removesuffix(":")) if gist(text) else ""


def reason_of(entry: Entry) -> str:
    """The first sentence of a field that gives the reason. A context stands in only if it is one sentence."""
    reason = next((each for passage in entry.passages for each in _reasons(passage)), None)
    context = [each for passage in entry.passages for each in _reasons(passage, "context_labels")]
    if reason is None and len(context) == 1 and len(context[0].sentences) == 1:
        reason = context[0]
    return shortened(plain(entry.document, reason.sentences[0]).rstrip(".:"), MAX_REASON) if reason else ""


def forbids(entry: Entry, passage: Passage, said: Prose) -> bool:
    """True for a sentence that tells its reader what not to do."""
    if said.text.endswith(("?", ":")) or len(said.tokens) < 3 or len(said.plain) > 2 * MAX_STATEMENT:
        return False
    is_listed = said.start == passage.prose.start and passage.shape is Shape.ITEM
    # What comes later would be cut off in a quotation.
    return rules.forbids(said.cut(0, MAX_STATEMENT - 40)) or (
        is_listed and Statement(entry, passage, said).is_under_a_ban
    )


def is_emphatic(passage: Passage) -> bool:
    return any(WORDS["emphatic"].within(heading.keys) for heading in passage.headings[-1:])


def is_under(passage: Passage, headings: str) -> bool:
    """True for an outer item of a section whose heading has one of the listed words."""
    is_point = passage.shape is Shape.ITEM and not (passage.lead and passage.lead.shape is Shape.ITEM) and passage.body
    return bool(is_point) and any(WORDS[headings].within(heading.keys) for heading in passage.headings[-1:])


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


def _placed(entry: Entry, text: str) -> str:
    """A nested note's words hold only for its folder, which a copy must say."""
    ground = entry.note.globs or ((entry.note.folder,) if entry.note.folder else ())
    text = shortened(note_line(text), MAX_STATEMENT)
    return f"In {', '.join(f'`{each}`' for each in ground)}: {text}" if ground else text
