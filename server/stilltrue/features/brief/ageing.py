"""Which facts can be taken to hold today.

Nothing but a review tells that prose has gone stale. So without one, a fact must be of a kind that lasts, or new.
"""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property

from stilltrue.engine.code_verdicts import FALSE, MOST_WEIGHT, RULES, ReviewState
from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.recency import has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.clarity import is_a_statement, is_an_order
from stilltrue.features.drafts.facts import Candidate, Doubts, Topic
from stilltrue.features.drafts.overtaken import StillSo
from stilltrue.features.drafts.sections import Section, section_of
from stilltrue.features.drafts.stamps import age_of
from stilltrue.features.drafts.wording import WORDS, gist, has_a_figure, is_passing, telling_terms
from stilltrue.language import rules
from stilltrue.notes.background import is_background
from stilltrue.notes.model import Entry, Kind, Note, Role, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

_SHORT_ASIDE = re.compile(r"(?<= )\(~?\d+(?: [^()]{1,28})?\)")  # "(15 a minute)"
_TICKET = re.compile(r"\b(?!ADR|AES|CVE|ISO|RFC|SHA|INV|REQ|N?FR)[A-Z]{2,8}-\d{3}")
_ONE_NOT_ANOTHER = re.compile(r"`,? (?:not|never|instead of|rather than) `")
_SIGNPOST = re.compile(r"(?:[\w ]+: )?`[\w/.-]*[/.][\w/-]*`(?::| --| —| –) ")  # "`db/pool.py` — the pool"
_BY_NAME = ("stale-dependency", "stale-version")
_LETTER, _FULL_VERSION = re.compile(r"[A-Za-z]{2}"), re.compile(r"\d+\.\d+\.\d+")
_LISTED = 3  # commas
_SAME_TITLE = 3  # terms
_SHORT_LOG = 12  # entries
_LONGEST = 400  # characters; the more a line says, the likelier that some of it is stale
_COMMON, _SAME_TOPIC = 0.4, 0.6  # the share of a log's entries that have a term, and of a title's terms in one entry


