"""The `settle` tool. It writes only what it has shown: the preview's code is a digest of the changes."""

from collections.abc import Sequence

from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.trial import save
from stilltrue.features.settle import wording
from stilltrue.features.settle.changes import preview_of
from stilltrue.features.settle.settlement import Settlement
from stilltrue.store.cache import digest
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import gap_lines
from stilltrue.text.masking import mask
from stilltrue.text.tokens import count_tokens

MOST_LISTED = 25
MOST_TOKENS = 16_000  # some clients cut a longer result, and a preview must be seen whole


def settle(project: Project, snapshot: Snapshot, part: str, take: Sequence[str], everything: bool, confirm: str) -> str:
    settlement = Settlement(snapshot, part)
    if not (take or everything or confirm):
        return _said(*_listed(settlement), *gap_lines(snapshot.gaps))
    settlement.take_named(take)
    if everything:
        settlement.take_all()
    texts = [(change.before.path, change.before.text, change.after.text) for change in settlement.changes]
    code = digest(repr(texts))[:8]
    if confirm:
        if confirm != code or not settlement.taken:
            raise StilltrueError("These are not the changes that were shown. Nothing was written. Preview them again.")
        save(project, settlement.edits)
        return f"Written. {settlement.summary()}"
    left = wording.left(settlement)[:MOST_LISTED] if everything else []
    if not settlement.taken:
        return _said("Nothing is proposed.", *left)
    preview = _said(preview_of(settlement.changes), *wording.gone(settlement), *left)
    if count_tokens(preview) > MOST_TOKENS:
        raise StilltrueError("That is too much to preview. Settle fewer at a time, with `take` or `path`.")
    return f'{preview}\nNothing is written yet. Show this to the user. On a yes, repeat the call with confirm="{code}".'


def _listed(settlement: Settlement) -> list[str]:
    more = [f"These are the first {MOST_LISTED}."] if settlement.open[MOST_LISTED:] else []
    lines = (line for item in settlement.open[:MOST_LISTED] for line in wording.listed(settlement, item))
    return [wording.tally(settlement), *more, *lines]


def _said(*lines: str) -> str:
    return mask("\n".join(lines), random_words=False)
