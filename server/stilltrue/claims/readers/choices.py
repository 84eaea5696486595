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
    technology, keys = named.mention.technology, _purpose_keys(statement, named)
    jobs = [(job, range(first, stop)) for job, first, stop in vocabulary.jobs_in(keys) if job.name in technology.jobs]
    job_stems = vocabulary.job_stems(technology)
    # "Dependencies are managed with" names the job in other words than "dependency management" does.
    job = jobs[0][0].name if jobs else technology.job if len(stems(keys) & job_stems) > 1 else None
    if not (named.mention.sure or _is_evident(statement, named, vocabulary, names_job=job is not None)):
        return None
    rest = (key for index, key in enumerate(keys) if not any(index in words for _, words in jobs))
    purpose = stems(key for key in rest if key not in WORDS["general_purpose"]) - (job_stems if job else set())
    scope = scope_of(statement, named.clause, ignoring=job_stems)
    if named.is_used:
        return _use(statement, named, scope, purpose, job)
    limited = scope_of_ban(statement, named.clause, named.phrase, ignoring=job_stems)
    if limited is None or not named.is_whole or named.mention.version:
        return None
    # Around a loser, the other phrases tell of the winner.
    if named.stance in (Stance.BANNED, Stance.ABSENT):
        scope = _narrowed(statement, limited) if named.stance is Stance.ABSENT else limited
    return Bans(
        **statement.at(named.mention),
        scope=scope,
        technology=technology,
        purpose=purpose,
        passed_over=named.stance is Stance.PASSED_OVER,
        dropped=named.stance is Stance.DROPPED,
    )


def _use(statement: Statement, named: Named, scope: Scope, purpose: frozenset[str], job: str | None) -> Uses:
    clause, phrase, mention, stance = named
    places = () if scope.paths or scope.qualifiers else clause.having(*_LIMITS)
    limits = (each for each in places if not (each.stance or each.is_everybody or each.preposition == "until"))
    is_picked = stance is not Stance.INVOLVED or (job is not None and not purpose)
    is_the_only = phrase.only or phrase.role is Role.EXCEPTION or (clause.is_copula and clause.is_exclusive)
    return Uses(
        **statement.at(mention),
        scope=scope,
        technology=mention.technology,
        purpose=purpose | stems(key for each in limits for key in each.keys),
        job=job,
        listed=stance is Stance.LISTED,
        chosen=is_picked and named.is_whole and not clause.offers_a_choice,
        exclusive=is_the_only or WORDS["no_other"].within(statement.passage.prose.keys),
    )


def _purpose_keys(statement: Statement, named: Named) -> tuple[str, ...]:
    """The words that say what it is for: its label, what it acts on, and what follows "for"."""
    clause, phrase = named.clause, named.phrase
    # In "X is replaced by Y, plus Z for imports" the purpose is Z's.
    others = (each for each in clause.phrases if each.joiner and each.is_used and each.role is not phrase.role)
    stop = min((each.first for each in others if each.first > phrase.first), default=clause.stop)
    purposes = clause.having(Role.PURPOSE, Role.AIM, Role.COMPLEMENT, Role.GOAL)
    said = [each.keys for each in purposes if not each.stance and each.first < stop]
    if named.is_used:
        said = [*_label(statement, named), *_work(clause, phrase), *said]
    elif named.stance is Stance.DROPPED and phrase.role is Role.SOURCE:  # "move the invoices from X to Y"
        said += [each.keys for each in clause.having(Role.OBJECT) if not each.stance and not each.is_everybody]
    if not said and named.stance is Stance.LISTED:
        said = [bare_words(statement.above)]
    return tuple(key for keys in said for key in (*keys, ","))


def _label(statement: Statement, named: Named) -> list[tuple[str, ...]]:
    """A row's first cell is its label, and may be the whole statement."""
    label, own = statement.label, named.clause.label
    if label and label.span.end <= statement.span_of(named.phrase).start:
        return [bare_words(label)]
    return [each.keys for each in own.phrases] if own else []


def _work(clause: Clause, phrase: Phrase) -> Iterator[tuple[str, ...]]:
    """The "orders" and "stored" of "orders are stored in X"."""
    for each in clause.having(Role.SUBJECT, Role.OBJECT):
        if each.role is not phrase.role and each.stance not in (Stance.DROPPED, Stance.ADOPTED):
            yield each.keys
    if clause.verb and phrase.link and not (clause.is_copula or clause.does("move", "replace", "drop")):
        yield (clause.verb.key,)


def _is_evident(statement: Statement, named: Named, vocabulary: Vocabulary, *, names_job: bool) -> bool:
    """Whether an everyday word stands where only a technology could: "use requests for HTTP", "Stack: click, rich"."""
    clause, phrase, mention, stance = named
    words = (*phrase.determiners, *phrase.words)
    before = [word.key for word in words if word.stop <= mention.first and not word.has("no", "mark")]
    in_stack = is_in_a_stack(statement)
    is_object = phrase.role is Role.OBJECT and clause.does("use", "ban", "choose", "hold", "move")
    is_own = vocabulary.is_own(mention.technology) and named.is_used and not before
    if is_own and (in_stack or (is_object and named.is_whole)):
        return True
    if not named.is_whole or (before and before[-1] not in ("built-in", "native", "library", "package", "crate")):
        return False
    sure = filter(None, (clause.phrase_at(each.first) for each in vocabulary.mentions(statement.sentence) if each.sure))
    if names_job or mention.version or any(each.role is phrase.role and each.link is phrase.link for each in sure):
        return True
    if stance is Stance.LISTED:
        return in_stack or statement.sentence.tokens[mention.first].text[0].isupper()
    roles = {each.role for each in clause.phrases} - {phrase.role, Role.SUBJECT, Role.PASSED_OVER, Role.EXCEPTION}
    return not roles and (is_object or (stance is Stance.ABSENT and len(statement.clauses) == 1))


def _narrowed(statement: Statement, scope: Scope) -> Scope:
    if statement.entry.note.role is not notes.Role.STANDING and not statement.in_title and not scope.paths:
        return replace(scope, qualifiers=scope.qualifiers | ITS_OWN_SUBJECT)
    return scope


def _job_bans(statement: Statement, vocabulary: Vocabulary) -> Iterator[BansJob]:
    """ "No ORM", "don't add an ORM", "auth: none"."""
    for clause in statement.holding:
        for phrase in (each for each in clause.phrases if each.stance in (Stance.BANNED, Stance.ABSENT)):
            labels = clause.label.phrases if clause.label and phrase.determiners[-1:] and not phrase.words else []
            name = " ".join(labels[0].keys if len(labels) == 1 else phrase.keys)
            is_plain = name.removesuffix("s") in WORDS["plain_jobs"] or name in WORDS["plain_jobs"]
            is_plain = is_plain or name.endswith(("library", "libraries", "framework", "frameworks"))
            is_any = not phrase.follows("the")
            is_any = is_any and (clause.is_linked or clause.does("use", "ban", "allow", "light"))
            jobs = vocabulary.lexicon.jobs_named(name) if labels or (is_plain and is_any) else ()
            scope = scope_of_ban(statement, clause, phrase, ignoring=stems(name.split())) if len(jobs) == 1 else None
            if scope and not any(clause.having(Role.PURPOSE, Role.AIM)):
                yield BansJob(
                    **statement.at(statement.span(labels[0].first if labels else clause.first, phrase.stop)),
                    scope=scope if labels else _narrowed(statement, scope),
                    job=jobs[0].name,
                )
