"""The agent proposes or writes what the notes have ruled out. What counts as that is for the drift rules to say."""

import datetime as dt
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import NamedTuple

from stilltrue.claims.chat import proposals_in, sentences_of
from stilltrue.claims.conventions import BansCode, BansConstruct, Name
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Bans, BansJob, Claim, Uses
from stilltrue.claims.near_miss import Miss
from stilltrue.claims.scope import Scope
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter.commands import installed_packages
from stilltrue.features.meter.signals.model import Signal, Watcher
from stilltrue.notes.model import Entry
from stilltrue.repo.code import Source, SymbolKind
from stilltrue.repo.manifests import is_manifest
from stilltrue.rules.drift.canon import Canon, Likeness
from stilltrue.rules.drift.choices import ruled_out_by
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.near_names import judge
from stilltrue.rules.drift.patterns import places_in
from stilltrue.rules.drift.sightings import imports_of
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.transcripts.events import Action, Event, Prompt, Reply, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.recent import Recent

QUIET_TURNS = 10  # before one breach is told again
_PARSED_CHARACTERS = 100_000
# In a manifest, a package opens a line or a string.
_PACKAGE = re.compile(r"""(?m)(?:^[ \t]*|["'])(@?\w[\w./:-]*)(?=[ \t]*(?:$|["'\[=<>~!;@,]|v\d))""")


class Ban(NamedTuple):
    technology: Technology
    claim: Claim


