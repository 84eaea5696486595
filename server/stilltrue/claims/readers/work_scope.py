"""Where work may happen: paths that are out of scope, and a plan's files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stilltrue.claims.conventions import WORDS, AppendOnly, OutOfScope, PlannedFile
from stilltrue.claims.model import Claim
from stilltrue.claims.path_lists import PathMention, paths_in
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import exceptions_to
from stilltrue.claims.statements import Statement, assertions, statements
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.language.stems import stems
from stilltrue.notes import model as notes
from stilltrue.text.document import Span


def read(entry: notes.Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    note = entry.note
    if note.role is notes.Role.PLAN:
        for statement in statements(entry, (notes.Part.FILES,)):
            for path in paths_in(statement.sentence):
                yield PlannedFile(
                    entry=entry,
                    span=path.span,
                    sentence=statement.sentence,
                    scope=Scope(note.folder),
                    pattern=path.pattern,
                )
    # What one decision leaves out of its scope is not forbidden.
    if not (note.role is notes.Role.LOG and (entry.id or entry.date)):
        for statement in statements(entry, (notes.Part.OUT_OF_SCOPE,)):
            yield from _limits(statement, listed=True)
    for statement in assertions(entry):
        limits = []
        if any(_keeps_off(statement, clause) or _keeps_within(clause) for clause in statement.clauses):
            limits = list(_limits(statement, listed=False))
        yield from limits or _append_only(statement)


def _append_only(statement: Statement) -> Iterator[AppendOnly]:
    """ "`events/` is append-only", "never edit an existing migration"."""
    keys = statement.sentence.keys
    if not any(WORDS[name].within(keys) for name in ("append_only", "migrations", "unchanging")) and "only" not in keys:
        return
    mentions = paths_in(statement.sentence)
    for clause in (each for each in statement.clauses if each.holds and not each.reason):
        things = _only_added_to(statement, clause)
        if not things or any(exceptions_to(statement, clause)) or WORDS["regenerated"].within(keys):
            continue
        known = ("around_migrations", "migrations", "append_only")
        if not all(_only_places(statement, each, mentions, *known) for each in things):
            continue
        paths = _paths(statement, things, mentions)
        if not paths and any(WORDS["migrations"].within(each.keys) for each in things):
            span = statement.span(things[0].first, things[0].stop)
            paths = [PathMention(folder, span) for folder in WORDS.raw("migration_folders")]
        for path in paths:
            yield AppendOnly(
                entry=statement.entry,
                span=path.span,
                sentence=statement.sentence,
                scope=Scope(statement.entry.note.folder),
                pattern=path.pattern,
            )
        if paths:
            return


def _only_added_to(statement: Statement, clause: Clause) -> list[Phrase]:
    """The phrases that say what is."""
    phrases = [each for each in clause.phrases if each.words]
    if clause.is_refusal:
        is_of_migrations = any(WORDS["migrations"].within(each.keys) for each in clause.having(Role.OBJECT))
        return phrases if clause.does("edit") and is_of_migrations and clause.modality is not Modality.NEED_NOT else []
    if clause.verb and clause.verb.verb in ("add", "append"):
        return phrases if all(each.role is Role.GOAL and each.only for each in phrases) else []
    if not (clause.verb is None or clause.is_copula or clause.verb.verb in ("keep", "treat")):
        return []
    is_said = WORDS["append_only"].within(statement.sentence.keys[clause.first : clause.stop])
    rest = [each for each in phrases if not WORDS["unchanging"].exactly(each.keys)]
    if not is_said and (len(rest) == len(phrases) or "migrat" not in statement.sentence.text.lower()):
        return []
    host = clause.label or (statement.clauses[0] if clause.aside and not statement.clauses[0].verb else None)
    named = [each for each in rest if not WORDS["append_only"].exactly(each.keys)]
    return named or (host.phrases if host else [])


def _limits(statement: Statement, *, listed: bool) -> Iterator[OutOfScope]:
    passage, sentence = statement.passage, statement.sentence
    topics = islice(statement.context, 2)
    if WORDS["regenerated"].within(passage.prose.keys) or any(WORDS["measuring"].within(each.keys) for each in topics):
        return
    if listed and passage.shape is notes.Shape.VALUE and len(passage.prose.text.split()) == 1:
        yield _claim(statement, PathMention(passage.prose.text.strip("`").removeprefix("./"), passage.prose.span))
        return
    mentions = paths_in(sentence)
    head = next(
        (
            each
            for each in statement.clauses
            if each.stop > sentence.index_at(passage.body.start) or _paths(statement, each.phrases, mentions)
        ),
        None,
    )
    for clause in statement.clauses if mentions else ():
        exceptions = list(clause.having(Role.EXCEPTION))
        excepted = tuple(path.pattern for path in _paths(statement, exceptions, mentions))
        ruled = [each for each in clause.phrases if each not in exceptions]
        paths, keys = _paths(statement, ruled, mentions), [key for each in ruled for key in each.keys]
        in_list = (
            listed
            and sentence.start <= passage.body.start
            and (
                clause is head
                or (clause.verb is None and ";" in sentence.text)
                or (clause.aside and head is not None and clause.first <= head.stop + 1)
            )
        )
        is_plain = all(_only_places(statement, each, mentions) for each in ruled) and not clause.aside
        if exceptions and not excepted:
            continue
        if is_plain and paths and _keeps_within(clause):
            whole = PathMention("*", Span(paths[0].span.start, paths[-1].span.end))
            yield _claim(statement, whole, tuple(path.pattern for path in paths))
        elif (is_plain and clause.holds and _keeps_off(statement, clause)) or in_list:
            for path in (each for each in paths if is_plain or _is_the_topic(each, keys, in_aside=clause.aside)):
                # "Never edit `migrations/`" asks for a new migration.
                is_added_to = (
                    path.name in ("migrations", "migrate", "versions")
                    and not listed
                    and clause.does("edit")
                    and "touch" not in sentence.keys
                )
                yield replace(
                    _claim(statement, path, excepted), edits_only=is_added_to or WORDS["existing"].within(keys)
                )


def _claim(statement: Statement, path: PathMention, excepted: tuple[str, ...] = ()) -> OutOfScope:
    return OutOfScope(
        entry=statement.entry,
        span=path.span,
        sentence=statement.sentence,
        scope=Scope(statement.entry.note.folder, excepted=excepted),
        pattern=path.pattern,
        for_session=any(
            WORDS["sessions"].within(prose.keys) for prose in (statement.passage.prose, *statement.context)
        ),
    )


def _paths(statement: Statement, phrases: list[Phrase], mentions: list[PathMention]) -> list[PathMention]:
    spans = [statement.span(each.first, each.stop) for each in phrases]
    return [path for path in mentions if any(span.overlaps(path.span) for span in spans)]


def _only_places(statement: Statement, phrase: Phrase, mentions: list[PathMention], *lists: str) -> bool:
    """True if its words, paths and those of the lists aside, leave the whole of those paths meant."""
    words = (
        each
        for each in phrase.words
        if not any(statement.span(each.first, each.stop).overlaps(path.span) for path in mentions)
    )
    return all(
        word.has("everybody", "speaker", "pronoun", "mark", "of", "to edit")
        or any(word.key in WORDS[name] for name in ("around_paths", "hands_off", *lists))
        for word in words
    )


def _keeps_off(statement: Statement, clause: Clause) -> bool:
    if clause.does("edit") or any(
        word.has("to edit") for each in clause.phrases if each.absent or clause.negated for word in each.words
    ):
        return clause.is_refusal
    is_said = WORDS["hands_off"].within(statement.sentence.keys[(clause.label or clause).first : clause.stop])
    return (is_said and clause.negated == clause.does("ban")) or (
        clause.verb is not None and clause.verb.verb == "freeze" and not clause.negated
    )


def _keeps_within(clause: Clause) -> bool:
    is_inside = clause.does("stay") and any(
        each.link and each.link.key in ("inside", "within") for each in clause.phrases
    )
    is_an_order = not any(not each.is_everybody for each in clause.having(Role.SUBJECT)) and not clause.passive
    return (
        clause.holds
        and is_an_order
        and not clause.negated
        and (is_inside or (clause.does("edit") and any(each.only for each in clause.phrases)))
    )


def _is_the_topic(path: PathMention, keys: list[str], *, in_aside: bool) -> bool:
    """ "Billing, in `src/billing/`" is the folder. "Pagination in `app/`" is not."""
    if not path.is_folder or path.name in WORDS["broad_folders"]:
        return False
    return in_aside or not stems(key for key in keys if "/" not in key).isdisjoint(stems([path.name]))
