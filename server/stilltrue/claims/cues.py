"""How the words around a technology's name govern it. Only a cue that touches the name counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from stilltrue.claims.grammar import Statement, Tense, negation_before, segment_start, segment_stop, tense
from stilltrue.claims.vocabulary import Mention, Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

VERSION = re.compile(r"v?(\d{1,4}(?:\.\d{1,18}){0,2})(?:\.x)*")
_NAME = re.compile(r"[a-z]{3,}\d+|[A-Za-z][a-z]+[A-Z][A-Za-z0-9]+")
_FLAG = re.compile(r" --?[a-z]")
_VERSION_SIGNS = frozenset({">=", "≥", "^", "~", "==", "@", "<", "version", "v"})


class Cue(StrEnum):
    USED = auto()  # "use X", "runs on X"
    ADOPTED = auto()  # "switched to X": past in form, and yet in force
    LISTED = auto()  # "Stack: X", "X for routing"
    INVOLVED = auto()  # "validated with X"
    BANNED = auto()  # "never use X"
    ABSENT = auto()  # "no X"
    PASSED_OVER = auto()  # "Y, not X"
    DROPPED = auto()  # "replaces X"

    @property
    def uses(self) -> bool:
        return self in (Cue.USED, Cue.ADOPTED, Cue.LISTED, Cue.INVOLVED)


@dataclass
class Run:
    """Names that one cue governs together: "X, Y or Z". `stop` is past the last name and its version."""

    clause: Prose
    mentions: list[Mention]
    stop: int
    cue_start: int = 0
    in_stack: bool = False

    @cached_property
    def start(self) -> int:
        """Where the run starts, with the articles and adjectives before it."""
        index = self.mentions[0].first
        while length := WORDS["fillers"].before(self.clause.keys, index):
            index -= length
        return index

    @property
    def fillers(self) -> bool:
        return self.start < self.mentions[0].first

    @property
    def has_version(self) -> bool:
        return any(version_stop(self.clause.keys, mention.stop) > mention.stop for mention in self.mentions)

    @property
    def alternatives(self) -> bool:
        return "or" in self.clause.keys[self.start : self.stop]

    @cached_property
    def tail(self) -> tuple[str, ...]:
        """What follows in the same breath, less words such as "library" and "anywhere" that limit nothing."""
        keys, index = self.clause.keys, self.stop
        while (length := WORDS["harmless_tails"].at(keys, index)) > WORDS["tail_ends"].at(keys, index):
            index += length
        tail = keys[index : segment_stop(keys, index)]
        return tail[: next(WORDS["tail_ends"].spans(tail), (len(tail),))[0]]

    @property
    def purpose(self) -> tuple[str, ...]:
        return self.tail[1:] if self.tail and self.tail[0] in WORDS["purpose_openers"] else ()

    @property
    def limit(self) -> tuple[str, ...]:
        return self.tail[1:] if self.tail and self.tail[0] in WORDS["limit_openers"] else ()

    @property
    def limit_in_code(self) -> Iterator[str]:
        """The `domain` of "in `domain`", for which `limit` has only an empty key."""
        rest = self.clause.tokens[self.stop : segment_stop(self.clause.keys, self.stop)] if "" in self.limit else ()
        return (token.text.lower() for token in rest if token.kind is TokenKind.CODE)

    @property
    def is_conditional(self) -> bool:
        """True for "X without a timeout", which rules out a way of using it. "Without asking" rules X out."""
        rest = self.clause.keys[self.stop : segment_stop(self.clause.keys, self.stop)]
        return rest[:1] in (("with",), ("without",)) and not WORDS["permission"].within(rest)

    @property
    def ends_cleanly(self) -> bool:
        """False for "React hooks" and "python -m", which speak of something narrower than the technology."""
        has_flag = _FLAG.match(self.clause.text, self.clause.tokens[self.stop - 1].end)
        return not has_flag and (not self.tail or bool(self.purpose or self.limit))


def runs_in(clause: Prose, vocabulary: Vocabulary) -> list[Run]:
    runs: list[Run] = []
    keys = clause.keys
    for mention in vocabulary.mentions(clause):
        stop = version_stop(keys, mention.stop)
        between = keys[runs[-1].stop : mention.first] if runs else ()
        if between and len(between) <= 2 and all(key == "," or key in WORDS["joiners"] for key in between):
            runs[-1].mentions.append(mention)
            runs[-1].stop = stop
        else:
            runs.append(Run(clause, [mention], stop))
    return runs


def version_stop(keys: tuple[str, ...], index: int) -> int:
    """Past the version that starts at `index`, as in ">= 3.11", "v4" or "20+"; `index` itself if there is none."""
    number = index + (index < len(keys) and keys[index] in _VERSION_SIGNS)
    if number >= len(keys) or not VERSION.fullmatch(keys[number]):
        return index
    return number + 1 + WORDS["or_later"].at(keys, number + 1)


def cue_for(statement: Statement, run: Run, vocabulary: Vocabulary) -> Cue | None:
    keys = run.clause.keys
    when = tense(run.clause, run.clause.span_of(run.clause.tokens[run.mentions[0].first]))
    cue = _cue_before(run) or _cue_after(run)
    if cue is Cue.BANNED or negation_before(keys, run.cue_start):  # what follows a ban is its reason: "it would …"
        when = tense(run.clause.between(0, segment_stop(keys, run.stop)))
    if cue is None and _is_listed(statement, run, vocabulary):
        cue = Cue.LISTED
    opening = keys[segment_start(keys, run.cue_start) : run.cue_start]
    is_doubtful = WORDS["doubts"].within(keys[: run.start]) and not WORDS["negations"].within(opening)
    if cue is None or when is Tense.UNREAL or is_doubtful:
        return None
    if (
        when is Tense.PAST
        and cue not in (Cue.ADOPTED, Cue.DROPPED)
        and not _tells_a_change(keys)
        and "against" not in keys
    ):
        return None
    negated = negation_before(keys, run.cue_start)
    forbids = statement.forbids_at(run.clause.span_of(run.clause.tokens[run.start]).start)
    if keys[run.cue_start : run.start] in (("besides",), ("other", "than")):  # "no other ORMs besides X"
        return Cue.USED if WORDS["negations"].within(opening) else None
    if cue in (Cue.USED, Cue.ADOPTED) and (negated or forbids or WORDS["nobody"].at(opening)):
        return Cue.DROPPED if WORDS["no_longer"].within(keys) else Cue.BANNED
    if forbids and cue is Cue.LISTED:
        return Cue.BANNED
    if cue is not Cue.PASSED_OVER and (WORDS["negations"].within(opening) or (statement.forbids and cue.uses)):
        return None
    return cue


def names_in_title(entry: Entry) -> Iterator[tuple[str, Span, bool]]:
    """The words of a decision's title that can only be names, each with whether the title turns it down."""
    return ((name, span.moved(entry.title.start), refused) for name, span, refused in _names_in(entry.title.text))