class Ageing(StillSo):
    def __init__(self, snapshot: Snapshot, findings: Collection[Finding]) -> None:
        super().__init__(snapshot)
        self._warnings = Doubts(findings)
        self._hints = Doubts((each for each in findings if each.rule not in RULES), Severity.HINT)
        self._topics_of = cache(_topics_of)
        stale = [each.at.text for each in findings if each.rule in _BY_NAME]
        telling = [*filter(_LETTER.search, stale), *_FULL_VERSION.findall(" ".join(stale))]
        self._stale = {f" {gist(each)} " for each in telling}

    def holds(self, entry: Entry, each: Candidate) -> bool:
        state, topic = self._verdicts.state(entry), each.fact.topic
        is_false = state is ReviewState.FALSE  # and so will be corrected
        is_hinted = not is_false and any(self._hints.on(entry.document.at(said.span)) for said in each.quoted)
        if is_hinted or self._is_of_other_work(entry.note) or (not is_false and self._names_what_is_stale(each)):
            return False
        if topic in (Topic.STATE, Topic.NEXT):
            return not is_false and self._is_new(entry, each)
        is_a_command = topic is Topic.COMMAND and (entry.shape is Shape.CODE or section_of(entry).kind == "command")
        is_a_command = is_a_command and not self._is_of_a_stage(entry, each)
        is_verified = is_false or state is ReviewState.VERIFIED
        return topic is Topic.ABOUT or is_a_command or self._lasts(entry, each, is_verified=is_verified)

    def _lasts(self, entry: Entry, each: Candidate, *, is_verified: bool) -> bool:
        kind, weight = (each.sorting.kind, each.sorting.weight) if each.sorting else ("", 1)
        state = self._verdicts.state(entry)
        # A day's mishap may be the title of a rule for all time, but the rules of a stage end with it.
        is_keyed = each.sorting is not None and each.sorting.says.span.start >= each.quoted[0].span.end
        is_vital = is_keyed and state is ReviewState.VERIFIED and weight == MOST_WEIGHT
        is_vital = is_vital and not is_passing(each.quoted[0].between(0, 2))
        is_of_a_day = is_passing(each.quoted[0]) and not is_vital
        if self._is_of_a_stage(entry, each) or is_of_a_day or kind in ("history", "task"):
            return False
        has_a_figure_aside = any(map(_SHORT_ASIDE.search, (said.text for said in each.quoted)))
        if has_a_figure_aside and state is not ReviewState.VERIFIED:
            return False
        if weight > 1 and (is_verified or kind in ("rule", "decision")):
            return True
        # The checkpoint of other work is mostly that work's diary.
        if entry.note.checkpoint and entry.note not in self.at_work and (each.quoted[1:] or not each.binds):
            return is_an_order(each.quoted[0])
        is_a_signpost = not (each.binds or each.quoted[1:]) and _SIGNPOST.match(each.fact.unset)
        if kind == "fact" and is_a_signpost:  # of little weight, and a look at the folder tells as much
            return False
        if is_background(entry.note) or (len(each.fact.unset) > _LONGEST and not entry.id):
            return False
        if entry.kind is Kind.DECISION and (entry.note.role is Role.LOG or entry.shape is not Shape.ITEM):
            return weight > 0 and self._is_a_lasting_choice(entry, each)
        if each.binds or kind == "rule":
            return True
        section, may_rot = section_of(entry), any(map(_is_an_inventory, each.quoted))
        if section == Section("trap"):  # which is often of the world outside, where a review cannot follow
            is_doubted = any(record["verdict"] == FALSE for record in self._verdicts.standing(entry))
            is_vouched_for = is_verified or (bool(kind) and not is_doubted)
            is_lasting = not may_rot and (entry.note.rulebook or self._is_new(entry, each))
            return weight > 0 and (is_vouched_for or is_lasting)
        gives_a_reason = section.kind == "design" and any(WORDS["reasoning"].within(said.keys) for said in each.quoted)
        is_a_detail = entry.shape is Shape.ROW or bool(entry.note.folder or entry.note.globs)
        if may_rot or is_a_detail or _is_an_inventory(Prose(each.fact.setting)):
            return False
        return is_verified if kind else gives_a_reason or (not each.fact.setting and self._is_new(entry, each))

    def _is_of_a_stage(self, entry: Entry, each: Candidate) -> bool:
        """By its heading, or because it tells of a ticket. The stage that a plan has just reached is not over."""
        is_free_text = not (entry.note.rulebook or entry.kind is Kind.DECISION)
        is_of_a_ticket = is_free_text and bool(_TICKET.search(each.fact.setting) or _TICKET.match(each.fact.unset))
        is_staged = is_of_a_ticket or is_passing(Prose(each.fact.setting))
        return is_staged and not (entry.note.role is Role.PLAN and self._is_new(entry, each))

    def _names_what_is_stale(self, each: Candidate) -> bool:
        """A library or a version that is reported on one line is as stale on a line that no rule could read."""
        said = f" {gist(each.fact.text)} "
        return any(words in said for words in self._stale)

    def _is_a_lasting_choice(self, entry: Entry, each: Candidate) -> bool:
        """A numbered series marks what it reverses. A diary does not, and it logs a day's work as it does a rule."""
        title = each.quoted[0]
        if WORDS["work_verbs"].at(bare_words(title)) and not (entry.id and each.quoted[1:]):
            return False
        if entry.id or entry.shape is Shape.FILE:
            return True
        topics, common = self._topics_of(entry.note)
        is_short = len(topics) <= _SHORT_LOG
        if not entry.date:
            is_stated = is_a_statement(title, english=entry.note.english) and not any(map(has_a_figure, each.quoted))
            return is_short or is_stated or any(map(is_an_order, each.quoted))
        later = [other for other in topics if age_of(other) > age_of(entry)]
        named = telling_terms(title.text)
        enough = max(2, len(named - common) * _SAME_TOPIC)
        is_overtaken = any(
            len((named - common) & topics[other]) >= enough
            or len(named & telling_terms(other.title.text)) >= _SAME_TITLE
            for other in later
        )
        is_a_rule = any(map(rules.lays_down, each.quoted[:2])) or _ONE_NOT_ANOTHER.search(title.text) is not None
        is_a_rule = is_a_rule and not _is_an_inventory(title)
        return not is_overtaken and (is_a_rule or is_short or not later)

    def _is_new(self, entry: Entry, each: Candidate) -> bool:
        return not any(has_long_stood(self._snapshot, entry.document.at(said.span)) for said in each.quoted)

    def _is_of_other_work(self, note: Note) -> bool:
        """True for a plan that is not being followed, and for the notes of a project kept in a hidden folder."""
        return note.folder.startswith(".") or (note.role is Role.PLAN and note not in self.at_work)

    @cached_property
    def at_work(self) -> list[Note]:
        """The notes that keep up with the work."""
        return list(filter(work.kept_up(self._snapshot, self._warnings), work.working_notes(self._snapshot)))


def _is_an_inventory(said: Prose) -> bool:
    """True for a figure, a list or an "all", which the next commit may make false."""
    return has_a_figure(said) or said.keys.count(",") >= _LISTED or WORDS["totals"].within(said.keys)


def _topics_of(log: Note) -> tuple[dict[Entry, set[str]], set[str]]:
    """The terms of each decision, and those that too many have to tell a topic by."""
    topics = {each: telling_terms(log.document.slice(each.span)) for each in log.entries if each.kind is Kind.DECISION}
    counts = Counter(term for words in topics.values() for term in words)
    return topics, {term for term, count in counts.items() if count > max(3, _COMMON * len(topics))}
