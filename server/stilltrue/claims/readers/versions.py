"""Versions: "runs on Node 22", "Python 3.10+", "stay on Tailwind 3", "don't upgrade to pydantic 2 yet"."""

from collections.abc import Iterator

from stilltrue.claims.cues import VERSION, Cue, Run, cue_for, runs_in, version_stop
from stilltrue.claims.grammar import Statement, Tense, assertions, clauses, is_conditional, negation_before, tense
from stilltrue.claims.model import Bound, Claim, Version
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.vocabulary import Mention, Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        if is_conditional(statement.sentence) or not any(map(str.isdigit, statement.sentence.text)):
            continue
        yield from _labelled(statement, vocabulary)
        for clause in clauses(statement.sentence):
            for run in runs_in(clause, vocabulary):
                yield from _held(statement, run)
                if run.has_version and (reading := _reading(statement, run, vocabulary)):
                    for mention in run.mentions:
                        yield from _version(statement, clause, mention, mention.stop, *reading)


def _reading(statement: Statement, run: Run, vocabulary: Vocabulary) -> tuple[Bound, bool] | None:
    """The bound that the words around the version give it, and whether they hold the project to it."""
    keys = run.clause.keys
    is_present = tense(run.clause) is Tense.PRESENT
    if WORDS["deferrals"].before(keys, run.start) or WORDS["deferred"].at(keys, run.stop):
        return (Bound.BELOW, True) if not WORDS["negations"].within(keys[: run.start]) or keys[0] == "not" else None
    if length := WORDS["upgrades"].before(keys, run.start):
        if negation_before(keys, run.start - length) or statement.forbids_at(
            run.clause.start + run.clause.tokens[run.start].start
        ):
            return Bound.BELOW, True
        if WORDS["deferrals"].within(keys[: run.start]):
            return Bound.BELOW, True
    if is_present and (length := WORDS["holds"].before(keys, run.start)):
        # "Stay on 3.9" holds it, and so does "nothing newer than 3.9".
        is_ceiling = WORDS["ceiling_phrases"].before(keys, run.start) > 0
        return (Bound.EXACT, True) if WORDS["negations"].within(keys[: run.start - length]) == is_ceiling else None
    if is_present and (length := WORDS["requirements"].before(keys, run.start)):
        is_ours = all(key in WORDS["ourselves"] or not key.isalpha() for key in keys[: run.start - length])
        return (Bound.AT_LEAST, False) if is_ours else None
    if statement.passage.label_in(WORDS["targets"]) and keys[run.start - 1 : run.start] == (":",):
        return Bound.EXACT, True
    cue = cue_for(statement, run, vocabulary)
    if cue is Cue.ABSENT and WORDS["for_now"].within(keys):
        return Bound.BELOW, True
    if cue and cue.uses and not run.alternatives and not (cue is Cue.INVOLVED and "tested" in keys):
        return Bound.EXACT, WORDS["obligations"].within(statement.sentence.keys)
    if (
        is_present
        and WORDS["possessions"].before(keys, run.start)
        and WORDS["obligations"].within(statement.sentence.keys)
    ):
        return Bound.EXACT, True
    if is_present and keys[run.start - 1 : run.start] in (("runs",), ("run",)) and keys[0] in WORDS["places_that_run"]:
        return Bound.EXACT, False
    return None


