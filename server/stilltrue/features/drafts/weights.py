"""What moves a fact up or down beyond its own words: a review, its reach, the present work, its age."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from stilltrue.claims.citations import Relation
from stilltrue.claims.scope import Scope
from stilltrue.engine.code_verdicts import DECISION_DRIFT, Fault
from stilltrue.engine.faults import correction
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.facts import Candidate, Doubts, Fact, Topic
from stilltrue.features.drafts.listings import without_unchecked_items
from stilltrue.features.drafts.sections import under
from stilltrue.features.drafts.stamps import age_of
from stilltrue.features.drafts.wording import WORDS, note_line, sentence, telling_terms
from stilltrue.notes.background import is_background
from stilltrue.notes.model import Entry, Kind, Note, Role
from stilltrue.text.prose import Prose

_NEWS = (Topic.STATE, Topic.NEXT)
_WAYS = (Topic.STACK, Topic.COMMAND, Topic.STYLE)  # those of a plan are over when it is
_TOUCHED = 0.8
_SAMPLE = 400  # files
_SAME_TITLE = 3  # terms
_LONGER = 10  # characters


def weigh_by_review(found: Iterable[Candidate]) -> None:
    """A review's weight counts for more than our own signs. It does not weigh what every reader needs first."""
    for each in found:
        if each.sorting and each.fact.topic not in (Topic.ABOUT, Topic.STACK, Topic.STATE, Topic.NEXT):
            each.merit = 0.55 * each.merit + 0.6 * each.sorting.weight - 0.6 * (each.sorting.kind == "history")


def weigh_by_note(snapshot: Snapshot, found: Iterable[Candidate]) -> None:
    """What an owner puts into a short rulebook matters more than a line of a long report, or of other work."""
    working = work.working_notes(snapshot)

    @cache
    def worth(note: Note) -> float:
        is_other_work = note.checkpoint is not None and note not in working
        size = 0.15 * math.log2(max(1, len(note.entries) / 120))
        return 0.5 * note.rulebook - size - 0.5 * is_background(note) - 0.9 * is_other_work

    for each, entry in _with_entries(found):
        is_aside = entry.note.role is Role.LOG and entry.kind is not Kind.DECISION
        each.merit += worth(entry.note) * (each.fact.topic not in _NEWS) - 0.8 * is_aside


