"""Stored verdicts as ordinary findings. No model is needed."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

from stilltrue.claims.model import Claim
from stilltrue.engine import code_verdicts
from stilltrue.engine.finding import Finding, Fix, Related, Severity
from stilltrue.engine.marking import set_progress, strike
from stilltrue.engine.order import outlives
from stilltrue.engine.pairs import keep_either, mark_reversed, pair_key, quoted
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import RULES, Confidence, Opinion, Reviews, Side, Verdict
from stilltrue.notes.model import Progress, Shape

OF_CODE = code_verdicts.RULES


def not_yet_warned(found: list[Finding], by_rule: Mapping[str, list[Finding]]) -> list[Finding]:
    """Those of a code review's findings whose words no rule warns of by proof."""
    proofs = (each for name in by_rule if name not in (*OF_CODE, *RULES) for each in by_rule[name] if found)
    warned = [each.at for each in proofs if each.severity.reaches(Severity.WARNING)]
    return [
        each for each in found if not any(at.path == each.at.path and at.span.overlaps(each.at.span) for at in warned)
    ]


def findings(snapshot: Snapshot, rule_name: str, known: Iterable[Finding] = ()) -> Iterator[Finding]:
    """Leaves out a pair that one of the `known` findings already warns of."""
    warned = [finding for finding in known if finding.severity.reaches(Severity.WARNING)]
    for verdict in Reviews(snapshot).verdicts if rule_name in RULES else ():
        if verdict.lead.rule == rule_name and not any(_is_about(finding, verdict.lead) for finding in warned):
            yield finding_of(snapshot, verdict)


def finding_of(snapshot: Snapshot, verdict: Verdict) -> Finding:
    lead, *others = verdict.opinions
    credit = [f"Found by review ({lead.model}{_doubt(lead)})", *(f"{_stance(each)} by {each.model}" for each in others)]
    has_won = lead.rule == "unmarked-reversal" and outlives(snapshot, lead.b.entry, lead.a.entry)
    return Finding(
        rule=lead.rule,
        message=f"{lead.reason.rstrip('.')}.",
        credit=f"{'; '.join(credit)}.",
        advice="Update one of the two.",
        at=lead.a.at,
        # The entries, not the quotes: another review would quote other words, and a dismissal must hold.
        key=pair_key(_titled(lead.a), _titled(lead.b)),
        severity=Severity.WARNING if verdict.sure else Severity.INFO,
        related=(
            Related(lead.b.at, f"“{lead.b.quote}”", other_side=True, newer=has_won),
            *(Related(lead.a.at, f"{_stance(each)} by {each.model}{_doubt(each)}: {each.reason}") for each in others),
        ),
        fixes=lambda: _fixes(snapshot, lead),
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


def _fixes(snapshot: Snapshot, lead: Opinion) -> Iterator[Fix]:
    """The model said which side is outdated. That settles it only if the order of the entries agrees."""
    a, b = _quoted(lead.a), _quoted(lead.b)
    if a.entry is b.entry:
        struck = (side for side in (a, b) if side.entry.shape not in (Shape.VALUE, Shape.CODE))
        yield from (Fix(f"Strike out {quoted(side)}", strike(side.entry, side.sentence.span)) for side in struck)
    elif lead.rule == "unmarked-reversal":
        yield from mark_reversed(snapshot, a, b, is_known=outlives(snapshot, b.entry, a.entry))
    elif tasks := [side for side in (a, b) if lead.rule == "status-conflict" and side.entry.progress_at]:
        for task in tasks:
            title, progress = ("Reopen it", Progress.OPEN) if _is_done(task) else ("Mark it as done", Progress.DONE)
            is_behind = task is a and outlives(snapshot, b.entry, a.entry)
            edits = set_progress(task.entry, progress)
            yield Fix(f"{title} in {task.location}", edits, settles=a.location if is_behind else None)
    else:
        either = keep_either(snapshot, a, b, favoured=b)
        # A strike-through means nothing in a code block.
        yield from compress(either, (side.entry.shape is not Shape.CODE for side in (b, a)))


def _is_done(task: Claim) -> bool:
    return task.entry.progress is Progress.DONE


def _titled(side: Side) -> Claim:
    return Claim(entry=side.entry, span=side.at.span, sentence=side.entry.title)


def _quoted(side: Side) -> Claim:
    sentences = [sentence for passage in side.entry.passages for sentence in passage.prose.sentences]
    sentence = max(sentences, key=lambda each: len(each.within(side.at.span).text), default=side.entry.title)
    return Claim(entry=side.entry, span=side.at.span, sentence=sentence)