def _held(statement: Statement, run: Run) -> Iterator[Version]:
    """ "Keep React at 18", "Django stays below 5", "don't upgrade Vite to 7"."""
    keys, mention = run.clause.keys, run.mentions[-1]
    if run.has_version or tense(run.clause) is not Tense.PRESENT:
        return
    verb = keys[run.start - 1] if run.start else ""
    if verb in WORDS["oldest"] and (link := next((i for i in range(run.stop, len(keys)) if keys[i] in ("is", ":")), 0)):
        yield from _version(statement, run.clause, mention, link + 1, Bound.AT_LEAST, False)
    is_refused = verb in WORDS["bumps"] and negation_before(keys, run.start - 1)
    for links, bound in (("held_at", Bound.EXACT), ("held_below", Bound.BELOW)):
        length = WORDS[links].at(keys, mention.stop)
        is_ceiling = length and keys[mention.stop] in WORDS["ceilings"]  # "not past 18" allows 18
        if length and is_refused and keys[mention.stop] != "below":
            yield from _version(
                statement, run.clause, mention, mention.stop + length, Bound.EXACT if is_ceiling else Bound.BELOW, True
            )
        elif (
            length
            and not is_ceiling
            and (length > 1 or verb in WORDS["hold_verbs"])
            and not WORDS["negations"].within(keys[: run.start])
        ):
            yield from _version(statement, run.clause, mention, mention.stop + length, bound, True)


def _labelled(statement: Statement, vocabulary: Vocabulary) -> Iterator[Version]:
    """ "Python: 3.12", "| Node version | 20 |"."""
    label, sentence = statement.label, statement.sentence
    mentions = vocabulary.mentions(label) if label and sentence.span.covers(label.span) else []
    if label and len(mentions) == 1 and mentions[0].first == 0 and label.keys[mentions[0].stop :] in ((), ("version",)):
        quoted = statement.passage.body.keys[:1] in (('"',), ("'",))
        columns = {cell.column for cell in statement.passage.cells[1:2]}
        if tense(sentence) is Tense.PRESENT and not WORDS["other_versions"].within(tuple(" ".join(columns).split())):
            yield from _version(
                statement, sentence, mentions[0], len(label.tokens) + 1 + quoted, Bound.EXACT, held=False
            )


def _version(
    statement: Statement, clause: Prose, mention: Mention, start: int, bound: Bound, held: bool
) -> Iterator[Version]:
    keys = clause.keys
    stop = version_stop(keys, start)
    if mention.technology.name.lower() in WORDS["versioned_standards"]:
        return
    if stop == start or (stop < len(keys) and _runs_on(keys, stop)):
        return
    token, number = next(
        (token, found) for token in clause.tokens[start:stop] if (found := VERSION.fullmatch(token.key))
    )
    if "<" in keys[start:stop]:
        bound, held = Bound.BELOW, True
    elif bound is Bound.EXACT and (
        keys[start] in (">=", "≥") or keys[stop - 1] != token.key or WORDS["at_least"].within(keys)
    ):
        bound = Bound.AT_LEAST
    held = held or _puts_off_the_next(statement.sentence.cut(clause.start + token.end - statement.sentence.start))
    parts = tuple(int(part) for part in number[1].split("."))
    ends_there = stop == len(keys) or not keys[stop].isalnum()
    if (
        mention.sure
        or ends_there
        or clause.tokens[mention.first].text[0].isupper()
        or len(parts) > 1
        or token.key[0] == "v"
        or held
    ):
        yield Version(
            entry=statement.entry,
            span=clause.span_of(clause.tokens[mention.first], clause.tokens[stop - 1]),
            sentence=statement.sentence,
            scope=scope_of(statement, clause),
            technology=mention.technology,
            number=parts,
            number_at=Span(clause.start + token.start + number.start(1), clause.start + token.start + number.end(1)),
            bound=bound,
            held=held,
        )


def _puts_off_the_next(rest: Prose) -> bool:
    words = tuple(key for key in rest.keys[:5] if key[:1].isalnum())[:3]
    is_about_a_version = [bool(VERSION.fullmatch(word)) for word in words]
    opens = bool(words) and (is_about_a_version[0] or WORDS["puts_off"].at(words) > 0)
    return opens and any(is_about_a_version[:2]) and WORDS["puts_off"].within(words)


def _runs_on(keys: tuple[str, ...], stop: int) -> bool:
    """True if the number counts something, or opens a range or a list of versions."""
    joins = keys[stop] == "," or keys[stop] in WORDS["ranges"]
    return keys[stop] in WORDS["counted"] or (
        joins and version_stop(keys, stop + 1) > stop + 1 and not WORDS["puts_off"].within(keys[stop : stop + 4])
    )
