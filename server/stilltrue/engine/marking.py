"""Edits that mark an entry in its note's own style. They add a mark or change a status word, and delete no text."""

import re
from collections.abc import Iterable

from stilltrue.claims.answers import Answer
from stilltrue.claims.model import Claim
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.dates import find_date
from stilltrue.notes.fields import fields
from stilltrue.notes.ids import ids_in
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Role, Shape
from stilltrue.notes.status import title_cell
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.prose import Prose
from stilltrue.text.words import WordLists

_WORDS = WordLists(__file__, "marking.toml")
_CLOSING_MARKUP = re.compile(r"(?:[*_]+|\]\([^()\s]*\))*")
_JOINTS = frozenset({*",;:.()—–", "and", "or", "but", "nor"})
_EMPHASIS = re.compile(r"\*\*|__")
# The first words of a title tell apart the entries of one day. They bring no markup into the mark.
_TITLE_WORDS = 4
_NAMING_WORDS = 8  # of an entry that has neither an id nor a date
_TITLE_WORD = re.compile(r"[^\W_]+(?:[-'’.][^\W_]+)*")
_ASIDE = re.compile(r"\([^()]*\)")


def supersede(entry: Entry, by: Entry | None = None) -> tuple[Edit, ...]:
    """Retire a whole entry, and have `by` say so too."""
    return (*_marked(entry, by, "superseded"), *_link_back(entry, by, "Supersedes"))


def amend(entry: Entry, by: Entry) -> tuple[Edit, ...]:
    """Say that a newer entry changes part of this one, which stays live."""
    return (*_marked(entry, by, "amended"), *_link_back(entry, by, "Amends"))


def retire(snapshot: Snapshot, claim: Claim, by: Entry | None = None) -> tuple[Edit, ...]:
    """Retire one claim and as little else as can be: its entry, its sentence, or only its part of that."""
    entry = claim.entry
    sentence, part = claim.sentence.span, _part_around(claim)
    others = [
        other
        for other in snapshot.ledger.claims_of(entry)
        if sentence.covers(other.span) and not isinstance(other, Answer) and not other.span.overlaps(claim.span)
        if type(other) is type(claim) or (other.decides and not other.span.overlaps(part))
    ]
    is_title = entry.kind is Kind.DECISION and sentence.overlaps(entry.title.span)
    if entry.shape is Shape.VALUE or (is_title and (entry.shape in (Shape.HEADING, Shape.FILE) or not others)):
        return supersede(entry, by)
    # "No" belongs to its own part in "no semicolons, tabs", and to the whole list in "no axios, lodash or moment".
    for span in dict.fromkeys((part, claim.span)) if others else ():
        edits = strike(entry, Span(span.start, span.end + entry.document.text.startswith(",", span.end)))
        if _leaves_as_they_were(snapshot, edits, sentence, others):
            return edits
    if by is None:
        return strike(entry, sentence)
    edits = strike(entry, sentence, f" (superseded by {reference(by, entry)})")
    # At the head of what is left, that remark would be read as the status of all of it.
    return strike(entry, sentence, f" (see {reference(by, entry)})") if _retires_more(snapshot, claim, edits) else edits


def _retires_more(snapshot: Snapshot, claim: Claim, edits: tuple[Edit, ...]) -> bool:
    entry = claim.entry
    rest = (each for each in entry.passages if each.part is Part.BODY and each.shape is not Shape.HEADING)
    if all(said.span.overlaps(claim.sentence.span) for each in rest for said in each.prose.sentences):
        return False
    [change] = by_file(edits)
    note = snapshot.with_unsaved({entry.note.path: change.after.text}).note(entry.note.path)
    after = note.entry_at(claim.sentence.span.end + len("~~~~")) if note else None
    return after is None or not after.live


def is_all_it_says(claim: Claim) -> bool:
    """False if its sentence has another part, which may still hold."""
    entry, part = claim.entry, _part_around(claim)
    said = entry.title if claim.span.overlaps(entry.title.span) else entry.passage_at(claim.span).body
    sentence = claim.sentence.within(said.span)  # less its id, date or label
    return all(token.key in _JOINTS or part.overlaps(sentence.span_of(token)) for token in sentence.tokens)


def _part_around(claim: Claim) -> Span:
    """From the mark or the conjunction before its words to the one after them."""
    sentence = claim.sentence
    joints = [sentence.span_of(token) for token in sentence.tokens if token.key in _JOINTS]
    start = max((joint.end for joint in joints if joint.end <= claim.span.start), default=sentence.start)
    end = min((joint.start for joint in joints if joint.start >= claim.span.end), default=sentence.span.end)
    return sentence.within(Span(start, end)).span


