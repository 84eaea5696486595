"""Two live entries that cannot both hold.

An agent follows whichever it read last.

```markdown
<!-- CLAUDE.md -->  Use lodash for grouping.
<!-- AGENTS.md -->  Never use lodash.
```

> Conflict: “Use lodash for grouping” here, “Never use lodash” in AGENTS.md.

| kind | one entry | the other |
|---|---|---|
| yes and no | Cache search results | Search results are never cached |
| opposites | Telemetry is opt-in | Telemetry is opt-out |
| figures | Exports are limited to 30 requests a minute | Export limit: 5 req/s |
| two values for one place | Releases are cut from `main` | We cut releases from `develop` |
| key and value | paper size: A4 | paper size: Letter |
| use and ban | Use lodash | Never use lodash |
| a job ruled out | auth: none | Use Clerk for authentication |
| rivals for one job | PostgreSQL as the primary database | MongoDB as the primary database |
| versions | Node 20 | Runs on Node 22 |
| style | Indent TypeScript with tabs | Indent TypeScript with 2 spaces |

Both sides are marked. Where the manifests or imports side with one of them, the message says which. In one log, where
the order is known, the pair is an [unmarked reversal](unmarked-reversal.md) instead.

## Evidence

The two answer one question differently. Both are live, in the present tense, about the same ground, and
[understood whole](../sentences.md). Another folder, language, environment or purpose makes an exception, and so does a
sentence that follows with one. Units are converted first.

Two values conflict only where one can hold: "works with Alexa" leaves room for "works with Google Home", and "comments
are public" for "comments are moderated". Three values for one question are taken for a list.

Like lines under two headings of one note, rivals that the repository uses side by side, and two lines that have both
stood for a while are [in doubt](../sentences.md#confidence). A contradiction in different words is beyond these
checks: [review](../review.md) finds those.

## Fixes

- **Keep one, supersede the other.** This changes a status or strikes the words through. It deletes nothing.
- **Both hold** records the pair in `.stilltrue/dismissed.jsonl`, until either sentence changes.
"""

from collections.abc import Iterator
from functools import partial

from stilltrue.claims.answers import Answer
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.model import Bans, Claim, Setting, Style, Uses, Version
from stilltrue.engine.finding import Finding, Related, Rule
from stilltrue.engine.marking import cites
from stilltrue.engine.order import newer
from stilltrue.engine.pairs import PAIRED_QUOTE_WIDTH, keep_either, name_of, pair_key, quoted, where
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import declared_versions, sign_of
from stilltrue.notes.model import Role
from stilltrue.rules.conflicts.clashes import Conflict, conflicts
from stilltrue.rules.conflicts.reversals import reversals
from stilltrue.text.document import Location

MAX_VALUE_WORDS = 4


def check(snapshot: Snapshot) -> Iterator[Finding]:
    reversed_pairs = {frozenset((each.old.entry, each.new.entry)) for each in reversals(snapshot)}
    groups: dict[tuple[str, str, str], list[Conflict]] = {}
    for conflict in conflicts(snapshot):
        if frozenset((conflict.a.entry, conflict.b.entry)) not in reversed_pairs and not _is_settled(
            snapshot, conflict
        ):
            paths = sorted(claim.entry.note.path for claim in conflict[:2])
            groups.setdefault((conflict.subject, paths[0], paths[1]), []).append(conflict)
    seen = set()
    for group in groups.values():
        conflict = min(group, key=lambda each: len(each.doubts))
        if (key := pair_key(conflict.a, conflict.b)) not in seen:
            seen.add(key)
            yield _finding(snapshot, conflict, [each for each in group if each.doubts == conflict.doubts])


def _is_settled(snapshot: Snapshot, conflict: Conflict) -> bool:
    """True where the older entry points to the newer, or where what was dropped has been taken up again."""
    a, b = conflict.a, conflict.b
    if isinstance(b, Bans) and b.dropped and newer(snapshot, a.entry, b.entry) is a.entry:
        return a.entry.note.role is b.entry.note.role
    if Role.LOG not in (a.entry.note.role, b.entry.note.role) and not (a.entry.id or b.entry.id):
        return False
    latest = newer(snapshot, a.entry, b.entry)
    is_citable = latest is not None and (
        latest.id is not None or (latest.note.role is Role.LOG and latest.date is not None)
    )
    return latest is not None and is_citable and cites(a.entry if latest is b.entry else b.entry, latest)


