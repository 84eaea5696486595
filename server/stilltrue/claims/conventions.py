"""Claims about how the code is written and where work may happen."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from stilltrue.claims.model import Claim
from stilltrue.claims.placement import can_place
from stilltrue.claims.words import WORDS
from stilltrue.text.document import Span

# Whether a name is in each letter case.
CASES: dict[str, Callable[[str], bool]] = {
    "kebab-case": lambda name: name == name.lower() and all(map(str.isalnum, name.split("-"))),
    "snake_case": lambda name: name == name.lower() and name.replace("_", "").isalnum(),
    "camelCase": lambda name: name.isalnum() and not name[0].isupper(),
    "PascalCase": lambda name: name.isalnum() and not name[0].islower(),
    "lowercase": lambda name: name == name.lower(),
}


def case_named(text: str) -> str | None:
    """ "Kebab case" and "kebab" are `kebab-case`."""
    return next((case for case in CASES if _bare(case) == _bare(text)), None)


def _bare(text: str) -> str:
    return re.sub(r"[\s_-]|case[ds]?$", "", text.lower())


@dataclass(frozen=True, eq=False, kw_only=True)
class Name(Claim):
    """A canonical name. `span` is the name itself."""

    name: str
    path: str | None = None  # the file that the note gives for it
    path_at: Span | None = None
    ruled_out: tuple[str, ...] = ()  # "call it `x`, not `y`"

    @property
    def summary(self) -> str:
        return f"names {self.name}" + (f", not {', '.join(self.ruled_out)}" if self.ruled_out else "")


@dataclass(frozen=True, eq=False, kw_only=True)
class OutOfScope(Claim):
    """A path that the work in hand must leave alone."""

    pattern: str  # in .gitignore syntax
    edits_only: bool = False  # "never edit the existing migrations": a new file there is fine
    for_session: bool = False  # it ends with the next checkpoint

    @property
    def summary(self) -> str:
        if self.pattern == "*":
            return f"keeps changes within {', '.join(self.scope.excepted)}"
        return f"keeps changes out of {self.pattern}"


@dataclass(frozen=True, eq=False, kw_only=True)
class AppendOnly(OutOfScope):
    """A path that may only be added to."""

    edits_only: bool = True

    @property
    def summary(self) -> str:
        return f"only lets {self.pattern} be added to"


@dataclass(frozen=True, eq=False, kw_only=True)
class FileNames(Claim):
    forms: tuple[str, ...]  # letter cases and globs, of which a name must fit one

    @property
    def summary(self) -> str:
        return f"names files {' or '.join(self.forms)}"


@dataclass(frozen=True, eq=False, kw_only=True)
class PlannedFile(Claim):
    """One of the files that a plan sets out to touch."""

    pattern: str  # in .gitignore syntax

    decides = False

    @property
    def summary(self) -> str:
        return f"plans a change to {self.pattern}"


@dataclass(frozen=True, eq=False, kw_only=True)
class CodeBan(Claim):
    """Something that code must not hold."""

    # What the note offers instead. The file that provides it has to use the banned thing.
    providers: tuple[str, ...] = ()

    @property
    def checked(self) -> bool:
        return can_place(self.scope)

    @property
    def is_well_known(self) -> bool:
        """True if whoever bans it means the language's own, under whatever heading."""
        return False

    _may_be_local = True


@dataclass(frozen=True, eq=False, kw_only=True)
class BansConstruct(CodeBan):
    construct: str  # a capture of the `constructs` queries

    @property
    def called(self) -> str:
        return WORDS.raw(f"constructs.{self.construct}")[0]

    @property
    def summary(self) -> str:
        return f"forbids {self.called}"

    @property
    def is_widespread(self) -> bool:
        """True if many languages have it, so that a note which names none means its project's own."""
        return self.construct in WORDS["kinds_of_construct.widespread"]


@dataclass(frozen=True, eq=False, kw_only=True)
class BansCode(CodeBan):
    literal: str
    only_in: tuple[str, ...] = ()  # those of the excepted paths that are where it belongs

    @property
    def summary(self) -> str:
        return f"allows {self.literal} only in {', '.join(self.only_in)}" if self.only_in else f"forbids {self.literal}"

    @property
    def is_well_known(self) -> bool:
        return any(word in WORDS["well_known"] for word in re.findall(r"[\w-]+", self.literal.lower())[:1])

    @property
    def is_free_function(self) -> bool:
        """True if it is called by its bare name, so that a method of the same name is another thing."""
        return self.literal.removesuffix("()") in WORDS["free_functions"]


@dataclass(frozen=True, eq=False, kw_only=True)
class BansImport(CodeBan):
    """A module that the lexicon does not know, which may be the project's own."""

    module: str

    @property
    def summary(self) -> str:
        return f"forbids importing {self.module}"


@dataclass(frozen=True, eq=False, kw_only=True)
class LimitsImports(CodeBan):
    """Of the project's own code, the scope may import only itself and these."""

    allowed: tuple[str, ...]

    @property
    def summary(self) -> str:
        return f"allows imports only from {', '.join(self.allowed)}"


@dataclass(frozen=True, eq=False, kw_only=True)
class BansPattern(CodeBan):
    pattern: str  # see `repo/code/syntax_patterns.py`

    @property
    def summary(self) -> str:
        return f"forbids the pattern {self.pattern}"


@dataclass(frozen=True, eq=False, kw_only=True)
class BansProgram(CodeBan):
    program: str

    @property
    def summary(self) -> str:
        return f"forbids running {self.program}"


@dataclass(frozen=True, eq=False, kw_only=True)
class NoNewDependencies(Claim):
    runtime_only: bool = False

    @property
    def checked(self) -> bool:
        return can_place(self.scope)

    @property
    def summary(self) -> str:
        return f"allows no new {'runtime ' if self.runtime_only else ''}dependencies"

    @property
    def _may_be_local(self) -> bool:
        return self.runtime_only and not self.scope.folder
