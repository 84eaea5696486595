"""Paths that an entry relies on: in code spans, in links, bare, in shell commands and in tree drawings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.model import Claim
from stilltrue.claims.passing import as_meant, naming_statements
from stilltrue.claims.paths import PATH, files_in, files_in_a_command, has_an_ending, literal_head
from stilltrue.claims.references import (
    LinkReference,
    PathReference,
    Reference,
    lines_of,
    relies_on,
    relying_blocks,
    relying_passages,
    relying_statements,
)
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import tense
from stilltrue.notes.front_matter import expand_braces
from stilltrue.notes.imports import marked_in
from stilltrue.notes.links import is_keyed_by_its_text
from stilltrue.notes.model import Entry, Part, Passage, Role, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_TREE_LINE = re.compile(
    r"(?P<lines>(?:[\s│├└─┬┃┣┗━|]|[+`\\](?=-)|-(?=[- ]))*)(?:[📁📂📄] ?)?(?P<name>[^\s#←→—]+)(?P<remark>.*)"
)
_TEXT = (".md", ".mdc", ".markdown", ".txt")  # `@shop/ui` and `@dana.lee` are a package and a person
_BEFORE_ANCHOR = re.compile(r"(?:&#|[^#?])+")
_BRANCH = re.compile(r"[├└┣┗]|[|+`\\]--")


@dataclass(frozen=True, eq=False, kw_only=True)
class HeadingReference(Reference):
    page: str  # empty for the note itself
    anchor: str

    summary = "paths"


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    yield from _imports(entry) if entry.note.hops else ()
    for statement in relying_statements(entry):
        yield from _in_links(statement)
        yield from _headings(statement)
        yield from _under_globs(statement)
    for statement in naming_statements(entry):
        disowned: set[str] = set()  # "there is no `x/`: `ls x` fails"
        for path, span in files_in(statement.sentence):
            # discord.py and Chart.js are packages.
            if not (_only_names_a_link(statement, span) or vocabulary.named(path) or path.rstrip("/") in disowned):
                found = list(as_meant(PathReference(**statement.at(span), path=path), statement))
                disowned.update(() if found else [path.rstrip("/")])
                yield from found
    for block in relying_blocks(entry) if entry.note.role is not Role.LOG else ():
        yield from _in_block(entry, block)
    for passage in (each for each in relying_passages(entry) if each.part is Part.NAMES and each.shape is Shape.VALUE):
        for path, span in files_in(passage.body):
            yield PathReference(entry=entry, span=span, sentence=passage.body, path=path)


def _under_globs(statement: Statement) -> Iterator[PathReference]:
    """`src/jobs/*.ts` relies on `src/jobs/`."""
    sentence = statement.sentence
    for token in sentence.tokens if "/*" in sentence.text else ():
        head, start = literal_head(token.text), sentence.inner_span(token).start
        is_a_glob = token.kind is TokenKind.CODE and token.text[len(head) :].startswith("*") and head.count("/") > 1
        if is_a_glob and PATH.fullmatch(head) and relies_on(statement, span := Span(start, start + len(head))):
            yield PathReference(**statement.at(span), path=head)


def _imports(entry: Entry) -> Iterator[PathReference]:
    """The agent expands these by itself. It looks for them beside the note alone, and says nothing if they fail."""
    for passage in entry.passages:
        for each in marked_in(entry.note, passage):
            path, is_text = each.beside(entry.note), each.written.lower().endswith(_TEXT)
            if is_text and not (each.written.startswith("~") or path.startswith(("/", "../"))):
                sentence = next((one for one in passage.prose.sentences if one.span.overlaps(each.span)), passage.prose)
                yield PathReference(entry=entry, span=each.span, sentence=sentence, path=path, is_link=True)


def _in_links(statement: Statement) -> Iterator[PathReference]:
    for link in statement.passage.links:
        target = link.target.partition("#")[0].partition("?")[0]
        is_local = target and ":" not in target and not target.startswith("//")
        if is_local and link.label.overlaps(statement.sentence.span) and relies_on(statement, link.label):
            written = _BEFORE_ANCHOR.match(statement.entry.document.text, *link.span)
            if written:
                yield LinkReference(**statement.at(Span(*written.span())), path=unquote(target), link_at=link.label)


def _headings(statement: Statement) -> Iterator[HeadingReference]:
    document = statement.entry.document
    for link in statement.passage.links:
        page, _, anchor = link.target.partition("#")
        is_markdown = not page or (page.lower().endswith(".md") and ":" not in page)
        is_inline = link.label.covers(link.span) and document.slice(link.span).endswith(f"#{anchor}")
        if anchor and is_markdown and is_inline and statement.sentence.span.holds(link.label.start + 1):
            span = Span(link.span.end - len(anchor), link.span.end)
            yield HeadingReference(**statement.at(span), page=unquote(page), anchor=unquote(anchor))


def _only_names_a_link(statement: Statement, span: Span) -> bool:
    """True in the text of a link to the web, and in text that is the key of its link's definition."""
    return any(
        "://" in link.target or is_keyed_by_its_text(statement.entry.document.slice(link.label))
        for link in statement.passage.links
        if link.label.covers(span)
    )


def _in_block(entry: Entry, block: Passage) -> Iterator[PathReference]:
    lines = lines_of(block)
    is_plain = not block.language or block.language in WORDS["plain_languages"]
    folders = sum(line.text.split()[0].endswith("/") for line in lines if line.text.strip())
    if _BRANCH.search(block.prose.text) or (is_plain and folders and len(lines) > 2):
        yield from _in_drawing(entry, lines)
    elif is_plain or block.language in WORDS["shell_languages"]:
        for line in (line.cut(0) for line in lines):
            is_told = not (line.text.startswith("#") or GRAMMAR["reference.before"].within(line.keys))
            find = files_in if is_plain else files_in_a_command
            for path, span in find(Prose(line.text.partition(" #")[0], line.start)):
                if is_told and tense(line) is Tense.PRESENT:
                    # Without an ending it may be a branch, an image or a package.
                    hedges = Doubt.IN_PASSING.when(not (has_an_ending(path) or path.endswith("/")))
                    yield PathReference(entry=entry, span=span, sentence=line, path=path, hedges=hedges)


def _in_drawing(entry: Entry, lines: list[Prose]) -> Iterator[PathReference]:
    above: list[tuple[int, str]] = []  # each open folder's column and path
    roots = sum(not (line.text[0].isspace() or line.text[0] in "│|" or _BRANCH.search(line.text)) for line in lines)
    for line in lines:
        match = _TREE_LINE.match(line.text)
        if match is None:
            continue
        name, column = match["name"].rstrip(","), match.start("name")
        has_a_branch = _BRANCH.search(match["lines"])
        is_name = PATH.fullmatch(name) and (has_a_branch or "/" in name or has_an_ending(name))
        if not (is_name or has_a_branch):
            continue
        above = [each for each in above if each[0] < column]
        folder = above[-1][1] if above else ""
        above.append((column, f"{folder}{name.rstrip('/')}/".removeprefix("./")))
        is_to_come = tense(Prose(match["remark"].strip(" #"))) is Tense.UNREAL
        if is_name and name.strip(".") and not (is_to_come or GRAMMAR["reference.removal"].within(line.keys)):
            span, sentence = line.cut(column, column + len(name)).span, line.cut(column)
            for path in expand_braces(folder + name):
                yield PathReference(
                    entry=entry, span=span, sentence=sentence, path=path, drawn_under=folder, drawn_root=roots == 1
                )
