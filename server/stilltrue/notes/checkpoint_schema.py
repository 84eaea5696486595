"""What a JSON or YAML checkpoint must hold: opchain's protocol, its short form, and our own key in either."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from stilltrue.notes.checkpoint_format import FORMAT, OUR_KEY, is_newer, is_opchain
from stilltrue.notes.model import Problem
from stilltrue.text.document import Span
from stilltrue.text.structured import Node

MAX_ERRORS = 200
_TIME = r"^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d+)?Z$"
_TIME_EXAMPLE = "a time in UTC, such as 2026-03-02T10:15:00Z"
_EXPECTED = {
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "a map",
    "model_type": "a map",
    "int_type": "a whole number",
    "string_pattern_mismatch": _TIME_EXAMPLE,
}

Text = Annotated[str, Field(min_length=1)]
Time = Annotated[str, Field(pattern=_TIME)]
Label = Text | int | float


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True, use_attribute_docstrings=True, defer_build=True)


class Name(_Open):
    name: Text
    """The canonical spelling."""
    path: str | None = None
    """The file that defines it, from the root."""
    kind: str | None = None
    """Such as function, class or constant."""


Names = list[str | Name | dict[str, str | None]] | dict[str, str | dict[str, Any] | None]


class Stilltrue(_Open):
    format: int = Field(default=FORMAT, ge=1)
    """A checkpoint with a newer format is read, and never rewritten."""
    turn: int | None = Field(default=None, ge=0)
    """The turn of the agent's session at which it was written."""
    commit: str | None = None
    """The commit that was checked out."""
    names: Names | None = None
    """Names that the code must keep to."""
    out_of_scope: list[str] | None = None
    """Paths, globs or topics to leave alone."""


class Action(_Open):
    text: str
    done_when: str = ""
    """A shell command that succeeds once the action is done. Stilltrue never runs it."""


class ContextPrimer(_Open):
    key_decisions: Any = None
    """The decisions that still govern the work, one string each."""
    generated_files: Any = None
    """The files that the work has produced."""
    user_preferences: Any = None
    """Style and other standing wishes."""


class ProgressRow(_Open):
    id: Label
    label: Text
    status: Literal["not_started", "in_progress", "blocked", "complete", "failed"]


class Blocker(_Open):
    id: Label
    description: Text
    needs: Literal["user_decision", "code_fix", "external_dep"] = "user_decision"


class OpchainCheckpoint(_Open):
    """opchain's checkpoint protocol."""

    protocol_version: Literal["1.0", "1.1"]
    skill: Text
    """The file's name without `.checkpoint.json`."""
    project: Text
    project_dir: Text
    created_at: Time
    updated_at: Time
    phase: Label
    step: Label
    status: Literal["in_progress", "blocked", "complete", "failed"]
    progress_summary: Text
    next_actions: list[str | Action] = []
    """What the next session does first. Not empty while in progress."""
    context_primer: ContextPrimer | None = None
    progress_table: list[ProgressRow] | None = None
    blockers: list[Blocker] | None = None
    stilltrue: Stilltrue | None = None


class ShortCheckpoint(_Open):
    """The short form, for writing by hand."""

    skill: Label | None = None
    """The checkpoint's name."""
    phase: Label | None = None
    decisions: list[Any] | dict[str, Any] | None = None
    """The decisions that still govern the work."""
    next_actions: list[str | Action | dict[str, Any]] | None = None
    names: Names | None = None
    """Names that the code must keep to: a list, or a map from name to path."""
    out_of_scope: list[str | dict[str, Any]] | str | None = None
    """Paths, globs or topics to leave alone."""
    stilltrue: Stilltrue | None = None


def json_schema() -> dict[str, Any]:
    """The published schema of both forms."""
    definitions = TypeAdapter(OpchainCheckpoint | ShortCheckpoint).json_schema()["$defs"]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Checkpoint",
        "type": "object",
        "if": {"required": ["protocol_version"]},
        "then": {"$ref": "#/$defs/OpchainCheckpoint"},
        "else": {"$ref": "#/$defs/ShortCheckpoint"},
        "$defs": definitions,
    }


