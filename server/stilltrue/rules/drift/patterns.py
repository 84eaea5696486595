"""Banned constructs, calls and other pieces of code."""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.conventions import BansCode, BansConstruct, BansPattern
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source, SymbolKind, whole_word
from stilltrue.repo.code.blanking import blank
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.syntax_patterns import anchor_of, pattern_places
from stilltrue.rules.drift.banned import places_against
from stilltrue.rules.drift.ground import WORDS, governs, speaks_of
from stilltrue.rules.drift.literals import anchor, code_places, text_places, uses_of, words_in
from stilltrue.rules.drift.reporting import Breach
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.languages import language_of

_QUOTES_OR_COMMENT = re.compile(r"""["'`]|^(?://|#|/\*)""")
_IMPORTING = re.compile(r"(?:import|from|require)\b")
_INDENTED_IMPORT = re.compile(r"\n[ \t]+(?:from |import |use |.*\brequire\b)")
_STATIC_IMPORT = re.compile(r"(?:from|import|use) |.*\brequire\b")
# Orders to a compiler or a linter, which stand in comments.
_DIRECTIVE = re.compile(r"@ts-|eslint-|biome-ignore|prettier-ignore|noqa|type: ?ignore|nolint")
# React has no other way to write an error boundary.
_ERROR_BOUNDARY = ("componentDidCatch", "getDerivedStateFromError")
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_COMMENTS = {"hash": r"(?<!\S)#.*", "dashes": r"--.*|(?s:/\*.*?\*/)", "none": r"(?s:/\*.*?\*/|<!--.*?-->)"}
_SLASHES = r"//.*|(?s:/\*.*?\*/)"


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    code = snapshot.repo.code
    for construct in snapshot.ledger.claims(BansConstruct):
        find, where = partial(_construct_places, construct.construct), partial(_is_meant, snapshot, construct)
        for places in places_against(snapshot, construct, _words_of(construct.construct) or [""], find, where):
            yield Breach(
                claim=construct,
                cause=construct.construct,
                places=places,
                what=f"This is {construct.called}",
                remedy="Rewrite it",
            )
    for claim in snapshot.ledger.claims(BansCode):
        likely = set(code.paths).intersection(*map(code.corpus.naming, words_in(claim.literal)))
        found = places_against(snapshot, claim, [""], partial(_code_places, claim), likely.__contains__)
        for places in (*found, *(_in_other_languages(snapshot, claim) if claim.is_exact else ())):
            cause = claim.literal.removesuffix("()")
            homes = ", ".join(f"`{path}`" for path in claim.only_in)
            what = f"This uses `{claim.literal}`" + (f" outside {homes}" if homes else "")
            yield Breach(
                claim=claim, cause=cause, places=places, what=what, remedy="Move it" if homes else "Rewrite it"
            )
    for ban in snapshot.ledger.claims(BansPattern):
        for places in places_against(snapshot, ban, [anchor_of(ban.pattern)], partial(_pattern_places, ban.pattern)):
            what = f"This matches `{ban.pattern}`"
            yield Breach(claim=ban, cause=ban.pattern, places=places, what=what, remedy="Rewrite it")


def places_in(snapshot: Snapshot, claim: BansCode | BansConstruct, source: Source) -> list[Span]:
    """Where one piece of code goes against a ban, whatever the rest of the project holds."""
    if not governs(claim, source.path):
        return []
    if isinstance(claim, BansCode):
        return _code_places(claim, source)
    return _construct_places(claim.construct, source) if _is_meant(snapshot, claim, source.path) else []


def _is_meant(snapshot: Snapshot, claim: BansConstruct, path: str) -> bool:
    if claim.construct in WORDS["asked_for_by_tools"] and _is_read_by_a_tool(snapshot, path):
        return False
    return not claim.is_widespread or speaks_of(snapshot, claim, path)


def _is_read_by_a_tool(snapshot: Snapshot, path: str) -> bool:
    """A config file, a story or a framework's route has to export what its reader expects."""
    if (
        ".config." in path.replace("-", ".")
        or "/." in f"/{path}"
        or ".stories." in path
        or path.endswith((".cjs", ".d.ts", ".vue"))
    ):
        return True
    *folders, name = path.split("/")
    is_route = (
        "pages" in folders
        or "routes" in folders
        or ("app" in folders and name.partition(".")[0] in WORDS["route_files"])
    )
    lexicon, declared = snapshot.vocabulary.lexicon, snapshot.repo.manifests.dependencies
    technologies = (lexicon.for_package(*each.key) for each in declared)
    return is_route and any(each and each.job in ("app framework", "mobile framework") for each in technologies)


