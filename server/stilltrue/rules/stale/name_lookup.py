"""Where a name is defined, in any language, and whether anything still uses it."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.repo.code.blanking import blank
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS, SETTINGS_ENDINGS, declaration
from stilltrue.repo.code.mentions import is_used
from stilltrue.repo.listing import is_vendored
from stilltrue.rules.stale.reporting import is_lasting
from stilltrue.text.document import Document, Span

# Lock files and recordings are large, and define nothing.
_NO_SETTINGS = re.compile(r"test.*/|fixtures/|lock")
_WRITTEN = (SymbolKind.FUNCTION, SymbolKind.METHOD, SymbolKind.CLASS, SymbolKind.TYPE)


def files_with(snapshot: Snapshot, word: str, commit: str, *, settings: bool = False) -> list[str]:
    """The programs in any language that held a word at a commit."""
    found = snapshot.repo.history.files_with(word, commit, _may_define)
    return found if settings else [path for path in found if path.endswith(PROGRAM_ENDINGS)]


@lru_cache(maxsize=65536)
def _may_define(path: str) -> bool:
    is_settings = path.endswith(SETTINGS_ENDINGS) and not _NO_SETTINGS.search(path)
    return (is_settings or path.endswith(PROGRAM_ENDINGS)) and not is_vendored(path)


def definition_in(document: Document, name: str) -> Span | None:
    """From the name to the end of what is known of its definition."""
    if (source := Source.of(document)) is None:
        return declaration(document, name)
    # Parsing is slow, and what stands only in comments and strings is no definition.
    is_bare = is_used(name.encode(), document.path, document.text.encode("utf-8", "replace"), in_a_test=True)
    found = next((each for each in source.definitions_of(name) if is_lasting(source, each)), None) if is_bare else None
    if found:
        return Span(found.span.start, found.whole.end)
    # A Go package, and a tool or job that is registered under a name.
    if not any(f"{opening}{name}" in document.text for opening in ("package ", '"', "'")):
        return None
    word = re.escape(name)
    named = re.search(rf"""^package ({word})$|(?:\bname(?:=|: )|[tT]ool\(\s*)["']({word})["']""", document.text, re.M)
    is_own = named and (named[1] or ("_" in name and not is_test(document.path)))
    return Span(*named.span(named.lastindex or 0)) if named and is_own else None


def only_definition(snapshot: Snapshot, name: str) -> tuple[Source, Definition] | None:
    """Of a function or type that the project's own code, tests aside, defines just once."""
    code = snapshot.repo.code
    sources = code.sources(path for path in code.corpus.naming(name) if not is_test(path))
    found = list(islice(((source, each) for source in sources for each in source.definitions_of(name)), 2))
    return found[0] if len(found) == 1 and found[0][1].kind in _WRITTEN else None


def likely_unused(snapshot: Snapshot, names: Collection[str]) -> set[str]:
    """A quick first pass, which parses nothing and leaves test data out."""
    return snapshot.absent_names(names, test_data=False, holds=_uses)


def unused(snapshot: Snapshot, names: Collection[str]) -> set[str]:
    code = snapshot.repo.code
    code.expect(absent := snapshot.absent_names(names, holds=_uses))
    return {
        name for name in absent if not any(_is_in_code(each, name) for each in code.sources(code.corpus.naming(name)))
    }


def is_sample_of_variables(path: str) -> bool:
    return path.rpartition("/")[2].startswith((".env.example", ".env.sample", ".env.template"))


def _uses(name: bytes, path: str, content: bytes) -> bool:
    return not is_sample_of_variables(path) and is_used(
        name, path, content, in_a_test=_has_idle_strings(path, name.decode())
    )


def _has_idle_strings(path: str, name: str) -> bool:
    """A test's strings are its data, but for the environment variables that it reads."""
    return path.endswith(PROGRAM_ENDINGS) and not name.isupper() and is_test(path)


def _is_in_code(source: Source, name: str) -> bool:
    """The parser knows better than the bytes what a comment is, and a long string may be a query."""
    text = blank(source.document.text, source.comments).encode("utf-8", "replace")
    in_a_string = is_used(name.encode(), "", text, in_a_test=_has_idle_strings(source.path, name), has_docstrings=False)
    return in_a_string or bool(source.places_of(name))
