"""Edits that take an import or a dependency out, and leave the file well formed."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.engine.finding import Fix
from stilltrue.repo.code import Import, Source
from stilltrue.repo.manifests import Dependency, parse_manifest
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file


def remove_imports(source: Source, items: Sequence[Import]) -> Iterator[Fix]:
    """Only while nothing in the file uses what they bring in."""
    edits = [edit for item in items if (edit := import_removal(source, item))]
    uses = (span for item in items for name in _names_from(source, item) for span in source.places_of(name))
    is_unused = all(any(edit.span.covers(span) for edit in edits) for span in uses)
    if len(edits) == len(items) and is_unused and still_parses(edits):
        yield Fix(f"Remove the import of {items[0].module}", tuple(edits))


def _names_from(source: Source, item: Import) -> list[str]:
    """With no binding, as in Go or in Python's `import a.b`, the code calls it by a word of the statement."""
    words = re.findall(r"[\w$]+", source.document.slice(item.statement))
    return [binding.local for binding in item.bindings] or words


def import_removal(source: Source, item: Import) -> Edit | None:
    """None unless the import has its lines to itself."""
    if any(other.statement == item.statement and other != item for other in source.imports):
        return None
    lines = source.document.whole_lines(item.statement)
    around = source.bare[lines.start : item.statement.start] + source.bare[item.statement.end : lines.end]
    indented = source.language.name == "python" and lines.start != item.statement.start
    if indented or not set(around.replace(";", " ").split()) <= {"const", "let", "var", "import"}:
        return None
    return Edit(source.document, lines, "")


def still_parses(edits: Sequence[Edit]) -> bool:
    return all((source := Source.of(change.after)) and source.parses for change in by_file(edits))


def remove_dependency(dependencies: Sequence[Dependency]) -> Iterator[Fix]:
    for dependency in dependencies:
        document = dependency.name_at.document
        others = [each.key for each in parse_manifest(document).dependencies if each.name_at != dependency.name_at]
        for edits in _line_removals(document, document.whole_lines(dependency.name_at.span)):
            after = parse_manifest(by_file(edits)[0].after)
            if after.parsed and [each.key for each in after.dependencies] == others:
                yield Fix(f"Remove {dependency.name} from {document.path}", edits)
                break


def _line_removals(document: Document, line: Span) -> Iterator[tuple[Edit, ...]]:
    """The line alone; then, for the last member of a JSON object, with the comma before it."""
    if document.slice(line).lstrip().startswith("<artifactId"):
        start, end = document.text.rfind("<dependency>", 0, line.start), document.text.find("</dependency>", line.start)
        line = document.whole_lines(Span(max(start, 0), max(end, line.start) + 1))
    elif document.path.endswith(".json") and not document.slice(line).rstrip(", \t\r\n").endswith('"'):
        return
    removal = Edit(document, line, "")
    yield (removal,)
    before = document.text[: line.start].rstrip()
    if before.endswith(","):
        yield Edit(document, Span(len(before) - 1, len(before)), ""), removal
