"""The one policy that turns a finding's doubts into a warning, a hint or nothing."""

from dataclasses import replace

from stilltrue.claims.doubts import Doubt
from stilltrue.engine.finding import Finding, Severity

# With one of these, or with several of the others, a finding is wrong more often than right.
_FATAL: frozenset[Doubt] = frozenset()
MAX_DOUBTS_OF_A_HINT = 9


def weighed(finding: Finding) -> Finding | None:
    if not finding.doubts:
        return finding
    if len(finding.doubts) > MAX_DOUBTS_OF_A_HINT or finding.doubts & _FATAL:
        return None
    return replace(finding, severity=Severity.HINT)