def _leaves_as_they_were(snapshot: Snapshot, edits: tuple[Edit, ...], sentence: Span, others: list[Claim]) -> bool:
    """Reads the struck sentence again: the other claims must still be there, and none that is new."""

    def said(claims: Iterable[Claim]) -> set[tuple[type[Claim], str]]:
        return {(type(each), each.summary) for each in claims if not isinstance(each, Answer)}  # those echo the rest

    [change] = by_file(edits)
    path, grown = change.before.path, Span(sentence.start, sentence.end + sum(len(edit.text) for edit in edits))
    claims = snapshot.with_unsaved({path: change.after.text}).ledger.claims(Claim)
    after = said(each for each in claims if each.entry.document.path == path and grown.covers(each.span))
    return said(others) <= after <= said(snapshot.ledger.claims_of(others[0].entry))


def strike(entry: Entry, span: Span, remark: str = "") -> tuple[Edit, ...]:
    document = entry.document
    passage = entry.passage_at(span)
    pieces = [cell.prose.within(span) for cell in passage.cells] or [passage.prose.within(span)]
    spans = [_with_markup(document, piece.span, passage) for piece in pieces if piece]
    edits = [Edit.insert(document, offset, "~~") for each in spans for offset in each]
    return (*edits[:-1], edits[-1]._replace(text=f"~~{remark}"))


def set_progress(entry: Entry, progress: Progress) -> tuple[Edit, ...]:
    """Tick a task, or reopen it."""
    document, at = entry.document, entry.progress_at
    done = progress is Progress.DONE
    if at is None:
        return (_remark(entry, "done" if done else "not done"),)
    old = document.slice(at)
    if old.startswith("[") and len(old) == 3:
        return (Edit(document, at, "[x]" if done else "[ ]"),)
    if entry.shape is Shape.VALUE and entry.passages[0].part is Part.HISTORY:
        return (Edit(document, at, "complete" if done else "not_started"),)
    emoji = "" if old[0].isalpha() else "✅" if done else "⬜"
    words = re.search(r"[^\W\d_].*", old)
    word = cased("done" if done else "not started", words.group()) if words else ""
    if document.text[at.end : at.end + 1] == "\ufe0f":
        at = Span(at.start, at.end + 1)
    return (Edit(document, at, f"{emoji} {word}".strip()),)


def reference(entry: Entry, seen_from: Entry) -> str:
    """What a mark calls another entry. No line number, which would rot."""
    name, day = _name(entry, seen_from), entry.date and entry.date.date()
    if entry.id or not day or entry.note is not seen_from.note or entry.note.role is not Role.LOG:
        return name
    decisions = (each for each in entry.note.entries if each.kind is Kind.DECISION and each is not entry)
    if not any(each.date and each.date.date() == day for each in decisions):
        return name
    return f"{name} {_opening(entry, _TITLE_WORDS)}".rstrip()


def _name(entry: Entry, seen_from: Entry) -> str:
    if entry.id and entry.id.key[0]:
        return entry.id.text
    if entry.id and entry.note is seen_from.note:
        return f"decision {entry.id.text}"
    where = "" if entry.note is seen_from.note else entry.note.path
    if entry.date and entry.note.role is Role.LOG:
        return f"the entry of {entry.date:%Y-%m-%d}{where and f' in {where}'}"
    return where or _opening(entry, _NAMING_WORDS) or "another entry here"


def _opening(entry: Entry, most: int) -> str:
    words = _TITLE_WORD.findall(_ASIDE.sub("", entry.title.plain))
    return f"“{' '.join(words[:most])}{'…' * (len(words) > most)}”" if words else ""


def _marked(entry: Entry, by: Entry | None, how: str) -> tuple[Edit, ...]:
    document = entry.document
    status = next((prose for prose in fields(entry, "status_labels") if prose), None)
    language = next((name for name in _WORDS.table("live") if status and _WORDS[f"live.{name}"].at(status.keys)), "en")
    mark = f"{_WORDS.raw(f'{how}.{language}')[0]} {reference(by, entry)}" if by else how
    if status and entry.status_at == status.span and how == "superseded":
        return (Edit(document, status.span, cased(mark, status.text)),)
    if status:
        first = status.sentences[0]
        return (Edit.insert(document, _end(document, first.cut(0, len(first.text.rstrip(".")))), f"; {mark}"),)
    if entry.passages[0].shape is Shape.HEADING and entry.kind is Kind.DECISION:
        return (_line_under(entry, f"Status: {mark}"),)
    if entry.kind is Kind.DECISION or entry.shape is Shape.VALUE or how == "amended":
        return (_remark(entry, mark),)
    return strike(entry, (title_cell(entry) or entry.passages[0].prose).span, f" ({mark})")


