"""What is used, and what is ruled out: "we use X for Y", "never import X", "Y, not X", "Database: X", "no ORM"."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.model import Bans, BansJob, Claim, Uses
from stilltrue.claims.placement import ITS_OWN_SUBJECT
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import scope_of, scope_of_ban
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.technologies import Named, is_in_a_stack, technologies_in
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Phrase, Role, Stance
from stilltrue.language.stems import stems
from stilltrue.notes import model as notes
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

_LIMITS = (Role.PLACE, Role.SOURCE, Role.TIME, Role.RELATIVE)


def read(entry: notes.Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        winner: Uses | None = None
        for named in technologies_in(statement, vocabulary):
            claim = _claim(statement, named, vocabulary) if named.stance else None
            if isinstance(claim, Uses):
                winner = claim
            elif claim and claim.passed_over and not _is_a_choice(statement, named.clause, claim, winner):
                continue
            elif claim and claim.passed_over and winner:  # "Y for reports, not X" is about reports
                claim = replace(claim, purpose=claim.purpose | winner.purpose)
            yield from filter(None, [claim])
        if any(vocabulary.jobs_in(statement.sentence.keys)):
            yield from _job_bans(statement, vocabulary)


def _is_a_choice(statement: Statement, clause: Clause, loser: Bans, winner: Uses | None) -> bool:
    """False for "inline styles instead of Tailwind" in a list of faults, and where the winner is built on the loser."""
    if winner:
        return loser.technology.name not in winner.technology.companions
    entry = statement.entry
    return not clause.is_copula and (
        clause.does("use", "choose") or entry.kind is notes.Kind.DECISION or entry.note.rulebook
    )


def _claim(statement: Statement, named: Named, vocabulary: Vocabulary) -> Uses | Bans | None:
    clause, phrase, mention, stance = named
    technology, uses = mention.technology, stance is not None and stance.uses
    keys = _purpose_keys(statement, named)
    jobs = [(job, range(first, stop)) for job, first, stop in vocabulary.jobs_in(keys) if job.name in technology.jobs]
    job_stems = vocabulary.job_stems(technology)
    # "Dependencies are managed with" names the job in other words than "dependency management" does.
    job = jobs[0][0].name if jobs else technology.job if len(stems(keys) & job_stems) > 1 else None
    if not (mention.sure or _is_evident(statement, named, vocabulary, names_job=job is not None)):
        return None
    rest = (key for index, key in enumerate(keys) if not any(index in words for _, words in jobs))
    purpose = stems(key for key in rest if key not in WORDS["general_purpose"]) - (job_stems if job else set())
    entry, sentence, span = statement.entry, statement.sentence, statement.span(mention.first, mention.stop)
    if uses:
        scope = scope_of(statement, clause, ignoring=job_stems)
        limits = [
            each
            for each in clause.having(*_LIMITS)
            if not (each.stance or each.is_everybody or scope.paths or scope.qualifiers)
        ]
        is_one_of_two = any(
            each.joiner and each.joiner.has("or") and each.role is phrase.role for each in clause.phrases
        )
        return Uses(
            entry=entry,
            span=span,
            sentence=sentence,
            scope=scope,
            technology=technology,
            purpose=purpose
            | stems(key for each in limits if not (each.link and each.link.key == "until") for key in each.keys),
            job=job,
            listed=stance is Stance.LISTED,
            chosen=(stance is not Stance.INVOLVED or (job is not None and not purpose))
            and named.is_whole
            and not is_one_of_two,
            exclusive=phrase.only
            or any(each.only and each.keys[-1:] != ("only",) and clause.is_copula for each in clause.phrases)
            or phrase.role is Role.EXCEPTION
            or WORDS["no_other"].within(statement.passage.prose.keys),
        )
    where = scope_of_ban(statement, clause, phrase, ignoring=job_stems)
    if where is None or not named.is_whole or mention.version:
        return None
    if stance is Stance.DROPPED or stance is Stance.PASSED_OVER:  # the other phrases tell of the winner
        where = scope_of(statement, clause, ignoring=job_stems)
    return Bans(
        entry=entry,
        span=span,
        sentence=sentence,
        scope=_narrowed(statement, where) if stance is Stance.ABSENT else where,
        technology=technology,
        purpose=purpose,
        passed_over=stance is Stance.PASSED_OVER,
        dropped=stance is Stance.DROPPED,
    )


def _purpose_keys(statement: Statement, named: Named) -> tuple[str, ...]:
    """The words that say what it is for: its label, what it acts on, and what follows "for"."""
    clause, phrase, _, stance = named
    # In "X is replaced by Y, plus Z for imports" the purpose is Z's.
    later = [
        each
        for each in clause.phrases
        if each.first > phrase.first
        and each.joiner
        and each.role is not phrase.role
        and each.stance
        and each.stance.uses
    ]
    purposes = [
        each
        for each in clause.having(Role.PURPOSE, Role.AIM, Role.COMPLEMENT, Role.GOAL)
        if not each.stance and not (later and each.first > later[0].first)
    ]
    said = [each.keys for each in purposes]
    if stance and stance.uses:
        topics = [
            each
            for each in clause.having(Role.SUBJECT, Role.OBJECT)
            if each.role is not phrase.role and not is_left(each)
        ]
        verb = (
            [(clause.verb.key,)]
            if clause.verb and phrase.link and not clause.does("move", "replace", "drop") and not clause.is_copula
            else []
        )
        said = [*(each.keys for each in topics), *verb, *said]
        label = statement.label
        if label and label.span.end <= statement.span(phrase.first, phrase.stop).start:
            said.insert(0, bare_words(label))
        elif clause.label:
            said[:0] = [each.keys for each in clause.label.phrases]
        elif not said and stance is Stance.LISTED:
            said = [bare_words(next(statement.context, Prose("")))]
    return tuple(key for keys in said for key in (*keys, ","))


def is_left(phrase: Phrase) -> bool:
    return phrase.stance in (Stance.DROPPED, Stance.ADOPTED)


def _is_evident(statement: Statement, named: Named, vocabulary: Vocabulary, *, names_job: bool) -> bool:
    """Whether an everyday word stands where only a technology could: "use requests for HTTP", "Stack: click, rich"."""
    clause, phrase, mention, stance = named
    before = [
        word.key
        for word in (*phrase.determiners, *phrase.words)
        if word.stop <= mention.first and not word.has("no", "mark")
    ]
    in_stack, is_object = (
        is_in_a_stack(statement),
        phrase.role is Role.OBJECT and clause.does("use", "ban", "choose", "hold", "move"),
    )
    is_own = vocabulary.is_own(mention.technology) and not before and stance is not None and stance.uses
    if is_own and (in_stack or (is_object and named.is_whole)):
        return True
    if not named.is_whole or (before and before[-1] not in ("built-in", "native", "library", "package", "crate")):
        return False
    listed = (
        each
        for each in vocabulary.mentions(statement.sentence)
        if (other := clause.phrase_at(each.first)) and other.role is phrase.role and other.link is phrase.link
    )
    if names_job or mention.version or any(each.sure for each in listed):
        return True
    if stance is Stance.LISTED:
        return in_stack or statement.sentence.tokens[mention.first].text[0].isupper()
    is_all_there_is = all(
        each.role in (phrase.role, Role.SUBJECT, Role.PASSED_OVER, Role.EXCEPTION) for each in clause.phrases
    )
    return is_all_there_is and (is_object or (stance is Stance.ABSENT and len(statement.clauses) == 1))


def _narrowed(statement: Statement, scope: Scope) -> Scope:
    if statement.entry.note.role is not notes.Role.STANDING and not statement.in_title and not scope.paths:
        return replace(scope, qualifiers=scope.qualifiers | ITS_OWN_SUBJECT)
    return scope


def _job_bans(statement: Statement, vocabulary: Vocabulary) -> Iterator[BansJob]:
    """ "No ORM", "don't add an ORM", "auth: none"."""
    for clause in (each for each in statement.clauses if each.holds):
        for phrase in (each for each in clause.phrases if each.stance in (Stance.BANNED, Stance.ABSENT)):
            labels = clause.label.phrases if clause.label and phrase.determiners[-1:] and not phrase.words else []
            name = " ".join(labels[0].keys if len(labels) == 1 else phrase.keys)
            is_plain = name.removesuffix("s") in WORDS["plain_jobs"] or name in WORDS["plain_jobs"]
            is_plain = is_plain or name.endswith(("library", "libraries", "framework", "frameworks"))
            is_any = all(word.key != "the" for word in phrase.determiners) and (
                clause.verb is None or clause.does("use", "ban", "allow", "light") or clause.is_copula
            )
            jobs = vocabulary.lexicon.jobs_named(name) if labels or (is_plain and is_any) else ()
            scope = scope_of_ban(statement, clause, phrase, ignoring=stems(name.split())) if len(jobs) == 1 else None
            if scope and not any(clause.having(Role.PURPOSE, Role.AIM)):
                yield BansJob(
                    entry=statement.entry,
                    span=statement.span(labels[0].first if labels else clause.first, phrase.stop),
                    sentence=statement.sentence,
                    scope=scope if labels else _narrowed(statement, scope),
                    job=jobs[0].name,
                )
