"""The rules that there are: one for each file in `catalogue/`, named as the file is."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType

from stilltrue.rules import catalogue
from stilltrue.rules.model import Group, Rule


@cache
def rule_names() -> tuple[str, ...]:
    return tuple(sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(catalogue.__path__)))


def rule_module(name: str) -> ModuleType:
    return importlib.import_module(f"{catalogue.__name__}.{name.replace('-', '_')}")


def rule_named(name: str) -> Rule:
    rule: Rule = rule_module(name).RULE
    return rule


def rules_of(*groups: Group) -> list[str]:
    return [name for name in rule_names() if rule_named(name).group in groups]
