import pytest

from stilltrue.repo.code.declarations import likely_declarations
from stilltrue.repo.code.source import Source, spans_of
from stilltrue.text.document import Document


def is_likely(path, text, **options):
    return any(likely_declarations(path, text, "add_up", **options))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "\ufeffdef add_up(rows):"),
        ("a.py", "class Cart:\n    async def add_up(self):"),
        ("a.rs", "pub(crate) fn add_up<T>(rows: T) {"),
        ("a.go", "func (c *Cart) add_up(each func(int)) int {"),
        ("a.js", "module.exports=function* add_up(rows = list()) {"),
        ("a.js", "export const add_up = (rows) => 0"),
        ("a.js", "class Cart {\n  *add_up(rows) {"),
        ("a.ts", "class Cart {\n  async add_up(rows: Row[]): Promise<number> {"),
        ("a.cs", "public int add_up(int[] rows)\n{"),
    ],
)
def test_what_likely_declares_a_function(path, text):
    assert is_likely(path, text, of_functions=True)
    assert is_likely(path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class add_up:"),
        ("a.py", "add_up: int = 3"),
        ("a.json", '{\n  "add_up": true'),
        ("a.ts", "interface Options {\n  add_up?: boolean;"),
        ("a.sql", "create table add_up (id int);"),
    ],
)
def test_what_likely_declares_something_else(path, text):
    assert is_likely(path, text)
    assert not is_likely(path, text, of_functions=True)


@pytest.mark.parametrize(
    "text",
    [
        "total = add_up(rows)",
        "def add_up_all(rows):",
        "undef add_up",
        "# the function add_up is slow",
        "add_up == 3",
        "rows = [add_up(), {'a': 1}]",
    ],
)
def test_a_use_declares_nothing(text):
    assert not is_likely("a.py", text)


def test_only_the_definitions_at_the_given_places_are_read():
    text = "def add_up(rows):\n    inner = 1\n\n\nadd_up = add_up(0)\n"
    source, (first, _, use) = Source.of(Document("a.py", text)), spans_of("add_up", text)
    assert [each.span for each in source.definitions_at([first, use])] == [first]
    assert source.definitions_at([]) == ()
