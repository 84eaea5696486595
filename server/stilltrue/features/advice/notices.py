"""What an agent is told unasked. It is worded as facts, because agents distrust orders that come from a hook."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from stilltrue.engine.check import check, fingerprint, require_usable
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.project import Project
from stilltrue.engine.registry import rules_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter.reading import Reading
from stilltrue.text.document import LINE_END, Document, Location, with_plain_ends
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Gap, gap_lines
from stilltrue.text.printing import one_line
from stilltrue.transcripts.events import Action, ToolUse

MOST_FINDINGS = 8
_SCOPE, _DEPENDENCY = "scope-drift", "dependency-drift"
_CLOCK_SLACK_SECONDS = 5  # a hook comes a little late, and some file systems round their times


def session_brief(project: Project) -> str:
    text = _brief(project, "start")
    return text and f"Stilltrue's brief, from this project's own notes:\n\n{text}"


def compaction_brief(project: Project) -> str:
    return _brief(project, "compaction")


def handoff_reminder(reading: Reading) -> str:
    return (
        f"Stilltrue: this session is in the red zone ({reading.reason}), where earlier decisions get lost. "
        "It is time for a handoff (the write_handoff tool, or `stilltrue handoff`) and a new session."
    )


def warm_up(project: Project) -> None:
    """Read now what the first edit will need."""
    with suppress(StilltrueError):
        if snapshot := _with_notes(project):
            check(snapshot, _rules_for(notes=False))


def written_lines(project: Project, edits: Sequence[ToolUse]) -> dict[str, list[int]]:
    """For edits that were made: the lines of each file that they wrote, less those that they only repeated."""
    tree, written = project.tree(), dict[str, list[int]]()
    for edit in edits:
        lines = written.setdefault(edit.target, [])
        document = tree.read(edit.target)
        text, new = with_plain_ends(document.text if document else ""), with_plain_ends(edit.new)
        if new.strip() and (start := text.find(new)) >= 0:
            kept = {line.strip() for line in LINE_END.split(edit.old)}
            numbered = enumerate(new.split("\n"), text.count("\n", 0, start) + 1)
            lines += [number for number, line in numbered if line.strip() and line.strip() not in kept]
    return written


def changed_since(project: Project, moment: float) -> list[str]:
    """The files that a shell command may have written or deleted."""
    git = project.tree().git
    paths = git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard") if git else []

    def is_recent(path: str) -> bool:
        # A deletion shows in the folder that is left.
        for place in (project.root / path, *(project.root / path).parents):
            with suppress(OSError):
                times = place.lstat()
                return max(times.st_ctime, times.st_mtime) >= moment - _CLOCK_SLACK_SECONDS
        return False

    return [path for path in dict.fromkeys(paths) if not path.endswith("/") and is_recent(path)]


def new_findings(project: Project, written: Mapping[str, Collection[int]]) -> list[Finding]:
    """The warnings on lines that were just written, or that the change in hand added. Older ones are not its doing."""
    snapshot = _with_notes(project)
    if snapshot is None:
        return []

    def is_new(at: Location) -> bool:
        if at.path not in written:
            return False
        lines = range(at.line, at.end.line + 1)
        return any(line in written[at.path] or line in snapshot.repo.change.added_lines(at.path) for line in lines)

    def is_caused(finding: Finding) -> bool:
        if finding.rule == _SCOPE or finding.severity is Severity.ERROR:
            return not written.keys().isdisjoint(_files_of(finding))
        return any(map(is_new, _places(finding)))

    kinds = {snapshot.note(path) is not None for path in written}
    found = _warnings(snapshot, [name for is_note in kinds for name in _rules_for(notes=is_note)])
    return list(filter(is_caused, found))


def findings_text(findings: Sequence[Finding]) -> str:
    if not findings:
        return ""
    left_out = len(findings) - MOST_FINDINGS
    more = [f"There are {left_out} more, which `stilltrue check` lists."] if left_out > 0 else []
    opening = "Stilltrue checked the edit against this project's notes, and found:"
    return "\n".join([opening, *map(finding_line, findings[:MOST_FINDINGS]), *more])


def gaps_text(gaps: Collection[Gap]) -> str:
    return "\n".join(["Stilltrue could not check everything.", *gap_lines(gaps)]) if gaps else ""


def finding_line(finding: Finding) -> str:
    again = [str(each.at) for each in finding.related if each.again][:3]
    sources = list(dict.fromkeys(str(each.at) for each in finding.related if not each.again))[:3]
    tail = "".join(
        f" {label} {', '.join(places)}." for label, places in (("See", sources), ("Also at", again)) if places
    )
    return one_line(f"- {finding.at} {finding.rule}: {finding.with_advice}{tail}")


def refusal(project: Project, edits: Sequence[ToolUse]) -> str:
    """For edits that are not yet made: why they may not be, or nothing."""
    snapshot = _with_notes(project)
    texts = _outcome(snapshot, edits) if snapshot else {}
    if snapshot is None or not texts:
        return ""
    found = _warnings(snapshot.with_unsaved(texts), (_SCOPE, _DEPENDENCY))
    found = [finding for finding in found if not texts.keys().isdisjoint(_files_of(finding))]
    known = set(map(fingerprint, _warnings(snapshot, (_DEPENDENCY,)))) if found else set()
    found = [finding for finding in found if fingerprint(finding) not in known]
    if not found:
        return ""
    opening = "Stilltrue stopped this edit, as stilltrue.toml asks. No file was changed. It would have brought:"
    return "\n".join([opening, *map(finding_line, found[:MOST_FINDINGS])])


def _outcome(snapshot: Snapshot, edits: Sequence[ToolUse]) -> dict[str, str]:
    """The files as they would be. Putting one back as it was is always allowed, so it is left out."""
    texts: dict[str, str] = {}
    for edit in edits:
        document = snapshot.tree.read(edit.target)
        text = texts.get(edit.target, with_plain_ends(document.text if document else ""))
        old, new = with_plain_ends(edit.old), with_plain_ends(edit.new)
        if edit.action is Action.WRITE:
            texts[edit.target] = new
        elif old or new or document is None:
            texts[edit.target] = text.replace(old, new, 1) if old and old in text else f"{text}\n{new}"
    return {path: text for path, text in texts.items() if not _is_same(snapshot.repo.change.before(path), text)}


def _is_same(document: Document | None, text: str) -> bool:
    return document is not None and with_plain_ends(document.text) == text


def _places(finding: Finding) -> list[Location]:
    return [finding.at, *(each.at for each in finding.related if each.again or each.other_side)]


def _files_of(finding: Finding) -> set[str]:
    """A deleted file has no place of its own, and is named in the key."""
    return {*(at.path for at in _places(finding)), *(finding.key if finding.rule == _SCOPE else ())}


def _warnings(snapshot: Snapshot, rules: Collection[str]) -> list[Finding]:
    return [finding for finding in check(snapshot, rules).findings if finding.severity.reaches(Severity.WARNING)]


def _rules_for(*, notes: bool) -> list[str]:
    """Those that report in notes, or else in code."""
    return rules_of(*set(Group) - {Group.CODE}) if notes else rules_of(Group.CODE)


def _with_notes(project: Project) -> Snapshot | None:
    project.refresh()
    snapshot = project.snapshot()
    require_usable(snapshot)
    return snapshot if snapshot.notes else None


def _brief(project: Project, audience: str) -> str:
    if (snapshot := _with_notes(project)) is None:
        return ""
    from stilltrue.features.brief.briefs import Audience, brief  # an edit does not wait for these imports

    return brief(snapshot, Audience(audience)).text
