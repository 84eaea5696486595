"""The one policy that turns a finding's doubts into a warning, a hint or nothing."""

from dataclasses import replace

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.engine.finding import Finding, Severity

# On real repositories a finding with one of these, or with two of any kind, was wrong more often than right.
_FATAL = frozenset(
    {Doubt.NEVER_SEEN, Doubt.GONE_BEFORE, Doubt.RECORD, Doubt.EXAMPLE, Doubt.TOOLING, Doubt.FOREIGN}
    | {Doubt.MAY_BE_ELSEWHERE, Doubt.LIVED_WITH, Doubt.WIDESPREAD, Doubt.RULED_OUT}
)
# This costs nothing by itself, and counts beside another.
_SLIGHT = frozenset({Doubt.WORDS_ALONE})


def is_hopeless(doubts: Doubts) -> bool:
    """True if nothing would be shown. A rule may ask early, to spare the work."""
    return len(doubts) > 1 or not doubts.isdisjoint(_FATAL)


def weighed(finding: Finding) -> Finding | None:
    if finding.doubts <= _SLIGHT:
        return replace(finding, doubts=frozenset()) if finding.doubts else finding
    return None if is_hopeless(finding.doubts) else replace(finding, severity=Severity.HINT)
