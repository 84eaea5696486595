"""Which of the project's rules bear on a file, a request or a new decision. `drafts/ranking.py` settles ties."""

import math
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from stilltrue.claims.chat import sentences_of
from stilltrue.claims.conventions import Name, NoNewDependencies, OutOfScope
from stilltrue.claims.lexicon import Kind as TechnologyKind
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Bans, BansJob, Claim, Uses, Version
from stilltrue.claims.references import PathReference
from stilltrue.claims.related import Related
from stilltrue.claims.scope import Scope, is_test, matches
from stilltrue.claims.words import WORDS
from stilltrue.engine.check import check
from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.terms import Index, paths_in, terms_in
from stilltrue.features.drafts.facts import DISPUTES, Doubts, Fact, Topic
from stilltrue.features.drafts.ranking import masked, ranked
from stilltrue.features.drafts.wording import note_line, shortened
from stilltrue.notes.model import Entry, Kind
from stilltrue.rules.drift.choices import ruled_out_by
from stilltrue.rules.drift.ground import from_root
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_RULINGS = (Topic.LIMIT, Topic.DECISION, Topic.TRAP, Topic.STYLE, Topic.NAME, Topic.OUT_OF_SCOPE)
_LONGEST_LINE = 260
# Cosines of two texts' terms, in percent. A new decision is asked about more readily than a request is answered.
_NEAR_A_REQUEST, _NEAR_A_DECISION = 40, 26
_BY_FOLDER, _BY_NAME, _BY_PATH = 50, 200, 300
_MOST_PATHS = 10
_OPENING_WORDS = 12
_SMALL_FOLDER = 30  # files


_Scores = Counter[int]  # by a fact's place in the ranking