def weigh_by_reach(snapshot: Snapshot, found: Iterable[Candidate], paths: Collection[str]) -> None:
    """By how much of the code a fact governs, and whether that includes the present work."""
    sources = [path for path in snapshot.tree.listing.ordered if work.is_code(path)]
    sample = sources[:: len(sources) // _SAMPLE + 1]
    names = {name for path in list(paths)[:_SAMPLE] if "." in (name := path.rpartition("/")[2])}

    @cache
    def worth(ground: Scope) -> float:
        if any(map(ground.holds_for, paths)):
            return _TOUCHED
        return -1.2 * (1 - math.sqrt(sum(map(ground.holds_for, sample)) / max(len(sample), 1)))

    for each, entry in _with_entries(found):
        languages = [claim.scope.languages for claim in snapshot.ledger.claims_of(entry)]
        ground = Scope(entry.note.folder, entry.note.globs, languages=frozenset().union(*languages))
        if ground != Scope():
            each.merit += worth(ground)
        elif each.sorting and each.sorting.paths:
            each.merit += max(worth(Scope(paths=each.sorting.paths)), -0.15)
        each.merit += _TOUCHED * any(name in each.fact.text for name in names)


def weigh_decisions(snapshot: Snapshot, found: Iterable[Candidate]) -> None:
    """Each of many counts for less. The newest count for more, as do the first and those that others cite."""
    ids = snapshot.ledger.ids
    links = [(each, target) for each in ids.citations for target in ids.targets(each) if target is not each.entry]
    cited = Counter(target for _, target in links)
    amended = {target: each.entry for each, target in links if each.relation is Relation.AMENDS and each.entry.live}
    logged = [pair for pair in _with_entries(found) if pair[1].kind is Kind.DECISION and not pair[0].fact.span]
    logged.sort(key=lambda pair: age_of(pair[1]))
    for place, (each, entry) in enumerate(logged):
        each.merit -= 0.25 * math.log2(max(1, len(logged) / 16))
        each.merit += 0.4 * 0.8 ** (len(logged) - 1 - place) + (0.3 * 0.85**place if len(logged) > 10 else 0)
        if later := amended.get(entry):
            each.merit -= 0.4
            each.fact = replace(each.fact, caveat=f"amended by {later.name}")
        elif later := next((other for _, other in logged[place + 1 :] if _makes_an_exception(other, entry)), None):
            each.fact = replace(each.fact, caveat=f"but see {later.name}, which came later", minor=True)
        else:
            each.merit += min(0.45, 0.15 * math.log2(1 + cited[entry]))


def _makes_an_exception(later: Entry, earlier: Entry) -> bool:
    """True for "Allow mail outside office hours" after "Mail goes out in office hours only"."""
    if not WORDS["allowing"].within(later.title.keys) or {"only", "never", "always", "no"}.isdisjoint(
        earlier.title.keys
    ):
        return False
    return len(telling_terms(later.title.text) & telling_terms(earlier.title.text)) >= _SAME_TITLE


def drop_old_news(snapshot: Snapshot, found: Sequence[Candidate], doubts: Doubts) -> None:
    """Only a note that has kept up with the work says where it stands, and of its dated parts only the newest."""
    news = [
        (each, entry)
        for each, entry in _with_entries(found)
        if each.fact.topic in _NEWS or (entry.note.role is Role.PLAN and each.fact.topic in _WAYS)
    ]
    newest = {entry.note: entry.date for _, entry in sorted(news, key=lambda pair: pair[1].date or dt.datetime.min)}
    if not news:
        return
    is_kept_up = work.kept_up(snapshot, doubts)
    for each, entry in news:
        if not is_kept_up(entry.note) or (entry.date and entry.date != newest[entry.note]):
            each.set_aside()


def corrections(found: Iterable[Candidate], faults: Iterable[Fault]) -> Iterator[Candidate]:
    """Sets aside each fact that a review found false, and gives what it found instead."""
    by_note: dict[Note, list[Fault]] = {}
    for fault in faults:
        by_note.setdefault(fault.entry.note, []).append(fault)
    told: set[str] = set()
    for each, entry in _with_entries(found):
        near = by_note.get(entry.note, [])
        spans = [said.span for said in each.quoted] or [entry.span]
        quoted = [fault for fault in near if any(span.overlaps(fault.wrong.span) for span in spans)]
        is_a_rule = each.binds or (each.sorting is not None and each.sorting.kind in ("rule", "decision"))
        # The code can break a rule, but a description that it belies is false.
        false = [fault for fault in quoted if fault.sure and not (is_a_rule and fault.rule == DECISION_DRIFT)]
        is_slight = each.sorting and each.sorting.weight < 2 and all(fault.rule == DECISION_DRIFT for fault in false)
        if false and not (each.fact.minor or is_slight):
            rest = [fault for fault in quoted if fault not in false]
            fact = _out_of_date(false[0]) if rest else _corrected(each.fact, false)
            if fact.topic is not Topic.TRAP or fact.text.partition(": ")[2] not in told:
                told.add(fact.text.partition(": ")[2])
                yield replace(each, fact=fact)
        unquoted = [fault for fault in near if fault.entry is entry and not each.fact.span and fault.sure]
        others = [
            *quoted,
            *(fault for fault in unquoted if fault.rule == DECISION_DRIFT or _bears_on(fault, each.fact)),
        ]
        is_a_trap = each.fact.topic is Topic.TRAP
        undoing = next(filter(_undoes, unquoted), None)
        if undoing and not (false or each.fact.minor):
            yield replace(each, fact=_out_of_date(undoing))
        # A rule that is worded as a description is taken for one, unless a caveat can say how it is broken.
        stands = is_a_trap or each.binds or (is_a_rule and any(fault.sure for fault in quoted))
        if false or undoing or (quoted and not stands):
            each.set_aside()
        elif other := next((fault for fault in others if fault.sure), None):
            is_broken = other.rule == DECISION_DRIFT
            each.merit += 0.3 * is_broken  # what was broken once will be again
            how = "not kept today" if other in quoted else "a detail of it is not kept today"
            caveat = f"{how if is_broken else 'changed since'}: {other.reason.rstrip('.')}"
            each.fact = replace(each.fact, caveat="; ".join(filter(None, [each.fact.caveat, note_line(caveat)])))
        elif doubt := next((fault for fault in quoted if fault.rule != DECISION_DRIFT or is_a_trap), None):
            each.fact = replace(each.fact, caveat=note_line(f"a review was unsure: {doubt.reason.rstrip('.')}"))


def _bears_on(fault: Fault, fact: Fact) -> bool:
    """What is false in a part of the entry that is not quoted mostly means nothing to the reader."""
    return len(telling_terms(fault.reason) & telling_terms(fact.text)) >= _SAME_TITLE


def _undoes(fault: Fault) -> bool:
    """True if the code no longer has what the title of a diary's entry names. A numbered series marks that itself."""
    is_gone = fault.rule != DECISION_DRIFT and WORDS["gone"].within(Prose(fault.reason).keys)
    return (
        is_gone and not fault.entry.id and len(telling_terms(fault.reason) & telling_terms(fault.entry.title.text)) > 1
    )


def _corrected(fact: Fact, faults: Sequence[Fault]) -> Fact:
    """With the review's words in place of the false ones, or else its reason. As it is no quote, it has no entry."""
    text, fixes = fact.text, []
    for fault in faults:
        edit = correction(fault)
        words = (edit.document.slice(edit.span), edit.text) if edit else ("", "")
        wrong, right = (note_line(each.replace("**", "")) for each in words)
        wrong = f"`{wrong}`" if "`" in right and f"`{wrong}`" in text else wrong  # code spans do not nest
        # Much longer words are a remark on the old ones, which the sentences after them would gainsay.
        is_a_remark = len(right) > 2 * len(wrong) + _LONGER and len(text) > 2 * len(right)
        is_a_remark |= WORDS["remarks"].within(Prose(right).keys)
        if fact.topic is Topic.NEXT or is_a_remark or not (wrong and right) or text.count(wrong) != 1:
            return _out_of_date(fault)
        text = text.replace(wrong, right)
        fixes.append(right)
    if len(fixes) == 1 and text.startswith(under(fact.setting, "")):
        text = under(fact.setting, without_unchecked_items(replace(fact, text=text).unset, fixes[0]))
    caveat = f"as corrected by review; {faults[0].wrong} is out of date"
    return Fact(fact.topic, text, setting=fact.setting, caveat=caveat)


def _out_of_date(fault: Fault) -> Fact:
    return Fact(Topic.TRAP, sentence(note_line(f"{fault.wrong} is out of date: {fault.reason}")))


def _with_entries(found: Iterable[Candidate]) -> Iterator[tuple[Candidate, Entry]]:
    return ((each, each.fact.entry) for each in found if each.fact.entry)
