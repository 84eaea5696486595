"""The agent proposes or writes what the notes have ruled out."""

import datetime as dt
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.claims.chat import proposals_in, sentences_of
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.near_miss import Miss, near_miss
from stilltrue.claims.scope import Scope
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.features.meter.commands import installed_packages
from stilltrue.features.meter.signals.model import Signal, Watcher
from stilltrue.repo.code import Source, SymbolKind
from stilltrue.repo.manifests import is_manifest
from stilltrue.text.document import Document, Span
from stilltrue.text.languages import language_of
from stilltrue.text.prose import TokenKind
from stilltrue.transcripts.events import Action, Event, Prompt, Reply, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.recent import Recent

QUIET_TURNS = 10  # before one breach is told again
_PARSED_CHARACTERS = 100_000
_NAMED_KINDS = (SymbolKind.FUNCTION, SymbolKind.CLASS, SymbolKind.TYPE, SymbolKind.CONSTANT)
# In a manifest, a package opens a line or a string.
_PACKAGE = re.compile(r"""(?m)(?:^[ \t]*|["'])(@?\w[\w./:-]*)(?=[ \t]*(?:$|["'\[=<>~!;@,]|v\d))""")


class Ground(NamedTuple):
    """The entry that says so, and where and since when it holds."""

    entry: str
    scope: Scope
    since: dt.date | None


class Ban(NamedTuple):
    technology: Technology
    ground: Ground


@dataclass(frozen=True)
class BannedCode:
    called: str
    ground: Ground
    places: Callable[[Source], Sequence[Span]] = field(compare=False)


class CanonicalName(NamedTuple):
    name: str
    path: str | None
    ruled_out: tuple[str, ...]
    ground: Ground


class Agreed(NamedTuple):
    """Plain values, so that a transcript need be read again only if they differ."""

    bans: list[Ban]
    code: list[BannedCode]
    names: list[CanonicalName]


class _Breach(NamedTuple):
    kind: str
    subject: str
    message: str
    text: str


class Breaches(Watcher):
    def __init__(self, agreed: Agreed, vocabulary: Vocabulary) -> None:
        self._bans, self._code, self._names = agreed
        self._vocabulary = vocabulary
        self._day = dt.date.max
        self._told: Recent[str, int] = Recent(100)
        self._read: Recent[str, str] = Recent(40)

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        for kind, subject, message, text in self._breaches(event):
            if turn - self._told.get(subject, -QUIET_TURNS) >= QUIET_TURNS:
                self._told[subject] = turn
                line = next((line for line in text.split("\n") if subject.lower() in line.lower()), text)
                yield Signal(kind, turn, message, (excerpt(line, 120, around=subject),))

    def _breaches(self, event: Event) -> Iterator[_Breach]:
        if isinstance(event, Prompt) and event.at:
            self._day = event.at.astimezone().date()
        elif isinstance(event, Reply):
            for sentence, proposed in (
                (said, each) for said in sentences_of(event.text) for each in proposals_in(said)
            ):
                named = {
                    each.technology for each in self._vocabulary.mentions(proposed) if each.sure and not each.first
                }
                for ban in self._bans:
                    if ban.technology in named and self._holds(ban.ground):
                        yield _banned(ban, "proposed", sentence.text)
                if (token := proposed.tokens[0]).kind is TokenKind.CODE:
                    yield from self._misses(token.text.removesuffix("()"), None, "proposed", sentence.text)
        elif isinstance(event, ToolUse) and event.action is Action.RUN:
            packages = installed_packages(event.target)
            for ban in self._bans if packages else ():
                if _is_among(ban.technology, packages) and self._holds(ban.ground):
                    yield _banned(ban, "set out to install", event.target)
        elif isinstance(event, ToolUse) and event.action is Action.READ and event.output:
            self._read[event.target] = event.output[:_PARSED_CHARACTERS]
        elif isinstance(event, ToolUse) and event.is_edit:
            yield from self._written(event)

    def _written(self, edit: ToolUse) -> Iterator[_Breach]:
        path = edit.target
        before = edit.old if edit.action is Action.EDIT else self._read.get(path, "")
        bans = [ban for ban in self._bans if self._holds(ban.ground, path)]
        if bans and is_manifest(path):
            packages = [name for name in _PACKAGE.findall(edit.new) if name not in before]
            yield from (
                _banned(ban, f"edited {path} to add", edit.new) for ban in bans if _is_among(ban.technology, packages)
            )
        source = Source.of(Document(path, textwrap.dedent(edit.new[:_PARSED_CHARACTERS])))
        if source is None:
            return
        modules = [each.module for each in source.imports if each.module not in before] if bans else []
        for ban in bans:
            if any(ban.technology.has_import(source.language.name, module) for module in modules):
                yield _banned(ban, f"edited {path} to import", edit.new)
        for code in (code for code in self._code if self._holds(code.ground, path)):
            lines = (source.document.line_text(source.document.line_of(place.start)) for place in code.places(source))
            if line := next((line for line in lines if line.strip() not in before), None):
                message = f"The agent wrote {code.called} in {path}, which {code.ground.entry} rules out."
                yield _Breach("banned-choice", code.called, message, line)
        for definition in source.definitions if self._names else ():
            # An indented fragment has no top level, so what looks like a constant there is a variable.
            is_local = definition.kind is SymbolKind.CONSTANT and edit.new[:1] in " \t"
            if definition.kind in _NAMED_KINDS and not is_local and definition.name not in before:
                yield from self._misses(definition.name, path, f"edited {path} to define", edit.new)

    def _misses(self, name: str, path: str | None, did: str, text: str) -> Iterator[_Breach]:
        for canonical in self._names:
            if name not in canonical.ruled_out and not self._is_near(name, canonical, path):
                continue
            if self._holds(canonical.ground, path):
                message = f"The agent {did} `{name}`, where {canonical.ground.entry} says `{canonical.name}`."
                yield _Breach("near-miss-name", name, message, text)

    def _is_near(self, name: str, canonical: CanonicalName, path: str | None) -> bool:
        miss = near_miss(name, canonical.name)
        if miss is Miss.CASE:
            # Each language has its own case, and a value is often named after its class.
            same_language = not (path and canonical.path) or language_of(path) == language_of(canonical.path)
            if not same_language or name[0].isupper() != canonical.name[0].isupper():
                return False
        # A name that the agent has read somewhere is not its own invention.
        is_known = miss and any(name == each.name for each in self._names)
        return bool(miss) and not is_known and not any(name in text for text in self._read.values())

    def _holds(self, ground: Ground, path: str | None = None) -> bool:
        if ground.since and ground.since > self._day:
            return False
        return ground.scope == Scope() if path is None else not path.startswith("/") and ground.scope.holds_for(path)


def _is_among(technology: Technology, packages: Sequence[str]) -> bool:
    return any(technology.has_package(name.ecosystem, package) for name in technology.packages for package in packages)


def _banned(ban: Ban, did: str, text: str) -> _Breach:
    name = ban.technology.name
    return _Breach("banned-choice", name, f"The agent {did} {name}, which {ban.ground.entry} rules out.", text)