def _finding(snapshot: Snapshot, conflict: Conflict, alike: list[Conflict]) -> Finding:
    a, b = sorted(conflict[:2], key=lambda claim: (claim.entry.note.path, claim.span))
    backed = [(claim, at) for claim in (a, b) if (at := _backing(snapshot, claim))]
    evidence = [Related(at, f"This agrees with {name_of(claim)}.") for claim, at in backed if len(backed) == 1]
    # If the repository has both, they are likely for two things, unless each entry names the one job.
    side_by_side = len(backed) == 2 and not (isinstance(a, Uses) and isinstance(b, Uses) and a.job and b.job)
    doubts = (
        conflict.doubts | Doubt.BOTH_IN_USE.when(side_by_side) | Doubt.LONG_STOOD.when(_has_long_stood(snapshot, a, b))
    )
    others = {claim for each in alike for claim in each[:2]} - {a, b}
    favoured = backed[0][0] if len(backed) == 1 else None
    return Finding(
        rule=RULE.name,
        doubts=doubts | Doubt.WORDS_ALONE.when(isinstance(a, Answer)),
        message=_message(conflict.subject, a, b, favoured),
        advice="Supersede one of them.",
        at=a.location,
        key=pair_key(a, b),
        related=(
            Related(b.location, quoted(b), other_side=True, mirrored=_message(conflict.subject, b, a, favoured)),
            *evidence,
            *(
                Related(each.location, "Here too.")
                for each in sorted(others, key=lambda each: (each.location.path, each.span))
            ),
        ),
        fixes=partial(keep_either, snapshot, *((b, a) if favoured is b else (a, b)), favoured=favoured),
    )


def _message(subject: str, own: Claim, other: Claim, favoured: Claim | None) -> str:
    """The subject and its two values, or the two sentences where no few words tell them apart."""
    values = [_value(claim) for claim in (own, other)]
    is_brief = values[0].lower() != values[1].lower() and all(len(each.split()) <= MAX_VALUE_WORDS for each in values)
    if is_brief and not subject.startswith(("whether ", "one choice")):
        topic = subject.strip("“”").removeprefix("the ")
        opening = f"{topic if topic[:2] != topic[:2].lower() or '`' in topic else topic[0].upper() + topic[1:]}: "
    else:
        opening, values = "Conflict: ", [quoted(claim, PAIRED_QUOTE_WIDTH) for claim in (own, other)]
    verdict = "" if favoured is None else f" The code agrees with {'this' if favoured is own else 'that'} one."
    return f"{opening}{values[0]} here, {values[1]} {where(other.location, own.location, other.entry)}.{verdict}"


def _value(claim: Claim) -> str:
    if isinstance(claim, Setting | Style):
        return f"{claim.value} spaces" if isinstance(claim, Style) and claim.value.isdigit() else claim.value
    if isinstance(claim, Version):
        return claim.summary.removeprefix(claim.technology.name).strip()
    figure = claim.figure if isinstance(claim, Answer) else None
    return (figure or claim.sentence.within(claim.span)).plain.rstrip(".")


def _has_long_stood(snapshot: Snapshot, a: Claim, b: Claim) -> bool:
    """Two lines that the project has lived with for many commits were most likely misread here."""
    if all(claim.is_exact or (claim.in_title and not isinstance(claim, Answer)) for claim in (a, b)):
        return False
    # Two wordings of one thing look like two answers, so running text is trusted only while it is being written.
    is_in_words = all(isinstance(claim, Answer) and not (claim.in_title or claim.is_a_figure) for claim in (a, b))
    is_in_hand = any(claim.entry.note.path in snapshot.repo.change.paths for claim in (a, b))
    commits = LATEST_COMMITS if is_in_words and not is_in_hand else RECENT_COMMITS
    return all(has_long_stood(snapshot, claim.location, commits) for claim in (a, b))


def _backing(snapshot: Snapshot, claim: Claim) -> Location | None:
    if isinstance(claim, Uses):
        return sign_of(snapshot, claim.technology)
    if isinstance(claim, Version):
        declared = declared_versions(snapshot, claim.technology, claim.scope, snapshot.repo.manifests.all)
        floors = ((each.at, each.requirement.floor or ()) for each in declared)
        return next(
            (at for at, floor in floors if floor and floor[: len(claim.number)] == claim.number[: len(floor)]), None
        )
    return None


RULE = Rule(name="contradiction", summary="two live entries that cannot both hold", check=check)
