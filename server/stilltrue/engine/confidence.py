"""The one policy that turns a finding's doubts into a warning, a hint or nothing."""

from dataclasses import replace

from stilltrue.claims.doubts import Doubt
from stilltrue.engine.finding import Finding, Severity

# On real repositories a finding with one of these, or with two of any kind, was wrong more often than right.
_FATAL = frozenset(
    {Doubt.NEVER_SEEN, Doubt.GONE_BEFORE, Doubt.RECORD, Doubt.TOOLING, Doubt.FOREIGN, Doubt.MAY_BE_ELSEWHERE}
)


def weighed(finding: Finding) -> Finding | None:
    if not finding.doubts:
        return finding
    return None if len(finding.doubts) > 1 or finding.doubts & _FATAL else replace(finding, severity=Severity.HINT)
