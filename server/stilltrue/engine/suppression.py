"""Findings that the user has set aside: by a comment, in the baseline, or as a pair that both hold."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from stilltrue.engine.finding import Finding, Fix, Severity
from stilltrue.engine.identity import record_of
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.registry import rule_named
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Shape
from stilltrue.store.records import Record, Records
from stilltrue.text.document import Document, Location
from stilltrue.text.edits import Edit
from stilltrue.text.languages import language_of

DIRECTIVE = re.compile(r"stilltrue:\s*ignore(?P<file>-file)?(?:\[(?P<rules>[^\]\n]*)\])?(?![\w-])", re.IGNORECASE)
_COMMENT_OPENER = re.compile(r"<!--|#|//|/\*|--")
_WHOLE_FILE = -1
_HASH_LANGUAGES = ("python", "ruby", "shell", "yaml", "make")
_SLASH_LANGUAGES = ("javascript", "typescript", "go", "rust", "java", "kotlin", "csharp", "php", "swift", "c", "cpp")


class Suppressions:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._directives: dict[Document, dict[int, list[re.Match[str]]]] = {}

    @cached_property
    def baseline(self) -> Records:
        return Records("baseline", self._snapshot.tree.document_or_absent)

    @cached_property
    def dismissed(self) -> Records:
        return Records("dismissed", self._snapshot.tree.document_or_absent)

    def what_remains(self, finding: Finding) -> Finding | None:
        """The finding less its ignored places, or None if it is dismissed or nothing is left of it."""
        if self._dismissed and _key(record_of(finding), with_rule=False) in self._dismissed:
            return None
        if any(related.other_side and self._is_ignored(finding.rule, related.at) for related in finding.related):
            return None
        related = [each for each in finding.related if not (each.again and self._is_ignored(finding.rule, each.at))]
        if not self._is_ignored(finding.rule, finding.at):
            return replace(finding, related=tuple(related))
        stand_in = next((each for each in related if each.again), None)
        if stand_in is None:
            return None
        # The fixes were made for the place that is ignored.
        return replace(
            finding, at=stand_in.at, related=tuple(each for each in related if each is not stand_in), fixes=tuple
        )

    def in_baseline(self, finding: Finding) -> bool:
        records = ({**record_of(finding), "rule": rule} for rule in _names_of(finding.rule))
        return (
            bool(self._baseline) and can_be_accepted(finding) and any(_key(each) in self._baseline for each in records)
        )

    def record(self, finding: Finding) -> Record:
        """What to store of a finding. Of one that involves a private note, that is its rule and a digest."""
        record = record_of(finding)
        if self._private.isdisjoint([finding.at.path, *(related.at.path for related in finding.related)]):
            return record
        return {"rule": finding.rule, "digest": _digest(record)}

    def fixes(self, finding: Finding) -> Iterator[Fix]:
        if any(related.other_side for related in finding.related):
            if not self.dismissed.read_only:
                yield Fix("Both hold", tuple(self.dismissed.edits(add=[self.record(finding)])))
        elif edits := self._comments(finding):
            yield Fix(f"Ignore {finding.rule} {'in this file' if finding.of_file else 'here'}", edits)
        elif not self.baseline.read_only:
            yield Fix(
                f"Ignore {finding.rule} here, in the baseline", tuple(self.baseline.edits(add=[self.record(finding)]))
            )

    @cached_property
    def _private(self) -> set[str]:
        return set(private_notes(self._snapshot))

    @cached_property
    def _baseline(self) -> set[str]:
        return {_key(record) for record in self.baseline.all}

    @cached_property
    def _dismissed(self) -> set[str]:
        # A pair that both hold stays dismissed whichever rule, or review, finds it next.
        return {_key(record, with_rule=False) for record in self.dismissed.all}

    def _is_ignored(self, rule: str, at: Location) -> bool:
        document = at.document
        if document not in self._directives:
            self._directives[document] = _directives_by_line(document)
        by_line = self._directives[document]
        if not by_line:
            return False
        note = self._snapshot.note(document.path)
        entry = note.entry_at(at.span.start) if note else None
        lines = {_WHOLE_FILE, at.line, at.line - 1, document.line_of(entry.span.start if entry else at.span.start) - 1}
        for directive in (each for line in lines for each in by_line.get(line, [])):
            line = document.line_of(directive.start())
            before = document.text[document.line_span(line).start : directive.start()]
            rules = directive["rules"]
            if not _COMMENT_OPENER.search(before) or (
                rules is not None and _names_of(rule).isdisjoint(re.split(r"[\s,]+", rules))
            ):
                continue
            stands_alone = not any(character.isalnum() for character in before)
            over_block = (
                entry is not None and entry.shape is Shape.CODE and document.line_of(entry.span.start) == line + 1
            )
            if directive["file"] or line == at.line or (stands_alone and (line + 1 == at.line or over_block)):
                return True
        return False

    def _comments(self, finding: Finding) -> tuple[Edit, ...]:
        """An ignore comment for each place; nothing if one of them has no room for a comment."""
        places = [finding.at, *(related.at for related in finding.related if related.again)]
        edits = [self._comment(at, f"stilltrue: ignore{'-file' * finding.of_file}[{finding.rule}]") for at in places]
        return tuple(edit for edit in edits if edit) if all(edits) else ()

    def _comment(self, at: Location, text: str) -> Edit | None:
        document, line = at.document, at.document.line_span(at.line)
        note = self._snapshot.note(document.path)
        if note is None or document.path.lower().endswith((".json", ".yaml", ".yml")):
            return _code_comment(document, at, text) if note is None else None
        entry = note.entry_at(at.span.start)
        passages = [each for each in entry.passages if each.prose.span.holds(at.span.start)] if entry else []
        if not passages or passages[0].shape in (Shape.CODE, Shape.VALUE):
            return None
        if document.text.count("`", passages[0].prose.start, line.end) % 2:
            return None  # the line ends inside a code span
        content = document.slice(line).rstrip(" \t\\" + "|" * (passages[0].shape is Shape.ROW))
        return Edit.insert(document, line.start + len(content), f" <!-- {text} -->")


def can_be_accepted(finding: Finding) -> bool:
    """An error in a note's form keeps the note from being checked. Accepting it would hide all that the note says."""
    return rule_named(finding.rule).severity is not Severity.ERROR


