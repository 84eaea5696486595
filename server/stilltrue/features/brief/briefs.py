"""Briefs for agents."""

from stilltrue.engine.check import check, require_usable
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.brief.text import DEFAULT_TOKENS, Audience, Brief, Briefs
from stilltrue.features.drafts.trial import caveats, note_warnings
from stilltrue.features.plan.plans import plan_cost, window_of

__all__ = ["DEFAULT_TOKENS", "Audience", "Brief", "brief"]


def brief(
    snapshot: Snapshot,
    audience: Audience = Audience.START,
    tokens: int = DEFAULT_TOKENS,
    *,
    plan: str = "",
    chunk: int = 1,
    since: str | None = None,
    window: int | None = None,
) -> Brief:
    """`plan` and `chunk` are for a worker. `since` is for a judge: the ref that the snapshot was taken with."""
    require_usable(snapshot)
    findings = check(snapshot).findings if audience is Audience.JUDGE else note_warnings(snapshot)
    briefs = Briefs(snapshot, findings, tokens, caveats(snapshot))
    match audience:
        case Audience.START:
            return briefs.start(window_of(snapshot, window))
        case Audience.COMPACTION:
            return briefs.compaction()
        case Audience.WORKER:
            return briefs.worker(plan_cost(snapshot, plan, window), chunk)
        case Audience.JUDGE:
            return briefs.judge(since)
