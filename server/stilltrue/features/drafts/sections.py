"""Where a passage stands in its note: in what kind of section, and under which words that it needs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from stilltrue.features.drafts.copies import OPENING_SUMMARY
from stilltrue.features.drafts.wording import WORDS, gist, note_line, plain
from stilltrue.language import rules
from stilltrue.language.reader import is_prohibition
from stilltrue.notes.model import Entry, Note, Part, Passage, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

REFERENCE = "reference"
IN_PART = ", including"  # after words that promise a whole list
_TITLE = re.compile(r"# |.*\n=+\s")
_NUMBERING = re.compile(r"^[^\w`.@/\"“(\[]*(?:\d{4}-\d\d(?:-\d\d)?[^\w`]+|\d+(?:\.\d+)*[.)]?\s+)?")
_BOAST = re.compile(r" \(the only [^()]*\)")  # a claim of its own, which nothing below it needs
# Further in, "Overview" and "Status" are those of some part.
_OF_THE_WHOLE = ("about", "state")
_ASKING_WORDS = 5  # "What this project is"
_SHORT_LEAD, _CAPTION = 4, 8  # words
_OPENING = 4  # entries, among which a rulebook says what the project is


class Section(NamedTuple):
    kind: str  # a list of `[sections]`, or ""
    is_near: bool = True  # False if an outer heading or the file's name gave the kind


def section_of(entry: Entry) -> Section:
    """By the nearest label, lead-in or heading that names a kind, or else by the file's name."""
    passage, lead = entry.passages[0], entry.passages[0].lead
    if passage.shape is Shape.VALUE and passage.part is Part.HISTORY:  # a checkpoint's summary
        return Section("" if passage.prose.text.startswith(OPENING_SUMMARY) else "state")
    headings = headings_above(entry, passage)
    for label in filter(None, [passage.label, (lead.label or lead.prose) if lead else None]):
        kind = WORDS.which_exactly("sections", bare_words(label)) or (
            kind_of(label.text) if label.keys[:1] == ("what",) else ""
        )
        is_of_a_part = kind in _OF_THE_WHOLE and any(_is_telling(each.text) for each in headings)
        if kind not in ("", REFERENCE, "style") and not is_of_a_part:
            return Section(kind)
    if lead and lead.prose and kind_of(lead_in(lead).text) == "trap":
        return Section("trap")
    for depth, text in enumerate([*(each.text for each in reversed(headings)), name_of(entry.note)]):
        if kind := kind_of(text):
            kind = "next" if kind == "about" and kind_of(name_of(entry.note)) == "next" else kind  # that task's goal
            is_own = depth == 0 and (text.lower().startswith("what") or not _is_telling(text))
            is_of_a_part = len(headings) > 1 or (kind == "about" and bool(headings) and not is_own)
            return Section("" if kind in _OF_THE_WHOLE and is_of_a_part else kind, depth == 0)
    is_opening = passage.shape is Shape.PARAGRAPH and not headings and entry in entry.note.entries[:_OPENING]
    return Section("about" if is_opening and entry.note.rulebook and "/" not in entry.note.path else "", is_near=False)


