"""Where work may happen: paths that are out of scope, and a plan's files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stilltrue.claims.conventions import WORDS, OutOfScope, PlannedFile
from stilltrue.claims.grammar import Statement, assertions, clauses, is_conditional, segment_start, statements, stems
from stilltrue.claims.model import Claim
from stilltrue.claims.path_lists import PathMention, paths_in, without
from stilltrue.claims.prohibitions import all_known
from stilltrue.claims.scope import Scope
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as GRAMMAR
from stilltrue.notes.model import Entry, Part, Role, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_ASIDE = re.compile(r"\([^()]*\)")
_ITEM = re.compile(r"(?:\([^()]*\)|`[^`]*`|[^,:])+")


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    note = entry.note
    if note.role is Role.PLAN:
        for statement in statements(entry, (Part.FILES,)):
            for path in paths_in(statement.sentence):
                yield PlannedFile(
                    entry=entry,
                    span=path.span,
                    sentence=statement.sentence,
                    scope=Scope(note.folder),
                    pattern=path.pattern,
                )
    # What one decision leaves out of its scope is not forbidden.
    if not (note.role is Role.LOG and (entry.id or entry.date)):
        for statement in statements(entry, (Part.OUT_OF_SCOPE,)):
            yield from _limits(statement, listed=True)
    for statement in assertions(entry):
        if _may_limit(statement):
            yield from _limits(statement, listed=False)


def _may_limit(statement: Statement) -> bool:
    keys = statement.sentence.keys
    cued = any(WORDS[name].within(keys) for name in ("touching", "hands_off", "only_these"))
    return cued and not is_conditional(statement.sentence)


def _limits(statement: Statement, *, listed: bool) -> Iterator[OutOfScope]:
    passage = statement.passage
    topics = islice(statement.context, 2)
    if WORDS["regenerated"].within(passage.prose.keys) or any(WORDS["measuring"].within(each.keys) for each in topics):
        return
    for number, clause in enumerate(clauses(statement.sentence)):
        first, stop = next(GRAMMAR["exceptions"].spans(clause.keys), (len(clause.keys), 0))
        excepted = tuple(path.pattern for path in paths_in(clause.between(stop))) if stop else ()
        if stop and not excepted:
            continue
        scope, ruled = Scope(statement.entry.note.folder, excepted=excepted), clause.between(0, first)
        in_list = (
            listed
            and (number == 0 or ";" in statement.sentence.text)
            and statement.sentence.start <= passage.body.start
        )
        paths = list(_ruled_out(statement, ruled, listed=in_list))
        paths = paths or _referred_to(statement, ruled)
        if WORDS["only_these"].within(ruled.keys) and paths:
            scope = replace(scope, excepted=tuple(path.pattern for path in paths))
            paths = [PathMention("*", Span(paths[0].span.start, paths[-1].span.end))]
        for path in paths:
            yield OutOfScope(
                entry=statement.entry,
                span=path.span,
                sentence=statement.sentence,
                scope=scope,
                pattern=path.pattern,
                edits_only=WORDS["existing"].within(ruled.keys) or (not listed and _is_added_to(path, ruled)),
                for_session=any(WORDS["sessions"].within(prose.keys) for prose in (passage.prose, *statement.context)),
            )


def _referred_to(statement: Statement, clause: Prose) -> list[PathMention]:
    """ "`admin/` belongs to another team, don't change it"."""
    keys, sentence = clause.keys, statement.sentence
    words = clause.between(segment_start(keys, len(keys) - 1)) if keys else clause
    if "it" not in words.keys or not (_is_understood(words) and _refuses(statement, words)):
        return []
    paths = paths_in(sentence)
    return paths if len(paths) == 1 and paths[0].span.start <= sentence.start + 1 else []


def _is_understood(words: Prose) -> bool:
    return all_known(
        words, *(WORDS[name] for name in ("around_paths", "touching", "hands_off", "only_these", "negations"))
    )


def _is_added_to(path: PathMention, words: Prose) -> bool:
    """ "Never edit `migrations/`" asks for a new migration."""
    return path.name in ("migrations", "migrate", "versions") and "touch" not in words.keys


def _ruled_out(statement: Statement, clause: Prose, *, listed: bool) -> Iterator[PathMention]:
    if listed and statement.passage.shape is Shape.VALUE and len(clause.text.split()) == 1:
        yield PathMention(statement.passage.prose.text.strip("`").removeprefix("./"), statement.passage.prose.span)
        return
    ruling = listed
    for match in _ITEM.finditer(clause.text):
        item = clause.cut(*match.span())
        paths = paths_in(item)
        asides = [Span(item.start + aside.start(), item.start + aside.end()) for aside in _ASIDE.finditer(item.text)]
        named = [path for path in paths if not any(aside.covers(path.span) for aside in asides)]
        words = without(item, [*asides, *(path.span for path in named)])
        understood = _is_understood(words)
        ruling = listed or (
            understood and (_refuses(statement, words) or (ruling and not WORDS["touching"].within(words.keys)))
        )
        if ruling and understood and named:
            yield from named
        elif listed:
            yield from (path for path in paths if _is_the_topic(path, words, in_aside=path not in named))


def _refuses(statement: Statement, words: Prose) -> bool:
    keys = words.keys
    negated = WORDS["negations"].within(keys)
    if WORDS["only_these"].within(keys):
        return not negated
    if first := next((first + 1 for first, _ in WORDS["hands_off"].spans(keys)), 0):
        return not WORDS["negations"].before(keys, first - 1)
    return WORDS["touching"].within(keys) and (negated or statement.forbids)


def _is_the_topic(path: PathMention, words: Prose, *, in_aside: bool) -> bool:
    """ "Billing, in `src/billing/`" is the folder. "Pagination in `app/`" is not."""
    if not path.is_folder or path.name in WORDS["broad_folders"]:
        return False
    return in_aside or not stems(words.keys).isdisjoint(stems([path.name]))
