"""What code must not hold: "never call `eval()`", "no default exports", "keep it synchronous"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from stilltrue.claims.conventions import WORDS, BansCode, BansConstruct, BansImport, CodeBan, Force
from stilltrue.claims.grammar import Statement, Tense, assertions, clauses, segment_start, segment_stop, tense
from stilltrue.claims.prohibitions import (
    Frame,
    all_known,
    forbidding,
    force_of,
    has_unplaced_exception,
    is_general,
    placed,
)
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import is_path
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as GRAMMAR
from stilltrue.notes.model import Entry
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, Token, TokenKind
from stilltrue.text.words import Phrases

_CALL = re.compile(r"\.?[\w$]+(?:(?:\.|::)[\w$]+)*!?(?P<brackets>\((?:\.\.\.|…)?\)?)?")
_FRAGMENT = re.compile(
    r"(?://|#) ?[\w@].*|@[\w-]+|eslint-disable[\w-]*|\w+ ?(?:=|: ) ?\w+|(?:new|as) \w+(?:\(\))?|[\w.]+\(.+\)"
)
_MODULE = re.compile(r"[@\w.][\w./:@*-]*")
_FILE = re.compile(r"^\.env|\.(?:json|ya?ml|toml|md|txt|lock|sh|cfg|ini|sql|css|html|csv|db|exe|com|io|org)$")
_JOINERS = frozenset({",", "or", "and", "nor", "/", "&"})


class _Thing(NamedTuple):
    first: int
    stop: int
    text: str
    construct: str | None


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[CodeBan]:
    for statement in assertions(entry):
        if not _may_forbid(statement):
            continue
        read_already = set()
        for clause in clauses(statement.sentence):
            if _is_limited(statement.sentence, clause) or (
                tense(clause) is not Tense.PRESENT
                and not _is_only_a_ban(clause)
                and not WORDS["decided"].at(clause.keys)
            ):
                continue
            for claim in (*_bans(statement, clause, vocabulary), *_demands(statement, clause)):
                if claim.summary not in read_already:
                    read_already.add(claim.summary)
                    yield claim


def _may_forbid(statement: Statement) -> bool:
    keys = statement.sentence.keys
    if GRAMMAR["conditions"].at(keys) or keys[:1] in (("when",), ("while",), ("during",)) or keys[-1:] == ("?",):
        return False
    return _cues().within(keys) or statement.forbids


def _is_limited(sentence: Prose, clause: Prose) -> bool:
    """True for the ban of "no classes where a function will do". "Where possible" only softens it."""
    after = sentence.cut(clause.span.end - sentence.start).keys
    return clause.keys[-1] != "," and WORDS["limiting_clauses"].at(after) > WORDS["preferences"].at(after)


def _is_only_a_ban(clause: Prose) -> bool:
    """ "Never use `x` (it was removed in v3)" is in force, whatever its aside says."""
    head = clause.between(0, segment_stop(clause.keys, 0))
    return bool(head) and WORDS["negations"].within(head.keys) and tense(head) is Tense.PRESENT


def _bans(statement: Statement, clause: Prose, vocabulary: Vocabulary) -> Iterator[CodeBan]:
    for run in _runs(clause):
        frame = Frame(statement, clause, run[0].first, _past_kinds(clause, run[-1].stop))
        scope = forbidding(frame)
        if scope is None or has_unplaced_exception(frame, scope):
            continue
        for thing in run:
            if claim := _claim(frame, thing, scope, vocabulary):
                yield claim


def _claim(frame: Frame, thing: _Thing, scope: Scope, vocabulary: Vocabulary) -> CodeBan | None:
    clause, statement, text = frame.clause, frame.statement, thing.text
    span = clause.span_of(clause.tokens[thing.first], clause.tokens[thing.stop - 1])
    if thing.construct:
        return _construct_ban(frame, thing.construct, span, scope)
    head = re.findall(r"[\w-]+", text.lower())[:1]
    is_well_known = bool(head) and head[0] in WORDS["well_known"]
    force = force_of(frame, could_be_local=not is_well_known and not scope.paths)
    entry, sentence, providers = statement.entry, statement.sentence, _providers(frame)
    if WORDS["naming"].within(clause.keys[: frame.first]):
        return None
    # "No `retry_count`" says that something lacks it.
    if frame.opening.keys == ("no",) and not (is_well_known or is_general(statement)):
        return None
    importing = WORDS["importing"].within(clause.keys)
    if not importing and (literal := _literal(frame, text, vocabulary)):
        if literal.strip(".()") in WORDS["rust_methods"]:
            scope = replace(scope, languages=frozenset({"rust"}))
        return BansCode(
            entry=entry, span=span, sentence=sentence, scope=scope, force=force, providers=providers, literal=literal
        )
    is_package = "use" in frame.opening.keys and text.islower() and not is_path(clause.tokens[thing.first])
    if (importing or is_package) and _MODULE.fullmatch(text) and not _FILE.search(text) and not vocabulary.named(text):
        return BansImport(
            entry=entry, span=span, sentence=sentence, scope=scope, force=force, providers=providers, module=text
        )
    return None


def _construct_ban(frame: Frame, construct: str, span: Span, scope: Scope) -> BansConstruct:
    statement = frame.statement
    if construct == "any" and scope.languages.isdisjoint(("typescript", "python", "go")):
        spelt = statement.entry.document.slice(span)
        languages = (
            {"python"} if "Any" in spelt else {"go"} if "{" in spelt else {"typescript", "vue", "svelte", "astro"}
        )
        scope = replace(scope, languages=frozenset(languages))
    is_widespread = construct in WORDS["kinds_of_construct.widespread"]
    return BansConstruct(
        entry=statement.entry,
        span=span,
        sentence=statement.sentence,
        scope=scope,
        force=force_of(frame, could_be_local=is_widespread and not scope.paths),
        construct=construct,
        called=WORDS.raw(f"constructs.{construct}")[0],
    )


def _literal(frame: Frame, text: str, vocabulary: Vocabulary) -> str | None:
    """What to look for in code. None for a package, a path, a command or a mere word."""
    if re.fullmatch(r"[\w.]+\.\*", text):
        return text.removesuffix("*")
    text = text.replace("console.logs", "console.log")
    call = _CALL.fullmatch(text)
    if call is None:
        return text if _FRAGMENT.fullmatch(text) and not _is_scoped_package(text, vocabulary) else None
    name = text.removesuffix(call["brackets"] or "")
    if name.lstrip(".") in WORDS["rust_methods"]:
        return f".{name.lstrip('.')}()"
    is_direct_use = name in WORDS["free_functions"] and (not vocabulary.named(name) or "directly" in frame.clause.keys)
    if call["brackets"] or is_direct_use or ("." not in name and WORDS["calling"].within(frame.clause.keys)):
        return f"{name}()"
    if _FILE.search(name) or is_path(Token(TokenKind.CODE, name, "", 0, 0)) or vocabulary.named(name):
        return None
    # A plain identifier that loses to another is a matter of names.
    loses_to_another = frame.opening.keys[-1:] in (("not",), ("never",), ("of",), ("than",)) and frame.first > 1
    is_compound = bool(re.search(r"[a-z][A-Z]|\w_\w", name)) and (
        name.lower() in WORDS["well_known"] or not loses_to_another
    )
    return name if is_compound or re.search(r"[.!:]", name) or name in WORDS["keywords"] else None


def _is_scoped_package(text: str, vocabulary: Vocabulary) -> bool:
    return text.startswith("@") and vocabulary.named(text) is not None


def _providers(frame: Frame) -> tuple[str, ...]:
    """The other code, paths and nouns after "use" that the passage names."""
    banned = frame.clause.between(frame.first, frame.stop).span
    prose = frame.statement.passage.prose
    found = []
    for index, token in enumerate(prose.tokens):
        is_offered = token.kind is TokenKind.WORD and not {"use", "through", "via"}.isdisjoint(
            prose.keys[max(0, index - 3) : index]
        )
        if (token.kind is TokenKind.CODE or is_offered or is_path(token)) and not banned.overlaps(prose.span_of(token)):
            found.append(token.text)
    return tuple(text for text in found if text.lower() not in WORDS["subjects"])


def _demands(statement: Statement, clause: Prose) -> Iterator[BansConstruct]:
    """ "Named exports only", "the code stays synchronous"."""
    keys = clause.keys
    for construct in WORDS.table("opposites"):
        for first, stop in WORDS[f"opposites.{construct}"].spans(keys):
            frame = Frame(statement, clause, first, stop)
            start, end = segment_start(keys, first), segment_stop(keys, stop)
            end = next(
                (i for i in range(stop, end) if keys[i] in ("and", "with") or GRAMMAR["exceptions"].at(keys, i)), end
            )
            start = next((i + 1 for i in range(first - 1, start, -1) if keys[i] == "and"), start)
            around = (clause.between(start, first), clause.between(stop, end))
            general = (WORDS["insisting"], WORDS["around_a_demand"], WORDS["subjects"], WORDS["tails"])
            if statement.forbids or not all(all_known(words, *general, WORDS["parts"]) for words in around):
                continue
            insists = WORDS["insisting"].within(keys[start:end]) or keys[first].endswith("-only")
            is_whole = all(all_known(words, *general) for words in around)
            scope = placed(frame)
            if (insists or _is_a_choice(frame, start, end)) and not has_unplaced_exception(frame, scope):
                claim = _construct_ban(frame, construct, clause.between(first, stop).span, scope)
                yield (
                    claim
                    if insists and is_whole
                    else replace(claim, force=max(claim.force, Force.SOFT if is_whole else Force.VAGUE))
                )


def _is_a_choice(frame: Frame, start: int, end: int) -> bool:
    """ "Use named exports", "Concurrency: synchronous". A bare "sync" is as often a verb or a feature."""
    keys, statement = frame.clause.keys, frame.statement
    if keys[frame.first] in ("sync", "blocking") and not (
        statement.label
        and WORDS["general_topics"].within(statement.label.keys)
        and not statement.label.span.overlaps(frame.clause.between(frame.first, frame.stop).span)
    ):
        return False
    is_fragment = start == frame.first and (statement.label is not None or statement.in_title or frame.first == 0)
    return is_fragment or WORDS["choosing"].within(keys[start:end]) or keys[frame.first - 1] == "is"


def _runs(clause: Prose) -> Iterator[list[_Thing]]:
    """Things that one cue governs together: "`a`, `b` or `c`"."""
    run: list[_Thing] = []
    for thing in _things(clause):
        between = clause.keys[_past_kinds(clause, run[-1].stop) : thing.first] if run else ()
        if run and not (between and _JOINERS.issuperset(between)):
            yield run
            run = []
        run.append(thing)
    if run:
        yield run


def _things(clause: Prose) -> Iterator[_Thing]:
    index, keys = 0, clause.keys
    while index < len(keys):
        token, length = clause.tokens[index], 1
        if token.kind is TokenKind.CODE:
            yield _Thing(index, index + 1, token.text, _constructs().get(token.text.lower()))
        elif found := _construct_in_words(keys, index):
            construct, length = found
            yield _Thing(index, index + length, token.text, construct)
        elif token.kind is TokenKind.WORD and keys[index + 1 : index + 3] == ("(", ")"):
            length = 3
            yield _Thing(index, index + length, f"{token.text}()", _constructs().get(f"{token.key}()"))
        elif _is_bare_code(token, keys[index + 1 : index + 2]):
            yield _Thing(index, index + 1, token.text, None)
        index += length


def _construct_in_words(keys: tuple[str, ...], index: int) -> tuple[str, int] | None:
    construct, length = WORDS.which("constructs", keys, index)
    if length == 1 and keys[index] in WORDS["kinds_of_construct.only_as_code"]:
        return None
    if (
        keys[index] == "any"
        and keys[index - 1 : index] in (("no",), ("use",))
        and segment_stop(keys, index) == index + 1
    ):
        return "any", 1
    # "As any" and "except:" are English too.
    return (construct, length) if construct and keys[index] not in ("as", ":", "except") else None


def _is_bare_code(token: Token, following: tuple[str, ...]) -> bool:
    """`console.log`, "print statements" and "unwrap" need no backticks. Nor does a path."""
    head, dot, _ = token.key.lstrip("@.").partition(".")
    if is_path(token):
        return True
    names_a_kind = bool(following) and following[0] in ("statements", "calls")
    return head in WORDS["well_known"] and bool(
        dot or names_a_kind or head in ("unwrap", "eval") or token.key[0] == "@"
    )


def _past_kinds(clause: Prose, index: int) -> int:
    return index + WORDS["kinds"].at(clause.keys, index)


@cache
def _constructs() -> dict[str, str]:
    return {
        phrase.lower().strip("`"): name
        for name in WORDS.table("constructs")
        for phrase in WORDS.raw(f"constructs.{name}")
    }


@cache
def _cues() -> Phrases:
    lists = (
        "negations",
        "banned",
        "passed_over",
        "insisting",
        *(f"opposites.{name}" for name in WORDS.table("opposites")),
    )
    return Phrases(phrase for name in lists for phrase in WORDS.raw(name))
