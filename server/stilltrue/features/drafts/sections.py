"""Where a passage stands in its note: in what kind of section, and under which words that it needs."""

import re
from functools import lru_cache
from typing import NamedTuple

from stilltrue.features.drafts.copies import OPENING_SUMMARY
from stilltrue.features.drafts.wording import WORDS, note_line, plain
from stilltrue.language.reader import is_prohibition
from stilltrue.notes.model import Entry, Note, Part, Passage, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

REFERENCE = "reference"
_TITLE = re.compile(r"# |.*\n=+\s")
_NUMBERING = re.compile(r"^[^\w`.@/\"“(\[]*(?:\d{4}-\d\d(?:-\d\d)?[^\w`]+|\d+(?:\.\d+)*[.)]?\s+)?")
# Further in, "Overview" and "Status" are those of some part.
_OF_THE_WHOLE = ("about", "state")
_ASKING_WORDS = 5  # "What this project is"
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


def headings_above(entry: Entry, passage: Passage) -> list[Prose]:
    """Without the note's title, unless that forbids what follows.

    Nor does "Never do this" govern a paragraph that comes after its list.
    """
    first, document = entry.note.entries[0].passages[0].prose, entry.document
    found = list(passage.headings)
    if found[:1] == [first] and _TITLE.match(document.text, document.line_span(document.line_of(first.start)).start):
        found = found if is_prohibition(first.text) else found[1:]
    if found and passage.shape is Shape.PARAGRAPH and not passage.lead and _turns(found[-1]):
        is_after_list = re.search(r"^\s*[-*+] ", document.text[found[-1].span.end : passage.prose.start], re.MULTILINE)
        return found[:-1] if is_after_list else found
    return found


def setting_of(entry: Entry, passage: Passage) -> str:
    """What a passage cannot be understood without: the folder of its note, its heading, the line that leads to it."""
    headings = headings_above(entry, passage)
    telling = [each for each in headings if _is_telling(each.text)]
    last = bare_words(telling[-1]) if telling else ()  # "Usage" and "When to use" do not say of what
    nearest = telling[-2:] if len(last) < 2 or last[0] == "when" else telling[-1:]
    above = [each for each in telling if each in nearest or _turns(each)]
    leads, lead = [], passage.lead
    while lead:
        leads += [lead_in(lead)] if lead.prose and (lead is passage.lead or _turns(lead_in(lead))) else []
        lead = lead.lead
    above += [each for each in reversed(leads) if _is_telling(each.text)]
    texts = [_NUMBERING.sub("", plain(entry.document, each)).rstrip(":. ") for each in above]
    return ": ".join(filter(None, [ground_of(entry), *texts]))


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
    return next((kind for kind in WORDS.table("sections") if WORDS[f"sections.{kind}"].within(keys)), "")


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
