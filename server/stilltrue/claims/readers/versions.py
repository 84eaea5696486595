"""Versions: "runs on Node 22", "Python 3.10+", "stay on Tailwind 3", "don't upgrade to pydantic 2 yet"."""

from collections.abc import Iterator

from stilltrue.claims.model import Bound, Claim, Version
from stilltrue.claims.scoping import paths_of, scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.technologies import Named, technologies_in
from stilltrue.claims.vocabulary import VERSION, Vocabulary, version_at
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.language.clause import Clause, Modality, Role, Stance
from stilltrue.notes.model import Entry
from stilltrue.text.document import Span

Reading = tuple[Bound, bool]  # with whether the words hold the project to it


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        if not any(map(str.isdigit, statement.sentence.text)):
            continue
        for named in technologies_in(statement, vocabulary):
            if named.mention.technology.name.lower() in WORDS["versioned_standards"]:
                continue
            if named.mention.version and (reading := _beside(statement, named)):
                yield from _version(statement, named, named.mention.stop, reading)
            elif not named.mention.version and (found := _apart(statement, named)):
                yield from _version(statement, named, *found)


def _beside(statement: Statement, named: Named) -> Reading | None:
    """Of a version that follows its name."""
    clause, phrase, mention, stance = named
    is_object = phrase.role in (Role.OBJECT, Role.GOAL) and phrase.opens_with(mention.first)
    if clause.does("defer") or clause.has("to defer") or _is_put_off(statement, clause):
        return (
            (Bound.BELOW, True)
            if is_object and (clause.negated == clause.has("to defer") or clause.verb is None)
            else None
        )
    if stance is Stance.BANNED or (stance is Stance.ABSENT and clause.has("yet")):
        return Bound.BELOW, True
    if clause.is_refusal:  # "nothing newer than 3.9"
        is_ceiling = "newer" in phrase.keys or (phrase.link is not None and phrase.link.key in ("past", "beyond"))
        return (Bound.EXACT, True) if is_ceiling else None
    if any(each.joiner and each.joiner.has("or") for each in clause.phrases) or not _is_about_us(statement, named):
        return None
    is_bound = any(each.modality is Modality.MUST for each in statement.clauses) or WORDS["obligations"].within(
        statement.sentence.keys
    )
    if (
        clause.does("hold")
        or statement.passage.label_in(WORDS["targets"])
        or (phrase.link and phrase.link.key == "below")
    ):
        return (Bound.BELOW if phrase.link and phrase.link.key == "below" else Bound.EXACT), True
    if is_object and clause.verb and (clause.does("need") or clause.verb.verb == "support"):
        is_ours = all(
            each.is_everybody or WORDS["ourselves"].exactly(each.keys) for each in clause.having(Role.SUBJECT)
        )
        return (Bound.EXACT, True) if clause.modality is Modality.MUST else (Bound.AT_LEAST, False) if is_ours else None
    if stance and stance.uses and not (clause.verb and clause.verb.verb == "test"):
        return Bound.EXACT, is_bound
    runs_it = (
        is_object
        and clause.verb is not None
        and clause.verb.verb == "run"
        and any(WORDS["ourselves"].exactly(each.keys) for each in clause.having(Role.SUBJECT))
    )
    is_given = (
        clause.verb is not None
        and clause.verb.verb in ("have", "run", "ship", "work")
        and phrase.opens_with(mention.first)
    )
    return (Bound.EXACT, is_bound) if runs_it or (is_bound and is_given) else None


def _is_about_us(statement: Statement, named: Named) -> bool:
    """False for "`inkjig` runs on Python 3.8", which is about another program."""
    subjects = [each for each in named.clause.having(Role.SUBJECT) if each is not named.phrase]
    return all(
        paths_of(statement.sentence, [each]) or not any(word.has("code") for word in each.words) for each in subjects
    )


def _is_put_off(statement: Statement, clause: Clause) -> bool:
    """True for "Tailwind v4: deferred" and "React 19: not yet"."""
    answers = (each for each in statement.clauses if each.label is clause)
    return any(each.does("defer") or (each.has("yet") and each.unplaced) for each in answers) or (
        WORDS["put_off"].within(statement.sentence.keys[clause.first : clause.stop]) and clause.is_copula
    )


