"""The pairs of live claims that cannot both hold, by kind of claim."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

from stilltrue.claims.answers import Answer
from stilltrue.claims.doubts import UNCLEAR, Doubt, Doubts
from stilltrue.claims.lexicon import Kind as TechnologyKind
from stilltrue.claims.model import Aspect, Bans, BansJob, Bound, Claim, Setting, Style, Uses, Version
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import sign_of
from stilltrue.notes.background import are_alternatives
from stilltrue.notes.model import Kind, Role, Shape

C = TypeVar("C", bound=Claim)
T = TypeVar("T")
# Pairing costs the square. So of claims that say the same, only the first and the last few are paired, and of the
# different things said about one subject, each with so many of the next as makes this many pairs.
MAX_REPEATS = 8
MAX_PAIRS, MIN_NEIGHBOURS = 4000, 2
# An answer says what it is about in so many words; a shorter one leans on its surroundings.
WORDS_OF_A_SUBJECT = 2


class Conflict(NamedTuple):
    a: Claim
    b: Claim
    subject: str  # completes "These disagree about …"
    doubts: Doubts = frozenset()


@lru_cache(maxsize=1)  # two rules ask
def conflicts(snapshot: Snapshot) -> list[Conflict]:
    """One for each pair of sentences."""
    found: dict[Hashable, Conflict] = {}
    for find in (_use_and_ban, _use_and_job_ban, _rivals, _versions, _settings, _styles, _answers):
        for each in find(snapshot):
            is_apart = each.a.entry is each.b.entry or are_alternatives(each.a.entry.note, each.b.entry.note)
            if not is_apart and each.a.scope.same_ground(each.b.scope):
                # Two readings are set against each other here, with no code to bear either out.
                doubts = each.doubts | ((each.a.doubts | each.b.doubts) & {*UNCLEAR, Doubt.BACKGROUND})
                key = frozenset((claim.entry, claim.sentence.start) for claim in each[:2])
                if key not in found or len(doubts) < len(found[key].doubts):
                    found[key] = each._replace(doubts=doubts)
    return list(found.values())


def rules_out(ban: Bans, use: Uses) -> bool:
    if ban.technology != use.technology or ban.entry is use.entry or ban.is_of_direct_use:
        return False
    if ban.passed_over:
        return use.chosen and ban.purpose == use.purpose
    return not ban.purpose or ban.purpose == use.purpose


def bans_with_uses(snapshot: Snapshot) -> Iterator[tuple[Bans, Uses]]:
    """Each ban, with each use of its technology."""
    uses = _grouped(_uses(snapshot), lambda use: use.technology)
    bans = without_repeats(
        snapshot.ledger.claims(Bans), lambda ban: (ban.scope, ban.technology, ban.purpose, ban.dropped)
    )
    return ((ban, use) for ban in bans for use in uses.get(ban.technology, []))


def without_repeats(items: Sequence[T], key: Callable[[T], Hashable]) -> list[T]:
    half = MAX_REPEATS // 2
    groups = _grouped(range(len(items)), lambda index: key(items[index]))
    repeats = {index for group in groups.values() for index in group[half:-half]}
    return [item for index, item in enumerate(items) if index not in repeats]


def _uses(snapshot: Snapshot) -> list[Uses]:
    return without_repeats(
        snapshot.ledger.claims(Uses), lambda use: (use.scope, use.technology, use.job, use.chosen, bool(use.purpose))
    )


def _use_and_ban(snapshot: Snapshot) -> Iterator[Conflict]:
    for ban, use in (pair for pair in bans_with_uses(snapshot) if rules_out(*pair)):
        # A note that names both knows of both, and means the use as an exception.
        is_exception = use.entry.note is ban.entry.note and ban.entry.note.role is not Role.LOG and bool(use.purpose)
        # A list that names what the manifests lack may be a list of what to avoid.
        is_unseen = (
            use.listed
            and not use.job
            and bool(snapshot.repo.manifests.dependencies)
            and not sign_of(snapshot, use.technology)
        )
        doubts = Doubt.OTHER_TOPIC.when(is_exception) | Doubt.NEVER_SEEN.when(is_unseen) | _topics(use, ban)
        yield Conflict(use, ban, f"whether to use {ban.technology.name}", doubts)


def _use_and_job_ban(snapshot: Snapshot) -> Iterator[Conflict]:
    uses = _uses(snapshot)
    for ban in without_repeats(snapshot.ledger.claims(BansJob), lambda ban: (ban.scope, ban.job)):
        for use in uses:
            if use.chosen and ban.job == (use.job or use.technology.job):
                yield Conflict(use, ban, f"whether there is any {ban.job}", _topics(use, ban))


def _rivals(snapshot: Snapshot) -> Iterator[Conflict]:
    lexicon, uses = snapshot.vocabulary.lexicon, snapshot.ledger.claims(Uses)
    by_sentence = _grouped(uses, lambda use: (use.entry, use.sentence.start))
    together = {(a.technology, b.technology) for group in by_sentence.values() for a in group for b in group}
    chosen = (use for use in uses if use.chosen and use.technology.job)
    for a, b in _pairs(chosen, lambda use: [(use.job or use.technology.job, use.purpose)], lambda use: use.technology):
        # One list of what the project is built with may well hold two databases.
        is_one_list = (
            a.listed
            and b.listed
            and not all(each.entry.passages[0].label for each in (a, b))
            and _section(a) == _section(b)
        )
        is_one_table = (
            a.entry.shape is b.entry.shape is Shape.ROW
            and a.entry.note.role is not Role.LOG
            and _heading(a) == _heading(b)
        )
        if (
            not (is_one_list or is_one_table)
            and lexicon.rivals(a.technology, b.technology, a.job or b.job)
            and (a.technology, b.technology) not in together
        ):
            yield Conflict(a, b, f"the {a.job or a.technology.job}", _topics(a, b, is_named=bool(a.job and b.job)))


def _section(claim: Claim) -> Hashable:
    return _heading(claim), claim.entry.shape is Shape.ITEM or claim.entry


def _heading(claim: Claim) -> Hashable:
    return claim.entry.note, claim.entry.passages[0].headings


def _versions(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Version), lambda each: [each.technology], lambda each: each.summary):
        if _excludes(a, b) or _excludes(b, a):
            yield Conflict(a, b, f"the version of {a.technology.name}", _topics(a, b))


def _excludes(a: Version, b: Version) -> bool:
    is_runtime = a.technology.kind in (TechnologyKind.LANGUAGE, TechnologyKind.RUNTIME) and not a.technology.packages
    places = min(
        len(a.number), len(b.number), 2 if is_runtime or a.number[0] == 0 or Bound.BELOW in (a.bound, b.bound) else 1
    )
    first, second = a.number[:places], b.number[:places]
    if a.bound is Bound.BELOW:
        return b.bound is not Bound.BELOW and second >= first and len(b.number) >= len(a.number)
    return (
        a.bound is Bound.EXACT
        and b.bound is not Bound.BELOW
        and (first < second or (b.bound is Bound.EXACT and first > second))
    )


def _settings(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Setting), lambda each: [each.subject], lambda each: each.value.lower()):
        yield Conflict(a, b, f"“{a.subject}”")


def _styles(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Style), lambda style: [style.aspect], lambda style: style.value):
        is_width_of_spaces = (
            a.aspect is Aspect.INDENT and "tabs" not in (a.value, b.value) and "spaces" in (a.value, b.value)
        )
        if not is_width_of_spaces:
            yield Conflict(a, b, "indentation" if a.aspect is Aspect.INDENT else a.aspect.value, _topics(a, b))


def _answers(snapshot: Snapshot) -> Iterator[Conflict]:
    lexicon, answers = snapshot.vocabulary.lexicon, snapshot.ledger.claims(Answer)
    asked = {key for each in answers for key in each.keys.asked}
    pairs = dict.fromkeys(
        _pairs(answers, lambda each: each.keys.asked | (each.keys.offered & asked), lambda each: each.gist)
    )
    clashes = [(a, b, clash) for a, b in pairs if a.entry is not b.entry and (clash := a.clash(b, lexicon))]
    others = Counter(
        claim for claim, _ in {(one, other.gist) for a, b, _ in clashes for one, other in ((a, b), (b, a))}
    )
    keys = Counter((each.entry.note, each.key) for each in answers if each.key)
    for a, b, (subject, words) in (each for each in clashes if not each[0].may_stand_beside(each[1])):
        # Three values for one question make it a list, and a key that comes again and again is a field of each section.
        is_one_of_many = max(others[a], others[b]) > 1 or any(keys[each.entry.note, each.key] > 2 for each in (a, b))
        is_named = words >= WORDS_OF_A_SUBJECT and not (
            a.key and b.key and a.entry.note is b.entry.note and not a.entry.date
        )
        if (a.in_title and b.in_title) or (not is_one_of_many and (is_named or (a.stands_alone and b.stands_alone))):
            is_decided = any(each.entry.kind is Kind.DECISION for each in (a, b))
            is_planned = not is_decided and Doubt.PLANNED in a.doubts | b.doubts
            yield Conflict(a, b, subject, _topics(a, b, is_named=is_named) | Doubt.PLANNED.when(is_planned))


def _topics(a: Claim, b: Claim, *, is_named: bool = False) -> Doubts:
    """Like lines under two headings of one note are usually about two things. In a log they are from two days."""
    if a.entry.note is not b.entry.note or (
        is_named and a.entry.note.role is Role.LOG and a.entry.date and b.entry.date
    ):
        return frozenset()
    first, second = a.heading_stems, b.heading_stems
    return Doubt.OTHER_TOPIC.when(not (first <= second or second <= first))


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Hashable, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _pairs(
    claims: Iterable[C], subjects: Callable[[C], Iterable[Hashable]], says: Callable[[C], Hashable]
) -> Iterator[tuple[C, C]]:
    """The claims that say different things about one subject on one ground."""
    groups: dict[Hashable, list[C]] = {}
    for claim in claims:
        for subject in subjects(claim):
            groups.setdefault((subject, claim.scope.limits), []).append(claim)
    for group in (each for each in groups.values() if len(each) > 1):
        camps = [without_repeats(each, lambda claim: claim.scope) for each in _grouped(group, says).values()]
        reach = max(MIN_NEIGHBOURS, MAX_PAIRS // len(camps))
        for index, camp in enumerate(camps):
            for other in camps[index + 1 : index + 1 + reach]:
                yield from product(camp, other)