def problems(tree: Node, path: str) -> list[Problem]:
    """How a parsed checkpoint breaks its schema. Each message is a sentence."""
    if not isinstance(tree.value, dict):
        message = "A checkpoint must be a map, with keys such as `skill`, `phase`, `decisions` and `next_actions`."
        return [Problem(message, _head(tree), in_checkpoint=True)]
    data = {key: value for key, value in tree.value.items() if key != OUR_KEY or not is_newer(tree)}
    found: dict[Span, str] = {}
    try:
        (OpchainCheckpoint if is_opchain(tree) else ShortCheckpoint).model_validate(data)
    except ValidationError as error:
        found = dict(_explained(tree, error.errors()[:MAX_ERRORS]))
    if is_opchain(tree):
        found = dict(_across_fields(tree, path)) | found
    return [Problem(message, span, in_checkpoint=True) for span, message in sorted(found.items())]


def _across_fields(tree: Node, path: str) -> Iterator[tuple[Span, str]]:
    folder, _, file = path.rpartition("/")
    stem, marker, _ = file.rpartition(".checkpoint.")
    skill, status = tree.get("skill"), tree.get("status")
    # opchain reads only this folder. Copies that are kept elsewhere are often renamed.
    if skill and marker and folder.rpartition("/")[2] == ".checkpoints" and skill.value != stem:
        yield skill.span, f'`skill` must be the name of the file, "{stem}".'
    if status and status.value == "in_progress" and not tree.value.get("next_actions"):
        where = tree.get("next_actions") or status
        yield _head(where), "`next_actions` must not be empty while the status is in_progress. Say what comes next."
    times = []
    for key in ("created_at", "updated_at"):
        if (node := tree.get(key)) and isinstance(node.value, str) and re.match(_TIME, node.value):
            try:
                times.append((dt.datetime.fromisoformat(node.value), node.span))
            except ValueError:
                yield node.span, f"`{key}` must be {_TIME_EXAMPLE}."
    if len(times) == 2 and times[1][0] < times[0][0]:
        yield times[1][1], "`updated_at` must not be before `created_at`."


def _explained(tree: Node, errors: list[ErrorDetails]) -> Iterator[tuple[Span, str]]:
    """One message a node. Where a value may take several forms, the form that got furthest speaks."""
    by_node: dict[tuple[Node, str], list[ErrorDetails]] = {}
    for error in errors:
        by_node.setdefault(_follow(tree, error), []).append(error)
    for (node, name), group in by_node.items():
        subject = f"`{name}`" if name else "This checkpoint"
        if missing := [f"`{error['loc'][-1]}`" for error in group if error["type"] == "missing"]:
            yield _head(node), f"{subject} lacks {', '.join(missing)}."
        elif any(other is not node and node.span.covers(other.span) for other, _ in by_node):
            continue
        elif any(error["type"] == "string_too_short" for error in group):
            yield _head(node), f"{subject} must not be empty."
        else:
            expected = dict.fromkeys(filter(None, map(_expected, group)))
            yield _head(node), f"{subject} must be {' or '.join(expected)}."


def _expected(error: ErrorDetails) -> str:
    if error["type"] == "literal_error":
        return str(error["ctx"]["expected"]).replace("'", '"')
    return "" if error["type"] == "float_type" else _EXPECTED.get(error["type"], error["msg"].partition(" be ")[2])


def _follow(tree: Node, error: ErrorDetails) -> tuple[Node, str]:
    """The node that an error is about, and its name. Steps that name a member of a union lead nowhere."""
    node, name = tree, ""
    for step in error["loc"]:
        if child := node.get(step):
            node, name = child, f"{name}[{step}]" if isinstance(step, int) else f"{name}.{step}"
    return node, name.removeprefix(".")


def _head(node: Node) -> Span:
    """A scalar itself; for a map or a list, just enough to point at it."""
    if node.source:
        return node.span
    if node.key:
        return node.key.span
    return node.members[0][0].span if node.members else node.span
