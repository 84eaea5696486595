"""The rules that there are. Each is loaded only when it is asked for."""

import importlib
from functools import cache
from types import ModuleType

from stilltrue.engine.finding import Group, Rule

_FOLDERS = {Group.NOTES: "conflicts", Group.REPO: "stale", Group.CODE: "drift", Group.FORM: "form"}


@cache
def rule_names() -> tuple[str, ...]:
    return tuple(sorted(_groups()))


def group_of(name: str) -> Group:
    return _groups()[name]


def rule_module(name: str) -> ModuleType:
    return importlib.import_module(f"stilltrue.rules.{_FOLDERS[group_of(name)]}.{name.replace('-', '_')}")


def rule_named(name: str) -> Rule:
    rule: Rule = rule_module(name).RULE
    return rule


def rules_of(*groups: Group) -> list[str]:
    return [name for name in rule_names() if group_of(name) in groups]


@cache
def _groups() -> dict[str, Group]:
    folders = {group: importlib.import_module(f"stilltrue.rules.{folder}") for group, folder in _FOLDERS.items()}
    return {name: group for group, folder in folders.items() for name in folder.RULES}
