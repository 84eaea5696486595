"""What the readers of bans on code share: where one holds, and how firmly."""

from dataclasses import replace
from typing import NamedTuple

from stilltrue.claims.conventions import BansConstruct
from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.placement import can_place
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import is_any_code, package_of, scope_of_ban
from stilltrue.claims.statements import Statement
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.notes.background import is_survey
from stilltrue.notes.model import Kind

IMPORTING = ("import", "depend on")
_TYPESCRIPT = {"typescript", "vue", "svelte", "astro"}


class Thing(NamedTuple):
    """A piece of code that a phrase names. `first` and `stop` index the sentence's tokens."""

    clause: Clause
    phrase: Phrase
    first: int
    stop: int
    text: str
    construct: str = ""


def scope_of_code_ban(statement: Statement, clause: Clause, thing: Phrase) -> Scope | None:
    """None where the words limit the ban in a way that no check can honour."""
    importer = _importer(statement, clause)
    clause = clause.without(each for each in clause.phrases if each.is_used or (importer and each.role is Role.SUBJECT))
    scope = scope_of_ban(statement, clause, thing)
    aims = clause.having(Role.PURPOSE, Role.AIM)
    if scope is None or not all(is_any_code(each) or statement.paths_in(each) for each in aims):
        return None
    scope = replace(scope, qualifiers=scope.qualifiers - {"new"})
    # One word after "in" may name a folder.
    unknown = [name for name in scope.qualifiers if not can_place(Scope(qualifiers=frozenset({name})))]
    others = (each for each in clause.phrases if each.role not in (Role.PLACE, Role.SOURCE, Role.EXCEPTION))
    is_a_folder = len(unknown) == 1 and all(each is thing or each.stance or each.is_everybody for each in others)
    if unknown and not is_a_folder:
        return None
    package = importer or package_of(statement)
    is_unplaced = scope.paths == statement.entry.note.globs
    return replace(scope, paths=package, qualifiers=frozenset()) if package and is_unplaced else scope


def hedges_of(statement: Statement, clause: Clause) -> Doubts:
    if clause.modality is Modality.PREFERENCE:
        return frozenset({Doubt.PREFERENCE})
    is_soft = WORDS["softeners"].within(statement.keys_of(clause))
    doubts = Doubt.SOFT.when(is_soft or is_survey(statement.entry.note))
    # Outside a rulebook or a decision, "use A instead of B" is mostly one step of a piece of work.
    lays_down = statement.entry.note.rulebook or statement.entry.kind is Kind.DECISION
    is_a_step = not lays_down and any(clause.having(Role.PASSED_OVER))
    return doubts | Doubt.LOCAL.when(is_a_step or _is_an_afterthought(statement, clause))


def _is_an_afterthought(statement: Statement, clause: Clause) -> bool:
    """ "Export the hook by name: no default exports" may be about that hook alone."""
    earlier = (each for each in statement.clauses if each.stop <= clause.first and each.verb)
    things = (phrase for each in earlier for phrase in each.having(Role.SUBJECT, Role.OBJECT))
    return clause.verb is None and any(
        each.follows("the") and not (is_any_code(each) or each.is_used) for each in things
    )


def construct_ban(statement: Statement, thing: Thing, scope: Scope) -> BansConstruct:
    span = statement.span(thing.first, thing.stop)
    if thing.construct == "any" and scope.languages.isdisjoint(("typescript", "python", "go")):
        spelt = statement.entry.document.slice(span)
        languages = {"python"} if "Any" in spelt else {"go"} if "{" in spelt else _TYPESCRIPT
        scope = replace(scope, languages=frozenset(languages))
    return BansConstruct(
        **statement.at(span), scope=scope, hedges=hedges_of(statement, thing.clause), construct=thing.construct
    )


def _importer(statement: Statement, clause: Clause) -> tuple[str, ...]:
    """The package of "`storage` never imports `api`", as the folder or the file that it is."""
    words = [word for each in clause.having(Role.SUBJECT) for word in each.words]
    if clause.lemma not in IMPORTING or len(words) != 1 or not words[0].has("code") or statement.paths_in(words[0]):
        return ()
    name = words[0].text.replace(".", "/")
    return f"**/{name}/", f"**/{name}.*"
