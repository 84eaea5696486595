import pytest

from stilltrue.text.document import Document
from stilltrue.text.structured import StructureError, parse


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("c.json", '{"😀": 1,\r\n "list": ["say \\"no\\"\\nto `lodash`"]}'),
        ("c.yaml", '😀: 1\r\nlist:\r\n  - >  # folded\r\n    say "no"\r\n    to `lodash`\r\n'),
        ("c.yaml", "😀: 1\nlist: [&a 'say \"no\" to `lodash`']"),
    ],
)
def test_prose_stands_at_the_offsets_of_the_source(path, text):
    document = Document(path, text)
    node = parse(document).get("list")
    prose = node.items[0].prose
    assert document.slice(node.key.prose.span) == "list"
    assert [document.slice(prose.span_of(token)) for token in prose.tokens] == ["say", '"', "no", '"', "to", "`lodash`"]


@pytest.mark.parametrize("source", ["'don''t go'", '"don\\u2019t go"'])
def test_an_escape_does_not_split_its_word(source):
    assert parse(Document("c.yaml", source)).prose.keys == ("don't", "go")


def test_yaml_dates_and_keys_are_strings_and_tags_do_nothing():
    text = "1: 2026-03-02T10:00:00Z\nb: !!python/name:os.getcwd x\nc: [1, 1.5, true, ~, no]"
    assert parse(Document("c.yml", text)).value == {
        "1": "2026-03-02T10:00:00Z",
        "b": "x",
        "c": [1, 1.5, True, None, "no"],
    }


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("path", "text", "message", "line"),
    [
        ("c.json", '{\n"a": 1\n"b": 2}', "a comma", 3),
        ("c.json", '{"a": [\n\n', "a value", 1),
        ("c.json", "", "a value", 1),
        ("c.json", "[NaN]", "number", 1),
        ("c.json", "[" * 5000, "nested", 1),
        ("c.yaml", "a: 1\nb: [1, 2\nc:\n  - d\n", "not valid YAML", 2),
        ("c.yaml", "a: 1\nb: \x07", "character", 2),
        ("c.yaml", "a: *missing", "no anchor", 1),
        ("c.yaml", "a: 1\n---\nb: 2", "more than one", 3),
        ("c.yaml", "[" * 100, "nested", 1),
        ("c.yaml", BOMB, "aliases", 12),
    ],
    ids=range(11),
)
def test_errors_say_what_and_where(path, text, message, line):
    document = Document(path, text)
    with pytest.raises(StructureError, match=message) as caught:
        parse(document)
    assert document.line_of(caught.value.span.start) == line