class Rulings:
    """The live rules and decisions. Each question gives those that bear on it, the nearest first."""

    def __init__(self, snapshot: Snapshot, facts: Sequence[Fact]) -> None:
        self._snapshot, self.facts = snapshot, facts
        self._texts = [fact.text.removeprefix(f"{fact.setting}: ") for fact in facts]
        self._terms = list(map(terms_in, self._texts))
        self._index = Index(range(len(facts)), self._terms.__getitem__)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Rulings":
        inputs = (snapshot.notes, snapshot.vocabulary, CodeVerdicts(snapshot).files.all)
        return snapshot.tree.memo.get("rulings", inputs, lambda: cls(snapshot, _facts(snapshot)))

    def for_path(self, path: str) -> list[Fact]:
        """Those that hold there and not everywhere."""
        return self._best(self._at(path))

    def throughout(self, path: str) -> list[Fact]:
        """Those that hold there as they do elsewhere."""

        def holds(fact: Fact, entry: Entry) -> bool:
            scopes = [claim.scope for claim in self._claims(fact) if claim.decides]
            scopes = scopes or [Scope(entry.note.folder, entry.note.globs)]
            return fact.topic is not Topic.OUT_OF_SCOPE and any(each.holds_for(path) for each in scopes)

        return [
            fact
            for fact, named in zip(self.facts, self._named, strict=True)
            if fact.entry and not named and holds(fact, fact.entry)
        ]

    def for_request(self, *texts: str) -> list[Fact]:
        scores = _Scores()
        sentences = [sentence for text in texts for sentence in sentences_of(text)]
        for sentence in sentences:
            alike = self._alike(sentence.text, _NEAR_A_REQUEST)
            scores |= _Scores({place: alike[place] for place in alike if self._is_in_reach(place, sentence)})
            scores |= self._against(sentence)
        listing = self._snapshot.tree.listing
        for written in paths_in(" ".join(each.text for each in sentences))[:_MOST_PATHS]:
            found = listing.ending_with(written)
            scores |= self._at(found[0] if len(found) == 1 else written) if found or "/" in written else _Scores()
        return self._best(scores)

    def near(self, title: Prose) -> list[Fact]:
        """What a decision in these words may replace."""
        return self._best(self._alike(title.text, _NEAR_A_DECISION) + self._against(title, with_the_same=True))

    def about(self, topic: str) -> list[Fact]:
        """Asked for, so a single word in common will do, in the reason too."""
        by_words = Related(self.facts, lambda fact: fact.reasoned).to(topic, len(self.facts))
        return list(dict.fromkeys([*self.near(Prose(topic)), *by_words]))

    def _best(self, scores: _Scores) -> list[Fact]:
        by_entry: dict[Entry | None, Fact] = {}
        for place in sorted(scores, key=lambda place: (-(scores[place] // 10), place)):
            by_entry.setdefault(self.facts[place].entry, self.facts[place])
        return list(by_entry.values())

    def _alike(self, text: str, least: int) -> _Scores:
        weight, asked, subject, scores = self._index.weight, terms_in(text), _subject(text), _Scores()
        for place in self._index.holding(asked):
            shared, own = asked & self._terms[place], self._texts[place]
            # What a rule goes on to say must not water down its opening.
            opening = terms_in(" ".join(own.split()[:_OPENING_WORDS])) | shared
            cosine = weight(shared) / math.sqrt(weight(asked) * weight(opening))
            has_the_subject = subject == _subject(own)
            # One word in common is chance, unless both open with it or one of the two says little else.
            if len(shared) > 1 or has_the_subject or min(len(asked), len(opening)) <= 2:
                scores[place] = round(cosine * (150 if has_the_subject else 100))
        return _Scores({place: score for place, score in scores.items() if score >= least})

    def _is_in_reach(self, place: int, sentence: Prose) -> bool:
        """False for a rule of a folder of which nothing is said."""
        entry = self.facts[place].entry
        return entry is not None and terms_in(posixpath.basename(entry.note.folder[:-1])) <= terms_in(sentence.text)

    def _against(self, sentence: Prose, *, with_the_same: bool = False) -> _Scores:
        """Those that rule out a technology of the sentence, choose its rival, pin it, or have a name that it has."""
        vocabulary, scores = self._snapshot.vocabulary, _Scores()
        named = {each.technology for each in vocabulary.mentions(sentence) if each.sure}
        jobs = {job.name for job, _, _ in vocabulary.jobs_in(sentence.keys)} if with_the_same else set()
        is_new = any(each.kind is TechnologyKind.LIBRARY and not vocabulary.is_own(each) for each in named)
        for place, claim in self._choices:
            if isinstance(claim, NoNewDependencies):
                bears = not with_the_same and (is_new or WORDS["dependencies"].within(sentence.keys))
            elif isinstance(claim, Name):
                bears = any(token.text.removesuffix("()") == claim.name for token in sentence.tokens)
            else:
                bears = self._bears_on(claim, named, jobs, with_the_same)
            score = _BY_FOLDER if isinstance(claim, NoNewDependencies) else _BY_NAME
            scores[place] = max(scores[place], score * bears)
        return +scores

    def _bears_on(self, claim: Claim, named: set[Technology], jobs: set[str], with_the_same: bool) -> bool:
        if isinstance(claim, Version):
            return claim.technology in named and (claim.held or with_the_same)
        assert isinstance(claim, Uses | Bans | BansJob)
        job = claim.job if isinstance(claim, BansJob) else claim.technology.job
        is_same = with_the_same and (job in jobs or (not isinstance(claim, BansJob) and claim.technology in named))
        return is_same or bool(named and named.intersection(ruled_out_by(self._snapshot, claim)))

    def _at(self, path: str) -> _Scores:
        """More for a narrower place, and for words in common with the path."""
        scores, forms = _Scores(), (path, f"{path}/")
        own = terms_in(" ".join(posixpath.splitext(path)[0].split("/")[-1 if is_test(path) else -2 :]))
        for place, fact in enumerate(self.facts):
            assert fact.entry
            note, shared = fact.entry.note, round(100 * self._index.weight(own & self._terms[place]))
            if named := [each for each in self._named[place] if any(matches((each,), form) for form in forms)]:
                is_direct = fact.topic is Topic.OUT_OF_SCOPE or any(path.endswith(each.lstrip("/")) for each in named)
                depth = max(each.strip("/").count("/") + 1 for each in named)
                scores[place] = _BY_PATH * is_direct + _BY_FOLDER * (depth + 1) + shared
            elif (note.folder or note.globs) and any(map(Scope(note.folder, note.globs).holds_for, forms)):
                scores[place] = _BY_FOLDER * max(note.folder.count("/"), 1) + shared
            elif shared and fact.entry.kind is Kind.DECISION and not note.folder:
                # "Invoices are immutable" is about invoice.ts.
                title = terms_in(fact.entry.title.text)
                scores[place] = shared * (self._index.weight(own & title) >= max(0.8, len(title) / 5))
        return +scores

    @cached_property
    def _named(self) -> list[list[str]]:
        """For each fact, the patterns of the paths that it names, or that a review says it governs."""
        verdicts = CodeVerdicts(self._snapshot)
        sortings = (verdicts.sorting(fact.entry) if fact.entry else None for fact in self.facts)
        return [
            [
                *(sorting.paths if sorting else ()),
                *(each for claim in self._claims(fact) for each in self._paths_of(claim, fact)),
            ]
            for fact, sorting in zip(self.facts, sortings, strict=True)
        ]

    def _paths_of(self, claim: Claim, fact: Fact) -> list[str]:
        if isinstance(claim, PathReference):
            # A passing word of `src/` does not make a rule one of that folder.
            listing, path = self._snapshot.tree.listing, from_root(self._snapshot, claim, claim.path).strip("/")
            found = [path] if path in listing else listing.ending_with(path)
            is_narrow = (
                len(found) == 1 and sum(each.startswith(f"{found[0]}/") for each in listing.files) <= _SMALL_FOLDER
            )
            return [f"/{found[0]}"] if is_narrow and (found[0] in listing.files or claim.path in fact.text) else []
        own = claim.pattern if isinstance(claim, OutOfScope) else claim.path if isinstance(claim, Name) else None
        scope = [each for each in claim.scope.paths if claim.decides and each not in claim.entry.note.globs]
        return [from_root(self._snapshot, claim, each) for each in ([own] if own else scope)]

    @cached_property
    def _choices(self) -> list[tuple[int, Claim]]:
        kinds = Uses | Bans | BansJob | Version | NoNewDependencies | Name
        return [
            (place, each)
            for place, fact in enumerate(self.facts)
            for each in self._claims(fact)
            if isinstance(each, kinds)
        ]

    def _claims(self, fact: Fact) -> list[Claim]:
        claims = self._snapshot.ledger.claims_of(fact.entry) if fact.entry else []
        return [each for each in claims if each.is_exact or fact.span is None or fact.span.overlaps(each.span)]


def _subject(text: str) -> frozenset[str]:
    return next(filter(None, map(terms_in, text.split())), frozenset())


def lines_of(facts: Iterable[Fact]) -> list[str]:
    """Each with its source."""
    return [_line(masked(fact)) for fact in facts]


def _line(fact: Fact) -> str:
    name = f"{fact.entry.id.text}, " if fact.entry and fact.entry.id and fact.entry.id.key[0] else ""
    opening = {Topic.OUT_OF_SCOPE: "Out of scope: ", Topic.NAME: "Agreed name: "}.get(fact.topic, "")
    doubt = " Another entry disputes this." if fact.disputed else ""
    return f"- {opening}{shortened(note_line(fact.text), _LONGEST_LINE)} ({name}{fact.at}){doubt}"


def _facts(snapshot: Snapshot) -> list[Fact]:
    findings = check(snapshot, DISPUTES).findings
    found = ranked(snapshot, findings, paths=(), loaded=lambda _: False)
    facts = [each for each in found if each.entry and each.topic in _RULINGS and not each.minor]
    quoted: dict[Entry | None, list[Span | None]] = {}
    for each in facts:
        quoted.setdefault(each.entry, []).append(each.span)
    # A choice or a ban counts wherever it stands, also in a sentence that no brief would quote.
    doubts = Doubts(findings)
    for claim in snapshot.ledger.claims(Claim):
        spans = quoted.setdefault(claim.entry, [])
        is_a_choice = isinstance(claim, Uses | Bans | BansJob | NoNewDependencies | OutOfScope) and not claim.doubts
        if is_a_choice and not any(span is None or span.overlaps(claim.span) for span in spans):
            spans.append(claim.sentence.span)
            facts.append(doubts.marked(Fact(Topic.DECISION, claim.quote, entry=claim.entry, span=claim.sentence.span)))
    return [each for each in facts if not (each.doubt and each.doubt.rule == "unmarked-reversal")]