def _words_of(construct: str) -> list[str]:
    return WORDS.raw(f"construct_words.{construct}") if construct in WORDS.table("construct_words") else []


def _construct_places(construct: str, source: Source) -> list[Span]:
    if (words := _words_of(construct)) and not any(any(source.likely_places_of(word)) for word in words):
        return []  # without parsing the file
    if construct == "commonjs" and "createRequire" in source.identifiers:
        return []
    if construct == "class-component" and not source.identifiers.isdisjoint(_ERROR_BOUNDARY):
        return []
    is_local = construct == "local-import"
    return _first_lines(
        source, _local_imports(source) if is_local else source.captures("constructs").get(construct, [])
    )


def _local_imports(source: Source) -> list[Span]:
    """`import("x")` and `import_module("x")` are how code is loaded late on purpose."""
    if not _INDENTED_IMPORT.search(source.document.text):
        return []  # without parsing the file
    bodies = [each.whole for each in source.definitions if each.kind in (SymbolKind.FUNCTION, SymbolKind.METHOD)]
    inside = {item.statement for item in source.imports if any(body.covers(item.statement) for body in bodies)}
    return sorted(span for span in inside if _STATIC_IMPORT.match(source.document.slice(span)))


def _pattern_places(pattern: str, source: Source) -> list[Span]:
    return _first_lines(source, pattern_places(pattern, source))


def _first_lines(source: Source, places: list[Span]) -> list[Span]:
    """Of a whole statement, the first line is enough."""
    return [
        Span(start, min(end, source.document.line_span(source.document.line_of(start)).end)) for start, end in places
    ]


def _code_places(claim: BansCode, source: Source) -> list[Span]:
    literal, document = claim.literal, source.document
    module, _, member = literal.removesuffix("()").rpartition(".")
    is_importable = claim.is_exact or (module and _may_import(document, module))
    if not is_importable and not code_places(document.text, literal, as_member=True):
        return []  # without parsing the file
    if _DIRECTIVE.match(literal):
        opened = ((span, re.match(r"[/#*\s]*", document.slice(span))) for span in source.comments)
        starts = {span.start + opener.end() for span, opener in opened if opener}
        return [span for span in code_places(document.text, literal) if span.start in starts]
    if _QUOTES_OR_COMMENT.search(literal):
        return text_places(document, literal, [*source.comments, *source.strings])
    as_member = not claim.is_free_function
    places = (
        code_places(source.bare, literal, as_member=as_member)
        if claim.is_exact
        else uses_of(source, literal, as_member=as_member)
    )
    for item in source.imports:
        if claim.is_exact and f"{item.module}/".startswith(f"{literal}/"):
            places.append(item.span)
        elif module and item.module.removeprefix("node:") == module:
            # `from time import sleep`, `import time as clock`.
            for binding in item.bindings:
                if binding.name in (member, module):
                    local = binding.local if binding.name == member else f"{binding.local}.{member}"
                    places += code_places(source.bare, local + literal.removeprefix(f"{module}.{member}"))
    return sorted(set(places))


def _may_import(document: Document, module: str) -> bool:
    text = document.text
    places = (found.start() for found in re.finditer(whole_word(module), text))
    return any(_IMPORTING.search(text, text.rfind("\n", 0, at) + 1, at) for at in places)


def _in_other_languages(snapshot: Snapshot, claim: BansCode) -> Iterator[list[Location]]:
    """Data and prose are searched only where the check comment's `in` names them by their ending."""
    code = snapshot.repo.code
    for path in code.own_paths:
        language = language_of(path)
        is_code = language is not None and language not in ("markdown", "json", "yaml")
        is_named = any(pattern.endswith(path[path.rfind(".") :]) for pattern in claim.scope.paths)
        if language_for(path) or not (is_code or is_named) or not governs(claim, path) or snapshot.note(path):
            continue
        document = code.own_document(path)
        if document and anchor(claim.literal) in document.text and (places := _unparsed_places(claim, document)):
            yield [document.at(span) for span in places]


def _unparsed_places(claim: BansCode, document: Document) -> list[Span]:
    style = WORDS.which_exactly("comments", (language_of(document.path) or "",))
    hidden = [
        Span(*found.span()) for found in re.finditer(f"{_STRING}|{_COMMENTS.get(style or '', _SLASHES)}", document.text)
    ]
    if _QUOTES_OR_COMMENT.search(claim.literal):
        return text_places(document, claim.literal, hidden)
    return code_places(blank(document.text, hidden), claim.literal, as_member=True)
