"""The pairs of live claims that cannot both hold, by kind of claim."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from stilltrue.claims.grammar import stems
from stilltrue.claims.lexicon import Kind as TechnologyKind
from stilltrue.claims.model import Aspect, Bans, BansJob, Bound, Claim, Setting, Style, Uses, Version
from stilltrue.claims.quantities import Quantity
from stilltrue.claims.readers.values import Prescribes
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Kind, Role, Shape
from stilltrue.notes.parts import holds_decisions, is_field
from stilltrue.notes.words import bare_words
from stilltrue.rules.snapshot import Snapshot
from stilltrue.rules.usage import sign_of
from stilltrue.text.prose import Prose

C = TypeVar("C", bound=Claim)
T = TypeVar("T")
# More claims than this about one subject make it a field that every section has.
MAX_CLAIMS_A_SUBJECT = 40


class Conflict(NamedTuple):
    a: Claim
    b: Claim
    subject: str  # completes "These disagree about …"
    sure: bool = True


def conflicts(snapshot: Snapshot) -> Iterator[Conflict]:
    for find in (_use_and_ban, _use_and_job_ban, _rivals, _versions, _quantities, _settings, _styles, _terms):
        yield from (
            each
            for each in find(snapshot)
            if each.a.entry is not each.b.entry and each.a.scope.same_ground(each.b.scope)
        )


def rules_out(ban: Bans, use: Uses) -> bool:
    if ban.technology != use.technology or ban.entry is use.entry:
        return False
    if ban.passed_over:
        return use.chosen and ban.purpose == use.purpose
    return not ban.purpose or ban.purpose == use.purpose


def bans_with_uses(snapshot: Snapshot) -> Iterator[tuple[Bans, Uses]]:
    """Each ban, with each use of its technology."""
    uses = _grouped(_uses(snapshot), lambda use: use.technology)
    bans = without_repeats(snapshot.ledger.claims(Bans), lambda ban: (ban.entry.note, ban.technology, ban.dropped))
    return ((ban, use) for ban in bans for use in uses.get(ban.technology, []))


def without_repeats(items: Sequence[T], key: Callable[[T], Hashable]) -> list[T]:
    """Of very many that are alike, only the first and the last few, since pairing them costs the square."""
    half = MAX_CLAIMS_A_SUBJECT // 2
    groups = _grouped(range(len(items)), lambda index: key(items[index]))
    repeats = {index for group in groups.values() for index in group[half:-half]}
    return [item for index, item in enumerate(items) if index not in repeats]


def _uses(snapshot: Snapshot) -> list[Uses]:
    return without_repeats(snapshot.ledger.claims(Uses), lambda use: (use.entry.note, use.technology, use.chosen))


def _use_and_ban(snapshot: Snapshot) -> Iterator[Conflict]:
    for ban, use in (pair for pair in bans_with_uses(snapshot) if rules_out(*pair)):
        # A note that names both knows of both, and means the use as an exception.
        is_exception = use.entry.note is ban.entry.note and ban.entry.note.role is not Role.LOG and bool(use.purpose)
        # A list that names what the manifests lack may be a list of what to avoid.
        is_doubtful = (
            use.listed
            and not use.job
            and bool(snapshot.repo.manifests.dependencies)
            and not sign_of(snapshot, use.technology)
        )
        sure = not (is_exception or is_doubtful) and _same_topic(use, ban)
        yield Conflict(use, ban, f"whether to use {ban.technology.name}", sure)


def _use_and_job_ban(snapshot: Snapshot) -> Iterator[Conflict]:
    uses = _uses(snapshot)
    for ban in without_repeats(snapshot.ledger.claims(BansJob), lambda ban: (ban.entry.note, ban.job)):
        for use in uses:
            if use.chosen and ban.job == (use.job or use.technology.job):
                yield Conflict(use, ban, f"whether there is any {ban.job}", _same_topic(use, ban))


def _rivals(snapshot: Snapshot) -> Iterator[Conflict]:
    lexicon, uses = snapshot.vocabulary.lexicon, snapshot.ledger.claims(Uses)
    by_sentence = _grouped(uses, lambda use: (use.entry, use.sentence.start))
    together = {(a.technology, b.technology) for group in by_sentence.values() for a in group for b in group}
    chosen = (use for use in uses if use.chosen and use.technology.job)
    for a, b in _pairs(chosen, lambda use: (use.job or use.technology.job, use.purpose)):
        # One list of what the project is built with may well hold two databases.
        is_one_list = (
            a.listed
            and b.listed
            and not all(each.entry.passages[0].label for each in (a, b))
            and _section(a) == _section(b)
        )
        if (
            not is_one_list
            and lexicon.rivals(a.technology, b.technology, a.job or b.job)
            and (a.technology, b.technology) not in together
        ):
            yield Conflict(a, b, f"the {a.job or a.technology.job}", _same_topic(a, b))


def _section(claim: Claim) -> Hashable:
    return claim.entry.note, claim.entry.passages[0].headings, claim.entry.shape is Shape.ITEM or claim.entry


def _versions(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Version), lambda version: version.technology):
        if _excludes(a, b) or _excludes(b, a):
            yield Conflict(a, b, f"the version of {a.technology.name}", _same_topic(a, b))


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


def _quantities(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Quantity), lambda each: (each.subject, each.amount.dimension)):
        counts = {a.amount.counts, b.amount.counts} - {""}
        # A limit a minute and a limit an hour often stand side by side.
        are_tiers = a.amount.dimension == "rate" and a.entry.passages[0].headings == b.entry.passages[0].headings
        if len(counts) < 2 and not a.amount.equals(b.amount) and not (are_tiers and a.entry.note is b.entry.note):
            yield Conflict(a, b, "one figure", _same_topic(a, b))


def _settings(snapshot: Snapshot) -> Iterator[Conflict]:
    settings = snapshot.ledger.claims(Setting)
    repeats = Counter((each.entry.note, each.subject) for each in settings)
    for a, b in _pairs(settings, lambda each: stems(each.subject.lower().split())):
        first, second = (
            stems(token.key or token.text.lower() for token in Prose(each.value).tokens) for each in (a, b)
        )
        if a.exact and b.exact:
            if a.value.lower() != b.value.lower():
                yield Conflict(a, b, f"“{a.subject}”")
        elif not (first <= second or second <= first) and _answer(a) != _answer(b):
            is_field_of_many = max(repeats[each.entry.note, each.subject] for each in (a, b)) > 2
            is_short = len(first) == len(second) <= 2
            # Two lists of things may well share a label, unless one of them says that it was decided.
            if Kind.DECISION in (a.entry.kind, b.entry.kind):
                yield Conflict(a, b, f"“{a.subject}”", is_short and not is_field_of_many and _same_topic(a, b))
            elif (
                a.entry.note is not b.entry.note
                and len(first) == len(second) == 1
                and " " in a.subject
                and not is_field_of_many
            ):
                yield Conflict(a, b, f"“{a.subject}”", a.entry.note.rulebook and b.entry.note.rulebook)


def _answer(setting: Setting) -> str:
    """The same for "yes", "on" and "enabled"."""
    return WORDS.which_exactly("answers", Prose(setting.value).keys) or setting.value


def _styles(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Style), lambda style: style.aspect):
        is_width_of_spaces = (
            a.aspect is Aspect.INDENT and "tabs" not in (a.value, b.value) and "spaces" in (a.value, b.value)
        )
        if a.value != b.value and not is_width_of_spaces:
            yield Conflict(a, b, "indentation" if a.aspect is Aspect.INDENT else a.aspect.value, _same_topic(a, b))


def _terms(snapshot: Snapshot) -> Iterator[Conflict]:
    for a, b in _pairs(snapshot.ledger.claims(Prescribes), lambda each: each.term):
        if a.banned != b.banned:
            yield Conflict(a, b, f"whether to use `{a.term}`", _same_topic(a, b) and a.entry.note is not b.entry.note)


def _same_topic(a: Claim, b: Claim) -> bool:
    """False for like lines under two headings of one note, which are usually about two things."""
    first, second = _topic(a), _topic(b)
    return a.entry.note is not b.entry.note or not (first and second) or bool(first & second)


def _topic(claim: Claim) -> frozenset[str]:
    entry = claim.entry
    if (
        entry.kind is Kind.DECISION
        and claim.sentence.span.overlaps(entry.title.span)
        and entry.passages[0].shape is Shape.HEADING
    ):
        return frozenset()
    passage = entry.passage_at(claim.span)
    above = [
        *(heading for heading in passage.headings[1:]),
        *([passage.lead.label or passage.lead.prose] if passage.lead else []),
    ]
    named = [words for prose in above if not (is_field(words := bare_words(prose)) or holds_decisions(words))]
    return stems(key for key in named[-1] if key not in WORDS["general_topics"]) if named else frozenset()


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Hashable, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _pairs(claims: Iterable[C], key: Callable[[C], Hashable]) -> Iterator[tuple[C, C]]:
    for group in _grouped(claims, key).values():
        yield from combinations(group[-MAX_CLAIMS_A_SUBJECT:], 2)
