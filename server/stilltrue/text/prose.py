"""Running text with its markup blanked out, cut into tokens and sentences that keep their place in the file."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from stilltrue.text.document import Span
from stilltrue.text.recent import recent


class TokenKind(Enum):
    WORD = auto()
    CODE = auto()
    MARK = auto()


class Token(NamedTuple):
    """`text` is a code span's content without its backticks. `start` and `end` count from the prose's start."""

    kind: TokenKind
    text: str
    # What word lists match: lower case with straight apostrophes, and empty for code, which is never a cue.
    key: str
    start: int
    end: int


CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{CJK}]"
# Text from a Mac or a PDF may have its accents as characters of their own, which are no letters to `\w`.
_LETTERS = rf"{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*)*+"
# A word keeps its inner punctuation, so that `Next.js`, `src/a.ts`, `req/s`, `3.10` and `don't` are each one token.
# The first line only settles plain words and spaces sooner.
_TOKEN = re.compile(
    rf"""[A-Za-z]++(?=\ ) | (?=\S)(?:
         (?P<ticks>`{{1,3}})(?P<code>[^`].{{0,400}}?)(?P=ticks)
       | (?P<word>(?:(?<![\w.)\]`])(?:@|\.{{1,2}}/|~/|\.|/)(?={_LETTER}))?{_LETTERS}
                  (?:(?:[-./'’@]|/\.|://|::|(?<=\d),(?=\d\d\d\b)){_LETTERS})*(?:\+\+|\#(?!\w)|/(?![\w`*]))?)
       | [{CJK}] | ->|=>|[<>=!~]=|\S)""",
    re.VERBOSE | re.DOTALL,
)
# Reading a sentence can cost the square of its length, so an endless one is cut.
MAX_SENTENCE_TOKENS = 300
_SENTENCE_ENDS = frozenset(".!?。！？")
_CLOSERS = frozenset(")\"”’'")
_ABBREVIATIONS = frozenset({"e.g", "i.e", "vs", "cf", "approx", "incl", "ca", "fig", "esp", "resp", "ej"})


@dataclass(frozen=True)
class Prose:
    """`text[i]` stands at offset `start + i` of the document. Markup is blank; code spans keep their backticks."""

    text: str
    start: int = 0

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))

    @property
    def plain(self) -> str:
        """The text on one line, as a message would quote it."""
        return _plain(self.text)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return _tokenise(self.text)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return _keys(self.text)

    @cached_property
    def sentences(self) -> tuple["Prose", ...]:
        cuts = _sentence_cuts(self.text)
        return (self,) if cuts == ((0, len(self.text)),) else tuple(self.cut(*cut) for cut in cuts)

    def moved(self, by: int) -> "Prose":
        return Prose(self.text, self.start + by) if by else self

    def cut(self, start: int, end: int | None = None) -> "Prose":
        """The part between two offsets of `text`, without the blanks around it."""
        text = self.text[start:end]
        return Prose(text.strip(), self.start + start + len(text) - len(text.lstrip()))

    def within(self, span: Span) -> "Prose":
        """The part inside a span of the document."""
        return self.cut(max(0, span.start - self.start), max(0, span.end - self.start))

    def between(self, first: int, stop: int | None = None) -> "Prose":
        """The part that `tokens[first:stop]` cover."""
        tokens = self.tokens[first:stop]
        return self.cut(tokens[0].start, tokens[-1].end) if tokens else Prose("", self.span.end)

    @property
    def opening(self) -> Token | None:
        """The first token that is no mark."""
        return next((token for token in self.tokens if token.kind is not TokenKind.MARK), None)

    def index_at(self, offset: int) -> int:
        """The first token that ends after an offset of the document."""
        return bisect_right(self.tokens, offset - self.start, key=lambda token: token.end)

    def after(self, offset: int, tokens: int) -> "Prose":
        """A few tokens from an offset of the document. Cutting off all the rest, again and again, costs the square."""
        stop = self.index_at(offset) + tokens
        return self.cut(offset - self.start, self.tokens[stop - 1].end if stop < len(self.tokens) else None)

    def span_of(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.start + first.start, self.start + (last or first).end)

    def inner_span(self, token: Token) -> Span:
        """A token's span without its backticks."""
        start = self.start + self.text.index(token.text, token.start)
        return Span(start, start + len(token.text))


@recent
def _plain(text: str) -> str:
    return re.sub(r"(?<=[(\[“]) | (?=[,;:.!?)\]”](?:\s|$))", "", " ".join(text.split()))


@recent
def _keys(text: str) -> tuple[str, ...]:
    return tuple([token.key for token in _tokenise(text)])


@recent
def _tokenise(text: str) -> tuple[Token, ...]:
    tokens = []
    new, word, code, mark = tuple.__new__, TokenKind.WORD, TokenKind.CODE, TokenKind.MARK  # the hottest loop of all
    for match in _TOKEN.finditer(text):
        found, group, (start, end) = match[0], match.lastgroup, match.span()
        if group == "code":
            tokens.append(new(Token, (code, match["code"].strip() or match["code"], "", start, end)))
        else:
            key = found if found.islower() and found.isascii() else normalize("NFC", found).lower().replace("’", "'")
            tokens.append(new(Token, (word if group or found.isalpha() else mark, found, key, start, end)))
    return tuple(tokens)


@recent
def _sentence_cuts(text: str) -> tuple[tuple[int, int], ...]:
    tokens = _tokenise(text)
    cuts, first = [], 0
    for index, token in enumerate(tokens):
        last = index - 1 if token.key in _CLOSERS and index else index
        ends = tokens[last].key in _SENTENCE_ENDS and not (last and tokens[last - 1].key in _ABBREVIATIONS)
        is_overlong = index - first >= MAX_SENTENCE_TOKENS
        if (
            index == len(tokens) - 1
            or is_overlong
            or (ends and (tokens[index + 1].start > token.end or token.key in "。！？"))
        ):
            cuts.append((tokens[first].start, token.end))
            first = index + 1
    return tuple(cuts)