@recent
def _names_in(text: str) -> list[tuple[str, Span, bool]]:
    title, found = Prose(text), []
    for index, token in enumerate(title.tokens):
        if _NAME.fullmatch(token.text) or (token.kind is TokenKind.CODE and token.text.isidentifier()):
            is_refused = any(WORDS[f"cues.{cue}"].before(title.keys, index) for cue in (Cue.PASSED_OVER, Cue.DROPPED))
            is_doubtful = WORDS["negations"].within(title.keys[segment_start(title.keys, index) : max(0, index - 1)])
            if not is_doubtful and (is_refused or title.keys[index - 1 : index] != ("no",)):
                found.append((token.text, title.span_of(token), is_refused))
    return found


def stack_context(statement: Statement) -> bool:
    """True in a list of what the project is built with."""
    above = (statement.label, *statement.context)
    return any(prose and len(words := bare_words(prose)) <= 5 and WORDS["stack"].within(words) for prose in above)


def _cue_before(run: Run) -> Cue | None:
    keys, start = run.clause.keys, run.start
    is_kept_out = keys[start - 1 : start] == ("keep",) and keys[run.stop : run.stop + 1] == ("out",)
    if is_kept_out or (start == 0 and WORDS["bans_by_pronoun"].before(keys, len(keys) - (keys[-1] == "."))):
        rest = keys[run.stop + 2 : segment_stop(keys, run.stop)] if is_kept_out else ()
        run.cue_start, run.tail = (
            max(0, start - 1),
            () if not rest or WORDS["harmless_tails"].exactly(("in", *rest)) else ("in", *rest),
        )
        return Cue.BANNED
    name, length = max(
        ((name, WORDS[f"cues.{name}"].before(keys, start)) for name in WORDS.table("cues")), key=lambda pair: pair[1]
    )
    run.cue_start = start - length
    before = keys[start - 1] if start else ""
    earlier = keys[:start]
    if before == "from" and WORDS["moves"].within(earlier) and "to" in keys[start:]:
        rest = keys[run.stop : segment_stop(keys, run.stop)]
        if run.tail[:1] == ("to",):
            run.tail = rest[rest.index("for") :] if "for" in rest else ()
        return Cue.DROPPED
    if (before == "to" and WORDS["moves"].within(earlier) and "from" in keys) or (
        before in ("with", "by") and WORDS["replacements"].within(earlier)
    ):
        return None if WORDS["negations"].within(earlier) else Cue.ADOPTED
    if name == Cue.PASSED_OVER and length and not _follows_choice(run):
        return None
    if name == Cue.ABSENT and length and segment_start(keys, run.cue_start) != run.cue_start:
        return Cue.ABSENT if keys[run.cue_start - 1] == "and" and "no" in keys[: run.cue_start] else None
    if length:
        return Cue(name)
    follows_verb = start > 1 and (
        _is_verb(keys[start - 2]) or WORDS["doing"].within(keys[segment_start(keys, start) : start])
    )
    if before in WORDS["instruments"] and follows_verb:
        run.cue_start = start - 1
        return Cue.INVOLVED
    return None


