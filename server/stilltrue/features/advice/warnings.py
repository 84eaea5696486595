"""The warnings that an agent's work brought, and how they read to it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from stilltrue.engine.check import check, fingerprint
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.registry import group_of, rules_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.sayings import NAME, Sayings
from stilltrue.features.advice.turns import Rewrite
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.manifests import is_manifest
from stilltrue.text.document import Document, Location, with_plain_ends
from stilltrue.text.printing import one_line
from stilltrue.transcripts.events import Action, ToolUse

MOST_TOLD = 8
_VALUE = re.compile(r"""\b\d[\d_.]*|"[^"\n]*"|'[^'\n]*'|\b(?:[Tt]rue|[Ff]alse)\b""")
_SCOPE, _DEPENDENCY = "scope-drift", "dependency-drift"


def warnings_in(snapshot: Snapshot, rules: Collection[str] | None = None) -> list[Finding]:
    return [finding for finding in check(snapshot, rules).findings if finding.severity.reaches(Severity.WARNING)]


def rules_for(snapshot: Snapshot, rewrites: Sequence[Rewrite]) -> list[str]:
    """Those worth the agent's wait after one step. What they miss, such as a count, is found at the turn's end."""

    def may_outdate(rewrite: Rewrite) -> bool:
        if not (rewrite.before and rewrite.now and language_for(rewrite.path)) or is_manifest(rewrite.path):
            return True
        old, new = (
            "\n".join(lines[number] for hunk in rewrite.hunks for number in hunk[side])
            for side, lines in enumerate((rewrite.old_lines, rewrite.new_lines))
        )
        if Counter(_VALUE.findall(old)) - Counter(_VALUE.findall(new)):
            return True
        return bool(Sayings.of(snapshot).by_name.holding(set(NAME.findall(old)) - set(NAME.findall(new))))

    if any(snapshot.note(each.path) for each in rewrites):
        return rules_of(*Group)
    return rules_of(Group.CODE, *[Group.REPO] * any(map(may_outdate, rewrites)))


def brought_by(
    rewrites: Sequence[Rewrite], warnings: Iterable[Finding], known: Collection[str] | None
) -> list[Finding]:
    """`known` has the fingerprints from before the work, if they were taken. Others may have worked meanwhile."""
    by_path = {each.path: each for each in rewrites}

    def is_written(at: Location) -> bool:
        return at.path in by_path and by_path[at.path].wrote(at)

    def is_taken_away(words: str) -> bool:
        name = "".join(re.findall(r"[\w:-]+", words.rpartition(" ")[2].strip("`()"))[-1:])
        return any(
            words.strip("`./") in each.path if not each.now else name in each.before.text and name not in each.now.text
            for each in rewrites
            if each.before
        )

    def is_brought(finding: Finding) -> bool:
        if finding.rule == _SCOPE or finding.severity is Severity.ERROR:
            return not by_path.keys().isdisjoint(files_of(finding))
        is_new = known is None or fingerprint(finding) not in known
        if any(is_written(at) for at in [finding.at, *(each.at for each in finding.related if is_new or each.again)]):
            return True
        is_of_a_note = group_of(finding.rule) is not Group.CODE
        return is_of_a_note and ((known is not None and is_new) or is_taken_away(finding.at.text))

    return list(filter(is_brought, warnings)) if rewrites else []


def files_of(finding: Finding) -> set[str]:
    """A deleted file has no place of its own, and is named in the key."""
    places = (finding.at, *(each.at for each in finding.related if each.again or each.other_side))
    return {*(at.path for at in places), *(finding.key if finding.rule == _SCOPE else ())}


def finding_line(finding: Finding) -> str:
    again = [str(each.at) for each in finding.related if each.again][:3]
    sources = list(dict.fromkeys(str(each.at) for each in finding.related if not each.again))[:3]
    tail = (f"{label} {', '.join(places)}." for label, places in (("See", sources), ("Also at", again)) if places)
    return one_line(" ".join([f"- {finding.at} {finding.rule}: {finding.with_credit}", _way_out(finding), *tail]))


def listed(findings: Sequence[Finding]) -> list[str]:
    left_out = len(findings) - MOST_TOLD
    more = [f"There are {left_out} more, which `stilltrue check` lists."] if left_out > 0 else []
    return [*map(finding_line, findings[:MOST_TOLD]), *more]


def _way_out(finding: Finding) -> str:
    """A person may change the decision instead of the code. An agent may only ask for that."""
    if group_of(finding.rule) is Group.CODE:
        remedy, _, otherwise = finding.advice.partition(", or ")
        is_a_ruling = finding.severity.reaches(Severity.WARNING) and otherwise
        return f"{remedy}, or ask the user first: only they can allow it." if is_a_ruling else finding.advice
    # The last two strike the line out and set the finding aside, and neither corrects anything.
    fixes = list(finding.fixes()) if group_of(finding.rule) is Group.REPO else []
    return f"{finding.advice} Fix: {fixes[0].title}." if fixes[2:] else finding.advice


def refusal(snapshot: Snapshot, edits: Sequence[ToolUse]) -> str:
    """For edits that are not yet made: why they may not be, or nothing."""
    if not (texts := _outcome(snapshot, edits)):
        return ""
    found = warnings_in(snapshot.with_unsaved(texts), (_SCOPE, _DEPENDENCY))
    found = [finding for finding in found if not texts.keys().isdisjoint(files_of(finding))]
    known = set(map(fingerprint, warnings_in(snapshot, (_DEPENDENCY,)))) if found else set()
    found = [finding for finding in found if fingerprint(finding) not in known]
    opening = "Stilltrue stopped this edit, as stilltrue.toml asks. No file was changed. It would have brought:"
    return "\n".join([opening, *listed(found)]) if found else ""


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
