"""What a change does to the rules themselves. No ignore comment or baseline hides it: the change could add those."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from stilltrue.claims.statements import Statement, statements
from stilltrue.claims.strictness import asks_first, is_weaker, rules_in
from stilltrue.engine.check import check, fingerprint
from stilltrue.engine.finding import Finding, Group, Related, Severity
from stilltrue.engine.identity import normalised
from stilltrue.engine.privacy import is_private
from stilltrue.engine.registry import rule_names, rules_of
from stilltrue.engine.since import at_base
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.suppression import DIRECTIVE
from stilltrue.engine.verdicts import capped_line
from stilltrue.notes.discovery import classify, included, reason_to_skip
from stilltrue.notes.model import Entry, Kind, Note, Part, Reach, Role
from stilltrue.notes.reading import read_note
from stilltrue.settings import FILE, Settings
from stilltrue.settings.loading import load_settings
from stilltrue.store.records import FOLDER
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.masking import mask_quote

RULE = "changed-rule"
_ALIKE = 60  # of 100: a sentence as it was, and after an edit
_LEVELS = ("off", "hint", "info", "warning", "error")
_FIGURE = re.compile(r"\d+")


def rule_changes(snapshot: Snapshot, findings: Iterable[Finding]) -> list[Finding]:
    """`findings` are those of the project as it is. The level is the one that the settings gave before the change."""
    change = snapshot.repo.change
    if not (change.base and change.paths):
        return []
    settings = _settings_in(change.before(FILE))
    level = settings.rules.get(RULE)
    notes = [note for path in change.paths if (note := note_as_it_was(snapshot, path, change.before))]
    found = [*_permissions(snapshot, findings), *loosened(snapshot, notes), *_lowered(snapshot, settings)]
    return [replace(each, severity=Severity(level or each.severity)) for each in found if level != "off"]


def note_as_it_was(snapshot: Snapshot, path: str, before: Callable[[str], Document | None]) -> Note | None:
    """None for a note that is private or left out."""
    source = classify(path) or (included(path) if snapshot.note(path) else None)
    if source is None or reason_to_skip(source) or is_private(snapshot, path):
        return None
    document = None if any(each.path == path for each in snapshot.skipped) else before(path)
    return read_note(document, source) if document else None


def is_a_ruling(snapshot: Snapshot, path: str) -> bool:
    """True for a note, the settings and the records: the files that say what the code may do."""
    return bool(snapshot.note(path) or classify(path)) or path == FILE or path.startswith(f"{FOLDER}/")


def loosened(snapshot: Snapshot, earlier: Collection[Note]) -> Iterator[Finding]:
    """The rules of these earlier notes that the live entries no longer hold in full. Moving one changes nothing."""
    entries = [each for note in earlier if note.reach is Reach.PROJECT for each in note.entries if _is_lasting(each)]
    live = set(map(_key, _sentences(snapshot.ledger.live))) if entries else set()
    gone = [rule for entry in entries for rule in rules_in(entry) if _key(rule) not in live]
    if not gone:
        return
    from rapidfuzz import fuzz, process

    old = set(map(_key, _sentences(each for note in earlier for each in note.entries if each.live)))
    paths = {note.path for note in earlier}.union(snapshot.repo.change.paths)
    changed = (entry for entry in snapshot.ledger.entries if entry.note.path in paths)
    new = {each.sentence.plain: each for each in _sentences(changed) if not (each.entry.live and _key(each) in old)}
    for rule in gone:
        best = process.extractOne(rule.sentence.plain, list(new), scorer=fuzz.token_set_ratio, score_cutoff=_ALIKE)
        now = new[best[0]] if best else None
        if what := _what_became_of(rule, now):
            at = _place(now or rule)
            yield Finding(
                rule=RULE, message=f"This change {what}.", at=at, key=(_key(rule)[0],), severity=Severity.INFO
            )


def _what_became_of(rule: Statement, now: Statement | None) -> str:
    name = f"{rule.entry.id.text}," if rule.entry.id else "the rule"
    if now is None or not now.entry.live:
        return f"{'retires' if now else 'removes'} {name} {_quote(rule)}"
    if is_weaker(now, rule):
        return f"weakens {name} {_quote(rule)} to {_quote(now)}"
    return f"alters {name} {_quote(rule)} to {_quote(now)}" if _particulars(rule) - _particulars(now) else ""


def _particulars(rule: Statement) -> set[str]:
    """Its names and figures, which another wording of the same rule keeps."""
    names = (each.text for each in rule.sentence.tokens[1:] if not each.text.islower() or not each.key)
    return {each.lower() for each in names if any(map(str.isalpha, each))} | {*_FIGURE.findall(rule.sentence.text)}


def _permissions(snapshot: Snapshot, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The warnings that the change's code would get, had it left the notes, the settings and the records alone."""
    change, tree = snapshot.repo.change, snapshot.tree
    rulings = {path for path in change.paths if is_a_ruling(snapshot, path)}
    documents = {path: tree.read(path) for path in change.paths if path not in rulings}
    code = {path: _without_new_ignores(snapshot, each) for path, each in documents.items() if each}
    if not documents or not (rulings or any(each and code[path] != each.text for path, each in documents.items())):
        return
    known = {fingerprint(each) for each in findings if each.severity.reaches(Severity.WARNING)}
    with at_base(snapshot, code, deleted=[path for path in documents if not tree.on_disk(path)]) as base:
        for each in check(base, rules_of(Group.CODE)).findings if base else ():
            places = (each.at, *(other.at for other in each.related if other.again))
            at = next((at for at in places if at.line in change.added_lines(at.path)), None)
            at = each.at if each.rule == "scope-drift" else at
            if base and at and each.severity.reaches(Severity.WARNING) and fingerprint(each) not in known:
                rules = [other.at for other in each.related if not other.again and base.note(other.at.path)]
                is_open = bool(rules) and all(_is_openly_retired(snapshot, base, rule) for rule in rules)
                yield Finding(
                    rule=RULE,
                    message=f"This change gives itself permission. Before it: {each.message}",
                    at=at,
                    key=each.key,
                    severity=Severity.INFO if is_open else Severity.WARNING,
                    related=tuple(Related(rule, "The rule, before the change.") for rule in rules),
                )


