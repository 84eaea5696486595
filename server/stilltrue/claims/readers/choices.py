"""What is used, and what is ruled out: "we use X for Y", "never import X", "Y, not X", "Database: X", "no ORM"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from stilltrue.claims.cues import Cue, Run, cue_for, runs_in
from stilltrue.claims.grammar import Statement, assertions, clauses, is_conditional, segment_start, segment_stop, stems
from stilltrue.claims.model import Bans, BansJob, Claim, Uses
from stilltrue.claims.placement import ITS_OWN_SUBJECT
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import is_path, scope_of
from stilltrue.claims.vocabulary import Mention, Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Passage, Role
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        if is_conditional(statement.sentence):
            continue
        winner: Uses | None = None
        for clause in clauses(statement.sentence):
            for run in runs_in(clause, vocabulary):
                cue = cue_for(statement, run, vocabulary)
                for mention in run.mentions if cue else ():
                    claim = _claim(statement, run, mention, cue, vocabulary) if cue else None
                    if isinstance(claim, Uses):
                        winner = claim
                    elif claim and claim.passed_over and not _is_a_choice(statement, clause, claim, winner):
                        continue
                    elif claim and claim.passed_over and winner:  # "Y for reports, not X" is about reports
                        claim = replace(claim, purpose=claim.purpose | winner.purpose)
                    yield from filter(None, [claim])
            yield from _job_bans(statement, clause, vocabulary)


def _is_a_choice(statement: Statement, clause: Prose, loser: Bans, winner: Uses | None) -> bool:
    """False for "inline styles instead of Tailwind" in a list of faults, and where the winner is built on the loser."""
    if winner:
        return loser.technology.name not in winner.technology.companions
    is_advice = WORDS["cues.used"].within(clause.keys) or WORDS["cues.adopted"].within(clause.keys)
    return is_advice or statement.entry.kind is Kind.DECISION or statement.entry.note.rulebook


def _claim(statement: Statement, run: Run, mention: Mention, cue: Cue, vocabulary: Vocabulary) -> Uses | Bans | None:
    clause, technology = run.clause, mention.technology
    keys = _purpose_keys(statement, run, cue)
    jobs = [(job, range(first, stop)) for job, first, stop in vocabulary.jobs_in(keys) if job.name in technology.jobs]
    job_stems = vocabulary.job_stems(technology)
    # "Dependencies are managed with" names the job in other words than "dependency management" does.
    job = jobs[0][0].name if jobs else technology.job if len(stems(keys) & job_stems) > 1 else None
    is_named_as_used = cue in (Cue.USED, Cue.LISTED) and not run.fillers and (run.ends_cleanly or run.in_stack)
    is_own = (
        is_named_as_used
        and vocabulary.is_own(technology)
        and (run.in_stack or WORDS["plain_use"].before(clause.keys, run.start) > 0)
    )
    if not (mention.sure or is_own or _is_evident(run, mention, cue, names_job=job is not None)):
        return None
    rest = (key for index, key in enumerate(keys) if not any(index in words for _, words in jobs))
    purpose = stems(key for key in rest if key not in WORDS["general_purpose"]) - (job_stems if job else set())
    scope = scope_of(statement, clause, ignoring=job_stems)
    entry, sentence = statement.entry, statement.sentence
    span = clause.span_of(clause.tokens[mention.first], clause.tokens[mention.stop - 1])
    if cue.uses:
        return Uses(
            entry=entry,
            span=span,
            sentence=sentence,
            scope=scope,
            technology=technology,
            purpose=purpose | stems(() if scope.paths or scope.qualifiers else run.limit),
            job=job,
            listed=cue is Cue.LISTED,
            chosen=(cue is not Cue.INVOLVED or (job is not None and not purpose))
            and run.ends_cleanly
            and not run.alternatives,
            exclusive=_is_exclusive(statement, run),
        )
    if not run.ends_cleanly or run.has_version or (cue is not Cue.DROPPED and run.is_conditional):
        return None
    return Bans(
        entry=entry,
        span=span,
        sentence=sentence,
        scope=_ban_scope(statement, run, cue, scope),
        technology=technology,
        purpose=purpose,
        passed_over=cue is Cue.PASSED_OVER,
        dropped=cue is Cue.DROPPED,
    )


def _purpose_keys(statement: Statement, run: Run, cue: Cue) -> tuple[str, ...]:
    """The words that say what it is for: after "for", before the verb, and in the label."""
    keys = run.clause.keys
    # A row's first cell is its label, and may be the whole statement.
    is_labelled = (
        statement.label is not None
        and statement.label.span.end <= run.clause.span_of(run.clause.tokens[run.start]).start
    )
    label = bare_words(statement.label) if statement.label and is_labelled and cue.uses else ()
    subject = keys[segment_start(keys, run.cue_start) : run.cue_start] if cue.uses else ()
    if "from" in subject and cue is Cue.ADOPTED:  # "Moved the tests from X to"
        subject = tuple(key for key in subject[: subject.index("from")] if key not in WORDS["moves"])
    if not (label or subject or run.purpose) and cue is Cue.LISTED:
        label = bare_words(next(statement.context, Prose("")))
    return (*label, ",", *subject, ",", *run.purpose)


def _is_evident(run: Run, mention: Mention, cue: Cue, *, names_job: bool) -> bool:
    """Whether an everyday word stands where only a technology could: "use requests for HTTP", "Stack: click, rich"."""
    if not run.ends_cleanly or (run.fillers and not WORDS["naming_fillers"].before(run.clause.keys, mention.first)):
        return False
    if names_job or run.has_version or any(other.sure for other in run.mentions):
        return True
    token = run.clause.tokens[mention.first]
    if cue is Cue.LISTED:
        return run.in_stack or token.text[0].isupper()
    is_adjacent = WORDS["plain_use"].before(run.clause.keys, run.start) > 0
    is_adjacent = is_adjacent or (cue is Cue.ABSENT and run.cue_start == 0 and run.clause.keys[run.stop :] == (".",))
    return is_adjacent and not run.purpose and not run.limit


def _is_exclusive(statement: Statement, run: Run) -> bool:
    keys = run.clause.keys
    around = keys[max(0, run.cue_start - 2) : run.mentions[0].first] + keys[run.stop : run.stop + 3]
    only_where = keys[run.stop : run.stop + 1] == ("only",) and run.stop + 1 < segment_stop(keys, run.stop)
    return (WORDS["exclusive"].within(around) and not only_where) or _allows_no_other(statement.passage)


@lru_cache(maxsize=1)  # every choice in a passage asks
def _allows_no_other(passage: Passage) -> bool:
    return WORDS["no_other"].within(passage.prose.keys)


def _ban_scope(statement: Statement, run: Run, cue: Cue, scope: Scope) -> Scope:
    clause = run.clause
    subject = clause.tokens[segment_start(clause.keys, run.cue_start) : run.cue_start] if cue is Cue.BANNED else ()
    is_placed = scope.paths != statement.entry.note.globs  # a rule file's globs are only the outer bound
    if not is_placed and (paths := tuple(token.text.removeprefix("./") for token in subject if is_path(token))):
        return replace(scope, paths=paths)
    named = (token.key or token.text.lower() for token in subject if token.key not in WORDS["everybody"])
    if (limits := stems((*run.limit, *run.limit_in_code, *named))) and not (
        is_placed or scope.languages or scope.qualifiers
    ):
        return replace(scope, qualifiers=limits)
    return _narrowed(statement, scope) if cue is Cue.ABSENT else scope


def _narrowed(statement: Statement, scope: Scope) -> Scope:
    if statement.entry.note.role is not Role.STANDING and not statement.in_title and not scope.paths:
        return replace(scope, qualifiers=scope.qualifiers | ITS_OWN_SUBJECT)
    return scope


def _job_bans(statement: Statement, clause: Prose, vocabulary: Vocabulary) -> Iterator[Claim]:
    """ "No ORM", "don't add an ORM", "auth: none"."""
    keys = clause.keys
    if not WORDS["absence"].within(keys):
        return
    label = statement.label
    for job, first, stop in vocabulary.jobs_in(keys):
        name = " ".join(keys[first:stop])
        is_label = label is not None and clause.span_of(clause.tokens[first], clause.tokens[stop - 1]) == label.span
        body = statement.passage.body.keys
        if is_label:
            banned = (
                bool(body)
                and body[0] == "none"
                and (segment_stop(body, 0) == 1 or WORDS["harmless_tails"].at(body, 1) > 0)
            )
        else:
            opening = keys[segment_start(keys, first) : first]
            is_plain = (
                name in WORDS["plain_jobs"]
                or name.removesuffix("s") in WORDS["plain_jobs"]
                or name.endswith(("library", "libraries", "framework", "frameworks"))
            )
            rest = keys[stop : segment_stop(keys, stop)]
            banned = (
                is_plain and WORDS["job_bans"].exactly(opening) and (not rest or WORDS["harmless_tails"].exactly(rest))
            )
        if banned and len(vocabulary.lexicon.jobs_named(name)) == 1:
            scope = scope_of(statement, clause, ignoring=stems(keys[first:stop]))
            yield BansJob(
                entry=statement.entry,
                span=statement.sentence.within(clause.span).span
                if is_label
                else clause.between(segment_start(keys, first), stop).span,
                sentence=statement.sentence,
                scope=scope if is_label else _narrowed(statement, scope),
                job=job.name,
            )
