"""What code must not hold: "never call `eval()`", "no default exports", "keep it synchronous"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from stilltrue.claims.conventions import WORDS, BansCode, BansConstruct, BansImport, CodeBan
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.placement import can_place
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import is_path, package_of, paths_of, scope_of_ban
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as CLAIM_WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance
from stilltrue.language.words import Word
from stilltrue.notes.background import is_survey
from stilltrue.notes.model import Entry
from stilltrue.text.prose import Token, TokenKind

_CALL = re.compile(r"\.?[\w$]+(?:(?:\.|::)[\w$]+)*!?(?P<brackets>\((?:\.\.\.|…)?\)?)?")
_FRAGMENT = re.compile(
    r"(?://|#) ?[\w@].*|@[\w-]+|eslint-disable[\w-]*|\w+ ?(?:=|: ) ?\w+|(?:new|as) \w+(?:\(\))?|[\w.]+\(.+\)"
)
_MODULE = re.compile(r"[@\w.][\w./:@*-]*")
_FILE = re.compile(r"^\.env|\.(?:json|ya?ml|toml|md|txt|lock|sh|cfg|ini|sql|css|html|csv|db|exe|com|io|org)$")


class _Thing(NamedTuple):
    """A piece of code that a phrase names."""

    clause: Clause
    phrase: Phrase
    first: int
    stop: int
    text: str
    construct: str | None


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[CodeBan]:
    for statement in assertions(entry):
        found = (
            claim for clause in statement.clauses if clause.holds for claim in _bans(statement, clause, vocabulary)
        )
        yield from {claim.summary: claim for claim in reversed(list(found))}.values().__reversed__()


def _bans(statement: Statement, clause: Clause, vocabulary: Vocabulary) -> Iterator[CodeBan]:
    is_confined = any(phrase.only for phrase in clause.phrases) and not clause.negated
    for phrase in clause.phrases:
        is_banned = phrase.stance in (Stance.BANNED, Stance.ABSENT) or _is_passed_over(clause, phrase)
        thing = _thing(statement, clause, phrase) if is_banned or (is_confined and phrase.role is Role.OBJECT) else None
        scope = thing and (_scope(statement, thing) if is_banned else _confinement(statement, thing))
        if thing and scope and (claim := _claim(statement, thing, scope, vocabulary)):
            yield claim
    if not clause.is_refusal:
        yield from _demands(statement, clause)
    elif clause.verb and clause.verb.key in WORDS["constructs.panic"] and not any(clause.having(Role.OBJECT)):
        thing = _Thing(clause, Phrase(Role.OBJECT), clause.verb.first, clause.verb.stop, "panic", "panic")
        yield from [_construct_ban(statement, thing, scope)] if (scope := _scope(statement, thing)) else []


def _is_passed_over(clause: Clause, phrase: Phrase) -> bool:
    """ "Use `logging` instead of `print`". Not "call it `a`, not `b`", nor "`a` for this, not `b`"."""
    if phrase.role is not Role.PASSED_OVER or any(
        each.first < phrase.first for each in clause.having(Role.PURPOSE, Role.COMPLEMENT)
    ):
        return False
    if clause.verb is None:
        return clause.phrases[0].words[:1] != [] and clause.phrases[0].words[0].has("code") and clause.label is None
    return clause.does("use", "choose") or clause.verb.verb in ("call", "write")


def _thing(statement: Statement, clause: Clause, phrase: Phrase) -> _Thing | None:
    keys = statement.sentence.keys
    words = phrase.words or [word for word in phrase.determiners if word.key == "any"]
    for index, word in enumerate(words):
        construct, length = WORDS.which("constructs", keys, word.first)
        if word.has("code"):
            text = word.text + "()" * (word.stop - word.first > 1)
            construct, stop = _constructs().get(text.lower(), ""), word.stop
        elif (
            construct and (length > 1 or word.key not in WORDS["kinds_of_construct.only_as_code"])
        ) or not phrase.words:
            text, construct, stop = word.text, construct or "any", word.first + max(length, 1)
        elif _is_bare_code(statement.sentence.tokens[word.first], words[index + 1 : index + 2]):
            text, construct, stop = word.text, "", word.stop
        elif word.has("filler", "mark") or CLAIM_WORDS.which_exactly("languages", (word.key,)):
            continue
        elif phrase.determiners and phrase.determiners[-1].key == "any" and word.key in ("type", "types"):
            text, construct, stop = "any", "any", word.stop
        else:
            return None
        return _Thing(clause, phrase, word.first, stop, text, construct or None) if phrase.ends_with(stop) else None
    return None


def _is_bare_code(token: Token, following: list[Word]) -> bool:
    """`console.log`, "print statements" and "unwrap" need no backticks. Nor does a path."""
    head, dot, _ = token.key.lstrip("@.").partition(".")
    names_a_kind = any(word.key in ("statements", "calls") for word in following)
    is_marked = bool(dot) or names_a_kind or head in ("unwrap", "eval") or token.key[0] == "@"
    return is_path(token) or (head in WORDS["well_known"] and is_marked)


def _scope(statement: Statement, thing: _Thing) -> Scope | None:
    """None where the words limit the ban in a way that no check can honour."""
    clause = thing.clause
    importer = _importer(clause)
    others = replace(
        clause,
        phrases=[
            each
            for each in clause.phrases
            if not (importer and each.role is Role.SUBJECT) and not _is_a_choice_of(each)
        ],
    )
    scope = scope_of_ban(statement, others, thing.phrase)
    aims = [each for each in clause.having(Role.PURPOSE, Role.AIM) if not paths_of(statement.sentence, [each])]
    if scope is None or not all(each.is_everybody or CLAIM_WORDS["any_code"].exactly(each.keys) for each in aims):
        return None
    limits = [
        each
        for each in others.phrases
        if each.role not in (Role.PLACE, Role.SOURCE, Role.EXCEPTION) and each is not thing.phrase
    ]
    scope = replace(scope, qualifiers=scope.qualifiers - {"new"})
    unknown = {name for name in scope.qualifiers if not can_place(replace(scope, qualifiers=frozenset({name})))}
    if len(unknown) > 1 or (unknown and any(not each.stance and not each.is_everybody for each in limits)):
        return None
    package = importer or package_of(statement)
    return (
        replace(scope, paths=package, qualifiers=frozenset())
        if package and scope.paths == statement.entry.note.globs
        else scope
    )


def _is_a_choice_of(phrase: Phrase) -> bool:
    return phrase.stance is not None and phrase.stance.uses


def _importer(clause: Clause) -> tuple[str, ...]:
    """The package of "`storage` never imports `api`", as the folder or the file that it is."""
    subjects = [word for each in clause.having(Role.SUBJECT) for word in each.words]
    is_package = _imports(clause) and len(subjects) == 1 and subjects[0].has("code") and "/" not in subjects[0].text
    name = (
        subjects[0].text.replace(".", "/")
        if is_package
        and not _FILE.search(subjects[0].text)
        and not is_path(Token(TokenKind.CODE, subjects[0].text, "", 0, 0))
        else ""
    )
    return (f"**/{name}/", f"**/{name}.*") if name else ()


def _imports(clause: Clause) -> bool:
    return clause.verb is not None and clause.verb.verb in ("import", "depend on")


def _confinement(statement: Statement, thing: _Thing) -> Scope | None:
    """All but the only places that may use it: "read `x` only in `a.ts`", "only `a.ts` may read `x`"."""
    clause, note = thing.clause, statement.entry.note
    places = [each for each in clause.phrases if each is not thing.phrase and not each.is_everybody]
    if not places or not all(each.role in (Role.SUBJECT, Role.PLACE, Role.SOURCE, Role.PURPOSE) for each in places):
        return None
    if (thing.phrase.only and not (clause.first == 0 and statement.sentence.keys[0] == "only")) or not (
        clause.verb is None or clause.is_copula or clause.does("use", "write", "allow")
    ):
        return None
    paths = paths_of(statement.sentence, places)
    for_tests = all(CLAIM_WORDS["qualifiers.test"].within(each.keys) for each in places) and not paths
    return Scope(note.folder, note.globs, paths, except_tests=for_tests) if paths or for_tests else None


def _hedges(statement: Statement, clause: Clause) -> frozenset[Doubt]:
    if clause.modality is Modality.PREFERENCE:
        return frozenset({Doubt.PREFERENCE})
    is_soft = WORDS["softeners"].within(statement.sentence.keys[clause.first : clause.stop])
    return frozenset({Doubt.SOFT} if is_soft or is_survey(statement.entry.note) else ())


def _claim(statement: Statement, thing: _Thing, scope: Scope, vocabulary: Vocabulary) -> CodeBan | None:
    if thing.construct:
        return _construct_ban(statement, thing, scope)
    clause, text = thing.clause, thing.text
    head = re.findall(r"[\w-]+", text.lower())[:1]
    # "No `retry_count`" says that something lacks it.
    if (
        thing.phrase.absent
        and (clause.verb or not ((head and head[0] in WORDS["well_known"]) or statement.is_general))
        and not clause.does("use")
    ):
        return None
    entry, sentence, span = statement.entry, statement.sentence, statement.span(thing.first, thing.stop)
    hedges, providers = _hedges(statement, clause), _providers(statement, thing)
    if not _imports(clause) and (literal := _literal(thing, vocabulary)):
        if literal.strip(".()") in WORDS["rust_methods"]:
            scope = replace(scope, languages=frozenset({"rust"}))
        elif literal.strip(".()") in WORDS["test_modifiers"] and literal[0] == ".":
            scope = replace(scope, qualifiers=scope.qualifiers | {"test"})
        return BansCode(
            entry=entry, span=span, sentence=sentence, scope=scope, hedges=hedges, providers=providers, literal=literal
        )
    is_package = (
        clause.verb is not None
        and clause.verb.verb == "use"
        and clause.negated
        and text.islower()
        and not is_path(sentence.tokens[thing.first])
    )
    if (
        (_imports(clause) or is_package)
        and _MODULE.fullmatch(text)
        and not _FILE.search(text)
        and not vocabulary.named(text)
    ):
        return BansImport(
            entry=entry, span=span, sentence=sentence, scope=scope, hedges=hedges, providers=providers, module=text
        )
    return None


def _construct_ban(statement: Statement, thing: _Thing, scope: Scope) -> BansConstruct:
    construct, span = thing.construct or "", statement.span(thing.first, thing.stop)
    if construct == "any" and scope.languages.isdisjoint(("typescript", "python", "go")):
        spelt = statement.entry.document.slice(span)
        languages = (
            {"python"} if "Any" in spelt else {"go"} if "{" in spelt else {"typescript", "vue", "svelte", "astro"}
        )
        scope = replace(scope, languages=frozenset(languages))
    return BansConstruct(
        entry=statement.entry,
        span=span,
        sentence=statement.sentence,
        scope=scope,
        hedges=_hedges(statement, thing.clause),
        construct=construct,
        called=WORDS.raw(f"constructs.{construct}")[0],
    )


def _literal(thing: _Thing, vocabulary: Vocabulary) -> str | None:
    """What to look for in code. None for a package, a path, a command or a mere word."""
    text, clause = thing.text.replace("console.logs", "console.log"), thing.clause
    if re.fullmatch(r"[\w.]+\.\*", text):
        return text.removesuffix("*")
    call = _CALL.fullmatch(text)
    if call is None:
        is_scoped_package = text.startswith("@") and vocabulary.named(text) is not None
        return text if _FRAGMENT.fullmatch(text) and not is_scoped_package else None
    name = text.removesuffix(call["brackets"] or "")
    if name.lstrip(".") in WORDS["rust_methods"]:
        return f".{name.lstrip('.')}()"
    said = {*(key for each in clause.phrases for key in each.keys), clause.verb.verb if clause.verb else ""}
    is_direct_use = name in WORDS["free_functions"] and (not vocabulary.named(name) or "directly" in said)
    if call["brackets"] or is_direct_use or ("." not in name and not said.isdisjoint(("call", "calls", "invoke"))):
        return f"{name}()"
    if _FILE.search(name) or is_path(Token(TokenKind.CODE, name, "", 0, 0)) or vocabulary.named(name):
        return None
    # A plain identifier that loses to another is a matter of names.
    is_compound = bool(re.search(r"[a-z][A-Z]|\w_\w", name)) and (
        name.lower() in WORDS["well_known"] or thing.phrase.role is not Role.PASSED_OVER
    )
    return name if is_compound or re.search(r"[.!:]", name) or name in WORDS["keywords"] else None


def _providers(statement: Statement, thing: _Thing) -> tuple[str, ...]:
    """The other code, paths and nouns after "use" that the passage names."""
    banned, prose = statement.span(thing.first, thing.stop), statement.passage.prose
    found = []
    for index, token in enumerate(prose.tokens):
        is_offered = (
            token.kind is TokenKind.WORD
            and len(token.key) > 3
            and not {"use", "through", "via"}.isdisjoint(prose.keys[max(0, index - 3) : index])
        )
        if (token.kind is TokenKind.CODE or is_offered or is_path(token)) and not banned.overlaps(prose.span_of(token)):
            found.append(token.text)
    return tuple(
        text
        for text in found
        if text.lower() not in CLAIM_WORDS["any_code"] and text.lower() not in ("code", "test", "tests", "this")
    )


def _demands(statement: Statement, clause: Clause) -> Iterator[BansConstruct]:
    """ "Named exports only", "the code stays synchronous"."""
    keys = statement.sentence.keys
    for phrase in clause.having(Role.OBJECT, Role.COMPLEMENT):
        for word in phrase.words:
            construct, length = WORDS.which("opposites", keys, word.first)
            thing = _Thing(clause, phrase, word.first, word.first + length, word.text, construct)
            if construct and (claim := _demand(statement, thing)):
                yield claim
                return


def _demand(statement: Statement, thing: _Thing) -> BansConstruct | None:
    clause, phrase = thing.clause, thing.phrase
    subjects = [each for each in clause.having(Role.SUBJECT, Role.OBJECT) if each is not phrase and not each.joiner]
    around = [word for each in (phrase, *subjects) for word in each.words if not thing.first <= word.first < thing.stop]
    parts = [
        word
        for word in around
        if not (
            word.has("everybody", "speaker", "pronoun", "mark", "filler")
            or CLAIM_WORDS.which_exactly("languages", (word.key,))
            or is_path(statement.sentence.tokens[word.first])
        )
    ]
    is_listed = (
        any(each.joiner and each.role is phrase.role for each in clause.phrases)
        and clause.verb is not None
        and not clause.does("use")
    )
    if (
        is_listed
        or not all(word.key in WORDS["parts"] for word in parts)
        or not (clause.verb is None or clause.is_copula or clause.does("use", "choose", "hold", "write"))
    ):
        return None
    is_all = any(word.key in ("all", "every") for each in subjects for word in each.determiners)
    insists = (
        phrase.only
        or is_all
        or clause.has("always", "must")
        or clause.does("hold", "stay")
        or thing.text.endswith("-only")
    )
    # A bare "sync" is as often a verb or a feature.
    label = statement.label
    is_a_word = thing.text.lower() in ("sync", "blocking") and not (
        label and CLAIM_WORDS["general_topics"].within(label.keys) and clause.label
    )
    is_a_choice = clause.verb is not None or clause.label is not None or statement.in_title or clause.first == 0
    others = replace(
        clause,
        phrases=[
            each for each in clause.phrases if each not in subjects or paths_of(statement.sentence, [each]) or not parts
        ],
    )
    scope = _scope(statement, thing._replace(clause=others))
    if scope is None or not (insists or (is_a_choice and not is_a_word)):
        return None
    claim = _construct_ban(statement, thing, scope)
    return (
        claim if insists and not parts else replace(claim, hedges=claim.hedges | {Doubt.LOCAL if parts else Doubt.SOFT})
    )


@cache
def _constructs() -> dict[str, str]:
    return {
        phrase.lower().strip("`"): name
        for name in WORDS.table("constructs")
        for phrase in WORDS.raw(f"constructs.{name}")
    }
