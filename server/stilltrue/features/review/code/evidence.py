"""The code that bears on an entry, as far as can be told without understanding it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, islice, zip_longest

from stilltrue.claims.related import Related, terms
from stilltrue.claims.scope import is_test
from stilltrue.claims.statements import is_a_rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.answer import Folder, Search
from stilltrue.features.review.code import lookups
from stilltrue.features.review.code.excerpts import Excerpt, Pages
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Shape
from stilltrue.repo.code import spans_of
from stilltrue.repo.code.authorship import may_hold_names
from stilltrue.repo.code.declarations import likely_declarations
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.units import places_in_code
from stilltrue.repo.listing import PathIndex
from stilltrue.store.records import Record
from stilltrue.text.document import Document
from stilltrue.text.masking import mask
from stilltrue.text.printing import one_line
from stilltrue.text.prose import TokenKind
from stilltrue.text.tokens import count_tokens

Wishes = Iterator[Excerpt | str]

_WINDOW = 8  # lines
_MOST_INDEXED = 4_000_000  # characters
_LARGEST_DATA = 20_000
_MOST_RELATED = 4
_MOST_NAMES = 8  # of one passage
_MOST_IMPORTERS, _MOST_IMPORTS, _MOST_HOLDERS = 40, 20, 10
_NEAR_AN_ANCHOR = 8
_MANIFEST_LINES = 80
_PATH = re.compile(r"[\w.@\[\]()$+-]*(?:/[\w.@\[\]()$+-]+)+/?|[\w.-]*\w\.[A-Za-z]\w{0,6}\b|[\w.-]+/")
_NAME = re.compile(r"--[a-z][\w-]+|[A-Za-z_$][\w$]*(?:-\w+)*", re.ASCII)
_BETWEEN_FACTS = re.compile(r"[,;，；](?![^(]*\))|\s[—→]\s")
_PROPER_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][a-z]{3,}\b")
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|\w_\w|^--")
# These tell of the past, or of what was not chosen.
_NOT_ABOUT_TODAY = (Part.REASON, Part.REJECTED, Part.HISTORY, Part.META, Part.CHECKLIST)


class Evidence:
    def __init__(self, snapshot: Snapshot, pages: Pages) -> None:
        self._snapshot, self._pages, self._codebase = snapshot, pages, pages.codebase
        self._about_name, self._listed = cache(self._name), cache(self._list)
        self._in_file = cache(lambda path: self._index([path]))

    def on(self, entry: Entry) -> list[Wishes]:
        """For each passage that speaks of today, what to show of the code, the most telling first."""
        passages = [each for each in entry.passages if each.part not in _NOT_ABOUT_TODAY and each.prose.plain]
        told = [each for each in passages if each.shape is not Shape.HEADING] or passages * bool(entry.progress)
        if entry.progress in (Progress.DONE, Progress.DROPPED):
            return []
        self._codebase.expect(name for passage in told for name in _likely_names(passage))
        binds = entry.kind is Kind.DECISION or is_a_rule(entry)
        wishes = [self._on_text(text, passage, binds=binds) for passage in told for text in _statements(passage)]
        # What a decision is said to achieve in a folder can be broken too.
        reasons = [each.prose.plain for each in entry.passages if binds and each.part is Part.REASON]
        return wishes + [self._leads([], paths) for paths in map(_PATH.findall, reasons) if paths]

    def on_anchor(self, anchor: Record) -> Wishes:
        """What has become of the code that an earlier verdict rested on."""
        match anchor:
            case {"search": str(text), "in": str(within)} if 2 <= len(text) <= 200 and len(within) <= 400:
                yield from lookups.answer(self._pages, Search.model_validate({"search": text, "in": within}))
            case {"list": str(folder)}:
                yield from lookups.answer(self._pages, Folder.model_validate({"list": folder[:400]}))
            case {"path": str(path), "line": int(line), "quote": str(quote)}:
                if (document := self._codebase.document(path)) is None:
                    yield one_line(f"{path[:400]} is gone")
                    return
                from rapidfuzz.fuzz import partial_ratio

                rows = self._pages.lines(path)
                lines = [at.line for at in places_in_code(quote[:400], document)] or [
                    number for number, row in enumerate(rows, 1) if len(row) > len(quote) / 2
                ]
                best = max(lines, key=lambda n: (partial_ratio(quote, rows[n - 1]), -abs(n - line)), default=line)
                for reach in (2, _NEAR_AN_ANCHOR, 2 * _NEAR_AN_ANCHOR):
                    yield Excerpt(path, best - reach, best + reach)

    def manifests(self) -> list[Wishes]:
        paths = sorted((each.document.path for each in self._snapshot.repo.manifests.all), key=lambda p: p.count("/"))
        return [
            (Excerpt(path, first, first + 19) for path in [each] for first in range(1, _MANIFEST_LINES, 20))
            for each in paths
            if each in self._codebase.paths and not is_test(each)
        ]

    def file_list(self, room: int) -> str:
        """Folder by folder. To fit, crowded folders are cut short, and then deep ones are only counted."""
        for depth, most in ((99, 40), (99, 16), (99, 8), (5, 8), (4, 6), (3, 6), (2, 6), (1, 12), (0, 30)):
            text, tokens = self._listed(depth, most)
            if tokens <= room:
                return mask(text, random_words=False)
        return ""

    def _list(self, depth: int, most: int) -> tuple[str, int]:
        text = "\n".join(_folder_rows(self._codebase.named, depth, most))
        return text, count_tokens(text)

    def _on_text(self, text: str, passage: Passage, *, binds: bool) -> Wishes:
        spans = [token.text for token in passage.prose.tokens if token.kind is TokenKind.CODE and token.text in text]
        written = list(dict.fromkeys(_PATH.findall(text)))
        files = [path for each in written for path in self._files(each)][:_MOST_NAMES]
        rest = _PATH.sub(lambda found: " " if "/" in found[0] or self._files(found[0]) else found[0], text)
        names = [name for name in _NAME.findall(rest) if name in spans or _LOOKS_LIKE_CODE.search(name)]
        named = [self._about_name(name) for name in list(dict.fromkeys(names))[:_MOST_NAMES] if name[2:]]
        missing = (each for each in written if any(each in span and "*" not in span for span in spans))
        yield from filter(None, map(self._missing, missing))
        yield from (piece for pieces in named for piece in pieces if isinstance(piece, str))
        products = (word for word in _PROPER_NAME.findall(rest)[:_MOST_NAMES] if word not in names)
        gone = (piece for word in products if word.lower() in self._departed for piece in self._about_name(word))
        yield from (piece for piece in gone if isinstance(piece, str))
        yield from self._leads(spans, written) if binds and passage.shape is not Shape.CODE else ()
        # A sentence that lists several facts needs code for each.
        facts = [each for each in _BETWEEN_FACTS.split(rest) if each.split()[1:]]
        queries = facts if facts[2:] else []
        heading = passage.headings[-1].plain if passage.headings else ""
        sources = [
            *(iter([piece for piece in pieces if isinstance(piece, Excerpt)]) for pieces in named),
            *(self._best_in(self._in_file(path), [*queries, rest], 2, Excerpt(path, 1, 2 * _WINDOW)) for path in files),
            self._best_in(self._related, [f"{heading} {rest}", *queries], _MOST_RELATED),
        ]
        yield from filter(None, chain.from_iterable(zip_longest(*sources)))

    def _leads(self, spans: list[str], written: list[str]) -> Iterator[str]:
        """Where to hunt for a breach: what the folders that a rule names import, and which files have its code."""
        for folder in (each for name in written if "/" in name for each in self._folders(name)):
            paths = [path for path in self._codebase.written if path.startswith(f"{folder}/") and not is_test(path)]
            sources = self._snapshot.repo.code.sources(paths) if len(paths) <= _MOST_IMPORTERS else ()
            modules = Counter(each.module for source in sources for each in source.imports)
            # The rare ones are the telling ones.
            if rarest := [module for module, _ in modules.most_common()[-_MOST_IMPORTS:]]:
                yield mask(one_line(f"{folder}/ imports {' '.join(sorted(rarest))}"), random_words=False)
        for span in [each for each in spans if 3 < len(each) < 40 and not _PATH.fullmatch(each)][:2]:
            if mask(span) == span and 1 < len(self._codebase.holding(span)) <= _MOST_HOLDERS:
                yield from (
                    each
                    for each in islice(lookups.answer(self._pages, Search.model_validate({"search": span})), 1)
                    if isinstance(each, str)
                )

    def _folders(self, written: str) -> list[str]:
        tail = "/" + written.removeprefix("./").strip("/")
        found = [each for each in self._listing.folders if f"/{each}".endswith(tail)]
        return found if len(found) == 1 else []

    def _best_in(
        self, index: Related[Excerpt], queries: list[str], most: int, otherwise: Excerpt | None = None
    ) -> Iterator[Excerpt]:
        """The best for each query, then the second best. Lazily, since most wishes are never granted."""
        found = []
        for query in queries:
            found.append(index.to(query, most))
            yield from (self._centred(each, query) for each in found[-1][:1])
        yield from filter(None, chain.from_iterable(zip_longest(*(each[1:] for each in found))))
        if otherwise:
            yield otherwise

    def _centred(self, window: Excerpt, query: str) -> Excerpt:
        """What a line introduces follows it, and may lie past the window's end."""
        document, wanted = self._codebase.document(window.path), set(terms(query))
        lines = range(window.first, min(window.last, document.line_count) + 1) if document else ()
        shared = {line: len(wanted.intersection(terms(document.line_text(line)[:200]))) for line in lines if document}
        best = max(shared, key=shared.__getitem__, default=window.first)
        return Excerpt(window.path, best - 2, best + _WINDOW - 1)

    def _files(self, written: str) -> list[str]:
        path = written.removeprefix("./")
        found = [path] if path in self._codebase.paths else self._listing.ending_with(path)
        return found if len(found) == 1 and found[0] in self._codebase.paths else []

    def _missing(self, written: str) -> str:
        path = written.removeprefix("./").rstrip("/")
        folders = self._listing.folders
        if "/" not in path or path.startswith(("/", "@", "..")) or self._listing.ending_with(path):
            return ""
        if any(each == path or each.endswith(f"/{path}") for each in folders) or path.split("/")[0] not in folders:
            return ""
        if self._snapshot.tree.ignored([path]):
            return ""
        namesakes = self._listing.named(posixpath.basename(path))[:2]
        return mask(", but ".join([f"no path {path}", *namesakes]))

    def _name(self, name: str) -> list[Excerpt | str]:
        if mask(name) != name:
            return []
        paths = sorted(self._codebase.holding(name), key=lambda path: (is_test(path), not language_for(path)))
        if not paths and name.startswith("--"):  # a parser may make the option from another spelling
            return []
        if not paths:
            gone = self._departed.get(name.lower())
            return [mask(f"no code holds {name}{f', and {gone} was deleted' if gone else ''}")]
        documents = filter(None, map(self._codebase.document, paths[:12]))
        places = ((place, each.path) for each in documents if (place := _telling_place(each, name)))
        return [
            Excerpt(path, line - is_use, line + (1 if is_use else _WINDOW - 1))
            for (is_use, line), path in sorted(places, key=lambda each: each[0][0])[:2]
        ]

    @cached_property
    def _departed(self) -> dict[str, str]:
        """Files that were committed once and are gone, by their names without endings."""
        paths = sorted(self._snapshot.repo.history.departed.files - self._listing.files)
        return {posixpath.basename(path).partition(".")[0].lower(): path for path in paths}

    @cached_property
    def _listing(self) -> PathIndex:
        return PathIndex(frozenset(self._codebase.named))

    @cached_property
    def _related(self) -> Related[Excerpt]:
        """In a large repository, of its shallowest source files. Look-ups reach the rest."""
        stamps, chosen, size = self._snapshot.tree.stamps, [], 0
        paths = (path for path in self._codebase.written if may_hold_names(path) and not is_test(path))
        for path in sorted(paths, key=lambda path: (not language_for(path), path.count("/"))):
            if (language_for(path) or stamps[path].size <= _LARGEST_DATA) and size < _MOST_INDEXED:
                chosen += [path] * bool(self._snapshot.repo.code.own_document(path))
                size += stamps[path].size
        return self._index(chosen)

    def _index(self, paths: Sequence[str]) -> Related[Excerpt]:
        texts = {}
        for path in paths:
            rows = document.lf_text.split("\n") if (document := self._codebase.document(path)) else []
            for first in range(0, len(rows), _WINDOW):
                words = " ".join(row[:200] for row in rows[first : first + _WINDOW])
                texts[Excerpt(path, first + 1, first + _WINDOW)] = f"{posixpath.basename(path)} {words}"
        return Related(texts, texts.__getitem__)


