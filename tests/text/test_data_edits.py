import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from stilltrue.text.data_edits import edits_to
from stilltrue.text.document import Document
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.structured import parse


def edited(path, text, **changes):
    document = Document(path, text)
    return applied(document, parse(document).value | changes)


def applied(document, data):
    return next((change.after.text for change in by_file(edits_to(document, data))), document.text)


def test_json_keeps_its_indent_line_ends_and_one_line_lists():
    before = '{\r\n\t"a": ["x", "y"],\r\n\t"cost": 1.50,\r\n\t"b": [\r\n\t\t"p"\r\n\t]\r\n}'
    after = edited("c.json", before, a=["y", "z"], b=["p", "q"], ours={"n": 1})
    assert after.replace("\r\n", "|") == (
        '{|\t"a": ["y", "z"],|\t"cost": 1.50,|\t"b": [|\t\t"p",|\t\t"q"|\t],|\t"ours": {|\t\t"n": 1|\t}|}'
    )


def test_yaml_keeps_every_comment_even_that_of_a_dropped_item():
    before = "# top\nphase: 'old'  # why\nlist:\n- a  # first\n- b  # second\nempty: []  # none yet\nlast:"
    assert edited("c.yaml", before, phase="it's", list=["b", "k: v"], empty=["x"], last=["y"], ours={"n": 1}) == (
        "# top\nphase: 'it''s'  # why\nlist:\n# first\n- b  # second\n- \"k: v\"\n"
        'empty:  # none yet\n  - x\nlast:\n  - "y"\nours:\n  "n": 1'
    )


def test_an_edit_that_would_reach_through_an_alias_is_refused():
    with pytest.raises(StilltrueError, match="cannot be updated safely"):
        edited("c.yaml", "a: &shared\n  - x\nb: *shared\n", a=["x", "z"])


scalars = st.sampled_from(["a", "b", "no", "a: b", "- x", "1.1", "", 7, None]) | st.text(max_size=6)
keys = st.sampled_from("pqrs")
values = scalars | st.lists(scalars, max_size=4) | st.lists(st.dictionaries(keys, scalars), max_size=3)
maps = st.dictionaries(keys, values | st.dictionaries(keys, values), min_size=1)


@pytest.mark.parametrize("path", ["c.json", "c.yaml"])
@given(maps, maps)
def test_any_data_can_become_any_other(path, old, new):
    first = Document(path, applied(Document.absent(path), old))
    load = json.loads if path.endswith("json") else YAML(typ="safe", pure=True).load
    assert load(first.text) == old
    assert load(applied(first, old | new)) == old | new
