import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.text.document import ByteOffsets, Document, Position, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError, UnreadableError
from stilltrue.text.prose import Prose

TEXTS = st.text(alphabet="ab é😀漢\n\f\u2028", max_size=30)


@given(TEXTS, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_every_offset_survives_the_trip_to_a_position(text, unit):
    document = Document("a.md", text)
    offsets = list(range(len(text) + 1))
    assert [document.offset(document.position(each, unit), unit) for each in offsets] == offsets


@given(TEXTS)
def test_byte_offsets(text):
    offsets = ByteOffsets(text)
    assert [offsets.offset(len(text[:end].encode())) for end in range(len(text) + 1)] == list(range(len(text) + 1))


def test_lines_end_where_an_editor_ends_them():
    document = Document("a.md", "a\rb\r\nc\fd\u2028e\nf")
    assert [document.line_text(line) for line in range(1, 5)] == ["a", "b", "c\fd\u2028e", "f"]
    assert document.offset(Position(2, 99)) == 3


@pytest.mark.parametrize(
    "data",
    [
        "café\r\n".encode(),
        codecs.BOM_UTF8 + "café\r\n".encode(),
        codecs.BOM_UTF16_LE + "café\r\n".encode("utf-16-le"),
        codecs.BOM_UTF16_BE + "café\r\n".encode("utf-16-be"),
        "café\r\n".encode("utf-16-le"),
        "café\r\n".encode("cp1252"),
    ],
)
def test_a_file_is_saved_as_it_came(data):
    document = Document.from_bytes("a.md", data)
    assert (document.text, document.to_bytes()) == ("café\r\n", data)


def test_binary_is_refused():
    with pytest.raises(UnreadableError):
        Document.from_bytes("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


def test_a_character_that_the_encoding_lacks_is_refused():
    document = Document.from_bytes("a.md", "café".encode("cp1252"))
    (change,) = by_file([Edit.insert(document, 0, "✅")])
    with pytest.raises(StilltrueError, match="UTF-8"):
        change.after.to_bytes()


def test_edits_take_the_files_line_ends_and_may_not_overlap():
    document = Document("a.md", "one\r\ntwo\r\n")
    assert by_file([Edit.insert(document, 3, "\nhalf")])[0].after.text == "one\r\nhalf\r\ntwo\r\n"
    with pytest.raises(ValueError, match="overlapping"):
        by_file([Edit(document, Span(0, 2), ""), Edit(document, Span(1, 3), "")])


def test_words_keep_their_inner_punctuation():
    prose = Prose("Don't use Next.js 3.10 in src/a.ts, e.g. `x. Y`. Second one.")
    assert [token.text for token in prose.sentences[0].tokens][:6] == [
        "Don't",
        "use",
        "Next.js",
        "3.10",
        "in",
        "src/a.ts",
    ]
    assert prose.sentences[1].text == "Second one."
