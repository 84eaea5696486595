"""Stored verdicts as ordinary findings. No model is needed."""

from collections.abc import Iterable, Iterator

from stilltrue.rules.model import Finding, Fix, Related, Severity
from stilltrue.rules.snapshot import Snapshot
from stilltrue.rules.verdicts import Confidence, Opinion, Reviews, Verdict


def findings(snapshot: Snapshot, rule_name: str, known: Iterable[Finding] = ()) -> Iterator[Finding]:
    """Leaves out a pair that one of the `known` findings already warns of."""
    warned = [finding for finding in known if finding.severity.reaches(Severity.WARNING)]
    for verdict in Reviews(snapshot).verdicts:
        if verdict.lead.rule == rule_name and not any(_is_about(finding, verdict.lead) for finding in warned):
            yield finding_of(snapshot, verdict)


def finding_of(snapshot: Snapshot, verdict: Verdict) -> Finding:
    lead, *others = verdict.opinions
    credit = [f"Found by review ({lead.model}{_doubt(lead)})", *(f"{_stance(each)} by {each.model}" for each in others)]
    return Finding(
        rule=lead.rule,
        message=f"{lead.reason.rstrip('.')}. Update this or {lead.b.at}. {'; '.join(credit)}.",
        at=lead.a.at,
        # The entries, not the quotes: another review would quote other words, and a dismissal must hold.
        key=tuple(sorted(side.entry.title.plain for side in (lead.a, lead.b))),
        severity=Severity.WARNING if verdict.sure else Severity.INFO,
        related=(
            Related(lead.b.at, "the other side", other_side=True),
            *(Related(lead.a.at, f"{_stance(each)} by {each.model}{_doubt(each)}: {each.reason}") for each in others),
        ),
        fixes=lambda: _fixes(lead),
    )


def _is_about(finding: Finding, opinion: Opinion) -> bool:
    places = [finding.at, *(related.at for related in finding.related if related.other_side or related.again)]
    return all(
        any(at.path == side.at.path and side.entry.span.overlaps(at.span) for at in places)
        for side in (opinion.a, opinion.b)
    )


def _stance(opinion: Opinion) -> str:
    return "confirmed" if opinion.conflict else "disputed"


def _doubt(opinion: Opinion) -> str:
    return "" if opinion.confidence is Confidence.HIGH else f", {opinion.confidence} confidence"


def _fixes(lead: Opinion) -> Iterator[Fix]:
    return iter(())
