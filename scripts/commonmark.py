"""Checks the spans that are read from each example of the CommonMark spec: `python scripts/commonmark.py spec.txt`.

The spec is at github.com/commonmark/commonmark-spec. Each example is read as five kinds of note, in five forms.
"""

import html
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from stilltrue.notes.blocks import Block
from stilltrue.notes.discovery import included
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import Note
from stilltrue.notes.reading import read_note
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose

EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.MULTILINE | re.DOTALL)
NOTES = ("DECISIONS.md", "CLAUDE.md", "PLAN.md", "CHECKPOINT.md", "docs/adr/0001-a.md")
OPENING = "Top line\n\n"


def widened(text: str) -> str:
    """As many code points, but more bytes and more UTF-16 units."""
    outside_tags = r"(?:(?<=f)oo|(?<=F)(?:oo|OO))(?![^<]*>|=)"
    return re.sub(outside_tags, "漢𠮷", text.replace("Top", "T😀p", 1))


FORMS: dict[str, Callable[[str], str]] = {
    "LF": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "emoji and CJK": widened,
    "emoji, CJK and CRLF": lambda text: widened(text).replace("\n", "\r\n"),
}


def misplaced(text: str, prose: Prose) -> bool:
    """Markup is blank in prose, and a path's backslash is a slash."""
    source = text[prose.start : prose.span.end]
    return len(source) != len(prose.text) or any(
        kept != written and not kept.isspace() and (kept, written) != ("/", "\\")
        for kept, written in zip(prose.text, source, strict=True)
    )


def block_faults(text: str, block: Block) -> Iterator[str]:
    inner = [block.prose.span, *block.cells, *block.emphases, *block.struck, *filter(None, [block.number])]
    if not Span(0, len(text)).covers(block.span) or not all(map(block.span.covers, inner)):
        yield "a block does not hold its parts"
    if misplaced(text, block.prose):
        yield "a block's words are not at their offsets"


def note_faults(note: Note) -> Iterator[str]:
    text = note.document.text
    yield from (problem.message for problem in note.problems)
    for entry in note.entries:
        proses = [entry.title, *(each.prose for each in entry.passages)]
        if not Span(0, len(text)).covers(entry.span) or not all(entry.span.covers(each.span) for each in proses):
            yield "an entry does not hold its passages"
        if any(misplaced(text, each) for each in proses):
            yield "an entry's words are not at their offsets"


def lost_words(source: str, rendered: str, blocks: list[Block]) -> set[str]:
    """The words that the spec's HTML shows and no block has. Raw HTML and entities are not prose."""
    if re.search(r"^[ >*-]*<[A-Za-z/!?]|&#?\w+;", source, re.MULTILINE):
        return set()
    shown = Counter(re.findall(r"[^\W_]+", html.unescape(re.sub(r"<[^>]*>", " ", rendered))))
    return set(shown - Counter(re.findall(r"[^\W_]+", " ".join(block.prose.text for block in blocks))))


def main() -> None:
    examples = EXAMPLE.findall(Path(sys.argv[1]).read_text(encoding="utf-8").replace("→", "\t"))
    counts: Counter[str] = Counter()
    for number, (source, rendered) in enumerate(examples, 1):
        expected = None
        for form, save in FORMS.items():
            document = Document("", text := save(OPENING + source))
            blocks = parse_markdown(text).blocks
            notes = [read_note(Document(path, text), included(path)) for path in NOTES]
            faults = {fault for block in blocks for fault in block_faults(text, block)}
            faults.update(fault for note in notes for fault in note_faults(note))
            spans = [each.span for each in (*blocks, *(entry for note in notes for entry in note.entries))]
            places = [document.position(offset) for span in spans for offset in span]
            if places != (expected := expected or places):
                faults.add("lines or columns differ from those with LF")
            if form == "LF" and (lost := lost_words(source, rendered, blocks)):
                faults.add(f"no block has {sorted(lost)}")
            for fault in sorted(faults):
                print(f"example {number}, {form}: {fault}")
            counts.update(blocks=len(blocks), entries=len(spans) - len(blocks), faults=len(faults))
    print(f"{len(examples)} examples in {len(FORMS)} forms: " + ", ".join(f"{n} {name}" for name, n in counts.items()))
    sys.exit(bool(counts["faults"]) or not examples)


if __name__ == "__main__":
    main()