def _link_back(entry: Entry, by: Entry | None, verb: str) -> tuple[Edit, ...]:
    if by is None or by.kind is not Kind.DECISION or by.note.role is not Role.LOG or entry.note.role is not Role.LOG:
        return ()
    name = reference(entry, by)
    if not (entry.id or entry.date) or cites(by, entry):
        return ()
    if by.passages[0].shape is Shape.HEADING:
        return (_line_under(by, f"{verb} {name}."),)
    return (_remark(by, f"{verb.lower()} {name}"),)


def cites(entry: Entry, other: Entry) -> bool:
    """True if the entry's text names the other, in any way."""
    text = entry.document.slice(entry.span)
    if other.id is None:
        return _name(other, entry) in text
    numbers = (found.key for found in ids_in(Prose(text)))
    is_linked = other.shape is Shape.FILE and other.note.path.rpartition("/")[2] in text
    return is_linked or any(
        key == other.id.key or (key[1] == other.id.key[1] and not other.id.key[0]) for key in numbers
    )


def _line_under(entry: Entry, text: str) -> Edit:
    """A paragraph of its own, under the title."""
    document = entry.document
    # Under a bare "Decision" the title is a paragraph, and a line above that would be taken for the title.
    titled = next((each for each in entry.passages if each.prose.span.covers(entry.title.span)), entry.passages[0])
    is_below = (
        titled.shape is not Shape.HEADING and entry.id is None and find_date(entry.passages[0].prose.text) is None
    )
    last = document.line_of((titled if is_below else entry.passages[0]).prose.span.end)
    underline = document.line_text(last + 1).strip() if last < document.line_count else ""
    last += bool(underline) and not underline.strip("=-") and not document.line_text(last).lstrip().startswith("#")
    labels = (passage.label for passage in entry.passages if passage.label and passage.shape is not Shape.VALUE)
    if any(_EMPHASIS.fullmatch(document.text[label.start - 2 : label.start]) for label in labels):
        text = text.replace("Status:", "**Status:**")
    is_tight = not is_below and last < document.line_count and bool(document.line_text(last + 1).strip())
    return Edit.insert(document, document.line_span(last).end, f"\n{text}\n" if is_tight else f"\n\n{text}")


def _remark(entry: Entry, text: str) -> Edit:
    prose = title_cell(entry) or entry.passages[0].prose
    end = prose.span.end if entry.shape is Shape.VALUE else _end(entry.document, prose)
    if entry.shape is Shape.VALUE:
        # Between quotes or not, these would end the string or the YAML value.
        text = re.sub(r"""["'\\,#]|: """, " ", text)
        is_bare_json = entry.document.path.lower().endswith(".json") and entry.document.text[end : end + 1] != '"'
        if is_bare_json and entry.document.text[prose.start - 1] == '"' and (label := entry.passages[0].label):
            end = label.span.end
    return Edit.insert(entry.document, end, f" ({text})")


def _end(document: Document, prose: Prose) -> int:
    closing = _CLOSING_MARKUP.match(document.text, prose.span.end)
    return closing.end() if closing else prose.span.end


def _with_markup(document: Document, span: Span, passage: Passage) -> Span:
    """Widen a span over the emphasis and links that it cuts into, since a strike cannot cross their edges."""
    start, end = span
    for link in passage.links:
        if link.label.overlaps(span):
            start, end = min(start, link.label.start), max(end, link.label.end)
    for emphasis in passage.emphases:
        if emphasis.overlaps(span) and not (emphasis.start < span.start and span.end < emphasis.end):
            start, end = min(start, emphasis.start), max(end, emphasis.end)
            while start and document.text[start - 1] in "*_":
                start -= 1
            while document.text[end : end + 1] in ("*", "_"):
                end += 1
    return Span(start, end)


def cased(text: str, like: str) -> str:
    first, space, rest = text.partition(" ")
    first = first.upper() if like.isupper() else first.capitalize() if like[0].isupper() else first
    return first + space + rest
