"""Paths that an entry relies on: in code spans, in links, bare, in shell commands and in tree drawings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from stilltrue.claims.model import Claim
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
from stilltrue.notes.links import is_keyed_by_its_text
from stilltrue.notes.model import Entry, Part, Passage, Role, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import CJK, Prose, TokenKind
from stilltrue.text.recent import recent
from stilltrue.text.spelling import is_spaced_path

_SEGMENT = r"(?:[\w.@+$\[\]-]|\([\w-]+\)(?=/)|\{[\w.-]*,[\w,.-]+\})+"
# What stands around a path rules out URLs, routes, home folders, globs and placeholders. `/src/a.ts` is from the root.
# A plain word is turned down at once, for speed.
_PATH = re.compile(
    rf"(?<![^\s`\"'(=,;|{CJK}，（：、])(?![a-z]++ )(?<!\S\()(?:@|(?<=`)/(?=[^`\s]+/[^`\s]*\.\w+`))?(?P<path>{_SEGMENT}(?:[/\\]{_SEGMENT})*[/\\]?)(?![\w*<{{/\\-]|://)",
    re.ASCII,
)
_FILE_NAME = re.compile(r".*[\w\]}]\.[A-Za-z][A-Za-z0-9]{0,9}|\.[a-z][\w.-]+")
_TREE_LINE = re.compile(
    r"(?P<lines>(?:[\s│├└─┬┃┣┗━|]|[+`\\](?=-)|-(?=[- ]))*)(?:[📁📂📄] ?)?(?P<name>[^\s#←→—]+)(?P<remark>.*)"
)
_BEFORE_ANCHOR = re.compile(r"(?:&#|[^#?])+")
_BRANCH = re.compile(r"[├└┣┗]|[|+`\\]--")


@dataclass(frozen=True, eq=False, kw_only=True)
class HeadingReference(Reference):
    page: str  # empty for the note itself
    anchor: str

    summary = "paths"


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry):
        yield from _in_links(statement)
        yield from _headings(statement)
        disowned = set()  # "there is no `x/`: `ls x` fails"
        for path, span in paths_in(statement.sentence):
            # discord.py and Chart.js are packages.
            if _only_names_a_link(statement, span) or vocabulary.named(path):
                continue
            if path.rstrip("/") in disowned or not relies_on(statement, span):
                disowned.add(path.rstrip("/"))
            else:
                yield PathReference(entry=entry, span=span, sentence=statement.sentence, path=path)
    for block in relying_blocks(entry) if entry.note.role is not Role.LOG else ():
        yield from _in_block(entry, block)
    for passage in (each for each in relying_passages(entry) if each.part is Part.NAMES and each.shape is Shape.VALUE):
        for path, span in paths_in(passage.body):
            yield PathReference(entry=entry, span=span, sentence=passage.body, path=path)


def paths_in(prose: Prose) -> Iterator[tuple[str, Span]]:
    """What is spelt like a file or a folder. Most of these are something else, which only the repository can tell."""
    found = _paths_in(prose.text) if "." in prose.text or "/" in prose.text else ()
    return ((path, span.moved(prose.start)) for path, span in found)


@recent
def _paths_in(text: str) -> list[tuple[str, Span]]:
    prose = Prose(text)
    code = [token for token in prose.tokens if token.kind is TokenKind.CODE]
    spaced = [token for token in code if is_spaced_path(token.text)]
    found = [(token.text, prose.inner_span(token)) for token in spaced]
    for match in _PATH.finditer(text):
        written, start = match["path"].rstrip("."), match.start()
        if written.isalnum() or any(token.start <= start < token.end for token in spaced):
            continue
        in_code = any(Span(token.start, token.end).holds(start) for token in code)
        path = written.replace("\\", "/") if in_code and "\\_" not in written else written
        is_file = _FILE_NAME.fullmatch(path.rpartition("/")[2])
        is_a_branch = path.startswith(("origin/", "upstream/")) and path.count("/") == 1
        if "\\" not in path and (is_file or path.endswith("/") or (in_code and "/" in path and not is_a_branch)):
            span = Span(match.start("path"), match.start("path") + len(written))
            found += ((each, span) for each in expand_braces(path))
    return found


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
            for path, span in paths_in(Prose(line.text.partition(" #")[0], line.start)):
                if is_told and tense(line) is Tense.PRESENT:
                    yield PathReference(entry=entry, span=span, sentence=line, path=path)


def _in_drawing(entry: Entry, lines: list[Prose]) -> Iterator[PathReference]:
    above: list[tuple[int, str]] = []  # each open folder's column and path
    roots = sum(not (line.text[0].isspace() or line.text[0] in "│|" or _BRANCH.search(line.text)) for line in lines)
    for line in lines:
        match = _TREE_LINE.match(line.text)
        if match is None:
            continue
        name, column = match["name"].rstrip(","), match.start("name")
        has_a_branch = _BRANCH.search(match["lines"])
        is_name = _PATH.fullmatch(name) and (has_a_branch or "/" in name or _FILE_NAME.fullmatch(name))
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
