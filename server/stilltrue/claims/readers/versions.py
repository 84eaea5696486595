"""Versions: "runs on Node 22", "Python 3.10+", "stay on Tailwind 3", "don't upgrade to pydantic 2 yet"."""

from collections import Counter
from collections.abc import Iterator

from stilltrue.claims.figures import is_a_likeness
from stilltrue.claims.model import Bound, Claim, Version
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.technologies import Named, technologies_in
from stilltrue.claims.vocabulary import VERSION, Vocabulary, version_at
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.language.clause import Clause, Modality, Role, Stance
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.words import Word
from stilltrue.notes.model import Entry
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

Reading = tuple[Bound, bool]  # with whether the words hold the project to it
_HELD = dict.fromkeys(("at", "on", "to"), Bound.EXACT) | dict.fromkeys(("below", "under"), Bound.BELOW)
_NOT_MOVED = {"to": Bound.BELOW} | dict.fromkeys(("past", "beyond", "above"), Bound.EXACT)  # "not past 18" allows 18


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        if not any(map(str.isdigit, statement.sentence.text)):
            continue
        versions = [each for named in technologies_in(statement, vocabulary) for each in _of(statement, named)]
        # "Targets: .NET 8 and .NET 10" lists what is supported.
        exact = Counter(
            technology
            for technology, _ in {(each.technology, each.number) for each in versions if each.bound is Bound.EXACT}
        )
        yield from (each for each in versions if exact[each.technology] < 2)


def _of(statement: Statement, named: Named) -> Iterator[Version]:
    if named.mention.technology.name.lower() in WORDS["versioned_standards"]:
        return
    if named.mention.version and (reading := _beside(statement, named)):
        yield from _version(statement, named, named.mention.stop, reading)
    elif not named.mention.version and (found := _apart(statement, named)):
        yield from _version(statement, named, *found)


def _beside(statement: Statement, named: Named) -> Reading | None:
    """Of a version that follows its name."""
    clause, phrase = named.clause, named.phrase
    is_object = phrase.role in (Role.OBJECT, Role.GOAL) and phrase.opens_with(named.mention.first)
    if _is_put_off(statement, clause):
        return (Bound.BELOW, True) if is_object and clause.negated == clause.has("to defer") else None
    if named.stance is Stance.BANNED or (named.stance is Stance.ABSENT and clause.has("yet")):
        return Bound.BELOW, True
    if clause.is_refusal:  # "nothing newer than 3.9"
        return (Bound.EXACT, True) if "newer" in phrase.keys or phrase.preposition in ("past", "beyond") else None
    if clause.offers_a_choice or not _is_about_us(statement, named):
        return None
    if phrase.preposition == "below":
        return Bound.BELOW, True
    if clause.does("hold") or clause.label_keys[:1] in (("target",), ("targets",)):
        return Bound.EXACT, True
    subjects = list(clause.having(Role.SUBJECT))
    is_ours = all(each.is_everybody or WORDS["ourselves"].exactly(each.keys) for each in subjects)
    if is_object and (clause.does("need") or clause.lemma == "support"):
        return (Bound.EXACT, True) if clause.modality is Modality.MUST else (Bound.AT_LEAST, False) if is_ours else None
    is_bound = any(each.modality is Modality.MUST for each in statement.clauses)
    is_bound = is_bound or WORDS["obligations"].within(statement.sentence.keys)
    is_run = is_object and clause.lemma == "run" and bool(subjects) and is_ours  # "production runs Node 20"
    is_given = is_bound and clause.lemma in ("have", "run", "ship", "work") and phrase.opens_with(named.mention.first)
    return (Bound.EXACT, is_bound) if (named.is_used and clause.lemma != "test") or is_run or is_given else None


def _is_about_us(statement: Statement, named: Named) -> bool:
    """False for "`inkjig` runs on Python 3.8", which is about another program."""
    subjects = (each for each in named.clause.having(Role.SUBJECT) if each is not named.phrase)
    return all(statement.paths_in(each) for each in subjects if each.has("code"))


def _is_put_off(statement: Statement, clause: Clause) -> bool:
    """True for "defer React 19" and "React 19: not yet"."""
    is_answered_so = any(
        each.does("defer") or (each.has("yet") and each.unplaced) for each in statement.answers_to(clause)
    )
    return clause.does("defer") or clause.has("to defer") or is_answered_so


