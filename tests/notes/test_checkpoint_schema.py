import json

import jsonschema
import pytest

from stilltrue.notes.checkpoint_schema import json_schema, problems
from stilltrue.text.document import Document
from stilltrue.text.structured import parse

FULL = {
    "protocol_version": "1.1",
    "skill": "shop",
    "project": "shop",
    "project_dir": ".",
    "created_at": "2026-03-02T10:00:00Z",
    "updated_at": "2026-03-02T12:00:00.5Z",
    "phase": "build",
    "step": "basket",
    "status": "in_progress",
    "progress_summary": "Half way.",
    "next_actions": ["Ship", {"text": "Test", "done_when": "make test"}],
    "skill_state": {"anything": [1]},
}


def found(data, path=".checkpoints/shop.checkpoint.json"):
    document = Document(path, json.dumps(data))
    return [(document.slice(problem.span), problem.message) for problem in problems(parse(document), path)]


@pytest.mark.parametrize(
    "data",
    [
        FULL,
        FULL | {"status": "complete", "next_actions": []},
        FULL | {"stilltrue": {"format": 1, "turn": 3, "names": [{"name": "a", "path": "a.py", "kind": "function"}]}},
        {"skill": "shop", "phase": 2, "decisions": ["a", {"queue": "Redis"}], "names": {"a": "a.py"}},
    ],
)
def test_valid_for_us_and_for_the_published_schema(data):
    assert found(data) == []
    jsonschema.validate(data, json_schema())


def test_a_newer_format_is_not_judged():
    assert found(FULL | {"stilltrue": {"format": 2, "turn": "thirty"}}) == []


def test_a_renamed_copy_outside_the_folder_is_fine():
    assert found(FULL, "sessions/old.checkpoint.json") == []


@pytest.mark.parametrize(
    ("change", "at", "message"),
    [
        ({"status": "nearly"}, '"nearly"', '`status` must be "in_progress", "blocked", "complete" or "failed".'),
        ({"step": ""}, '""', "`step` must not be empty."),
        ({"skill": "other"}, '"other"', '`skill` must be the name of the file, "shop".'),
        ({"next_actions": []}, '"next_actions"', "`next_actions` must not be empty while"),
        ({"next_actions": [{"text": 3}]}, "3", "`next_actions[0].text` must be text."),
        ({"blockers": [{"id": "b"}]}, '"id"', "`blockers[0]` lacks `description`."),
        ({"updated_at": "2026-03-01T10:00:00Z"}, '"2026-03-01T10:00:00Z"', "`updated_at` must not be before"),
        ({"created_at": "2026-13-01T10:00:00Z"}, '"2026-13-01T10:00:00Z"', "`created_at` must be a time"),
        ({"stilltrue": {"turn": "3"}}, '"3"', "`stilltrue.turn` must be a whole number."),
    ],
)
def test_one_plain_message_on_the_exact_value(change, at, message):
    ((text, said),) = found(FULL | change)
    assert (text, said[: len(message)]) == (at, message)
