"""What stilltrue.toml may say. Plain dataclasses, so that pydantic loads only when there is a file to validate."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

FILE = "stilltrue.toml"
Level = Literal["off", "hint", "info", "warning", "error"]


class _Table:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "use_attribute_docstrings": True}


@dataclass(frozen=True)
class Notes(_Table):
    include: tuple[str, ...] = ()
    """Further files to read as notes, in .gitignore syntax. This wins over `exclude` and over what is left out."""
    exclude: tuple[str, ...] = ()
    """Notes to leave unread, in .gitignore syntax."""


@dataclass(frozen=True)
class LexiconEntry(_Table):
    name: str
    """What the notes call it. The name of a known technology extends that one."""
    job: str | None = None
    """What it is for. Two technologies with one job are rivals."""
    aliases: tuple[str, ...] = ()
    """Other spellings in the notes."""
    packages: tuple[str, ...] = ()
    """Its names in manifests, bare or as "npm:name". The default is its name."""
    imports: tuple[str, ...] = ()
    """Its names in import statements, where they differ from the packages."""


@dataclass(frozen=True)
class Checkpoints(_Table):
    format: Literal["json", "yaml"] = "json"
    """The format of a new checkpoint. An existing one keeps its own."""


@dataclass(frozen=True)
class Meter(_Table):
    window: int | None = None
    """The agent's context window in tokens, where the one that is detected is wrong."""
    prompts: bool = True
    """Whether to suggest a checkpoint at good moments."""
    signals: bool = True
    """Whether to report signs that a session is degrading."""


@dataclass(frozen=True)
class Hooks(_Table):
    deny: bool = False
    """Whether to refuse an agent's edit to an out-of-scope path, or one that adds a banned dependency."""
    block: bool = False
    """Whether to send an agent back, once, with what is found at its turn's end, if it can hear it no other way."""


@dataclass(frozen=True)
class Settings(_Table):
    notes: Notes = Notes()
    rules: dict[str, Level] = field(default_factory=dict)
    """The level of each rule, by its name. Findings without evidence stay hints."""
    lexicon: tuple[LexiconEntry, ...] = ()
    """Technologies that the built-in lexicon lacks."""
    checkpoints: Checkpoints = Checkpoints()
    meter: Meter = Meter()
    hooks: Hooks = Hooks()