def _apart(statement: Statement, named: Named) -> tuple[int, Reading] | None:
    """Of a version elsewhere in the clause: "keep React at 18", "Python: 3.12", "the oldest Node is 18"."""
    clause, phrase, mention, _ = named
    keys = statement.sentence.keys
    around = [word for word in phrase.words if not mention.first <= word.first < mention.stop]
    if not all(
        word.has("filler", "kind") or _is_a_floor(word) or word.key in ("version", "supported") for word in around
    ):
        return None
    is_floor = any(map(_is_a_floor, around))
    answer = next((each for each in statement.answers_to(clause) if each.holds and not each.verb), None)
    if answer and all(
        WORDS["version_columns"].within(cell.column.split()) for cell in statement.passage.cells[1:2] if cell.column
    ):
        return answer.first + (keys[answer.first] in ('"', "'")), (Bound.AT_LEAST if is_floor else Bound.EXACT, False)
    value = next(
        (each for each in clause.phrases if each.first > phrase.first and version_at(statement.sentence, each.first)),
        None,
    )
    if value is None or phrase.role not in (Role.OBJECT, Role.SUBJECT):
        return None
    if clause.negated:
        bound = _NOT_MOVED.get(value.preposition) if clause.does("move") else None
    elif is_floor and clause.is_copula and not value.link:
        return value.first, (Bound.AT_LEAST, False)
    else:
        bound = _HELD.get(value.preposition) if clause.does("hold", "stay") else None
    return (value.first, (bound, True)) if bound else None


def _version(statement: Statement, named: Named, start: int, reading: Reading) -> Iterator[Version]:
    sentence, mention, (bound, held) = statement.sentence, named.mention, reading
    keys, found = sentence.keys, version_at(sentence, start)
    number = (
        found
        and not _runs_on(sentence, found.stop, is_apart=start > mention.stop)
        and VERSION.fullmatch(keys[found.number])
    )
    if not (found and number):
        return
    if is_a_likeness(sentence.text, sentence.tokens[found.number].start + len(number[0]), mention.technology):
        return
    in_brackets = keys[found.stop : found.stop + 1] == ("(",) and GRAMMAR["words.floor"].at(keys, found.stop + 1)
    is_open_ended = found.stop > found.number + 1 or in_brackets  # "5+", "5 (or newer)"
    if keys[start] == "<":
        bound, held = Bound.BELOW, True
    elif bound is Bound.EXACT and (keys[start] in (">=", "≥") or is_open_ended or _has_floor(named)):
        bound = Bound.AT_LEAST
    held = held or _puts_off_the_next(statement, found.stop)
    is_last = found.stop == len(keys) or not keys[found.stop].isalnum()
    is_a_name = mention.sure or sentence.tokens[mention.first].text[0].isupper()
    if is_a_name or is_last or held or not number[0].isdigit():
        at = sentence.start + sentence.tokens[found.number].start
        yield Version(
            **statement.at(statement.span(mention.first, found.stop)),
            scope=scope_of(statement, named.clause),
            technology=mention.technology,
            number=tuple(map(int, number[1].split("."))),
            number_at=Span(at + number.start(1), at + number.end(1)),
            bound=bound,
            held=held,
        )


def _has_floor(named: Named) -> bool:
    words = (*named.clause.words, *(named.clause.label.words if named.clause.label else ()))
    return any(map(_is_a_floor, words))


def _is_a_floor(word: Word) -> bool:
    return word.has("floor") or word.key in WORDS["lowest"]


def _puts_off_the_next(statement: Statement, stop: int) -> bool:
    """ "3 (v4 deferred)", "v3, not v4"."""
    return any(
        clause.does("defer") or phrase.is_refused or "later" in phrase.keys
        for clause in statement.clauses
        for phrase in clause.phrases
        if stop <= phrase.first <= stop + 3 and version_at(statement.sentence, phrase.first)
    )


def _runs_on(sentence: Prose, stop: int, *, is_apart: bool) -> bool:
    """True if the number counts something, opens a range or a list of versions, or dates a change.

    Before any plural it is a count, unless it follows its name at once: "Stimulus: 26 controllers", "React 19 hooks".
    """
    keys = sentence.keys
    if stop == len(keys):
        return False
    following = sentence.tokens[stop].text
    if is_apart and following.islower() and following.endswith("s") and len(following) > 3:
        return True
    joins = keys[stop] == "," or keys[stop] in WORDS["ranges"]
    is_put_off = not {"deferred", "later"}.isdisjoint(keys[stop : stop + 4])
    is_listed = joins and version_at(sentence, stop + 1) is not None and not is_put_off
    return is_listed or keys[stop] in WORDS["counted"] or keys[stop] in WORDS["releasing"] or is_unit(keys[stop])
