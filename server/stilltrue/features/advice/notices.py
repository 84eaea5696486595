"""What an agent is told unasked, step by step. It is worded as facts: agents distrust orders that come from a hook."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stilltrue.engine.anchors import digest
from stilltrue.engine.check import fingerprint
from stilltrue.engine.code_verdicts import entry_digest
from stilltrue.engine.finding import Finding, Group
from stilltrue.engine.registry import group_of
from stilltrue.engine.rule_changes import is_a_ruling, loosened, note_as_it_was
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.suppression import DIRECTIVE
from stilltrue.features.advice import decisions
from stilltrue.features.advice.outdated import suspects
from stilltrue.features.advice.relevance import Rulings, lines_of
from stilltrue.features.advice.turns import Rewrite, Turn
from stilltrue.features.advice.warnings import MOST_TOLD, brought_by, listed, rules_for, warnings_in
from stilltrue.features.decision.recorder import headline
from stilltrue.features.drafts.facts import Fact
from stilltrue.features.drafts.wording import gist, note_line, shortened
from stilltrue.features.meter.basis import MeterBasis
from stilltrue.features.meter.chat import decisions_in
from stilltrue.features.meter.reading import Reading
from stilltrue.notes.model import Entry
from stilltrue.text.masking import mask, mask_quote

_FEW = 3
_QUOTE = 90  # characters
_LONGEST_PLAN = 40_000


@dataclass
class Heard:
    """What one agent has been told, and what its turn has come to so far."""

    told: list[str] = field(default_factory=list)  # keys
    rules: list[str] = field(default_factory=list)  # keys too, but a compaction loses what they stand for
    known: list[str] | None = None  # the warnings from before the turn
    written: list[str] = field(default_factory=list)
    # By fingerprint: what to call the warning, its file, and a digest of that file's code.
    breaches: dict[str, list[str]] = field(default_factory=dict)
    decided: list[str] = field(default_factory=list)  # in the chat, masked

    def is_first(self, key: str) -> bool:
        return _is_first(self.told, key)


@dataclass
class Notices:
    """Each step adds to what the agent and its user are to read. Nothing is said twice."""

    snapshot: Snapshot
    heard: Heard
    turn: Turn
    to_agent: list[str] = field(default_factory=list)
    to_user: list[str] = field(default_factory=list)

    def take_stock(self) -> None:
        self.heard.known = list(map(fingerprint, self._warnings))

    def on_prompt(self, prompt: str) -> None:
        self.heard.decided += (each.text for each in decisions_in(prompt, 0, self.snapshot.vocabulary.lexicon))
        self._govern("this request", Rulings.of(self.snapshot).for_request(prompt)[:_FEW])

    def on_plan(self, plan: str) -> None:
        # A plan is longer than what is read of a message, and its headings name the work.
        parts = re.split(r"(?m)^#+ ", plan[:_LONGEST_PLAN])
        self._govern("this plan", Rulings.of(self.snapshot).for_request(*parts)[: 2 * _FEW])

    def on_touch(self, paths: Iterable[str]) -> None:
        for path in paths:
            if not self.snapshot.note(path) and _is_first(self.heard.rules, path):
                self._govern(note_line(path), Rulings.of(self.snapshot).for_path(path)[:_FEW])

    def on_writing(self, paths: Collection[str], *, lists_related: bool) -> None:
        """`lists_related`: the tool has said what a new decision may replace."""
        self.heard.written = sorted({*self.heard.written, *paths})
        rewrites = list(self.turn.rewrites(self.snapshot, paths))
        if not rewrites:
            return
        found = warnings_in(self.snapshot, rules_for(self.snapshot, rewrites))
        self._lifted(found, rewrites)
        new = self._untold(brought_by(rewrites, found, self.heard.known))
        self._say("Stilltrue checked the change against this project's notes, and found:", listed(new))
        written = decisions.written_in(self.snapshot, rewrites)
        if decided := [each for each in written if self.heard.is_first(f"new {each.title.plain}")]:
            disputed = [entry for each in new if group_of(each.rule) is Group.NOTES for entry in self._entries_of(each)]
            for entry in () if lists_related else [each for each in decided if each not in disputed][:_FEW]:
                self._ask_what_it_replaces(entry, decided)
            self.on_worktrees()

    def on_worktrees(self) -> None:
        new = (line for key, line in decisions.clashes_with_worktrees(self.snapshot) if self.heard.is_first(key))
        self._say("Stilltrue compared this worktree's decisions with those of the others:", list(new)[:MOST_TOLD])

    def on_turn_end(self) -> None:
        heard = self.heard
        if rewrites := list(self.turn.rewrites(self.snapshot, heard.written)):
            self._standing(rewrites)
            self._outdated(rewrites)
            self._loosened(rewrites)
        if heard.decided:
            basis = MeterBasis(self.snapshot)
            lines = [f"- “{each}”" for each in heard.decided if not basis.is_recorded(each) and heard.is_first(each)]
            opening = "Stilltrue: the user said this, and no note has it."
            self._say(f"{opening} If it is meant to last, `record_decision` keeps it:", lines[-_FEW:])
        heard.written, heard.breaches, heard.decided = [], {}, []

    @cached_property
    def _warnings(self) -> list[Finding]:
        return warnings_in(self.snapshot)

    def _say(self, opening: str, lines: Sequence[str]) -> None:
        self.to_agent += ["\n".join([opening, *lines])] * bool(lines)

    def _untold(self, findings: Iterable[Finding]) -> list[Finding]:
        new = [each for each in findings if self.heard.is_first(fingerprint(each))]
        for each in (each for each in new if group_of(each.rule) is Group.CODE):
            path = each.key[0] if self.snapshot.note(each.at.path) else each.at.path  # a deleted file has no place
            self.heard.breaches[fingerprint(each)] = [f"{each.at} {each.rule}", path, self._code_of(path)]
            # The warning quotes its rule.
            self.heard.rules += (digest(entry_digest(entry)) for entry in self._entries_of(each))
        return new

    def _govern(self, what: str, facts: Iterable[Fact]) -> None:
        """The caller takes the first few before this leaves out those told, or each step would bring a few more."""
        new = [each for each in facts if each.entry and _is_first(self.heard.rules, entry_digest(each.entry))]
        self._say(f"Stilltrue: this project's notes on {what}:", lines_of(new))

    def _ask_what_it_replaces(self, entry: Entry, new: Collection[Entry]) -> None:
        near = [each for each in Rulings.of(self.snapshot).near(entry.title) if each.entry not in new]
        asked = f"which of these live entries, if any, does “{mask(headline(entry))}” ({entry.location}) replace?"
        self._say(f"Stilltrue: {asked} That one is to be marked as superseded.", lines_of(near[:_FEW]))

    def _lifted(self, warnings: Iterable[Finding], rewrites: Sequence[Rewrite]) -> None:
        """The warnings that went with an edit of the rules, while the code stayed as it was."""
        standing, breaches = set(map(fingerprint, warnings)), self.heard.breaches
        gone = [breaches.pop(key) for key in list(breaches) if key not in standing]
        places = [place for place, path, code in gone if self._code_of(path) == code]
        if places and any(
            is_a_ruling(self.snapshot, each.path) or (each.now and DIRECTIVE.search(each.now.text)) for each in rewrites
        ):
            said = f"Stilltrue: {', '.join(places)} is gone because the rule was changed or set aside, not the code."
            self.to_user.append(said)
            self.to_agent.append(f"{said} Only the user can allow that. `check --since` shows it to a reviewer.")

    def _code_of(self, path: str) -> str:
        """An ignore comment does not change it. A commit does, since that too ends a warning on the change in hand."""
        document = self.snapshot.tree.read(path)
        lines = document.text.splitlines() if document else ()
        kept = (line[: found.start()] if (found := DIRECTIVE.search(line)) else line for line in lines)
        return digest(f"{self.snapshot.tree.head} {gist(' '.join(kept).replace('#', ''))}")

    def _standing(self, rewrites: Sequence[Rewrite]) -> None:
        """Those that it has heard of in full are only named."""
        standing = brought_by(rewrites, self._warnings, self.heard.known)
        new = self._untold(standing)
        old = [each for each in standing if self.heard.is_first(f"stands {fingerprint(each)}") and each not in new]
        named = [f"- {each.at} {each.rule}" for each in old[:MOST_TOLD]]
        self._say("Stilltrue: warnings from this turn that still stand:", [*named, *listed(new)])

    def _loosened(self, rewrites: Sequence[Rewrite]) -> None:
        before = {each.path: each.before for each in rewrites}
        notes = [note for path in before if (note := note_as_it_was(self.snapshot, path, before.__getitem__))]
        new = [each for each in loosened(self.snapshot, notes) if self.heard.is_first(fingerprint(each))]
        self.to_user += (f"Stilltrue, at {each.at}: {each.message}" for each in new[:_FEW])

    def _outdated(self, rewrites: Sequence[Rewrite]) -> None:
        stale = (each for each in self._warnings if group_of(each.rule) is Group.REPO)
        warned = {entry for each in stale for entry in self._entries_of(each)}
        lines: list[str] = []
        for _, entry, words, why in suspects(self.snapshot, rewrites):
            is_seen_to = entry in warned or any(each.wrote(words) for each in rewrites)
            if len(lines) < _FEW and not is_seen_to and self.heard.is_first(f"due {entry_digest(entry)}"):
                quote = note_line(mask_quote(words.text, words)).replace("**", "")
                lines.append(f"- {words} “{shortened(quote, _QUOTE)}”: {why}.")
        opening = "Stilltrue: this turn changed code that these notes describe."
        self._say(f"{opening} Each needs correcting, or `confirm_entry` if it still holds:", lines)

    def _entries_of(self, finding: Finding) -> list[Entry]:
        places = (finding.at, *(each.at for each in finding.related))
        return [
            entry for at in places if (note := self.snapshot.note(at.path)) and (entry := note.entry_at(at.span.start))
        ]


def handoff_reminder(reading: Reading) -> str:
    return (
        f"Stilltrue: this session is in the red zone ({reading.reason}), where earlier decisions get lost. "
        "It is time for a handoff (the write_handoff tool, or `stilltrue handoff`) and a new session."
    )


def _is_first(seen: list[str], key: str) -> bool:
    is_new = digest(key) not in seen
    seen += [digest(key)] * is_new
    return is_new
