"""What one version finds and the other does not."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from scripts.ecosystem.versions import Finding

KINDS = ("added", "removed", "changed")
# From the surest sign that two findings are one. The last outlives a change of wording and of key.
_IDENTITIES = (attrgetter("rule", "path", "line", "fingerprint"), attrgetter("rule", "path", "line"))


class Difference(NamedTuple):
    kind: str
    repo: str
    finding: Finding
    severities: tuple[str, ...]  # before and after, if it changed

    @property
    def is_loud(self) -> bool:
        return not {"warning", "error"}.isdisjoint(self.severities)


def compare(repo: str, before: list[Finding], after: list[Finding]) -> list[Difference]:
    removed, added, changed = list(before), list(after), []
    for identity in _IDENTITIES:
        for new in list(added):
            if old := next((each for each in removed if identity(each) == identity(new)), None):
                removed.remove(old)
                added.remove(new)
                if old.severity != new.severity:
                    changed.append(Difference("changed", repo, new, (old.severity, new.severity)))
    sides = (("added", added), ("removed", removed))
    return [*(Difference(kind, repo, each, (each.severity,)) for kind, side in sides for each in side), *changed]


def report(differences: list[Difference]) -> str:
    if not differences:
        return "No differences."
    lines, table = [], [f"| rule | {' | '.join(KINDS)} |", "|---|---|---|---|"]
    ordered = sorted(differences, key=lambda each: (each.finding.rule, KINDS.index(each.kind), each.repo, each.finding))
    for rule, group in groupby(ordered, key=lambda each: each.finding.rule):
        counts = Counter[str]()
        lines.append(f"## {rule}\n")
        for kind, repo, finding, severities in group:
            counts[kind] += 1
            lines.append(f"{kind} {' -> '.join(severities)} in {repo}: {finding.message}")
            lines += [*(f"    {quote}" for quote in finding.quotes), ""]
        table.append(f"| {rule} | {' | '.join(str(counts[kind]) for kind in KINDS)} |")
    return "\n".join([*lines, *table, ""])
