"""The one list of what matters, which briefs, checkpoints, handoffs and plans all take their facts from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from stilltrue.claims.related import Related
from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.finding import Finding
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import weights, work
from stilltrue.features.drafts.commands import JOBS
from stilltrue.features.drafts.facts import Candidate, Doubts, Fact, Sieve, Topic
from stilltrue.features.drafts.overview import overview
from stilltrue.features.drafts.statements import Statements
from stilltrue.features.drafts.wording import gist, telling_terms
from stilltrue.notes.model import Note, Reach, Role, Shape
from stilltrue.text.masking import mask, mask_quote
from stilltrue.text.tokens import count_tokens

_LEAST_MERIT = 1.0
# A reader needs one fact on each of these before a tenth rule.
_FIRST_MERITS = {Topic.ABOUT: 4.0, Topic.NEXT: 3.2, Topic.STATE: 3.0, Topic.DESIGN: 2.6, Topic.OUT_OF_SCOPE: 2.4}
# What each further fact of a topic is worth less than the one before it. Of the other topics, there may be many.
_STEPS = {Topic.ABOUT: 3.0, Topic.STACK: 0.3, Topic.STATE: 0.35, Topic.NEXT: 0.4, Topic.COMMAND: 0.12}
_BINDING = (Topic.LIMIT, Topic.DECISION, Topic.NAME, Topic.OUT_OF_SCOPE)
_COMPARED = 250  # facts, for being the same in other words
_REWORDED = 5  # terms
_BEARING = 8  # facts that a text moves up


def ranked(
    snapshot: Snapshot,
    findings: Iterable[Finding],
    *,
    paths: Collection[str] | None = None,
    text: str = "",
    loaded: Callable[[Note], bool] = lambda note: note.rulebook,
    sieve: Sieve | None = None,
) -> list[Fact]:
    """Every live fact once, the one that matters most first.

    The present work is `paths`, by default the change, and `text`, such as a request or a goal. What bears on it moves
    up. The facts of notes that the reader has `loaded` by itself come after the rest, and minor ones last of all.
    """
    verdicts, doubts, sieve = CodeVerdicts.of(snapshot), Doubts(findings), sieve or Sieve()
    statements = Statements(snapshot, verdicts, doubts, sieve)
    found = [each for note in snapshot.notes if note.reach is Reach.PROJECT for each in statements.of(note)]
    weights.weigh_by_review(found)
    weights.weigh_by_note(snapshot, found)
    weights.weigh_by_reach(snapshot, found, _changed(snapshot) if paths is None else paths)
    weights.weigh_decisions(snapshot, found)
    # Steps come in their own order, so nothing weighs them.
    for step in work.next_steps(snapshot, doubts):
        entry = step.entry
        found.append(each := Candidate(step, 2.4))
        # A box is ticked when its step is done. A bare list of next steps is only ever rewritten.
        if entry and not entry.progress_at and not sieve.holds(entry, replace(each, quoted=[entry.title])):
            each.set_aside()
    found += list(weights.corrections(found, verdicts.faults()))
    weights.drop_old_news(snapshot, found, doubts)
    found += overview(snapshot, [each for each in found if _is_sound(each.fact)])
    for place, each in enumerate(Related(found, lambda each: each.fact.reasoned).to(text, _BEARING) if text else ()):
        each.merit += (1.5 - place / _BEARING) * (each.fact.topic is not Topic.NEXT)

    def is_loaded(fact: Fact) -> bool:
        return fact.entry is not None and loaded(fact.entry.note)

    _drop_indexes(found)
    found = _once_each(found, is_loaded)
    _weigh_repeats(
        [each for each in found if _is_sound(each.fact) and each.fact.topic not in (Topic.NAME, Topic.NEXT)][:_COMPARED]
    )
    return sorted(_in_order(found), key=lambda fact: (fact.minor, is_loaded(fact)))


def fitted(facts: Iterable[Fact], tokens: int, line: Callable[[Fact], str] = lambda fact: fact.line) -> list[Fact]:
    """The first facts that fit the budget as bullets, each whole. None is minor or in doubt."""
    taken = []
    for fact in facts:
        if _is_sound(fact) and tokens > 0 and (cost := count_tokens(f"- {line(fact)}\n")) <= tokens:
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


def _is_sound(fact: Fact) -> bool:
    return not (fact.minor or fact.doubt)


def _drop_indexes(found: Sequence[Candidate]) -> None:
    """A line that is only the title of a record in another file is an index's."""
    entries = (each.fact.entry for each in found if each.fact.entry)
    records = {gist(entry.title.text): entry for entry in entries if entry.shape is Shape.FILE}
    for each in found if records else ():
        if records.get(gist(each.fact.unset), each.fact.entry) is not each.fact.entry:
            each.set_aside()