def name_of(note: Note) -> str:
    """The words of its file's name."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", note.path.rpartition("/")[2].rpartition(".")[0]))


def title_of_note(note: Note) -> Prose | None:
    first, document = note.entries[0].passages[0].prose, note.document
    return first if _TITLE.match(document.text, document.line_span(document.line_of(first.start)).start) else None


def subject_of(note: Note) -> str:
    """The title of one rule file among many, where no folder says what it holds for."""
    title = title_of_note(note) if "/rules/" in note.path and not (note.globs or note.folder) else None
    return plain(note.document, title).rstrip(":. ") if title and _is_telling(title.text) else ""


def headings_above(entry: Entry, passage: Passage) -> list[Prose]:
    """Without the note's title, unless that forbids what follows.

    Nor does "Never do this" govern a paragraph that comes after its list, or a later one that has a ban of its own.
    """
    first, document = title_of_note(entry.note), entry.document
    found = list(passage.headings)
    if first and found[:1] == [first]:
        found = found if is_prohibition(first.text) else found[1:]
    if found and passage.shape is Shape.PARAGRAPH and not passage.lead and _turns(found[-1]):
        between = document.text[found[-1].span.end : passage.prose.start]
        has_its_own_sense = bool(gist(between)) and any(map(rules.forbids, passage.prose.sentences))
        return found[:-1] if has_its_own_sense or re.search(r"^\s*[-*+] ", between, re.MULTILINE) else found
    return found


def setting_of(entry: Entry, passage: Passage) -> str:
    """What a passage cannot be understood without: the folder of its note, its heading, the line that leads to it."""
    headings = headings_above(entry, passage)
    telling = [each for each in headings if _is_telling(each.text)]
    last = bare_words(telling[-1]) if telling else ()  # "Usage" and "When to use" do not say of what
    nearest = telling[-2:] if len(last) < 2 or last[0] == "when" else telling[-1:]
    above = [each for each in telling if each in nearest or _turns(each)]
    leads = [*_leads(passage), *_caption(entry)]
    above += [each for each in reversed(leads) if _is_telling(each.text)]
    texts = [_BOAST.sub("", _NUMBERING.sub("", plain(entry.document, each))).rstrip(":：. ") for each in above]
    is_a_part = bool(passage.lead and above[-1:] == [lead_in(passage.lead)] and promises_all(above[-1]))
    return ": ".join(filter(None, [ground_of(entry), *texts])) + IN_PART * is_a_part


def list_of(entry: Entry) -> list[Entry]:
    """The items at its level, up to the next text that is no part of the list."""
    entries, index = entry.note.entries, _index(entry)
    before = takewhile(_is_listed, (entries[at] for at in range(index - 1, -1, -1)))
    run = [*reversed(list(before)), *takewhile(_is_listed, entries[index:])]
    return [each for each in run if each.shape is Shape.ITEM and each.passages[0].lead is entry.passages[0].lead]


def opens_a_list(entry: Entry) -> bool:
    """True for a line such as "**`api/`** — the web service", which heads the list below it without a colon."""
    passage, after = entry.passages[0], entry.note.entries[_index(entry) + 1 :][:1]
    if entry.shape is not Shape.PARAGRAPH or not after or after[0].shape is not Shape.ITEM or after[0].passages[0].lead:
        return False
    is_short = len(passage.prose.text.split()) <= _CAPTION and not passage.prose.text.endswith((".", "!"))
    return is_short and entry.document.line_text(entry.location.line).startswith("**")


def _caption(entry: Entry) -> list[Prose]:
    if entry.shape is not Shape.ITEM or entry.passages[0].lead:
        return []
    entries = entry.note.entries
    above = next((entries[at] for at in range(_index(entry) - 1, -1, -1) if not _is_listed(entries[at])), None)
    return [above.passages[0].label or above.passages[0].prose] if above and opens_a_list(above) else []


def _is_listed(entry: Entry) -> bool:
    lead = entry.passages[0].lead
    return entry.shape is Shape.ITEM or (lead is not None and lead.shape is Shape.ITEM)


def _index(entry: Entry) -> int:
    return bisect_left(entry.note.entries, entry.span.start, key=lambda each: each.span.start)


def promises_all(lead: Prose) -> bool:
    """True for "Three caches do this:" and "Follow these steps:", after which one item would pass for all."""
    return lead.text.endswith(":") and (WORDS["counts"].within(lead.keys) or WORDS["wholes"].within(lead.keys))


def _leads(passage: Passage) -> Iterator[Prose]:
    """The nearest first. "Two things follow from this:" adds only a pointer, and "Use this:" needs its label."""
    lead = passage.lead
    while lead:
        said = lead_in(lead)
        only_counts = WORDS["counts"].at(said.keys) and not {"this", "here"}.isdisjoint(said.keys)
        if said and (_turns(said) or (lead is passage.lead and not only_counts)):
            yield said
            if lead.label and lead.label.span.end <= said.start and len(said.text.split()) <= _SHORT_LEAD:
                yield lead.label
        lead = lead.lead


def ground_of(entry: Entry) -> str:
    """A nested note's words hold only for its folder, which a copy must say."""
    ground = entry.note.globs or ((entry.note.folder,) if entry.note.folder else ())
    return note_line(f"In {', '.join(f'`{each}`' for each in ground)}") if ground else ""


def under(setting: str, text: str) -> str:
    return f"{setting}: {text}" if setting else text


def lead_in(lead: Passage) -> Prose:
    """The sentence that introduces a list."""
    return (lead.prose.sentences or (lead.prose,))[-1 if lead.prose.text.endswith(":") else 0]


@lru_cache(maxsize=1024)
def kind_of(heading: str) -> str:
    keys, words = Prose(heading).keys, bare_words(Prose(heading))
    if (
        words[:1] == ("what",)
        and len(words) <= _ASKING_WORDS
        and (words[-1] in ("is", "does") or words[1:] == ("is", "this"))
    ):
        return "about"
    kind = next((kind for kind in WORDS.table("sections") if WORDS[f"sections.{kind}"].within(keys)), "")
    return "" if kind == "limit" and words[-1:] == ("features",) else kind  # "Safety features" are no rules


def _turns(above: Prose) -> bool:
    return WORDS["turning"].within(above.keys) or is_prohibition(above.text)


@lru_cache(maxsize=1024)
def _is_telling(heading: str) -> bool:
    """False for "Key conventions", which says only what kind of thing follows."""
    words, index = bare_words(Prose(heading)), 0
    while index < len(words):
        step = WORDS.which("sections", words, index)[1] or WORDS["plain_headings"].at(words, index)
        if not step:
            return True
        index += step
    return _turns(Prose(heading))