def _directives_by_line(document: Document) -> dict[int, list[re.Match[str]]]:
    by_line: dict[int, list[re.Match[str]]] = {}
    for each in DIRECTIVE.finditer(document.text) if "stilltrue:" in document.text.lower() else ():
        by_line.setdefault(_WHOLE_FILE if each["file"] else document.line_of(each.start()), []).append(each)
    return by_line


def _code_comment(document: Document, at: Location, text: str) -> Edit | None:
    language, line = language_of(document.path), document.line_text(at.line)
    has_hashes = language in _HASH_LANGUAGES or document.path.endswith((".toml", ".txt"))
    marker = "#" if has_hashes else "//" if language in _SLASH_LANGUAGES or document.path.endswith(".mod") else None
    # After a backslash or inside JSX, a comment would change the code.
    if marker is None or line.endswith("\\") or (document.path.endswith("x") and line.lstrip().startswith(("<", "{"))):
        return None
    return Edit.insert(document, document.line_span(at.line).end, f"{'  ' if has_hashes else ' '}{marker} {text}")


def _key(record: Record, *, with_rule: bool = True) -> str:
    return json.dumps([record.get("rule") if with_rule else None, record.get("digest") or _digest(record)])


def _digest(record: Record) -> str:
    """Stored records depend on this, so it must not change."""
    return hashlib.sha256(json.dumps([record.get("path"), record.get("text")]).encode()).hexdigest()[:16]


def _names_of(rule: str) -> frozenset[str]:
    """A contradiction in a log becomes a reversal once its order is known, and is still the pair that was set aside."""
    return frozenset({rule, "contradiction"} if rule == "unmarked-reversal" else {rule})
