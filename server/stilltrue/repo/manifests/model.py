"""What a manifest declares, and where."""

import re
from dataclasses import dataclass, field
from typing import Literal

from stilltrue.repo.manifests.ecosystems import Ecosystem, package_key
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location, Span

Runner = Literal["npm", "make", "just", "python"]  # "npm" stands for pnpm, Yarn and Bun too


@dataclass(frozen=True)
class Dependency:
    ecosystem: Ecosystem
    name: str
    name_at: Location
    requirement: Requirement = field(default_factory=Requirement)
    version_at: Location | None = None
    dev: bool = False  # needed only to build or test
    local: bool = False  # another package of this repository

    @property
    def key(self) -> tuple[Ecosystem, str]:
        """Equal for every spelling of one package."""
        return self.ecosystem, package_key(self.ecosystem, self.name)


@dataclass(frozen=True)
class Runtime:
    """A language, runtime or package manager, named in lower case: "node", "python", "go", "dotnet", "pnpm"."""

    name: str
    name_at: Location  # the version itself, in a file that holds nothing else
    requirement: Requirement
    version_at: Location
    pinned: bool = False  # the version to develop with, not the range that is supported


@dataclass(frozen=True)
class Script:
    runner: Runner
    name: str
    name_at: Location


@dataclass(eq=False)
class Manifest:
    document: Document
    ecosystem: Ecosystem | None = None
    name: str | None = None  # of the package or module that it describes
    dependencies: list[Dependency] = field(default_factory=list)
    indirect: list[Dependency] = field(default_factory=list)  # listed only because a dependency needs them
    runtimes: list[Runtime] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    runner: Runner | None = None  # set even if it has no scripts
    scripts_complete: bool = True  # false where includes, patterns or variables may add more
    workspaces: list[str] = field(default_factory=list)  # globs, from its folder
    problem: str = ""  # why it comes back empty, completing "This file …"

    @property
    def parsed(self) -> bool:
        return not self.problem

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def folder(self) -> str:
        """Empty at the root, and otherwise ending in `/`."""
        return self.path[: self.path.rfind("/") + 1]


class BrokenManifestError(Exception):
    """A reader met text that the manifest's own tool would refuse."""


def group_at(document: Document, match: re.Match[str], group: str | int, base: int = 0) -> Location:
    """Where a group stands, for a match in text that starts at `base`."""
    return document.at(Span(base + match.start(group), base + match.end(group)))


def java_requirement(text: str) -> Requirement:
    """Java 8 is written 1.8, and Gradle writes 1_8."""
    return Requirement(text.replace("_", ".").removeprefix("1."))
