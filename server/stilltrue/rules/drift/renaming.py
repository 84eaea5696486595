"""Edits that put the canonical name in a near miss's place, with the imports that it then needs."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Aspect, Style
from stilltrue.engine.finding import Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Binding, Import, Source, SymbolKind
from stilltrue.repo.code.modules import import_line, leads_to
from stilltrue.rules.drift.canon import Symbol
from stilltrue.rules.drift.equivalence import is_copy, is_decorated, is_exported, leaves_no_use
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.near_names import NearName
from stilltrue.rules.drift.removal import import_removal, still_parses
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit

_DECLARING = {"export", "const", "let", "var", "type", "pub"}
_SPELT = {"single": "'", "double": '"', "always": ";", "never": ""}
_PREAMBLE = re.compile(r"""(?:\s*["']use \w+["'];?[ \t]*(?:\r\n|\r|\n))*""")


def use_canonical(snapshot: Snapshot, near: NearName, source: Source) -> Iterator[Fix]:
    """At a use, this mends one file. At a definition it mends them all, and the duplicate goes. A rename is whole."""
    canonical = near.likeness.claim.name
    is_whole = any(symbol.source is source or near.home is None for symbol in near.definitions)
    title = f"Use {canonical}"
    if is_whole:
        title = f"Use {canonical} and remove this {near.name}" if near.home else f"Rename {near.name} to {canonical}"
    sources = list(near.places) if is_whole else [source]
    if not _means_the_same(near, sources):
        return
    per_file = [_edits(snapshot, near, each) for each in sources]
    edits = tuple(edit for listed in per_file for edit in listed or ())
    is_sound = None not in per_file and edits and still_parses(edits)
    if is_sound and (not is_whole or leaves_no_use(snapshot, near.name, edits)):
        yield Fix(title, edits)


def _means_the_same(near: NearName, sources: list[Source]) -> bool:
    """A name that nothing defines has no meaning to keep."""
    canonical, home = near.likeness.claim.name, near.home
    if home is None:
        # A member's name may be a key in stored data, or belong to a library's object too.
        is_member = any(each.definition.kind in (SymbolKind.FIELD, SymbolKind.METHOD) for each in near.definitions)
        return not (is_member or (near.definitions and any(canonical in each.identifiers for each in sources)))
    is_shadowed = any(each != home.definition for source in sources for each in source.definitions_of(canonical))
    return not is_shadowed and all(is_copy(symbol, home) for symbol in near.definitions)


def _edits(snapshot: Snapshot, near: NearName, source: Source) -> list[Edit] | None:
    document, canonical, home = source.document, near.likeness.claim.name, near.home
    places, edits = near.places[source], []
    if home is None:
        return [Edit(document, span, canonical) for span in places]
    for symbol in (symbol for symbol in near.definitions if symbol.source is source):
        if (removal := _definition_removal(symbol)) is None:
            return None
        edits.append(removal)
    bound = [(item, binding) for item in source.imports for binding in item.bindings]
    has_canonical = home.source.path == source.path or any(binding.local == canonical for _, binding in bound)
    brings_it = [(item, binding) for item, binding in bound if binding.name == near.name]
    if any(binding.local != binding.name for _, binding in brings_it):
        return None if near.definitions else [Edit(document, span, canonical) for span in places]
    is_bare = any(not source.bare[: span.start].rstrip().endswith((".", "::")) for span in _kept(places, edits))
    if near.definitions and not is_bare and not edits and home.definition.kind is not SymbolKind.METHOD:
        return None  # `other.name`, where the canonical one lives in another module
    for item, binding in brings_it:
        if not has_canonical and leads_to(source, item, home.source.path):
            has_canonical = True
        elif removal := _binding_removal(source, item, binding):
            edits.append(removal)
        else:
            return None
    if is_bare and not has_canonical and home.definition.kind not in (SymbolKind.METHOD, SymbolKind.FIELD):
        if not is_exported(home):
            return None
        edits = [*_import(snapshot, source, home), *edits]
    return [*edits, *(Edit(document, span, canonical) for span in _kept(places, edits))]


def _kept(places: list[Span], removals: list[Edit]) -> list[Span]:
    return [span for span in places if not any(edit.span.covers(span) for edit in removals)]


def _definition_removal(symbol: Symbol) -> Edit | None:
    """Only for what stands at the top of a file, on lines of its own, with nothing that decorates it."""
    source, whole = symbol.source, symbol.definition.whole
    document = source.document
    lines = document.whole_lines(whole)
    around = source.bare[lines.start : whole.start] + source.bare[whole.end : lines.end]
    if (
        symbol.definition.kind in (SymbolKind.METHOD, SymbolKind.FIELD)
        or symbol.definition.local
        or is_decorated(symbol)
    ):
        return None
    if not set(around.replace(";", " ").split()) <= _DECLARING:
        return None
    following = document.text[lines.end :]
    gap = following[: len(following) - len(following.lstrip())].rfind("\n") + 1
    return Edit(document, Span(lines.start, lines.end + gap), "")


def _binding_removal(source: Source, item: Import, binding: Binding) -> Edit | None:
    if len(item.bindings) == 1:
        return import_removal(source, item)
    text, span = source.document.text, binding.span
    if after := re.compile(r"\s*,\s*").match(text, span.end):
        return Edit(source.document, Span(span.start, after.end()), "")
    before = text[: span.start].rstrip()
    return Edit(source.document, Span(len(before) - 1, span.end), "") if before.endswith(",") else None


def _import(snapshot: Snapshot, source: Source, home: Symbol) -> Iterator[Edit]:
    """Into an import of that file if there is one, and otherwise after the last import at the top."""
    document, name, target = source.document, home.definition.name, home.source.path
    styles = {each.aspect: each.value for each in snapshot.ledger.claims(Style) if governs(each, source.path)}
    quote, end = (_SPELT.get(styles.get(aspect, "")) for aspect in (Aspect.QUOTES, Aspect.SEMICOLONS))
    line = import_line(source, target, name, snapshot.tree.listing, quote=quote, end=end)
    if line is None:
        return
    for item in source.imports:
        statement = document.slice(item.statement)
        has_list = statement.startswith("from ") or re.match(r"(?:import )?\{", statement)
        if has_list and item.bindings and leads_to(source, item, target):
            yield Edit.insert(document, item.bindings[0].span.start, f"{name}, ")
            return
    on_top = [
        item for item in source.imports if not document.line_text(document.line_of(item.statement.start))[:1].isspace()
    ]
    leading = [item for item in on_top if _only_imports_before(source, item)]
    if leading:
        yield Edit.insert(document, document.whole_lines(leading[-1].statement).end, f"{line}\n")
    else:
        yield Edit.insert(document, _start_of_code(source), f"{line}\n\n")


def _only_imports_before(source: Source, item: Import) -> bool:
    return not any(
        each.kind in ("function", "class") and each.span.start < item.span.start for each in source.definitions
    )


def _start_of_code(source: Source) -> int:
    """Past a shebang, a docstring and "use client", and before the comment on the first statement."""
    document = source.document
    line = document.line_of(len(source.bare) - len(source.bare.lstrip()))
    while line > 1 and (above := document.line_text(line - 1).strip()) and above.startswith(("//", "/*", "*", "# ")):
        line -= 1
    start = document.line_span(line).start
    preamble = _PREAMBLE.match(document.text, start)
    return preamble.end() if preamble else start
