"""Tells what a change brought from what was there before, by checking the commit that it starts from."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from stilltrue.engine import verdicts
from stilltrue.engine.check import GIT, check
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.identity import normalised
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.project import Project
from stilltrue.engine.registry import group_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.git import Git
from stilltrue.store.cache import Cache
from stilltrue.text.document import Location
from stilltrue.text.gaps import Cause, Gap, collecting, git_failure

_Fault = tuple[str, frozenset[tuple[str, str]]]


def brought(snapshot: Snapshot, findings: list[Finding]) -> list[Finding]:
    """Those that the base did not have, each at its new places only. All of them if the base cannot be checked."""
    change = snapshot.repo.change
    if not (findings and change.base):
        return findings
    if not change.paths:
        return []
    changed = set(change.paths)

    def old_path(path: str) -> str:
        return before.path if path in changed and (before := change.before(path)) else path

    def is_written(at: Location) -> bool:
        return at.path in changed and at.line in change.added_lines(at.path)

    known: Counter[tuple[Severity, _Fault]] = Counter(
        (finding.severity, _fault(finding, at, str))
        for finding in _findings_at_base(snapshot, {finding.rule for finding in findings})
        for at in _places(finding)
    )
    new: dict[int, list[Location]] = {}
    places = [(index, at) for index, finding in enumerate(findings) for at in _places(finding)]
    # Of two places that read the same, the one that the change wrote is the new one.
    for index, at in sorted(places, key=lambda each: is_written(each[1])):
        finding = findings[index]
        fault = _fault(finding, at, old_path)
        if level := next((each for each in Severity if each.reaches(finding.severity) and known[each, fault]), None):
            known[level, fault] -= 1
        else:
            new.setdefault(index, []).append(at)
    return [_only_at(findings[index], new[index]) for index in sorted(new)]


def _places(finding: Finding) -> list[Location]:
    return [finding.at, *(related.at for related in finding.related if related.again)]


def _fault(finding: Finding, at: Location, path_of: Callable[[str], str]) -> _Fault:
    """Not the fingerprint: that stands for all of a finding's places, and changes when a file moves."""
    others = [related.at for related in finding.related if related.other_side and at is finding.at]
    rule = "contradiction" if finding.rule == "unmarked-reversal" else finding.rule
    return rule, frozenset((path_of(side.path), normalised(side.text)) for side in (at, *others))


def _only_at(finding: Finding, places: list[Location]) -> Finding:
    related = tuple(each for each in finding.related if not each.again or each.at in places)
    if finding.at in places:
        return replace(finding, related=related)
    first = next(each for each in related if each.again)
    # In a note, the message may be true of the first place only.
    is_in_a_note = group_of(finding.rule) is not Group.CODE
    return replace(
        finding,
        at=first.at,
        message=f"{first.message} As in {finding.at}: {finding.message}" if is_in_a_note else finding.message,
        related=tuple(each for each in related if each is not first),
    )


def _findings_at_base(snapshot: Snapshot, rules: set[str]) -> list[Finding]:
    rules |= set(verdicts.RULES) if rules.intersection(verdicts.RULES) else set()
    with at_base(snapshot) as base:
        report = check(base, rules) if base else None
    return report.findings if report and GIT not in report.failures else []


@contextmanager
def at_base(
    snapshot: Snapshot, changed: Mapping[str, str] | None = None, deleted: Iterable[str] = ()
) -> Iterator[Snapshot | None]:
    """The project at the commit that the change starts from, with these files as its own uncommitted work."""
    commit = snapshot.repo.change.base or ""
    # No commit holds a private note, and no change brings one.
    private = {path: snapshot.tree.document(path).text for path in private_notes(snapshot) if snapshot.tree.read(path)}
    with collecting() as gaps, _checked_out(snapshot, commit) as root:
        for file in (root / path for path in deleted) if root else ():
            if file.parent.resolve() == file.parent and file.is_file():  # a link at the base may lead anywhere
                file.unlink()
        yield Project(root).snapshot({**private, **(changed or {})}, now=snapshot.now) if root else None
    if root is None or git_failure(gaps):
        why = f"The base, {commit[:7]}, could not be checked, so its own findings are reported too."
        snapshot.tree.memo.record(Gap(Cause.NO_HISTORY, f"{why} {git_failure(gaps) or ''}".strip()))


@contextmanager
def _checked_out(snapshot: Snapshot, commit: str) -> Iterator[Path | None]:
    """The project's root in a temporary repository, which borrows this one's objects and has none of its config."""
    git = snapshot.tree.git
    asked = ("--show-object-format", "--path-format=absolute", "--git-common-dir", "--show-prefix")
    answer = git.text("rev-parse", *asked) if git else None
    if answer is None:
        yield None
        return
    hashes, common, prefix = answer.split("\n")[:3]
    with tempfile.TemporaryDirectory(prefix="stilltrue-", ignore_cleanup_errors=True) as folder:
        top = Path(folder).resolve()
        copy, root = Git(top), top / prefix
        is_made = copy.run("init", "--quiet", "--template=", f"--object-format={hashes}") is not None
        if is_made:
            (top / ".git/objects/info/alternates").write_bytes(f"{common}/objects\n".encode())
            if (shallow := Path(common, "shallow")).exists():
                shutil.copyfile(shallow, top / ".git/shallow")
            (top / ".git/HEAD").write_bytes(f"{commit}\n".encode())
            is_made = copy.run("read-tree", "--reset", "-u", commit) is not None
        try:
            # At the base, the project's folder may be absent, or a link to anywhere.
            if is_made and (is_made := root.resolve() == root and not root.is_file()):
                root.mkdir(parents=True, exist_ok=True)
            yield root if is_made else None
        finally:
            if is_made:
                shutil.rmtree(Cache(root).folder, ignore_errors=True)
