"""A draft as edits: a new checkpoint in opchain's protocol, or an old one brought up to date in its own form."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from stilltrue.engine.layouts import bullet_label, bullets_of
from stilltrue.features.checkpoint.content import label_of, name_text, phase_bullet, stamp_line
from stilltrue.features.checkpoint.draft import Draft, Item
from stilltrue.features.drafts.copies import OPENING_SUMMARY
from stilltrue.features.drafts.facts import Topic
from stilltrue.features.drafts.stamps import date_like
from stilltrue.features.drafts.wording import block_after, note_line, shortened
from stilltrue.features.drafts.work import NO_NEXT_ACTION
from stilltrue.notes.checkpoint_format import FORMAT, OUR_KEY, is_newer, standard_key
from stilltrue.notes.dates import find_date
from stilltrue.notes.model import Checkpoint, CheckpointForm, Note
from stilltrue.text.data_edits import edits_to
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.structured import Node, parse

_MAX_STEP = 80
_BULLET = re.compile(r"(?P<marker>\s*[-*+•]\s+)(?:(?P<bold>\*\*|)[^*:]+(?P<close>:\*\*|\*\*:|:))?")
_OFFSET = re.compile(r"T[\d:.]+[+-]\d\d:\d\d$")
_TURN = re.compile(r"(?<=turn )\d+", re.IGNORECASE)
_COMMIT = re.compile(r"(?<=commit )`?(?P<hash>[0-9a-f]{7,40})\b")


def checkpoint_edits(draft: Draft) -> list[Edit]:
    note = draft.note
    if note and note.checkpoint and note.checkpoint.form is CheckpointForm.MARKDOWN:
        return list(_markdown_edits(draft, note, note.checkpoint))
    tree = parse(draft.document) if note else None
    if tree and is_newer(tree):
        raise StilltrueError(f"{draft.document.path} was written by a newer Stilltrue. Upgrade to refresh it.")
    if tree and not all(isinstance(tree.value.get(key) or {}, dict) for key in (OUR_KEY, "context_primer")):
        _validate(draft.document)
    data = _without(tree, {item.fact.span for item in draft.dropped}) if tree else _blank(draft)
    spellings = {standard_key(key): key for key in reversed(data) if standard_key(key) not in {*data, OUR_KEY}}
    data = _renamed(data, {own: key for key, own in spellings.items()})
    data[OUR_KEY] = data.get(OUR_KEY) or {"format": FORMAT}
    if draft.restamp:
        _stamp(data, draft)
    for item in draft.added:
        _add(data, item)
    if "protocol_version" in data:
        _keep_valid(data, tree.value if tree else {})
    edits = edits_to(draft.document, _renamed(data, spellings))
    _validate(by_file(edits)[0].after if edits else draft.document)
    return edits


def _renamed(data: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in data.items()}


def _validate(document: Document) -> None:
    from stilltrue.notes.checkpoint_schema import problems  # pydantic is slow to import

    for problem in problems(parse(document), document.path):
        raise StilltrueError(f"Mend {document.path} first. {problem.message}")


def _blank(draft: Draft) -> dict[str, Any]:
    return {
        "protocol_version": "1.1",
        "skill": draft.name,
        "project": draft.project,
        "project_dir": ".",
        "created_at": _time(draft.now),
        "updated_at": _time(draft.now),
        "phase": draft.phase or draft.name,
        "step": "",
        "status": "in_progress",
        "progress_summary": f"{OPENING_SUMMARY}{draft.name}.",
        "progress_table": [{"id": "work", "label": f"Work on {draft.name}", "status": "in_progress"}],
        "context_primer": {"key_decisions": []},
        "next_actions": [],
        OUR_KEY: {"format": FORMAT, "turn": None, "commit": None, "names": [], "out_of_scope": []},
    }


def _without(node: Node, dropped: set[Span | None]) -> Any:
    """The node's data, less the values at the dropped spans."""
    data = deepcopy(node.value)
    for index, child in reversed(list(enumerate(node.children))):
        place = child.key.value if child.key else index
        if Span((child.key or child).span.start, child.span.end) in dropped or child.span in dropped:
            data.pop(place)
        elif child.children and any(span and child.span.covers(span) for span in dropped):
            data[place] = _without(child, dropped)
    return data


def _stamp(data: dict[str, Any], draft: Draft) -> None:
    if isinstance(data.get("date"), str) and "updated_at" not in data:
        data["date"] = date_like(data["date"], draft.now)
    else:
        if isinstance(created := data.get("created_at"), str) and _OFFSET.search(created):
            with suppress(ValueError, OverflowError):  # the protocol wants UTC
                data["created_at"] = _time(dt.datetime.fromisoformat(created))
        # Another machine's clock may be ahead of ours.
        data["updated_at"] = max(_time(draft.now), str(data.get("created_at", "")))
    ours = data[OUR_KEY]
    for key, value in {"turn": draft.turn, "commit": draft.commit}.items():
        if value is None:
            ours.pop(key, None)
        else:
            ours[key] = value
    if draft.turn is not None and "turn" in data:
        data["turn"] = draft.turn
    told = {"phase": note_line(draft.given.phase), "progress_summary": note_line(draft.given.summary)}
    data |= {key: text for key, text in told.items() if text}