def _once_each(found: Sequence[Candidate], is_loaded: Callable[[Fact], bool]) -> list[Candidate]:
    """Best first. A fact that a loaded note has too is loaded."""
    unique: dict[tuple[bool, str], Candidate] = {}
    for each in sorted(found, key=lambda each: (each.fact.minor, -each.merit)):
        is_name = each.fact.topic is Topic.NAME
        held = unique.setdefault((is_name, each.fact.text if is_name else gist(each.fact.text)), each)
        if held is not each:
            kept = each.fact if is_loaded(each.fact) and not each.fact.minor else held.fact
            held.fact = replace(kept, doubt=held.fact.doubt or each.fact.doubt)
    return list(unique.values())


def _weigh_repeats(found: Sequence[Candidate]) -> None:
    """A fact that a better one says in other words is minor, and one that it says in part counts for less."""
    said: list[tuple[Candidate, set[str], object]] = []
    for each in found:
        words = telling_terms(f"{each.fact.unset} {each.fact.reason}")
        section = _section(each.fact)
        # Neighbours are often built alike, and yet differ in what matters.
        others = ((len(words & theirs), other, theirs) for other, theirs, its in said if its != section)
        shared, better, theirs = max(others, key=lambda found: found[0], default=(0, each, words))
        names_more = any(name not in better.fact.text for name in each.fact.unset.split("`")[1::2])
        is_within = 3 * shared > 2 * len(words) and 4 * len(words) > len(theirs)
        is_reworded = shared >= _REWORDED and 3 * shared >= len(words) + len(theirs)
        is_firmer = each.fact.topic is Topic.LIMIT and better.fact.topic is not Topic.LIMIT
        if shared > 2 and (is_within or is_reworded) and not (names_more or is_firmer):
            better.merit += 0.1
            each.set_aside()
        else:
            each.merit -= 0.9 * (shared > 2 and 2 * shared > min(len(words), len(theirs)))
            said.append((each, words, section))


def _in_order(found: list[Candidate]) -> list[Fact]:
    """So that no topic and no section crowds out the rest, each further fact of one counts for less."""
    topics, sections, jobs = Counter[Topic](), Counter[object](), set[str]()
    for each in sorted((each for each in found if _is_sound(each.fact)), key=lambda each: -each.merit):
        topic, section = each.fact.topic, _section(each.fact) if each.fact.span else each
        if new := each.jobs - jobs:
            each.merit = 3.6 - 0.4 * min(map(JOBS.index, new))
        elif not topics[topic] and each.merit >= _LEAST_MERIT:
            each.merit = max(each.merit, _FIRST_MERITS.get(topic, 0))
        else:
            each.merit -= _STEPS[topic] * topics[topic] if topic in _STEPS else min(0.02 * topics[topic], 0.6)
            each.merit -= min(0.11 * sections[section], 0.7)
        jobs |= each.jobs
        topics[topic] += 1
        sections[section] += 1
        is_vouched_for = each.sorting is not None and each.sorting.weight > 0 and topic not in _STEPS
        if each.merit < _LEAST_MERIT and not (topic in _BINDING or is_vouched_for):
            each.set_aside()
    return [each.fact for each in sorted(found, key=lambda each: -each.merit)]


def _section(fact: Fact) -> object:
    """A log's decisions are all of one section."""
    if fact.entry is None:
        return fact
    return (
        fact.entry.note.role if fact.entry.note.role is Role.LOG else (fact.entry.note, fact.entry.passages[0].headings)
    )
