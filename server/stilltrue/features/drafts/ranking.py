"""The one list of what matters, which briefs, checkpoints, handoffs and plans all take their facts from."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from stilltrue.claims.related import Related, terms
from stilltrue.claims.scope import Scope
from stilltrue.engine.code_verdicts import DECISION_DRIFT, CodeVerdicts, Fault
from stilltrue.engine.finding import Finding
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.commands import JOBS
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.overview import overview
from stilltrue.features.drafts.stamps import id_number
from stilltrue.features.drafts.statements import Candidate, Statements
from stilltrue.features.drafts.wording import gist, note_line, sentence
from stilltrue.notes.model import Entry, Kind, Note, Reach, Role
from stilltrue.text.languages import language_of
from stilltrue.text.masking import mask, mask_quote
from stilltrue.text.tokens import count_tokens

# A note that so many commits have passed by no longer says where the work stands.
STALE_AFTER = 15
_LEAST_MERIT = 0.9
# What each further fact of a topic is worth less than the one before it, so that no topic crowds out the rest.
_STEPS = {
    Topic.ABOUT: 0.9,
    Topic.STACK: 0.5,
    Topic.STATE: 0.3,
    Topic.NEXT: 0.45,
    Topic.COMMAND: 0.2,
    Topic.OUT_OF_SCOPE: 0.2,
}
_STEP, _SECTION_STEP = 0.025, 0.06
# A reader needs one fact on each of these before a tenth rule.
_FIRST_MERITS = {Topic.ABOUT: 4.0, Topic.NEXT: 3.2, Topic.STATE: 3.0}
_COMPARED = 250
_BEARING = 8


def ranked(
    snapshot: Snapshot,
    findings: Iterable[Finding],
    *,
    paths: Collection[str] | None = None,
    text: str = "",
    loaded: Callable[[Note], bool] = lambda note: note.rulebook,
) -> list[Fact]:
    """Every live fact once, the one that matters most first.

    The present work is `paths`, by default the change, and `text`, such as a request or a goal. What bears on it moves
    up. The facts of notes that the reader has `loaded` by itself come after the rest, and minor ones last of all.
    """
    verdicts, doubts = CodeVerdicts(snapshot), Doubts(findings)
    statements = Statements(snapshot, verdicts, doubts)
    found = [each for note in snapshot.notes if note.reach is Reach.PROJECT for each in statements.of(note)]
    found += [Candidate(step, 2.0) for step in work.next_steps(snapshot, doubts)]
    _apply_review(found, verdicts)
    _weigh_by_reach(snapshot, found, _changed(snapshot) if paths is None else paths)
    _weigh_by_age(snapshot, found)
    found += overview(snapshot)
    for place, each in enumerate(Related(found, lambda each: each.fact.reasoned).to(text, _BEARING) if text else ()):
        each.merit += 1.5 - place / _BEARING

    def is_loaded(fact: Fact) -> bool:
        return fact.entry is not None and loaded(fact.entry.note)

    return sorted(_in_order(_once_each(found, is_loaded)), key=lambda fact: (fact.minor, is_loaded(fact)))


def fitted(facts: Iterable[Fact], tokens: int, line: Callable[[Fact], str] = lambda fact: fact.line) -> list[Fact]:
    """The first facts that fit the budget as bullets, each whole. None is minor or in doubt."""
    taken = []
    for fact in facts:
        if not (fact.minor or fact.doubt) and tokens > 0 and (cost := count_tokens(f"- {line(fact)}\n")) <= tokens:
            taken.append(fact)
            tokens -= cost
    return taken


def masked(fact: Fact) -> Fact:
    """Without secrets, also where the label or the column that shows one was not quoted."""

    def safe(text: str) -> str:
        return (
            mask_quote(text, fact.entry.document.at(fact.entry.span)) if fact.entry else mask(text, random_words=False)
        )

    return replace(fact, text=safe(fact.text), reason=safe(fact.reason))


def _changed(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.repo.change.paths if not (snapshot.note(path) or path.startswith(".stilltrue/"))]


def _apply_review(found: list[Candidate], verdicts: CodeVerdicts) -> None:
    """A review's weight counts for more than our own signs. What it found false gives way to what it found."""
    faults: dict[str, list[Fault]] = {}
    for fault in verdicts.faults():
        faults.setdefault(fault.entry.note.path, []).append(fault)
    told: set[str] = set()
    for each in list(found):
        entry = each.fact.entry
        assert entry
        if each.sorting and each.fact.topic not in (Topic.ABOUT, Topic.STACK, Topic.COMMAND):
            each.merit = 0.55 * each.merit + 0.6 * each.sorting.weight - 0.6 * (each.sorting.kind == "history")
            each.fact = replace(each.fact, minor=each.fact.minor and each.sorting.weight < 2)
        spans = [said.span for said in each.quoted] or [entry.span]
        for fault in faults.get(entry.note.path, ()):
            if fault.rule == DECISION_DRIFT:
                each.merit += 0.4 * (fault.entry is entry)  # what was broken once will be again
            elif any(span.overlaps(fault.wrong.span) for span in spans):
                if not each.fact.minor and fault.sure and fault.reason not in told:
                    told.add(fault.reason)
                    text = sentence(note_line(f"{fault.wrong} is out of date: {fault.reason}"))
                    found.append(Candidate(Fact(Topic.TRAP, text, entry=entry, span=fault.wrong.span), each.merit))
                each.fact = replace(each.fact, minor=True)


