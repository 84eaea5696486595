"""One file's code. Each kind of fact is read when it is first asked for."""

import json
import re
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.repo.code.blanking import blank, gaps, script_of
from stilltrue.repo.code.damage import damaged_lines
from stilltrue.repo.code.languages import JAVASCRIPT, TSX, Language, grammar, language_for, query
from stilltrue.repo.code.model import Binding, Definition, Import, SymbolKind
from stilltrue.repo.code.repairs import repaired
from stilltrue.repo.tree import document_id
from stilltrue.store.facts import Table
from stilltrue.text.document import ByteOffsets, Document, Span
from stilltrue.text.gaps import Cause, Gap, record

if TYPE_CHECKING:
    import tree_sitter

IDENTIFIER = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_NAME_CHARACTER = re.compile(r"[\w$]")
_JSX_SCRIPT = re.compile(r"""<script[^>]*\blang=["'][jt]sx""")
# Comments that open their line. Each stops where it might instead be a string with code in it.
_HASH_COMMENT = re.compile(r"""\n[ \t]*#[^\n{"']*""")
_SLASH_COMMENT = re.compile(r'\n[ \t]*(?://[^\n`{"]*|/\*(?:[^*$\n]+|\*(?!/)|\n(?=[ \t]*\*))*)')
_KINDS = {kind.value: kind for kind in SymbolKind}
_MAX_TREES = 32
_MAX_CHARACTERS_PARSED = 600_000
_MAX_NAMES_READ_SINGLY = 3
_MAX_PLACES_READ_SINGLY = 40

Captures = dict[str, list[Span]]


class Parsed(NamedTuple):
    root: "tree_sitter.Node"
    offsets: ByteOffsets
    read_as: Language
    damage: list[Span]


_trees: dict["Source", Parsed] = {}
_keeping = threading.Lock()


