"""A technology, and the job that it does."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.repo.manifests.ecosystems import Ecosystem, ecosystem_of, module_key, package_key, usual_module


class Kind(StrEnum):
    LIBRARY = auto()  # in use only if a manifest or an import names it
    TOOL = auto()  # may be installed outside the project
    SERVICE = auto()  # belongs to no ecosystem; its packages are drivers and clients, with versions of their own
    BUILTIN = auto()  # comes with the language
    RUNTIME = auto()
    LANGUAGE = auto()


@dataclass(frozen=True)
class Job:
    name: str
    words: tuple[str, ...]  # lower case; one word may name several jobs
    pick_one: bool  # false where a project commonly has several at once


class Name(NamedTuple):
    """A package as `package_key` spells it, or a module as `module_key` does. A final `*` stands for any ending."""

    ecosystem: Ecosystem
    pattern: str

    def matches(self, key: str) -> bool:
        return key.startswith(self.pattern[:-1]) if self.pattern.endswith("*") else key == self.pattern


@dataclass(frozen=True)
class Technology:
    """Two technologies are equal if their names are."""

    name: str
    job: str | None = field(default=None, compare=False)
    kind: Kind = field(default=Kind.LIBRARY, compare=False, repr=False)
    aliases: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # The spellings, in lower case, that are also everyday words or names: "next", but not "next.js".
    ordinary: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    ecosystems: frozenset[Ecosystem] = field(default=frozenset(), compare=False, repr=False)
    packages: tuple[Name, ...] = field(default=(), compare=False, repr=False)
    # The packages whose version is the technology's own: `tailwindcss`, but not `@tailwindcss/forms`.
    versioned: tuple[Name, ...] = field(default=(), compare=False, repr=False)
    imports: tuple[Name, ...] = field(default=(), compare=False, repr=False)
    files: tuple[str, ...] = field(default=(), compare=False, repr=False)  # file names that show it is in use
    side_jobs: tuple[str, ...] = field(default=(), compare=False, repr=False)  # Redis as a message broker
    companions: frozenset[str] = field(default=frozenset(), compare=False, repr=False)  # names, or "*" for all
    same_client: frozenset[str] = field(
        default=frozenset(), compare=False, repr=False
    )  # rivals that code cannot tell apart

    @classmethod
    def from_package(cls, ecosystem: Ecosystem, package: str) -> "Technology":
        """One that only a manifest knows of. It has no job, and so no rivals."""
        own = (Name(ecosystem, package_key(ecosystem, package)),)
        module = Name(ecosystem, module_key(ecosystem, usual_module(ecosystem, package)))
        return cls(package, ecosystems=frozenset({ecosystem}), packages=own, versioned=own, imports=(module,))

    @property
    def jobs(self) -> tuple[str, ...]:
        return (self.job, *self.side_jobs) if self.job else ()

    def goes_with(self, other: "Technology") -> bool:
        return not (self.companions.isdisjoint((other.name, "*")) and other.companions.isdisjoint((self.name, "*")))

    def shares_client_with(self, other: "Technology") -> bool:
        return not (self.same_client.isdisjoint((other.name, "*")) and other.same_client.isdisjoint((self.name, "*")))

    def has_package(self, ecosystem: str, package: str) -> bool:
        return _any_match(self.packages, ecosystem, [package_key(ecosystem, package)])

    def versioned_by(self, ecosystem: str, package: str) -> bool:
        return _any_match(self.versioned, ecosystem, [package_key(ecosystem, package)])

    def has_import(self, language: str, module: str) -> bool:
        ecosystem = ecosystem_of(language)
        return ecosystem is not None and _any_match(self.imports, ecosystem, module_and_parents(ecosystem, module))


def module_and_parents(ecosystem: Ecosystem, module: str) -> list[str]:
    parts = module_key(ecosystem, module).split("/")
    return ["/".join(parts[:stop]) for stop in range(len(parts), 0, -1)]


def _any_match(names: Iterable[Name], ecosystem: str, keys: list[str]) -> bool:
    return any(name.matches(key) for name in names if name.ecosystem == ecosystem for key in keys)
