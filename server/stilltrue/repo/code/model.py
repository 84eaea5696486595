"""What source code is read into. Every span is an offset into the file's own text."""

from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.text.document import Span


class Binding(NamedTuple):
    """A name that an import brings in. `local` differs from `name` when it has an alias."""

    name: str
    local: str
    span: Span


class Import(NamedTuple):
    """`module` is as written: `lodash/debounce`, `sqlalchemy.orm`, `./money`, `serde::de`."""

    module: str
    span: Span
    statement: Span
    bindings: tuple[Binding, ...] = ()

    @property
    def relative(self) -> bool:
        return self.module.startswith((".", "/")) or self.module.partition("::")[0] in ("crate", "self", "super")


class SymbolKind(StrEnum):
    FUNCTION = auto()
    METHOD = auto()
    CLASS = auto()
    TYPE = auto()
    CONSTANT = auto()  # any value that is bound at the top of a file
    FIELD = auto()  # of a class, struct, enum or object literal
    VARIABLE = auto()
    PARAMETER = auto()


class Definition(NamedTuple):
    name: str
    kind: SymbolKind
    span: Span  # of the name
    whole: Span
    value: Span | None = None  # what a constant, field or variable is set to, or a parameter's default

    @property
    def local(self) -> bool:
        return self.kind in (SymbolKind.VARIABLE, SymbolKind.PARAMETER)
