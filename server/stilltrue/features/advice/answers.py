"""Answers to an agent's questions, as short text: every line costs it context."""

from collections.abc import Sequence

from stilltrue.claims.conventions import Name
from stilltrue.claims.related import Related
from stilltrue.engine import marking
from stilltrue.engine.check import GIT, check, within
from stilltrue.engine.finding import Severity
from stilltrue.engine.project import Project
from stilltrue.engine.rule_changes import rule_changes
from stilltrue.engine.since import brought
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.relevance import Rulings, lines_of
from stilltrue.features.advice.warnings import finding_line
from stilltrue.features.decision.entry_text import MAX_TITLE
from stilltrue.features.decision.listing import Decision, State, decisions
from stilltrue.features.decision.recorder import Recorded, decide, find_entry, headline
from stilltrue.features.drafts.trial import save
from stilltrue.features.drafts.wording import gist, note_line, shortened
from stilltrue.notes.model import Entry, Kind
from stilltrue.rules.drift.canon import Canon
from stilltrue.rules.drift.reporting import quote
from stilltrue.store.lock import locked
from stilltrue.text.plurals import counted

MOST_LISTED = 25
_FEW = 8
_MAX_TEXT = 300
NO_NOTES = "This project has no notes yet. The first decision that is recorded starts a log."


def decisions_about(snapshot: Snapshot, path: str = "", topic: str = "") -> str:
    """For a path: those that hold there alone, then the few that matter most of those that hold everywhere."""
    if not snapshot.notes:
        return NO_NOTES
    if not (path or topic):
        lines = [_decision_line(each) for each in decisions(snapshot, check(snapshot)) if each.entry.live]
        return _listed(lines, "A path or a topic narrows this.") or "The notes hold no live decision."
    rulings = Rulings.of(snapshot)
    own, general = (rulings.for_path(path), rulings.throughout(path)) if path else ([], [])
    general = [each for each in general if each not in own]
    if topic:
        near = [each for each in rulings.about(topic) if not path or each in own or each in general]
        return "\n".join(lines_of(near[:_FEW])) or "No live decision is about that."
    room = max(_FEW // 2 - len(own), 2)
    lines = lines_of(own[:_FEW]) + ["Here as elsewhere:"] * bool(general) + lines_of(general[:room])
    if more := len(own[_FEW:] + general[room:]):
        lines.append(f"{more} more hold here. A topic narrows this.")
    return "\n".join(lines) or "No live decision holds there."


def canonical_name(snapshot: Snapshot, wanted: str) -> str:
    canon, wanted = Canon(snapshot), wanted.strip("`() ")
    if wanted in canon.claims:
        return f"`{wanted}` is canonical.\n{_name_line(canon, canon.claims[wanted][0])}"
    if likeness := canon.likeness(wanted):
        how = f"{likeness.miss} of" if likeness.miss else "ruled out in favour of"
        return f"`{wanted}` is {how} the canonical `{likeness.claim.name}`.\n{_name_line(canon, likeness.claim)}"
    claims = [each[0] for each in canon.claims.values()]
    near = Related(claims, lambda claim: f"{claim.name} {claim.sentence.plain}").to(wanted) if wanted else claims
    lines = [_name_line(canon, claim) for claim in near[:MOST_LISTED]]
    if not wanted:
        return "\n".join(lines + _more(len(near), "")) or "The notes fix no names."
    return "\n".join([f"The notes fix no name like `{note_line(wanted)}`.{' Related:' * bool(near)}", *lines])


def findings_in(snapshot: Snapshot, path: str, *, only_new: bool = False) -> str:
    report = check(snapshot)
    if not report.notes:
        return f"Nothing was checked. {NO_NOTES}"
    found = [each for each in report.findings if each.severity is not Severity.HINT and within(each, path)]
    if only_new:
        found = brought(snapshot, found)
        found += [each for each in rule_changes(snapshot, report.findings) if within(each, path)]
    found.sort(key=lambda finding: list(Severity).index(finding.severity))
    lines = [f"- {each.severity}: {finding_line(each).removeprefix('- ')}" for each in found]
    unchecked = sum(each.entry.live and not each.checks for each in decisions(snapshot))
    summary = f"{counted(len(found), 'finding')} in {path or 'the project'}, from {counted(len(report.notes), 'note')}."
    summary += f" Not checked, because no rule can: {counted(unchecked, 'decision')}." if unchecked else ""
    crashed = [name for name in report.failures if name != GIT]
    summary += f" Incomplete, because these rules failed: {', '.join(crashed)}." if crashed else ""
    return "\n".join(filter(None, [summary, _listed(lines, "A path narrows this.")]))


def record(
    project: Project, text: str, because: str = "", *, supersedes: str = "", amends: str = "", series: str = ""
) -> str:
    """An agent learns what its decision replaces from the answer. So a second call marks that, and adds no twin."""
    with locked(project.root):
        project.refresh()
        snapshot = project.snapshot()
        twin = next((entry for entry in reversed(snapshot.ledger.live) if _says(entry, text, because)), None)
        if twin is None or (supersedes and amends):
            return _recorded_text(decide(project, text, because, supersedes=supersedes, amends=amends, series=series))
        known = f"{_reference(twin)} records this already."
        old = find_entry(snapshot, supersedes or amends) if supersedes or amends else twin
        if old is twin:
            return known
        save(project, (marking.supersede if supersedes else marking.amend)(old, twin))
    return f"{known} Marked {old.name} as {'superseded' if supersedes else 'amended'} by it."


def _says(entry: Entry, text: str, because: str) -> bool:
    """A long text is shortened in the title, and a list item holds the reason too."""
    title, said = gist(entry.title.plain), gist(text)
    is_shortened = len(text) > MAX_TITLE and said.startswith(title) and said in gist(entry.document.slice(entry.span))
    has_reason = bool(because) and title.startswith(said) and title.endswith(gist(because))
    return entry.kind is Kind.DECISION and bool(said and title) and (title == said or is_shortened or has_reason)


def _recorded_text(recorded: Recorded) -> str:
    lines = [recorded.summary]
    if recorded.warnings:
        lines += ["", "It brings these warnings:", *map(finding_line, recorded.warnings[:MOST_LISTED])]
    if recorded.related:
        lines += ["", "Related live entries. To retire one, record the same decision again with `supersedes`:"]
        lines += [f"- {_reference(entry)}: {headline(entry)}" for entry in recorded.related]
    return "\n".join(lines)


def _decision_line(decision: Decision) -> str:
    entry = decision.entry
    text = shortened(note_line(entry.document.slice(entry.span).replace("**", "").lstrip("#-*| ")), _MAX_TEXT)
    doubt = "" if decision.state is State.LIVE else f" {decision.state.title()}: {decision.findings[0].in_full}"
    return f"- {entry.location}: {text} [{decision.how_checked}]{doubt}"


def _name_line(canon: Canon, claim: Name) -> str:
    home = canon.home(claim)
    where = f"defined at {home.location}" if home else "not defined yet"
    return f"- `{claim.name}`, {where}. {claim.location} says “{quote(claim)}”."


def _reference(entry: Entry) -> str:
    return f"{entry.id.text} ({entry.location})" if entry.id else str(entry.location)


def _listed(lines: Sequence[str], advice: str) -> str:
    return "\n".join([*lines[:MOST_LISTED], *_more(len(lines), advice)])


def _more(count: int, advice: str) -> list[str]:
    return [f"There are {count - MOST_LISTED} more. {advice}".strip()] if count > MOST_LISTED else []
