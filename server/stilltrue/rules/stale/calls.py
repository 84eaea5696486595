"""A note shows a call with more arguments than the project's function takes."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.references import SymbolReference
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.rules.stale.name_lookup import only_definition
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reliance import describes_today
from stilltrue.rules.stale.reporting import can_judge
from stilltrue.text.plurals import counted

if TYPE_CHECKING:
    from tree_sitter import Node

_ARGUMENTS = re.compile(r"\(([^`]*,[^`]*)\)`")
_NESTED = re.compile(r"""\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>|\|[^|]*\||"[^"]*"|'[^']*'""")
_RECEIVER = re.compile(r"\(\s*(?:&?(?:mut )?self|cls)\b")
# A note may spell the keys of one object as arguments.
_OPEN_ENDED = re.compile(r"\.\.\.|[(,]\s*[*{]|\bparams\s|(?i:\b(?:opts|options|args|props|params|input)\b)")


def impossible_calls(snapshot: Snapshot) -> Iterator[Stale]:
    """Fewer arguments prove nothing, since a note shortens a call."""
    calls = {claim: count for claim in snapshot.ledger.claims(SymbolReference) if (count := _arguments(claim)) > 1}
    snapshot.repo.code.expect({claim.name for claim in calls})
    for claim, count in calls.items():
        source, definition = only_definition(snapshot, claim.name) or (None, None)
        if not (source and definition and _is_that_one(source, definition)):
            continue
        # Any class may have a method of that name.
        if definition.kind is SymbolKind.METHOD and claim.entry.document.text[claim.span.start - 1] != ".":
            continue
        most = snapshot.tree.fact(
            f"parameters of {claim.name}", source.document, partial(_parameters, source, definition)
        )
        if most is not None and most < count:
            message = f"`{claim.name}` takes {counted(most, 'argument')}, not {count}."
            evidence = Related(source.document.at(definition.span), "It is defined here.")
            yield Stale(claim, f"arguments of {claim.name}", message, evidence=(evidence,))


def _arguments(claim: SymbolReference) -> int:
    found = _ARGUMENTS.match(claim.entry.document.text, claim.span.end, claim.sentence.span.end)
    if not (found and describes_today(claim) and can_judge(claim)) or Doubt.BACKGROUND in claim.doubts:
        return 0
    text, changes = found[1], 1
    while changes:
        text, changes = _NESTED.subn("x", text)
    return 0 if "(" in text else sum(bool(each.strip(" .…")) for each in text.split(","))


def _is_that_one(source: Source, definition: Definition) -> bool:
    """A library may have a `get` or a `send` too, and a wrapper is often named after what it calls."""
    name = definition.name
    is_a_wrapper = f".{name}(" in source.document.text[definition.span.end : definition.whole.end]
    return not (is_a_wrapper or (name[1:].islower() and name.isalpha()))


def _parameters(source: Source, definition: Definition) -> int | None:
    """The most that it takes. None where it takes any number, or a decorator may change that."""
    root, offsets = source.syntax
    node: Node | None = root.descendant_for_byte_range(*map(offsets.byte, definition.span))
    function = node.parent if node else None
    if function and (value := function.child_by_field_name("value")):
        function = value
    listed = function.child_by_field_name("parameters") if function else None
    if not (function and listed) or definition.kind not in (SymbolKind.FUNCTION, SymbolKind.METHOD):
        return None
    text = source.document.slice(offsets.span(*listed.byte_range))
    if _OPEN_ENDED.search(text) or (function.parent and function.parent.type == "decorated_definition"):
        return None
    # Go lets several names share a type.
    parameters = (each for each in listed.named_children if "comment" not in each.type)
    return sum(max(1, len(each.children_by_field_name("name"))) for each in parameters) - bool(_RECEIVER.match(text))
