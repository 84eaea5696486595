"""Claims about how the code is written and where work may happen."""

from dataclasses import dataclass

from stilltrue.claims.model import Claim
from stilltrue.text.document import Span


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

    @property
    def summary(self) -> str:
        return f"keeps changes out of {self.pattern}"


@dataclass(frozen=True, eq=False, kw_only=True)
class PlannedFile(Claim):
    """One of the files that a plan sets out to touch."""

    pattern: str  # in .gitignore syntax

    @property
    def summary(self) -> str:
        return f"plans a change to {self.pattern}"