def _apart(statement: Statement, named: Named) -> tuple[int, Reading] | None:
    """Of a version elsewhere in the clause: "keep React at 18", "Python: 3.12", "the oldest Node is 18"."""
    clause, phrase, mention, _ = named
    if not all(
        word.has("filler", "kind", "floor") or word.key in WORDS["around_a_version"]
        for word in phrase.words
        if not mention.first <= word.first < mention.stop
    ):
        return None
    is_floor = any(word.has("floor") or word.key in ("oldest", "lowest", "earliest") for word in phrase.words)
    for answer in (each for each in statement.clauses if each.label is clause and each.phrases and each.holds):
        columns = [cell.column for cell in statement.passage.cells[1:2]]
        if answer.verb is None and all(not each or WORDS["version_columns"].within(each.split()) for each in columns):
            start = answer.first + (statement.sentence.keys[answer.first] in ('"', "'"))
            return start, (Bound.AT_LEAST if is_floor else Bound.EXACT, False)
    value = next(
        (
            each
            for each in clause.phrases
            if each.first > phrase.first and version_at(statement.sentence.keys, each.first)
        ),
        None,
    )
    link = value.link.key if value and value.link else ""
    if value is None or phrase.role not in (Role.OBJECT, Role.SUBJECT):
        return None
    if not link:
        return (value.first, (Bound.AT_LEAST, False)) if is_floor and clause.is_copula and not clause.negated else None
    if clause.negated and clause.does("move") and link in ("to", "past", "beyond", "above"):  # "not past 18" allows 18
        return value.first, (Bound.BELOW if link == "to" else Bound.EXACT, True)
    if not clause.negated and clause.does("hold", "stay") and link in ("at", "on", "to", "below", "under"):
        return value.first, (Bound.BELOW if link in ("below", "under") else Bound.EXACT, True)
    return None


def _version(statement: Statement, named: Named, start: int, reading: Reading) -> Iterator[Version]:
    sentence, mention, (bound, held) = statement.sentence, named.mention, reading
    keys, found = sentence.keys, version_at(sentence.keys, start)
    if found is None or _runs_on(keys, found.stop):
        return
    token = sentence.tokens[found.number]
    number = VERSION.fullmatch(token.key)
    if number is None:
        return
    has_floor = any(
        word.has("floor") or word.key in ("floor", "msrv")
        for each in (named.clause, named.clause.label)
        if each
        for phrase in each.phrases
        for word in phrase.words
    )
    if keys[start] == "<":
        bound, held = Bound.BELOW, True
    elif bound is Bound.EXACT and (keys[start] in (">=", "≥") or found.stop > found.number + 1 or has_floor):
        bound = Bound.AT_LEAST
    parts = tuple(int(part) for part in number[1].split("."))
    held = held or _puts_off_the_next(statement, found.stop)
    is_last = found.stop == len(keys) or not keys[found.stop].isalnum()
    if (
        mention.sure
        or is_last
        or held
        or len(parts) > 1
        or token.key[0] == "v"
        or sentence.tokens[mention.first].text[0].isupper()
    ):
        yield Version(
            entry=statement.entry,
            span=statement.span(mention.first, found.stop),
            sentence=sentence,
            scope=scope_of(statement, named.clause),
            technology=mention.technology,
            number=parts,
            number_at=Span(*(sentence.start + token.start + edge for edge in number.span(1))),
            bound=bound,
            held=held,
        )


def _puts_off_the_next(statement: Statement, stop: int) -> bool:
    """ "3 (v4 deferred)", "v3, not v4"."""
    later = (
        (clause, phrase)
        for clause in statement.clauses
        for phrase in clause.phrases
        if stop <= phrase.first <= stop + 3
    )
    return any(
        VERSION.fullmatch(phrase.keys[0])
        and (clause.does("defer") or (phrase.stance and not phrase.stance.uses) or "later" in phrase.keys)
        for clause, phrase in later
        if phrase.words
    )


def _runs_on(keys: tuple[str, ...], stop: int) -> bool:
    """True if the number counts something, or opens a range or a list of versions."""
    if stop == len(keys):
        return False
    joins = keys[stop] == "," or keys[stop] in WORDS["ranges"]
    return (
        keys[stop] in WORDS["counted"]
        or is_unit(keys[stop])
        or (joins and version_at(keys, stop + 1) is not None and not {"deferred", "later"} & set(keys[stop : stop + 4]))
    )
