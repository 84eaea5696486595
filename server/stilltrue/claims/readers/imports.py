"""Imports that the agent expands by itself. It looks for them beside the note alone, and says nothing if they fail."""

from collections.abc import Iterator

from stilltrue.claims.references import PathReference
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.imports import marked_in
from stilltrue.notes.model import Entry

# `@shop/ui` and `@dana.lee` are a package and a person.
_TEXT = (".md", ".mdc", ".markdown", ".txt")


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[PathReference]:
    note = entry.note
    for passage in entry.passages if note.hops else ():
        for each in marked_in(note, passage):
            path = each.beside(note)
            if each.written.lower().endswith(_TEXT) and not each.written.startswith("~") and path[:1] != "/":
                sentence = next((one for one in passage.prose.sentences if one.span.overlaps(each.span)), passage.prose)
                if not path.startswith("../"):
                    yield PathReference(entry=entry, span=each.span, sentence=sentence, path=path, is_link=True)
