"""The repository's source code: imports, definitions and constructs, read with tree-sitter."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial

from stilltrue.repo.code.authorship import is_own_path, is_own_text, may_hold_names
from stilltrue.repo.code.corpus import Corpus, Holds, content_of
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.model import Binding, Definition, Import, SymbolKind
from stilltrue.repo.code.source import SoundPart, Source, spans_of, whole_word
from stilltrue.repo.listing import is_vendored
from stilltrue.repo.tree import Tree
from stilltrue.store.facts import Table
from stilltrue.text.document import Document, Location
from stilltrue.text.gaps import Cause, Gap, record
from stilltrue.text.languages import NOT_PROGRAMS, language_of
from stilltrue.text.plurals import counted

__all__ = ["Binding", "Code", "Definition", "Import", "Source", "SymbolKind", "spans_of", "whole_word"]

# Below this share of the code, a language is a stub or a binding.
_MIN_SHARE_OF_A_LANGUAGE = 0.2


class Code:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._own: dict[str, Document | None] = {}

    @cached_property
    def own_paths(self) -> tuple[str, ...]:
        """The files of any kind that are not vendored or generated, going by their paths. Unsaved ones count."""
        listing = self._tree.listing
        saved = self._tree.memo.get("own paths", listing, lambda: tuple(filter(is_own_path, listing.ordered)))
        new = [path for path in self._tree.unsaved if path not in listing.files and is_own_path(path)]
        return tuple(sorted({*saved, *new} - self._tree.ignored(new))) if new else saved

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """Those of `own_paths` whose language is parsed."""
        return self._tree.memo.get("source paths", self.own_paths, lambda: tuple(filter(language_for, self.own_paths)))

    @cached_property
    def corpus(self) -> Corpus:
        self._tree.memo.get("languages not parsed", self.own_paths, partial(_record_unparsed, self.own_paths))
        return Corpus(self._tree, "own", self.paths)

    def expect(self, words: Collection[str]) -> None:
        """Search for all in one pass. A rule calls this before it asks about many words one by one."""
        if words:
            self.corpus.search(words)

    def own_document(self, path: str) -> Document | None:
        """None for a file that is generated, minified, vendored, too large or not text."""
        if path not in self._own:
            document = self._read(path) if is_own_path(path) else None
            is_own = document and self._tree.memo.get(("own text", path), document, partial(is_own_text, document.text))
            self._own[path] = document if is_own else None
        return self._own[path]

    def _read(self, path: str) -> Document | None:
        tree = self._tree
        if (document := tree.read(path)) is None and language_for(path) and path in tree.stamps:
            content_of(tree, path)  # which records the gap
        return document

    def absent_names(
        self, names: Collection[str], notes: frozenset[str], passed_over: Callable[[str], bool] | None, holds: Holds
    ) -> set[str]:
        """Those that no file holds outside notes and prose. Source files are never `passed_over`."""
        if not names:
            return set()
        tree, _ = self._tree, self.corpus.files()  # the gaps in source files count, however little is searched again

        def choose() -> tuple[str, ...]:
            # Source files hold most names, and small files are quick to rule out.
            source = set(self.paths)
            sizes = dict.fromkeys([*tree.listing.files, *tree.unsaved], 0)
            sizes |= {path: stamp.size for path, stamp in tree.stamps.items()}
            others = (path for path in sizes if may_hold_names(path) and not (passed_over and passed_over(path)))
            chosen = source.union(others).intersection(sizes) - notes
            return tuple(sorted(chosen, key=lambda path: (path not in source, sizes[path], path)))

        inputs = (tree.listing, notes, frozenset(tree.unsaved))
        paths = tree.memo.get(("searched paths", passed_over), inputs, choose)
        return Corpus(tree, "names" if passed_over is None else f"names but {passed_over.__name__}", paths).lacking(
            names, holds
        )

    def is_in_foreign_code(self, word: str) -> bool:
        """True if code that is generated, minified or vendored holds the word."""
        tree = self._tree
        if any(self.own_document(path) is None for path in self.corpus.holding([word])):
            return True
        others = (path for path in tree.listing.ordered if language_for(path) and not is_own_path(path))
        paths = tree.memo.get("foreign paths", tree.listing, lambda: tuple(others))
        return bool(Corpus(tree, "foreign", paths).holding([word]))

    def programs_holding(self, word: str) -> list[str]:
        """In any language, and generated ones too."""
        tree = self._tree

        def choose() -> tuple[str, ...]:
            programs = {path for path in tree.listing.files if path.endswith(PROGRAM_ENDINGS) and not is_vendored(path)}
            return tuple(sorted(programs.difference(self.paths)))

        others = Corpus(tree, "other programs", tree.memo.get("other programs", (tree.listing, self.paths), choose))
        return sorted([*self.corpus.holding([word]), *others.holding([word])])

    def source(self, document: Document) -> Source | None:
        """The code of any document, such as a file's old version. None for a language that is not parsed.

        Of a file as it is now, that is the part that parses.
        """
        is_current = document is self._tree.read(document.path)
        kind = SoundPart if is_current else Source
        return self._tree.memo.get(
            ("source", document.path, is_current), document, lambda: kind.of(document, self._facts)
        )

    @cached_property
    def _facts(self) -> Table:
        return self._tree.facts.table("syntax")

    def mentioning(self, words: Iterable[str], where: Callable[[str], bool] | None = None) -> Iterator[Source]:
        """The project's own files whose text holds one of the words. No other file is parsed."""
        return self.sources(filter(where, self.corpus.holding(words)))

    def sources(self, paths: Iterable[str]) -> Iterator[Source]:
        """Those of the files that are the project's own code."""
        for path in paths:
            if (document := self.own_document(path)) and (source := self.source(document)):
                yield source

    def definitions_of(self, name: str) -> list[tuple[Location, Definition]]:
        """Every definition of a name, local ones too."""
        return [
            (source.document.at(definition.span), definition)
            for source in self.sources(self.corpus.naming(name))
            for definition in source.definitions_of(name)
        ]


def _record_unparsed(paths: Iterable[str]) -> None:
    programs = {path: name for path in paths if (name := language_of(path)) and name not in NOT_PROGRAMS}
    for name, count in Counter(name for path, name in programs.items() if not language_for(path)).items():
        if count >= len(programs) * _MIN_SHARE_OF_A_LANGUAGE:
            files = counted(count, "file")
            record(Gap(Cause.NOT_PARSED, f"There is no parser for {name}, so the code in {files} was not checked."))
