"""Two entries of one log have the same id, so a reference to it could mean either.

It happens when two branches each add the next entry. A log is one file, or one folder of ADRs.

```markdown
## BK-014: Allergens are shown on every line
## BK-014: Standing orders pause over holidays
```

Numbered items are passed over, since lists restart. So is a heading that calls itself an update, a follow-up or an
addendum to the first, and a series that repeats in more than two logs, which names milestones.

## Fixes

- **Renumber** gives the newer entry the next free id. References are left alone, since only you know which entry each
  one meant. An ADR's id is its file's name, so rename that file yourself.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from stilltrue.claims.citations import is_a_sequel, log_of
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.order import newer
from stilltrue.engine.pairs import QUOTE_WIDTH
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Entry, EntryId, Role, Shape, Status
from stilltrue.text.edits import Edit

MAX_LOGS = 2
MAX_GAPS = 200


def check(snapshot: Snapshot) -> Iterator[Finding]:
    logs: dict[str, dict[tuple[str, str], list[tuple[Entry, EntryId]]]] = {}
    for entry in snapshot.ledger.ids.entries:
        if entry.id and entry.id.key[0] and entry.status is not Status.HISTORICAL and _defines_it(entry):
            logs.setdefault(log_of(entry), {}).setdefault(entry.id.key, []).append((entry, entry.id))
    repeats = {
        name: [group for group in log.values() if len({entry.shape for entry, _ in group}) < len(group)]
        for name, log in logs.items()
    }
    # Where most ids repeat, or those of one series do in log after log, they name tickets or phases, and not entries.
    series = Counter(prefix for groups in repeats.values() for prefix in {group[0][1].key[0] for group in groups})
    for name, log in logs.items():
        groups = [group for group in repeats[name] if series[group[0][1].key[0]] <= MAX_LOGS]
        groups = [group for group in groups if not _is_a_ticket(*group[0], len(log))]
        if len(groups) <= max(2, len(log) // 3):
            yield from (_finding(snapshot, group, log.keys()) for group in groups)


def _is_a_ticket(entry: Entry, own: EntryId, count: int) -> bool:
    """A file whose number is far beyond the size of its log is named after an issue, which may have several."""
    return entry.shape is Shape.FILE and own.key[1].isdecimal() and int(own.key[1]) > MAX_GAPS + 2 * count


def _finding(snapshot: Snapshot, group: list[tuple[Entry, EntryId]], taken: Iterable[tuple[str, str]]) -> Finding:
    shape = Counter(entry.shape for entry, _ in group).most_common(1)[0][0]
    (first, first_id), *rest = [each for each in group if each[0].shape is shape]
    later, later_id = (first, first_id) if newer(snapshot, first, rest[-1][0]) is first else rest[-1]
    others = [each for each in ((first, first_id), *rest) if each[0] is not later]
    return Finding(
        rule=RULE.name,
        message=_message(later_id, others[0][0]),
        advice="Renumber one.",
        at=later.document.at(later_id.span),
        key=(later_id.text,),
        related=tuple(
            Related(entry.document.at(own.span), "The same id.", other_side=True, mirrored=_message(own, later))
            for entry, own in others
        ),
        fixes=partial(_renumber, later, later_id, taken),
    )


def _message(own: EntryId, other: Entry) -> str:
    return f"{own.text} is also the id of “{textwrap.shorten(other.title.plain, QUOTE_WIDTH, placeholder=' …')}”."


def _defines_it(entry: Entry) -> bool:
    # "Q2" under two ADRs numbers the questions of each.
    is_part = any(leading_id(heading) for heading in entry.passages[0].headings[1:]) and "." not in (
        entry.id.key[1] if entry.id else ""
    )
    # "D-3 is built" tells of it.
    is_a_subject = entry.id is not None and entry.document.text[entry.id.span.end : entry.title.start] == " "
    is_a_subject = is_a_subject and entry.title.text[:1].islower()
    return not (is_a_sequel(entry) or is_part or is_a_subject) and (
        entry.note.role is Role.LOG or entry.shape is Shape.HEADING
    )


def _renumber(entry: Entry, own: EntryId, taken: Iterable[tuple[str, str]]) -> Iterator[Fix]:
    digits = list(re.finditer(r"\d+", own.text))
    if entry.shape is Shape.FILE or not digits:
        return
    last = digits[-1]
    stem = re.sub(r"\d+\D*$", "", own.key[1])
    numbers = (
        re.match(r"\d+", number.removeprefix(stem))
        for prefix, number in taken
        if prefix == own.key[0] and number.startswith(stem)
    )
    new = own.text[: last.start()] + str(max(int(each[0]) for each in numbers if each) + 1).zfill(len(last[0]))
    yield Fix(f"Renumber to {new}", (Edit(entry.document, own.span, new),))


RULE = Rule(name="duplicate-id", summary="two entries of one log with one id", check=check)
