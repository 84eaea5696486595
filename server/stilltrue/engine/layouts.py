"""The sections of plans and handoffs, and the labelled bullets of checkpoints."""

from typing import NamedTuple

from stilltrue.notes.blocks import Block
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import CheckpointForm, Entry, Note, Passage, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose
from stilltrue.text.words import WordLists

LAYOUTS = WordLists(__file__, "layouts.toml")
MAX_CHECKPOINT_FACTS = 10


class Section(NamedTuple):
    heading: Block
    body: Span
    blocks: list[Block]

    @property
    def points(self) -> list[Prose]:
        """Its paragraphs and outer items, less those that only say "None"."""
        return [
            block.prose
            for block in self.blocks
            if block.shape in (Shape.ITEM, Shape.PARAGRAPH) and block.parent is None
            if block.prose and not says_nothing(block.prose)
        ]


def sections_of(document: Document, layout: str) -> dict[str, Section]:
    """The first section of each kind that the layout ("plan" or "handoff") knows, by the heading that we write."""
    blocks = parse_markdown(document.text).blocks
    found: dict[str, Section] = {}
    for index, block in enumerate(blocks):
        name = LAYOUTS.which_exactly(layout, bare_words(block.prose)) if block.level else None
        if name and name not in found:
            stop = next((i for i in range(index + 1, len(blocks)) if 0 < blocks[i].level <= block.level), len(blocks))
            end = blocks[stop].span.start if stop < len(blocks) else len(document.text)
            found[name] = Section(block, document.trimmed(Span(block.span.end, end)), blocks[index + 1 : stop])
    return found


def is_handoff(note: Note) -> bool:
    stem = note.path.rpartition("/")[2].rpartition(".")[0].lower().replace("_", "-")
    return stem in NOTE_WORDS["handoffs"] and stem != "notes"


def says_nothing(prose: Prose) -> bool:
    words = bare_words(prose)
    return len(words) <= 3 and (not words or words[0] in NOTE_WORDS["none"]) and not prose.text.endswith("?")


def bullet_label(passage: Passage) -> str | None:
    """Which of a Markdown checkpoint's labels a bullet has."""
    return LAYOUTS.which_exactly("checkpoint", bare_words(passage.label)) or None if passage.label else None


def bullets_of(note: Note) -> list[Entry]:
    """The outer bullets of a Markdown checkpoint's newest stamp. None at all if it has a layout of its own."""
    stamp = note.checkpoint
    if stamp is None or stamp.form is not CheckpointForm.MARKDOWN:
        return []
    bullets = [e for e in note.entries if e.shape is Shape.ITEM and stamp.span.covers(e.span)]
    bullets = [entry for entry in bullets if not (entry.parent and entry.parent.shape is Shape.ITEM)]
    labelled = sum(bullet_label(entry.passages[0]) is not None for entry in bullets)
    return bullets if labelled * 2 >= len(bullets) else []