def _follows_choice(run: Run) -> bool:
    """ "Y, not X" and "Y over X" need their Y; "is not X" and "runs over X" are something else."""
    keys, start = run.clause.keys, run.cue_start
    if keys[start] in ("not", "never"):
        return start > 1 and keys[start - 1] in (",", "(", "and")
    return keys[start] != "over" or start == 1 or WORDS["preferences"].within(keys[:start])


def _cue_after(run: Run) -> Cue | None:
    keys = run.clause.keys
    if segment_start(keys, run.start) != run.start:
        return None
    name, length = WORDS.which("cues_after", keys, run.stop + WORDS["harmless_tails"].at(keys, run.stop))
    if not name:
        return None
    run.cue_start = run.start
    rest = keys[run.stop + length : segment_stop(keys, run.stop + length)]
    if name == Cue.ADOPTED:  # "Y replaces X for email"
        run.tail = rest[rest.index("for") :] if "for" in rest else ()
    elif name == Cue.LISTED:  # "X is the database"
        run.tail = ("as", *rest)
    else:
        run.tail = () if name == Cue.DROPPED or WORDS["harmless_tails"].exactly(rest) else rest
    return Cue(name)


def _is_listed(statement: Statement, run: Run, vocabulary: Vocabulary) -> bool:
    clause = run.clause
    keys = clause.keys
    run.cue_start = run.start
    before = keys[run.start - 1] if run.start else ""
    run.in_stack = stack_context(statement)
    if before and before not in WORDS["list_separators"] and before != ",":
        return _is_predicate(run, vocabulary)
    opens_item = statement.passage.shape is Shape.ITEM and clause.start == statement.passage.prose.start and not before
    if run.in_stack and opens_item and vocabulary.is_own(run.mentions[0].technology):
        return not WORDS["negations"].within(keys)  # "- tenacity retries the calls"
    if run.in_stack or statement.forbids:
        return run.ends_cleanly or (run.in_stack and len(run.tail) <= 3 and not WORDS["verbs"].within(run.tail))
    opens_body = statement.passage.body.start >= clause.start + clause.tokens[run.start].start
    if statement.label and opens_body and run.ends_cleanly:
        jobs = {job.name for job, _, _ in vocabulary.jobs_in(statement.label.keys)}
        if not jobs.isdisjoint(run.mentions[0].technology.jobs):
            return True
    if statement.in_title and before in ("→", "->", "+") and run.ends_cleanly:
        return True
    opens_sentence = opens_body or clause.start + clause.tokens[run.start].start == statement.sentence.start
    is_fragment = run.ends_cleanly and not WORDS["verbs"].within(keys[: segment_stop(keys, run.stop)]) and not run.limit
    return (
        opens_sentence
        and is_fragment
        and bool(run.purpose or run.has_version or statement.in_title or "only" in keys[run.stop : run.stop + 1])
    )


def _is_predicate(run: Run, vocabulary: Vocabulary) -> bool:
    """ "The database is X", "the site is X 5"."""
    keys, start = run.clause.keys, run.start
    if keys[start - 1] not in WORDS["copulas"]:
        return False
    run.cue_start = start - 1
    jobs = {job.name for job, _, stop in vocabulary.jobs_in(keys[: start - 1]) if stop == start - 1}
    return run.has_version or not jobs.isdisjoint(run.mentions[0].technology.jobs)


def _tells_a_change(keys: tuple[str, ...]) -> bool:
    """True for "Dropped X, jobs now run on Y" and "Chose Y over X", where the outcome is in force."""
    return "now" in keys or WORDS["cues.adopted"].within(keys) or WORDS["no_longer"].within(keys)


def _is_verb(word: str) -> bool:
    return word in WORDS["participles"] or (word.endswith("ed") and word not in WORDS["not_instrumental"])
