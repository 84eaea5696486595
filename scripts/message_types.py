"""The server's own requests and notifications as TypeScript, in the shapes that `lsp/wire.py` gives their values."""

import ast
import dataclasses
import datetime as dt
import inspect
import json
import sys
from collections.abc import Mapping, Sequence
from enum import Enum
from pathlib import PurePath
from types import ModuleType, NoneType, UnionType
from typing import Any, ForwardRef, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from stilltrue.lsp.main import with_features
from stilltrue.lsp.messages import Notification, Question
from stilltrue.text.document import Location

HEAD = """// Written by scripts/generate.py from the server's types. Do not edit it.

import type { Location } from "vscode-languageclient/node";
"""
SIMPLE: dict[object, str] = {
    **dict.fromkeys((str, dt.date, dt.datetime), "string"),
    **dict.fromkeys((int, float), "number"),
    **dict.fromkeys((object, Any), "unknown"),
    bool: "boolean",
    NoneType: "null",
    Location: "Location",
}


def typescript() -> str:
    """A request whose handler returns `object` has no types yet, and is left out."""
    types = _Types()
    tables: dict[str, dict[str, str]] = {"Requests": {}, "Notifications": {}, "Questions": {}}
    for method, handler in with_features().requests.items():
        module = sys.modules[handler.__module__]
        *_, params, result = (_resolved(hint, module) for hint in handler.__annotations__.values())
        if result is not object:
            tables["Requests"][method] = f"{{ params: {types.of(params, is_input=True)}; result: {types.of(result)} }}"
    for module in [module for name, module in sys.modules.items() if name.startswith("stilltrue.lsp.")]:
        for message in list(vars(module).values()):
            if isinstance(message, Notification | Question):
                [value] = get_args(vars(message)["__orig_class__"])
                tables[f"{type(message).__name__}s"][message.method] = types.of(_resolved(value, module))
    maps = [_interface(name, {json.dumps(key): table[key] for key in sorted(table)}) for name, table in tables.items()]
    return "\n".join([HEAD, *maps, *(text for _, text in sorted(types.declared.items()))])


class _Types:
    def __init__(self) -> None:
        self.declared: dict[str, str] = {}
        self._names: dict[type, str] = {}

    def of(self, hint: Any, *, is_input: bool = False) -> str:
        origin, inner = get_origin(hint), [each for each in get_args(hint) if each is not ...]
        if origin is Literal:
            return " | ".join(map(json.dumps, inner))
        parts = [self.of(each, is_input=is_input) for each in inner]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(parts))
        if origin in (dict, Mapping):
            return f"Record<string, {parts[1]}>" if parts[0] == "string" else f"Partial<Record<{', '.join(parts)}>>"
        if origin is tuple and ... not in get_args(hint):
            return f"[{', '.join(parts)}]"
        if origin in (list, tuple, set, frozenset, Sequence):
            return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
        if hint in SIMPLE:
            return SIMPLE[hint]
        return "string" if issubclass(hint, PurePath) else self._named(hint, is_input)

    def _named(self, kind: type, is_input: bool) -> str:
        if kind not in self._names:
            name = kind.__name__.lstrip("_")
            if name in self._names.values():
                name = kind.__module__.rpartition(".")[2].title().replace("_", "") + name
            self._names[kind] = name
            self.declared[name] = self._declaration(name, kind, is_input)
        return self._names[kind]

    def _declaration(self, name: str, kind: type, is_input: bool) -> str:
        if issubclass(kind, Enum):
            return f"export type {name} = {' | '.join(json.dumps(each.value) for each in kind)};\n"
        if not (dataclasses.is_dataclass(kind) or is_typeddict(kind) or hasattr(kind, "_fields")):
            raise TypeError(f"{kind.__module__}.{name} cannot be sent. Use a dataclass, a NamedTuple or a TypedDict.")
        parameters = inspect.signature(kind).parameters.values() if is_input else ()
        optional = {each.name for each in parameters if each.default is not each.empty}
        members = {key: self.of(hint, is_input=is_input) for key, hint in get_type_hints(kind).items()}
        return _interface(name, {key + "?" * (key in optional): value for key, value in members.items()})


def _interface(name: str, members: dict[str, str]) -> str:
    lines = "".join(f"  {key}: {value};\n" for key, value in members.items())
    return f"export interface {name} {{\n{lines}}}\n" if lines else f"export type {name} = Record<string, never>;\n"


def _resolved(hint: Any, module: ModuleType) -> Any:
    """A quoted type may be one that its module imports only for mypy, to start sooner."""
    if isinstance(hint, str | ForwardRef):
        names = dict(vars(module))
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                exec("\n".join(map(ast.unparse, node.body)), names)
        return eval(hint if isinstance(hint, str) else hint.__forward_arg__, names)
    return NoneType if hint is None else hint