def _is_openly_retired(snapshot: Snapshot, base: Snapshot, at: Location) -> bool:
    """Superseding is how a decision is meant to change, unless the decision is to ask."""
    entry = note.entry_at(at.span.start) if (note := base.note(at.path)) else None
    if entry is None or any(map(asks_first, statements(entry))):
        return False
    title = normalised(entry.title.plain)
    return any(not each.live and title in normalised(each.title.plain) for each in snapshot.ledger.entries)


def _without_new_ignores(snapshot: Snapshot, document: Document) -> str:
    def blanked(found: re.Match[str]) -> str:
        is_new = document.line_of(found.start()) in snapshot.repo.change.added_lines(document.path)
        return " " * len(found[0]) if is_new else found[0]

    return DIRECTIVE.sub(blanked, document.text)


def _lowered(snapshot: Snapshot, old: Settings) -> Iterator[Finding]:
    new = snapshot.settings

    def rank(settings: Settings, rule: str) -> int:
        return _LEVELS.index(settings.rules.get(rule, "warning"))

    changes = [
        f"lowers {rule} to {new.rules.get(rule, 'its usual level')}"
        for rule in rule_names()
        if rank(new, rule) < rank(old, rule)
    ]
    changes += [f"leaves `{each}` out of the notes" for each in new.notes.exclude if each not in old.notes.exclude]
    changes += ["switches `deny` off"] * (old.hooks.deny and not new.hooks.deny)
    at = snapshot.tree.document_or_absent(FILE).at(Span(0, 0))
    for what in changes:
        yield Finding(rule=RULE, message=f"This change {what}.", at=at, key=(what,), severity=Severity.INFO)


def _settings_in(document: Document | None) -> Settings:
    return load_settings(document, rule_names()).settings if document else Settings()


def _is_lasting(entry: Entry) -> bool:
    """Plans, handoffs and checkpoints are rewritten as the work goes on. What they put out of scope still binds."""
    note = entry.note
    is_a_ruling = entry.kind is Kind.DECISION or note.rulebook or (note.role is Role.STANDING and not note.checkpoint)
    return entry.live and (is_a_ruling or entry.passages[0].part is Part.OUT_OF_SCOPE)


def _sentences(entries: Iterable[Entry]) -> Iterator[Statement]:
    return (each for entry in entries for each in statements(entry, (Part.BODY, Part.OUT_OF_SCOPE)))


def _key(rule: Statement) -> tuple[str, bool]:
    return normalised(rule.sentence.plain).rstrip("."), rule.is_under_a_ban


def _place(rule: Statement) -> Location:
    return rule.entry.document.at(rule.sentence.span)


def _quote(rule: Statement) -> str:
    return f"“{capped_line(mask_quote(rule.sentence.plain, _place(rule)), 160).rstrip('.')}”"