def _add(data: dict[str, Any], item: Item) -> None:
    topic, text = item.fact.topic, f"Stack: {item.text}" if item.fact.topic is Topic.STACK else item.text
    if topic is Topic.NAME:
        _add_name(data if "names" in data else data[OUR_KEY], item)
        return
    if topic is Topic.STATE:
        told = str(data.get("progress_summary") or "")
        data["progress_summary"] = text if not told or told.startswith(OPENING_SUMMARY) else f"{told} {text}"
        return
    if topic is Topic.NEXT:
        holder, key = data, "next_actions"
    elif topic is Topic.OUT_OF_SCOPE:
        holder, key = data if "out_of_scope" in data else data[OUR_KEY], "out_of_scope"
    elif "protocol_version" in data:
        holder = data["context_primer"] = data.get("context_primer") or {}
        key = "user_preferences" if topic is Topic.STYLE else "key_decisions"
    else:
        holder, key = data, "decisions"
    held = holder.get(key) or []
    if isinstance(held, dict):
        subject, colon, value = text.partition(": ")
        free = next(name for number in range(1, len(held) + 2) if (name := f"decision {number}") not in held)
        holder[key] = held | ({subject: value} if colon and subject not in held else {free: text})
    else:
        holder[key] = [*(held if isinstance(held, list) else [held]), text]


def _add_name(holder: dict[str, Any], item: Item) -> None:
    held, fact = holder.get("names") or [], item.fact
    if isinstance(held, dict):
        holder["names"] = held | {fact.text: fact.path or None}
    elif held and all(isinstance(name, str) for name in held):
        holder["names"] = [*held, fact.text]
    else:
        record = {"name": fact.text, "path": fact.path, "kind": fact.kind}
        holder["names"] = [*held, {key: value for key, value in record.items() if value}]


def _keep_valid(data: dict[str, Any], before: dict[str, Any]) -> None:
    if data.get("status") == "in_progress" and not data.get("next_actions"):
        data["next_actions"] = [NO_NEXT_ACTION]
    if not before or (OUR_KEY in before and before.get("step") == _step(before)):
        data["step"] = _step(data) or before["step"]


def _step(data: dict[str, Any]) -> str:
    actions = data.get("next_actions")
    return (
        shortened(actions[0], _MAX_STEP)
        if actions and isinstance(actions, list) and isinstance(actions[0], str)
        else ""
    )


def _time(now: dt.datetime) -> str:
    return f"{now.astimezone(dt.UTC):%Y-%m-%dT%H:%M:%SZ}"


def _markdown_edits(draft: Draft, note: Note, stamp: Checkpoint) -> Iterator[Edit]:
    document, bullets = note.document, bullets_of(note)
    if not bullets:
        raise StilltrueError(f"{note.path} has a layout of its own, so it is left alone. Give a new checkpoint a name.")
    if draft.restamp:
        yield from _restamped(draft, stamp, Span(stamp.span.start, document.whole_lines(bullets[0].span).start))
    for span in filter(None, (item.fact.span for item in draft.dropped)):
        lines = document.whole_lines(document.trimmed(span))
        above = document.line_span(document.line_of(lines.start) - 1).end if lines.start else 0
        yield Edit(document, Span(above, document.line_span(document.line_of(lines.end - 1)).end), "")
    names = ", ".join(name_text(item.fact) for item in draft.added if item.fact.topic is Topic.NAME)
    added = [(label_of(item.fact.topic), item.text) for item in draft.added if item.fact.topic is not Topic.NAME]
    added += [("Names", names)] if names else []
    phase = phase_bullet(note)
    if draft.given.phase and phase:
        yield Edit(document, phase.span, note_line(draft.given.phase))
    elif draft.given.phase:
        added.append(("Phase", note_line(draft.given.phase)))
    model = next(entry for entry in bullets if bullet_label(entry.passages[0]))
    style = _BULLET.match(document.line_text(model.location.line))
    opening, close = (style["marker"] + (style["bold"] or ""), style["close"] or ":") if style else ("- ", ":")
    end = max(entry.span.end for entry in note.entries if entry is bullets[-1] or entry.parent is bullets[-1])
    if added:
        yield block_after(
            document, end, "\n".join(f"{opening}{label}{close} {text}" for label, text in added), gap=False
        )


def _restamped(draft: Draft, stamp: Checkpoint, head: Span) -> Iterator[Edit]:
    document, text = draft.document, draft.document.slice(head)
    if stamp.turn is None and stamp.date is None:
        fresh = Checkpoint(stamp.name, stamp.form, head, draft.turn, draft.now, draft.commit)
        yield Edit.insert(document, head.end, f"{stamp_line(fresh)}\n\n")
        return

    def replaced(start: int, end: int, new: str) -> Edit:
        return Edit(document, Span(head.start + start, head.start + end), new)

    turn, date, commit = _TURN.search(text), find_date(text), _COMMIT.search(text)
    # A lower turn is another session's, and would put this stamp behind the older ones stacked with it.
    if turn and draft.turn is not None and (draft.turn > int(turn[0]) or len(_TURN.findall(document.text)) == 1):
        yield replaced(*turn.span(), str(draft.turn))
    if date:
        yield replaced(date.start, date.end, date_like(text, draft.now))
    elif turn:
        yield replaced(turn.end(), turn.end(), f" ({draft.now:%Y-%m-%d})")
    if commit and draft.commit:
        yield replaced(*commit.span("hash"), draft.commit[: len(commit["hash"])])
