"""What code must not hold: "never call `eval()`", "no default exports"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from stilltrue.claims.code_bans import IMPORTING, Thing, construct_ban, hedges_of, scope_of_code_ban
from stilltrue.claims.conventions import BansCode, BansImport, CodeBan
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import name_stems
from stilltrue.claims.paths import is_a_data_file, is_path
from stilltrue.claims.scope import Scope
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS, is_language
from stilltrue.language import reader
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance
from stilltrue.language.rules import leans_on_the_last
from stilltrue.language.words import Word, is_compound
from stilltrue.notes.model import Entry
from stilltrue.text.languages import language_of
from stilltrue.text.prose import Prose, Token, TokenKind

_CALL = re.compile(r"\.?[\w$]+(?:(?:\.|::)[\w$]+)*!?(?P<brackets>\((?:\.\.\.|…)?\)?)?")
_FRAGMENT = re.compile(
    r"(?://|#) ?[\w@].*|@[\w-]+|eslint-disable[\w-]*|\w+ ?(?:=|: ) ?\w+|(?:new|as) \w+(?:\(\))?|[\w.]+\(.+\)"
)
_MODULE = re.compile(r"[@\w.][\w./:@*-]*")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[CodeBan]:
    for statement in assertions(entry):
        found: dict[str, CodeBan] = {}
        for clause in map(_with_its_verb, statement.holding):
            for thing, scope in _banned(statement, clause):
                if claim := scope and _claim(statement, thing, scope, vocabulary):
                    found.setdefault(claim.summary, claim)
        yield from found.values()


def _with_its_verb(clause: Clause) -> Clause:
    """ "No imports from `a/`" as "never import from `a/`"."""
    sources = list(clause.having(Role.SOURCE))
    noun = clause.phrases[0] if sources and clause.verb is None else None
    if not (noun and noun.absent and WORDS["imports"].exactly(noun.keys)):
        return clause
    phrases = [replace(each, stance=Stance.BANNED) if each in sources else each for each in clause.phrases[1:]]
    return replace(clause, verb=replace(noun.words[-1], verb="import"), negated=True, phrases=phrases)


def _banned(statement: Statement, clause: Clause) -> Iterator[tuple[Thing, Scope | None]]:
    is_confined = clause.is_exclusive and not clause.negated
    for phrase in clause.phrases:
        is_banned = phrase.stance in (Stance.BANNED, Stance.ABSENT) or _is_passed_over(clause, phrase)
        if (is_banned or (is_confined and phrase.role is Role.OBJECT)) and (thing := _thing(statement, clause, phrase)):
            yield (
                thing,
                scope_of_code_ban(statement, clause, thing.phrase) if is_banned else _confinement(statement, thing),
            )
    verb = clause.verb
    if clause.negated and verb and verb.key in WORDS["constructs.panic"] and not any(clause.having(Role.OBJECT)):
        thing = Thing(clause, Phrase(Role.OBJECT), verb.first, verb.stop, verb.text, "panic")  # "must not panic"
        yield thing, scope_of_code_ban(statement, clause, thing.phrase)


def _is_passed_over(clause: Clause, phrase: Phrase) -> bool:
    """ "Use `logging` instead of `print`". Not "call it `a`, not `b`", nor "`a` for this, not `b`"."""
    limits = clause.having(Role.PURPOSE, Role.COMPLEMENT)
    if phrase.role is not Role.PASSED_OVER or any(each.first < phrase.first for each in limits):
        return False
    if clause.verb is None:
        return clause.label is None and any(word.has("code") for word in clause.phrases[0].words[:1])
    return clause.does("use", "choose") or clause.lemma in ("call", "write")


def _thing(statement: Statement, clause: Clause, phrase: Phrase) -> Thing | None:
    """The code that is all there is to a phrase."""
    tokens, keys = statement.sentence.tokens, statement.sentence.keys
    last = phrase.determiners[-1] if phrase.determiners else None
    if last and last.key == "any" and phrase.keys in ((), ("type",), ("types",)):
        return Thing(clause, phrase, last.first, phrase.stop, "any", "any")
    for index, word in enumerate(phrase.words):
        construct, length = WORDS.which("constructs", keys, word.first)
        thing = Thing(clause, phrase, word.first, word.stop, word.text)
        if word.has("code"):
            text = word.text + "()" * (word.stop - word.first > 1)
            thing = thing._replace(text=text, construct=_constructs().get(text.lower(), ""))
        elif length > 1 or (length and word.key not in WORDS["kinds_of_construct.only_as_code"]):
            thing = thing._replace(stop=word.first + length, construct=construct)
        elif not _is_bare_code(tokens[word.first], phrase.words[index + 1 : index + 2]):
            if word.has("filler", "mark") or is_language(word.key):
                continue
            return None
        return thing if phrase.ends_with(thing.stop) else None
    return None


def _is_bare_code(token: Token, following: list[Word]) -> bool:
    """`console.log`, "print statements" and "unwrap" need no backticks. Nor does a path."""
    head, dot, _ = token.key.lstrip("@.").partition(".")
    names_a_kind = any(word.key in ("statements", "calls") for word in following)
    is_marked = bool(dot) or names_a_kind or head in ("unwrap", "eval") or token.key[0] == "@"
    return is_path(token) or (head in WORDS["well_known"] and is_marked)


def _confinement(statement: Statement, thing: Thing) -> Scope | None:
    """All but the only places that may use it: "read `x` only in `a.ts`", "only `a.ts` may read `x`"."""
    clause, note = thing.clause, statement.entry.note
    places = [each for each in clause.phrases if each is not thing.phrase and not each.is_everybody]
    are_places = places and all(each.role in (Role.SUBJECT, Role.PLACE, Role.SOURCE, Role.PURPOSE) for each in places)
    is_the_only_thing = thing.phrase.only and statement.sentence.keys[0] != "only"  # "use only `x` in `a.ts`"
    if not are_places or is_the_only_thing or not (clause.is_linked or clause.does("use", "write", "allow")):
        return None
    if "or" in statement.sentence.keys[places[-1].stop : clause.stop + 1]:  # "only in tests, or when it is safe"
        return None
    paths = statement.paths_in(*places)
    for_tests = not paths and all(WORDS["qualifiers.test"].within(each.keys) for each in places)
    return Scope(note.folder, note.globs, paths, except_tests=for_tests) if paths or for_tests else None


def _claim(statement: Statement, thing: Thing, scope: Scope, vocabulary: Vocabulary) -> CodeBan | None:
    if thing.construct:
        # "`any` instead of `interface{}`" chooses between two spellings of one construct.
        others = (word for each in thing.clause.phrases if not each.is_refused for word in each.words)
        is_a_spelling = thing.phrase.is_refused and any(
            word.has("code") and _constructs().get(word.text.lower()) == thing.construct for word in others
        )
        return None if is_a_spelling else construct_ban(statement, thing, scope)
    claim = _named_ban(statement, thing, scope, vocabulary)
    if claim and thing.phrase.absent and not thing.clause.does("use"):
        # "No `retry_count`" may only say that something lacks it.
        return claim if thing.clause.verb is None and (claim.is_well_known or statement.is_general) else None
    return claim


def _named_ban(statement: Statement, thing: Thing, scope: Scope, vocabulary: Vocabulary) -> CodeBan | None:
    clause, text, imports = thing.clause, thing.text, thing.clause.lemma in IMPORTING
    place = statement.at(statement.span(thing.first, thing.stop))
    hedges, providers = hedges_of(statement, clause), _providers(statement, thing)
    if not imports and (literal := _literal(thing, vocabulary)):
        name = literal.strip(".()")
        if name in WORDS["rust_methods"]:
            scope = replace(scope, languages=frozenset({"rust"}))
        elif name in WORDS["test_modifiers"] and literal[0] == ".":
            scope = replace(scope, qualifiers=scope.qualifiers | {"test"})
        # Many types have a method `get`, and syntax does not show whose is called.
        is_any_method = name.isalpha() and name[1:].islower() and name.lower() not in WORDS["well_known"]
        hedges |= Doubt.LOCAL.when(is_any_method and not scope.paths)
        return BansCode(**place, scope=scope, hedges=hedges, providers=providers, literal=literal)
    is_package = clause.lemma == "use" and clause.negated and text.islower()
    is_package = is_package and not is_path(statement.sentence.tokens[thing.first])
    is_module = _MODULE.fullmatch(text) and not is_a_data_file(text) and not vocabulary.named(text)
    if is_module and (imports or is_package):
        return BansImport(**place, scope=scope, hedges=hedges, providers=providers, module=text)
    return None


def _literal(thing: Thing, vocabulary: Vocabulary) -> str | None:
    """What to look for in code. None for a package, a path, a command or a mere word."""
    text, clause = thing.text.replace("console.logs", "console.log"), thing.clause
    if text.endswith(".*") and _CALL.fullmatch(text[:-2]):
        return text.removesuffix("*")
    call = _CALL.fullmatch(text)
    if call is None:
        is_scoped_package = text.startswith("@") and vocabulary.named(text) is not None
        return text if _FRAGMENT.fullmatch(text) and not is_scoped_package else None
    name = text.removesuffix(call["brackets"] or "")
    if name.lstrip(".") in WORDS["rust_methods"]:
        return f".{name.lstrip('.')}()"
    said = {*clause.keys, clause.lemma}
    is_direct_use = name in WORDS["free_functions"] and (not vocabulary.named(name) or "directly" in said)
    if call["brackets"] or is_direct_use or ("." not in name and not said.isdisjoint(("call", "calls", "invoke"))):
        return f"{name}()"
    if is_a_data_file(name) or language_of(name) or vocabulary.named(name):
        return None
    # A plain identifier that loses to another is a matter of names.
    is_code = is_compound(name) and (name.lower() in WORDS["well_known"] or thing.phrase.role is not Role.PASSED_OVER)
    return name if is_code or not set(name).isdisjoint(".!:") or name in WORDS["keywords"] else None


def _providers(statement: Statement, thing: Thing) -> tuple[str, ...]:
    """The other code, paths and nouns after "use" that the passage offers in its place."""
    banned, found = statement.span(thing.first, thing.stop), []
    for prose in (each for each in statement.passage.prose.sentences if _may_offer(each, statement, thing)):
        for index, token in enumerate(prose.tokens):
            follows_use = not {"use", "through", "via"}.isdisjoint(prose.keys[max(0, index - 3) : index])
            is_offered = follows_use and len(token.key) > 3 and token.key not in ("code", "test", "tests", "this")
            is_a_name = token.kind is TokenKind.CODE or is_offered or is_path(token)
            found += [token.text] if is_a_name and not banned.overlaps(prose.span_of(token)) else []
    return tuple(found)


def _may_offer(sentence: Prose, statement: Statement, thing: Thing) -> bool:
    """False for a sentence that only tells of something else: "Prices are in `a.py`", "See `a.py` for prices"."""
    if sentence.span.overlaps(statement.sentence.span) or name_stems(thing.text) & name_stems(sentence.text):
        return True
    return leans_on_the_last(sentence) or any(map(_names_a_way, reader.read(sentence)))


def _names_a_way(clause: Clause) -> bool:
    """ "Use `x`", "log through `x`", "`x` wraps it"."""
    is_an_order = clause.modality is not Modality.FACT and clause.does("write", "choose", "allow", "light")
    is_the_doer = any(each.has("code") for each in clause.having(Role.SUBJECT))
    is_a_means = any(each.stance is Stance.INVOLVED and each.role is not Role.PLACE for each in clause.phrases)
    return is_an_order or is_the_doer or is_a_means or clause.does("use") or clause.has("instead", "only")


@cache
def _constructs() -> dict[str, str]:
    return {
        phrase.lower().strip("`"): name
        for name in WORDS.table("constructs")
        for phrase in WORDS.raw(f"constructs.{name}")
    }