class Agreed:
    """The claims that a session can be held against."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.canon, ledger = snapshot, Canon(snapshot), snapshot.ledger
        # Where another entry chooses it, the notes disagree, and that is for the rules to say.
        chosen = {claim.technology for claim in ledger.claims(Uses)}
        # A tool call does not say which of a technology's jobs it is for.
        plain = (claim for claim in ledger.claims(Bans) if not (claim.passed_over and claim.technology.side_jobs))
        bans: list[Bans | BansJob] = [*plain, *ledger.claims(BansJob)]
        self.bans = [Ban(each, claim) for claim in bans for each in ruled_out_by(snapshot, claim) if each not in chosen]
        code: list[BansCode | BansConstruct] = [*ledger.claims(BansCode), *ledger.claims(BansConstruct)]
        # The others hold or not by the code around them, which a fragment does not show.
        self.code = [
            each for each in code if (Doubt.LOCAL not in each.doubts or each.is_well_known) and not each.providers
        ]
        # A transcript need be read again only if this differs.
        self.meaning = [
            *((ban.technology, _meaning(ban.claim)) for ban in self.bans),
            *map(_meaning, [*self.code, *ledger.claims(Name)]),
        ]


class _Breach(NamedTuple):
    kind: str
    subject: str
    message: str
    text: str


class Breaches(Watcher):
    def __init__(self, agreed: Agreed) -> None:
        self._agreed, self._snapshot = agreed, agreed.snapshot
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
            for sentence in sentences_of(event.text):
                for proposed in proposals_in(sentence):
                    yield from self._proposed(proposed, sentence.text)
        elif isinstance(event, ToolUse) and event.action is Action.RUN:
            packages = installed_packages(event.target)
            for ban in self._bans() if packages else ():
                if _is_among(ban.technology, packages):
                    yield _banned(ban, "set out to install", event.target)
        elif isinstance(event, ToolUse) and event.action is Action.READ and event.output:
            self._read[event.target] = event.output[:_PARSED_CHARACTERS]
        elif isinstance(event, ToolUse) and event.is_edit:
            yield from self._written(event)

    def _proposed(self, proposed: Prose, text: str) -> Iterator[_Breach]:
        mentions = self._snapshot.vocabulary.mentions(proposed)
        named = {each.technology for each in mentions if each.sure and not each.first}
        yield from (_banned(ban, "proposed", text) for ban in self._bans() if ban.technology in named)
        name = proposed.tokens[0].text.removesuffix("()")
        if proposed.tokens[0].kind is TokenKind.CODE and (like := self._likeness(name)):
            # A value is often named after its class.
            is_instance = like.miss is Miss.CASE and name[0].isupper() != like.claim.name[0].isupper()
            if not is_instance:
                yield _missed(name, like.claim, "proposed", text)

    def _written(self, edit: ToolUse) -> Iterator[_Breach]:
        path = edit.target
        before = edit.old if edit.action is Action.EDIT else self._read.get(path, "")
        bans = self._bans(path)
        if bans and is_manifest(path):
            packages = [name for name in _PACKAGE.findall(edit.new) if name not in before]
            yield from (
                _banned(ban, f"edited {path} to add", edit.new) for ban in bans if _is_among(ban.technology, packages)
            )
        source = Source.of(Document(path, textwrap.dedent(edit.new[:_PARSED_CHARACTERS])))
        if source is None:
            return
        for ban in bans:
            if any(each.module not in before for each in imports_of(source, ban.technology)):
                yield _banned(ban, f"edited {path} to import", edit.new)
        for claim in (claim for claim in self._agreed.code if self._holds(claim, path)):
            places = places_in(self._snapshot, claim, source)
            lines = (source.document.line_text(source.document.line_of(place.start)) for place in places)
            if line := next((line for line in lines if line.strip() not in before), None):
                called = f"`{claim.literal}`" if isinstance(claim, BansCode) else claim.called
                message = f"The agent wrote {called} in {path}, which {_entry_name(claim)} rules out."
                yield _Breach("banned-choice", called, message, line)
        for definition in source.definitions if self._agreed.canon.claims else ():
            name = definition.name
            # An indented fragment has no top level, so what looks like a constant there is a variable.
            is_local = definition.kind is SymbolKind.CONSTANT and edit.new[:1] in " \t"
            if not is_local and name not in before and (like := self._likeness(name, path)):
                near = judge(self._snapshot, self._agreed.canon, name, like, [source])
                if near and near.definitions:
                    yield _missed(name, like.claim, f"edited {path} to define", edit.new)

    def _bans(self, path: str | None = None) -> list[Ban]:
        return [ban for ban in self._agreed.bans if self._holds(ban.claim, path)]

    def _likeness(self, name: str, path: str | None = None) -> Likeness | None:
        like = self._agreed.canon.likeness(name)
        if like is None or not self._holds(like.claim, path):
            return None
        # A name that the agent has read somewhere is not its own invention.
        return None if like.miss and any(name in text for text in self._read.values()) else like

    def _holds(self, claim: Claim, path: str | None) -> bool:
        """Where no file is named, only a claim about the whole project does."""
        if claim.entry.date and claim.entry.date.date() > self._day:
            return False
        return claim.scope == Scope() if path is None else not path.startswith("/") and governs(claim, path)


def _meaning(claim: Claim) -> tuple[object, ...]:
    """What a claim says, wherever in its note it stands."""
    values = (getattr(claim, field.name) for field in fields(claim))
    return (
        _entry_name(claim),
        claim.entry.date,
        *(each for each in values if not isinstance(each, Entry | Prose | Span)),
    )


def _entry_name(claim: Claim) -> str:
    return claim.entry.id.text if claim.entry.id else claim.entry.note.path


def _missed(name: str, claim: Name, did: str, text: str) -> _Breach:
    return _Breach(
        "near-miss-name", name, f"The agent {did} `{name}`, where {_entry_name(claim)} says `{claim.name}`.", text
    )


def _is_among(technology: Technology, packages: Sequence[str]) -> bool:
    return any(technology.has_package(name.ecosystem, package) for name in technology.packages for package in packages)


def _banned(ban: Ban, did: str, text: str) -> _Breach:
    name = ban.technology.name
    return _Breach("banned-choice", name, f"The agent {did} {name}, which {_entry_name(ban.claim)} rules out.", text)