class Source:
    def __init__(self, document: Document, language: Language, facts: Table | None = None) -> None:
        """With `facts`, what the parser finds is kept there, by the file's content."""
        self.document = document
        self.language = language
        self._facts = facts
        self._captured: dict[str, Captures] = {}
        self._defined: dict[str, tuple[Definition, ...]] = {}

    @classmethod
    @lru_cache(maxsize=128)  # old versions of files are asked about again at every keystroke
    def of(cls, document: Document, facts: Table | None = None) -> "Source | None":
        """None for a language that is not parsed."""
        language = language_for(document.path)
        if language and document.path.endswith(".vue") and _JSX_SCRIPT.search(document.text):
            language = TSX
        return cls(document, language, facts) if language else None

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def parses(self) -> bool:
        """Where this is false, the other facts are the parser's best guess."""
        return not self.damage

    @property
    def syntax(self) -> tuple["tree_sitter.Node", ByteOffsets]:
        """The root of the syntax tree, and the way from its byte offsets to the text's."""
        return _parse(self)[:2]

    @cached_property
    def damage(self) -> list[Span]:
        """The lines that do not parse."""
        return _spans(self._fact("damage", lambda: _parse(self).damage))

    @property
    def imports(self) -> tuple[Import, ...]:
        return self._imports

    @cached_property
    def _imports(self) -> tuple[Import, ...]:
        found: dict[Span, tuple[Span, dict[Span, Binding]]] = {}
        for _, captures in self._matches("imports"):
            _, bindings = found.setdefault(captures["module"][0], (captures["import"][0], {}))
            for span in captures.get("name", ()):
                name = self.document.slice(span)
                local = self.document.slice(captures["alias"][0]) if "alias" in captures else name
                if span not in bindings or local != name:
                    bindings[span] = Binding(name, local, span)
        return tuple(
            Import(self.document.slice(span), span, statement, tuple(bindings[at] for at in sorted(bindings)))
            for span, (statement, bindings) in sorted(found.items())
        )

    @cached_property
    def definitions(self) -> tuple[Definition, ...]:
        return self._read_definitions()

    def definitions_of(self, name: str) -> tuple[Definition, ...]:
        """Those of one name, which are much quicker to read than all."""
        if name not in self._defined and not self._may_name(name):
            self._defined[name] = ()
        elif name not in self._defined:
            is_rare = self.document.text.count(name) <= _MAX_PLACES_READ_SINGLY
            is_cheaper = is_rare and len(self._defined) < _MAX_NAMES_READ_SINGLY and "definitions" not in vars(self)
            found = self._read_definitions([*spans_of(name, self.document.text)]) if is_cheaper else self.definitions
            self._defined[name] = tuple(each for each in found if each.name == name)
        return self._defined[name]

    def definitions_at(self, places: Sequence[Span]) -> tuple[Definition, ...]:
        """Those whose names stand at one of the places."""
        return tuple(each for each in self._read_definitions(places) if each.span in places) if places else ()

    def captures(self, section: str) -> Captures:
        """The places of each capture in a section of the language's query file, in order."""
        if section not in self._captured:
            found = self._fact(f"captures {section}", partial(self._capture, section))
            self._captured[section] = {name: _spans(spans) for name, spans in found.items()}
        return self._captured[section]

    @property
    def comments(self) -> list[Span]:
        """Docstrings are among them."""
        return self.captures("text").get("comment", [])

    @property
    def strings(self) -> list[Span]:
        return self.captures("text").get("string", [])

    @property
    def bare(self) -> str:
        """The text with comments, strings and markup blanked out. Code inside a template string stays."""
        return self._bare

    @cached_property
    def _bare(self) -> str:
        code = self.captures("text").get("code", [])
        hidden = list(self.comments)
        for string in self.strings:
            inside = code[bisect_right(code, (string.start,)) : bisect_right(code, (string.end,))]
            hidden += gaps(string, inside)
        return blank(script_of(self.document), sorted(hidden))

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """Every name and keyword outside comments and strings."""
        return frozenset(IDENTIFIER.findall(self.bare))

    def has_identifier(self, name: str) -> bool:
        return self._may_name(name) and name in self.identifiers

    def places_of(self, name: str) -> list[Span]:
        """Where an identifier stands in the code."""
        return list(spans_of(name, self.bare))

    def likely_places_of(self, word: str) -> Iterator[Span]:
        """Told without parsing: where a whole word stands outside the comments that are plain to see."""
        return (span for span in spans_of(word, self.document.text) if _is_outside(span, self._plain_comments))

    @cached_property
    def _plain_comments(self) -> list[Span]:
        pattern = _HASH_COMMENT if self.language.name in ("python", "ruby") else _SLASH_COMMENT
        return [Span(found.start(), found.end() - 1) for found in pattern.finditer(f"\n{self.document.text}")]

    def in_comment(self, offset: int) -> bool:
        index = bisect_right(self.comments, (offset + 1,))
        return index > 0 and offset < self.comments[index - 1].end

    def _may_name(self, name: str) -> bool:
        """Told without parsing. A word that only ever ends a string, as a module's name does, is no identifier."""
        text = self.document.text
        return any(not text.startswith(("'", '"'), span.end) for span in self.likely_places_of(name))

    def _read_definitions(self, around: Sequence[Span] = ()) -> tuple[Definition, ...]:
        found: dict[Span, Definition] = {}
        for _, captures in sorted(self._matches("definitions", around), key=lambda match: match[0]):
            kind = next(_KINDS[capture] for capture in captures if capture in _KINDS)
            value = captures["value"][0] if "value" in captures else None
            for span in captures["name"]:
                found.setdefault(span, Definition(self.document.slice(span), kind, span, captures[kind][0], value))
        return tuple(found[span] for span in sorted(found))

    def _matches(self, section: str, around: Sequence[Span] = ()) -> Iterator[tuple[int, Captures]]:
        """With `around`, only those that touch one of these places."""
        what = " ".join(["matches", section, *(f"{start}-{end}" for start, end in around)])
        for pattern, found in self._fact(what, lambda: [*self._match(section, around)]):
            yield pattern, {name: _spans(spans) for name, spans in found.items()}

    def _fact(self, what: str, compute: Callable[[], Any]) -> Any:
        if self._facts is None:
            return compute()
        # As text, which takes a tenth of the memory, and no time to load until it is needed.
        return json.loads(
            self._facts.get(
                f"{what} {document_id(self.document)}", lambda: json.dumps(compute(), separators=(",", ":"))
            )
        )

    def _capture(self, section: str) -> Captures:
        from tree_sitter import QueryCursor

        root, offsets, read_as, _ = _parse(self)
        found = QueryCursor(query(read_as, section)).captures(root)
        return {name: sorted({offsets.span(*node.byte_range) for node in nodes}) for name, nodes in found.items()}

    def _match(self, section: str, around: Sequence[Span]) -> Iterator[tuple[int, Captures]]:
        from tree_sitter import QueryCursor

        places: Sequence[Span | None] = around or (None,)
        for place in places:
            root, offsets, read_as, _ = _parse(self)
            cursor = QueryCursor(query(read_as, section))
            if place:
                cursor.set_byte_range(*map(offsets.byte, place))
            for pattern, captures in cursor.matches(root):
                yield pattern, {name: [offsets.span(*n.byte_range) for n in nodes] for name, nodes in captures.items()}