def _statements(passage: Passage) -> list[str]:
    if passage.shape is Shape.CODE:
        rows = [row.replace(",", " ") for row in passage.prose.text.splitlines() if row.strip()]
        return [", ".join(rows[first : first + 4]) for first in range(0, len(rows), 4)]
    return [sentence.plain for sentence in passage.prose.sentences]


def _likely_names(passage: Passage) -> list[str]:
    spans = [token.text for token in passage.prose.tokens if token.kind is TokenKind.CODE]
    names = (*spans, *filter(_LOOKS_LIKE_CODE.search, _NAME.findall(passage.prose.text)))
    return [name for name in names if 2 < len(name) < 40 and mask(name) == name]  # what is searched for is cached


def _telling_place(document: Document, name: str) -> tuple[bool, int] | None:
    """Whether the text only uses the name, and the line of its definition or else of its first use."""
    text = document.lf_text
    defining = next(likely_declarations(document.path, text, name), None)
    place = defining or next(spans_of(name, text), None)
    return (defining is None, text.count("\n", 0, place.start) + 1) if place else None


def _folder_rows(paths: Sequence[str], depth: int, most: int) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    deeper = Counter[tuple[str, str]]()
    for path in paths:
        *folders, name = path.split("/")
        held = names.setdefault("/".join(folders[:depth]), [])
        if folders[depth:]:
            deeper["/".join(folders[:depth]), folders[depth]] += 1
        else:
            held.append(name)
    for (folder, name), count in deeper.items():
        names[folder].insert(0, f"{name}/({count})")
    for folder, held in sorted(names.items()):
        shown = most if folder else max(most, 40)
        shown = min(shown, 3) if is_test(f"{folder}/any") else shown
        yield one_line(f"{folder or '.'}/: {' '.join(held[:shown])}{f' +{len(held) - shown}' if held[shown:] else ''}")
