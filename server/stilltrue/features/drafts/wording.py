"""Small things that every composer does to text."""

import json
import re
from contextlib import suppress
from itertools import islice

from stilltrue.claims.related import terms
from stilltrue.language.words import words_of
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit
from stilltrue.text.printing import one_line
from stilltrue.text.prose import Prose
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")
_SMALL_WORDS = set(terms(" ".join(NOTE_WORDS["english"] | NOTE_WORDS["foreign"]))) - {"not", "never", "only"}
_NO_FIGURE = re.compile(r"`[^`]*`|\d{4}-\d\d-\d\d|[A-Z]\w+ \d+\.\d+")  # code, a date, a version, which is checked
_FIGURE = re.compile(r"(?<![\w.:#§-])\d[\d,.]*(?![\w:-])")
_STAGE = re.compile(
    r"\b(?:(?i:phase|fase|stage|slice|round|step|task|milestone|sprint|wave|batch) #?|PRs? |M|MVP-)\d|[a-z] #\d [a-z]"
    r"|\b(?:Phase|Stage|Milestone|Checkpoint|Wave) (?:[A-Z]|[IVX]+)\b"
)
_SIGNPOST = re.compile(r" \((?:see |as )?(?:above|below)\)|^https?://\S+ (?=[A-Z])")  # which leads nowhere in a copy


def note_line(text: str) -> str:
    """Safe to put in a note or a terminal: no line break, no control character, no comment that hides what follows."""
    return re.sub(r"<!--(?!.*-->)", "&lt;!--", one_line(text))


def plain(document: Document, prose: Prose) -> str:
    """Prose on one line, with what its reader blanked put back: JSON's escapes, and the marks of `__init__.py`."""
    source, text = document.slice(prose.span), prose.text
    if "\\" in source and not document.path.lower().endswith((".md", ".mdc")):
        with suppress(ValueError):
            return note_line(json.loads(f'"{source}"', strict=False))
    for name in (each for each in re.finditer(r"\b\w++(?=\.\w|\()", source) if "__" in each[0]):
        text = text[: name.start()] + name[0] + text[name.end() :]
    if "\\|" in text and document.line_text(document.line_of(prose.start)).lstrip().startswith("|"):
        text = text.replace("\\|", "|")
    opening = "__" if re.match(r"[^\W_]+__\.\w", source) else ""
    return _SIGNPOST.sub("", note_line(opening + Prose(text).plain))


def sentence(text: str) -> str:
    """With a full stop, unless it has an ending of its own."""
    return text if text.endswith((*".!?。！？…:", "-->")) else f"{text}."


def shortened(text: str, limit: int) -> str:
    """Cut at a word, and never inside a code span."""
    if len(text) <= limit:
        return text
    head = text[: text.rfind(" ", 0, limit) if " " in text[limit // 2 : limit] else limit]
    if head.count("`") % 2:
        head = head[: head.rindex("`")]
    return f"{head.rstrip(' ,;:(—–-')}…"


def gist(text: str) -> str:
    """Equal for two spellings of one statement."""
    return " ".join(re.findall(r"\w+|[<>=+#]", text.casefold()))


def telling_terms(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 2} - _SMALL_WORDS


def is_passing(said: Prose) -> bool:
    """True for what is said of one day, or of one stage of the work."""
    return WORDS["passing"].within(said.keys) or _STAGE.search(said.text) is not None


def first_verb_is_past(said: Prose) -> bool:
    verbs = (word for word in words_of(said.text)[1:] if word.has("auxiliary", "third", "participle", "preterite"))
    return any(word.has("past", "participle", "preterite") for word in islice(verbs, 1))


def has_a_figure(said: Prose) -> bool:
    return _FIGURE.search(_NO_FIGURE.sub("x", said.text)) is not None or WORDS["counts"].within(said.keys)


def slug(text: str, limit: int = 60) -> str:
    """A file name's worth of the text."""
    whole = "-".join(re.findall(r"[^\W_]+", text.lower().replace("'", "")))
    return whole if len(whole) <= limit else whole[: limit + 1].rsplit("-", 1)[0][:limit]


def block_after(document: Document, offset: int, text: str, *, gap: bool = True) -> Edit:
    """Insert whole lines below the last text before `offset`. No line that is there changes."""
    written = document.text[:offset].rstrip()
    if not written:
        return Edit.insert(document, offset, f"{text}\n")
    end = document.line_span(document.line_of(len(written))).end
    return Edit.insert(document, end, f"\n\n{text}" if gap else f"\n{text}")