class SoundPart(Source):
    """A file without the lines that do not parse, for rules that must not judge a guess. Asking records the gap.

    Definitions, comments and strings stay the best guess: to lose one would raise a false warning.
    """

    @property
    def parses(self) -> bool:
        self._left_out()
        return True

    @property
    def imports(self) -> tuple[Import, ...]:
        damage = self._left_out()
        return tuple(each for each in self._imports if _is_outside(each.span, damage)) if damage else self._imports

    @property
    def bare(self) -> str:
        return self._sound_text if self._left_out() else self._bare

    def captures(self, section: str) -> Captures:
        found = super().captures(section)
        if section == "text" or not (damage := self._left_out()):
            return found
        return {name: [span for span in spans if _is_outside(span, damage)] for name, spans in found.items()}

    @cached_property
    def _sound_text(self) -> str:
        return blank(self._bare, self.damage)

    def _left_out(self) -> list[Span]:
        if self.damage:
            record(self._gap)
        return self.damage

    @cached_property
    def _gap(self) -> Gap:
        line_of = self.document.line_of
        first = line_of(self.damage[0].start)
        count = sum(line_of(end) - line_of(start) + 1 for start, end in self.damage)
        which = f"line {first}" if count == 1 else f"{count:,} lines, from line {first}"
        return Gap(Cause.NOT_PARSED, f"{self.path} does not parse on {which}. The rest was checked.", self.path, first)


def _spans(pairs: Iterable[Sequence[int]]) -> list[Span]:
    return list(map(Span._make, pairs))


def _is_outside(span: Span, others: list[Span]) -> bool:
    index = bisect_right(others, (span.start + 1,))
    return index == 0 or span.start > others[index - 1].end


def whole_word(word: str) -> str:
    """A regular expression. It opens with the word and looks back afterwards, which is many times faster."""
    return rf"{re.escape(word)}(?<![\w$]{re.escape(word)})(?![\w$])"


def spans_of(word: str, text: str) -> Iterator[Span]:
    """Where it stands as a whole word. Compiling `whole_word` takes longer than searching most files does."""
    start = text.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        is_whole = not _NAME_CHARACTER.search(text[max(0, start - 1) : start] + text[end : end + 1])
        if is_whole:
            yield Span(start, end)
        start = text.find(word, end if is_whole else start + 1)


def _parse(source: Source) -> Parsed:
    """A syntax tree is many times the size of its text, so only the latest are kept."""
    if (parsed := _trees.get(source)) is None:
        parsed = _parse_afresh(source)
        with _keeping:
            _trees[source] = parsed
            while len(_trees) > 1 and _too_many_trees():
                del _trees[next(iter(_trees))]
    return parsed


def forget_trees() -> None:
    with _keeping:
        _trees.clear()


def _too_many_trees() -> bool:
    return len(_trees) > _MAX_TREES or sum(len(each.document.text) for each in _trees) > _MAX_CHARACTERS_PARSED


def _parse_afresh(source: Source) -> Parsed:
    document, text = source.document, script_of(source.document)
    if not (first := _parsed_as(source.language, document, text)).damage:
        return first
    respelt = repaired(text, source.language.family)
    others = [source.language] if respelt != text else []
    if source.language is JAVASCRIPT:  # most of Flow's types are TypeScript's too
        others.append(TSX)
    attempts = [first, *(_parsed_as(language, document, respelt) for language in others)]
    return min(attempts, key=lambda attempt: sum(end - start + 1 for start, end in attempt.damage))


def _parsed_as(language: Language, document: Document, text: str) -> Parsed:
    from tree_sitter import Parser

    root, offsets = Parser(grammar(language)).parse(text.encode("utf-8", "surrogatepass")).root_node, ByteOffsets(text)
    return Parsed(root, offsets, language, damaged_lines(document, root, offsets) if root.has_error else [])