def _weigh_by_reach(snapshot: Snapshot, found: Sequence[Candidate], paths: Collection[str]) -> None:
    """By how much of the code a fact governs, whether that includes the present work, and how often it is cited."""
    sources = [path for path in snapshot.tree.listing.ordered if language_of(path) not in (None, "markdown")]
    sample = sources[:: len(sources) // 400 + 1]
    names = {path.rpartition("/")[2] for path in paths}
    ids = snapshot.ledger.ids
    cited = Counter(target for each in ids.citations for target in ids.targets(each) if target is not each.entry)

    @cache
    def worth(ground: Scope) -> float:
        if any(map(ground.holds_for, paths)):
            return 0.8
        return -1.2 * (1 - math.sqrt(sum(map(ground.holds_for, sample)) / max(len(sample), 1)))

    for each in found:
        entry = each.fact.entry
        assert entry
        languages = [claim.scope.languages for claim in snapshot.ledger.claims_of(entry) if claim.scope.languages]
        ground = Scope(entry.note.folder, entry.note.globs, languages=frozenset().union(*languages))
        if ground != Scope():
            each.merit += worth(ground)
        elif each.sorting and each.sorting.paths:
            each.merit += max(worth(Scope(paths=each.sorting.paths)), -0.15)
        each.merit += 0.8 * any(name in each.fact.text for name in names)
        each.merit += min(0.45, 0.15 * math.log2(1 + cited[entry]))


def _weigh_by_age(snapshot: Snapshot, found: Sequence[Candidate]) -> None:
    """The newest decisions count for more, as do the first, which the rest build on. Old news counts for nothing."""
    logged = [
        each for each in found if each.fact.entry and each.fact.entry.kind is Kind.DECISION and not each.fact.span
    ]
    logged.sort(key=lambda each: _age(each.fact.entry) if each.fact.entry else ())
    for place, each in enumerate(logged):
        each.merit += 0.4 * 0.8 ** (len(logged) - 1 - place) + (0.25 * 0.8**place if len(logged) > 10 else 0)
    is_current = _freshness(snapshot)
    news = [
        (each, each.fact.entry) for each in found if each.fact.entry and each.fact.topic in (Topic.STATE, Topic.NEXT)
    ]
    newest = {entry.note: entry.date for _, entry in sorted(news, key=lambda pair: pair[1].date or dt.datetime.min)}
    for each, entry in news:
        if not is_current(entry) or (entry.date and entry.date != newest[entry.note]):
            each.fact = replace(each.fact, minor=True)
    for each in found:
        stamp = each.fact.entry.note.checkpoint if each.fact.entry else None
        each.merit -= 1.0 * bool(stamp and stamp.status in ("complete", "failed"))


def _age(entry: Entry) -> tuple[dt.datetime, int, int]:
    """Within a day, or without dates, a log grows downwards."""
    return (
        entry.date or dt.datetime.min,
        id_number(entry),
        entry.span.start * (1 if entry.note.role is Role.LOG else -1),
    )


def _freshness(snapshot: Snapshot) -> Callable[[Entry], bool]:
    """Tells whether an entry's note has kept up with the work."""
    recent = work.commits(snapshot, None, STALE_AFTER + 1)
    touched = {*snapshot.repo.change.paths, *(path for commit in recent[:STALE_AFTER] for path in commit.paths)}
    return lambda entry: (
        len(recent) <= STALE_AFTER or entry.note.path in touched or entry.note.path not in snapshot.tree.listing.files
    )


def _once_each(found: Sequence[Candidate], is_loaded: Callable[[Fact], bool]) -> list[Candidate]:
    """What several notes say counts for more. A fact that a better one says in other words is minor."""
    unique: dict[tuple[bool, str], Candidate] = {}
    for each in sorted(found, key=lambda each: (each.fact.minor, -each.merit)):
        is_name = each.fact.topic is Topic.NAME
        held = unique.setdefault((is_name, each.fact.text if is_name else gist(each.fact.text)), each)
        if held is not each:
            kept = each.fact if is_loaded(each.fact) and not each.fact.minor else held.fact
            held.fact = replace(kept, doubt=held.fact.doubt or each.fact.doubt)
    said: list[tuple[Candidate, set[str], set[str]]] = []
    for each in list(unique.values())[:_COMPARED]:
        own = each.fact.text.removeprefix(f"{each.fact.setting}: ")
        words = {term for term in terms(own) if len(term) > 3}
        exact = {*own.split("`")[1::2], *(word for word in gist(own).split() if not word.isalpha())}
        same = (b for b, theirs, named in said if exact <= named and 4 * len(words & theirs) >= 3 * len(words) > 6)
        if (better := next(same, None)) and each.fact.topic is not Topic.NAME:
            better.merit += 0.1
            each.fact = replace(each.fact, minor=True)
        elif not (each.fact.doubt or each.fact.minor):
            said.append((each, words, exact))
    return list(unique.values())


def _in_order(found: list[Candidate]) -> Iterator[Fact]:
    topics, sections, jobs = Counter[Topic](), Counter[object](), set[str]()
    for each in sorted(found, key=lambda each: -each.merit):
        fact = each.fact
        if fact.minor or fact.doubt:
            continue
        section = (fact.entry.note, fact.entry.passages[0].headings[-1:]) if fact.entry and fact.span else fact
        if new := each.jobs - jobs:
            each.merit = 3.6 - 0.4 * min(map(JOBS.index, new))
        elif each.jobs and not (fact.entry and fact.entry.note.reach is Reach.PROJECT):
            each.merit = 0
        elif not topics[fact.topic]:
            each.merit = max(each.merit, _FIRST_MERITS.get(fact.topic, 0))
        else:
            each.merit -= min(
                _STEPS.get(fact.topic, _STEP) * topics[fact.topic], 0.7 if fact.topic not in _STEPS else 3
            )
            each.merit -= min(_SECTION_STEP * sections[section], 0.4)
        jobs |= each.jobs
        topics[fact.topic] += 1
        sections[section] += 1
        is_rule = fact.topic in (Topic.LIMIT, Topic.DECISION, Topic.NAME)
        each.fact = replace(fact, minor=each.merit < _LEAST_MERIT and not is_rule)
    return (each.fact for each in sorted(found, key=lambda each: -each.merit))
