"""Where work may happen: paths that are out of scope, and a plan's files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stilltrue.claims.conventions import AppendOnly, OutOfScope, PlannedFile
from stilltrue.claims.model import Claim
from stilltrue.claims.paths import PathMention, paths_in
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import exceptions_to
from stilltrue.claims.statements import Statement, assertions, statements
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Phrase, Role
from stilltrue.language.stems import stems
from stilltrue.notes import model as notes
from stilltrue.text.document import Span


def read(entry: notes.Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    note = entry.note
    for statement in statements(entry, (notes.Part.FILES,)) if note.role is notes.Role.PLAN else ():
        for path in paths_in(statement.sentence):
            yield PlannedFile(**statement.at(path.span), scope=Scope(note.folder), pattern=path.pattern)
    # What one decision leaves out of its scope is not forbidden.
    if not (note.role is notes.Role.LOG and (entry.id or entry.date)):
        for statement in statements(entry, (notes.Part.OUT_OF_SCOPE,)):
            yield from _limits(statement, listed=True)
    for statement in assertions(entry):
        has_limits = any(_keeps_off(statement, each) or _keeps_within(each) for each in statement.clauses)
        yield from list(_limits(statement, listed=False) if has_limits else ()) or _append_only(statement)


def _append_only(statement: Statement) -> Iterator[AppendOnly]:
    """ "`events/` is append-only", "never edit an existing migration"."""
    keys, known = statement.sentence.keys, ("around_migrations", "migrations", "append_only")
    is_said = "only" in keys or WORDS["append_only"].within(keys) or WORDS["migrations"].within(keys)
    for clause in statement.clauses if is_said and not WORDS["regenerated"].within(keys) else ():
        things = _only_added_to(statement, clause) if clause.holds and not clause.reason else []
        mentions = paths_in(statement.sentence) if things and not any(exceptions_to(statement, clause)) else None
        if mentions is None or not all(_only_places(statement, each, mentions, *known) for each in things):
            continue
        paths = _paths(statement, things, mentions)
        if not paths and any(WORDS["migrations"].within(each.keys) for each in things):
            span = statement.span(things[0].first, things[0].stop)
            paths = [PathMention(folder, span) for folder in WORDS.raw("migration_folders")]
        scope = Scope(statement.entry.note.folder)
        yield from (AppendOnly(**statement.at(path.span), scope=scope, pattern=path.pattern) for path in paths)
        if paths:
            return


def _only_added_to(statement: Statement, clause: Clause) -> list[Phrase]:
    """The phrases that say what is."""
    phrases = [each for each in clause.phrases if each.words]
    if clause.is_refusal:
        is_of_migrations = any(WORDS["migrations"].within(each.keys) for each in clause.having(Role.OBJECT))
        return phrases if clause.does("edit") and is_of_migrations else []
    if clause.lemma in ("add", "append"):
        return phrases if all(each.role is Role.GOAL and each.only for each in phrases) else []
    is_said = WORDS["append_only"].within(statement.keys_of(clause))
    if not (is_said and (clause.is_linked or clause.lemma in ("keep", "treat"))):
        return []
    host = clause.label or (statement.clauses[0] if clause.aside and not statement.clauses[0].verb else None)
    return [each for each in phrases if not WORDS["append_only"].exactly(each.keys)] or (host.phrases if host else [])


def _limits(statement: Statement, *, listed: bool) -> Iterator[OutOfScope]:
    passage, sentence = statement.passage, statement.sentence
    topics = islice(statement.context, 2)
    if WORDS["regenerated"].within(passage.prose.keys) or any(WORDS["measuring"].within(each.keys) for each in topics):
        return
    if listed and passage.shape is notes.Shape.VALUE and len(passage.prose.text.split()) == 1:
        yield _claim(statement, PathMention(passage.prose.text.strip("`").removeprefix("./"), passage.prose.span))
        return
    mentions = paths_in(sentence)
    items = _items(statement, mentions) if listed and mentions else []
    for clause in statement.clauses if mentions else ():
        exceptions = list(clause.having(Role.EXCEPTION))
        excepted = tuple(path.pattern for path in _paths(statement, exceptions, mentions))
        ruled = clause.without(exceptions)
        paths = _paths(statement, ruled.phrases, mentions)
        is_plain = all(_only_places(statement, each, mentions) for each in ruled.phrases) and not clause.aside
        if exceptions and not excepted:
            continue
        if is_plain and paths and _keeps_within(clause):
            whole = PathMention("*", Span(paths[0].span.start, paths[-1].span.end))
            yield _claim(statement, whole, tuple(path.pattern for path in paths))
        elif (is_plain and clause.holds and _keeps_off(statement, clause)) or clause in items:
            # "Never edit `migrations/`" asks for a new migration.
            is_of_edits = not listed and clause.does("edit") and "touch" not in sentence.keys
            for path in (each for each in paths if is_plain or _is_the_topic(each, ruled)):
                is_added_to = is_of_edits and path.name in ("migrations", "migrate", "versions")
                edits_only = is_added_to or WORDS["existing"].within(ruled.keys)
                yield replace(_claim(statement, path, excepted), edits_only=edits_only)


def _items(statement: Statement, mentions: list[PathMention]) -> list[Clause]:
    """In a list of what is out of scope, the clauses that name it. The others explain."""
    sentence, body = statement.sentence, statement.passage.body
    start = sentence.index_at(body.start)
    opening = (each for each in statement.clauses if each.stop > start or _paths(statement, each.phrases, mentions))
    head = next(opening, None)
    if head is None or sentence.start > body.start:
        return []
    asides = [each for each in statement.clauses if each.aside and each.first <= head.stop + 1]
    return [head, *asides, *(each for each in statement.clauses if each.verb is None and ";" in sentence.text)]


def _claim(statement: Statement, path: PathMention, excepted: tuple[str, ...] = ()) -> OutOfScope:
    for_session = any(WORDS["sessions"].within(each.keys) for each in (statement.passage.prose, *statement.context))
    scope = Scope(statement.entry.note.folder, excepted=excepted)
    return OutOfScope(**statement.at(path.span), scope=scope, pattern=path.pattern, for_session=for_session)


def _paths(statement: Statement, phrases: list[Phrase], mentions: list[PathMention]) -> list[PathMention]:
    spans = [statement.span_of(each) for each in phrases]
    return [path for path in mentions if any(span.overlaps(path.span) for span in spans)]


def _only_places(statement: Statement, phrase: Phrase, mentions: list[PathMention], *lists: str) -> bool:
    """True if its words, paths and those of the lists aside, leave the whole of those paths meant."""
    return all(
        word.has("broad", "to edit")
        or any(word.key in WORDS[name] for name in ("around_paths", "hands_off", *lists))
        or any(statement.span_of(word).overlaps(path.span) for path in mentions)
        for word in phrase.words
    )


def _keeps_off(statement: Statement, clause: Clause) -> bool:
    if clause.does("edit") or any(each.has("to edit") for each in clause.phrases if each.absent or clause.negated):
        return clause.is_refusal
    is_said = WORDS["hands_off"].within(statement.sentence.keys[(clause.label or clause).first : clause.stop])
    return (is_said and clause.negated == clause.does("ban")) or (clause.lemma == "freeze" and not clause.negated)


def _keeps_within(clause: Clause) -> bool:
    is_inside = clause.does("stay") and any(each.preposition in ("inside", "within") for each in clause.phrases)
    is_an_order = all(each.is_everybody for each in clause.having(Role.SUBJECT)) and not clause.passive
    is_confined = is_inside or (clause.does("edit") and clause.is_exclusive)
    return is_confined and is_an_order and clause.holds and not clause.negated


def _is_the_topic(path: PathMention, clause: Clause) -> bool:
    """ "Billing, in `src/billing/`" is the folder. "Pagination in `app/`" is not."""
    if not path.is_folder or path.name in WORDS["broad_folders"]:
        return False
    return clause.aside or not stems(key for key in clause.keys if "/" not in key).isdisjoint(stems([path.name]))
