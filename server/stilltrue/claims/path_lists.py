"""Paths and globs in running text, with or without backticks."""

import re
from typing import NamedTuple

from stilltrue.claims.conventions import WORDS
from stilltrue.claims.words import WORDS as GRAMMAR
from stilltrue.language.stems import stems
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.spelling import is_spaced_path

_CANDIDATE = re.compile(r"`(?P<code>[^`\s]+)`|(?<![\w`])(?P<bare>[\w.*@/\[\]-]*[\w*/\]])")
_FILE_NAME = re.compile(r"[\w*@\[\]-]*(?:\.[\w*-]+)*\.[a-z][a-z0-9]{0,9}|[A-Z]\w*file")


class PathMention(NamedTuple):
    pattern: str
    span: Span

    @property
    def is_folder(self) -> bool:
        return not _FILE_NAME.fullmatch(self.pattern.rpartition("/")[2])

    @property
    def name(self) -> str:
        return self.pattern.rstrip("/*").rpartition("/")[2].lower()


def paths_in(prose: Prose) -> list[PathMention]:
    spaced = [each for each in prose.tokens if each.kind is TokenKind.CODE and is_spaced_path(each.text)]
    found = [PathMention(token.text, prose.inner_span(token)) for token in spaced]
    prose = without(prose, [each.span for each in found]) if found else prose
    for match in _CANDIDATE.finditer(prose.text):
        group = "code" if match["code"] else "bare"
        text, following = match[group], prose.text[match.end() : match.end() + 80].lower().split(None, 1)[:1]
        is_called_a_folder = bool(following) and following[0].strip(".,;") in WORDS["folder_words"]
        if _is_path(text, quoted=group == "code") or (
            is_called_a_folder and text.lower() not in WORDS["around_paths"] and bool(stems([text.lower()]))
        ):
            span = Span(prose.start + match.start(group), prose.start + match.end(group))
            found.append(PathMention(text.removeprefix("./"), span))
    return sorted(found, key=lambda each: each.span)


def literal_head(pattern: str) -> str:
    """The folders of a glob that come before its first wildcard. All of a plain path."""
    wildcard = re.search(r"[*?\[{]", pattern)
    return pattern[: pattern.rfind("/", 0, wildcard.start()) + 1] if wildcard else pattern


def without(prose: Prose, spans: list[Span]) -> Prose:
    """The other words, in their places."""
    text = list(prose.text)
    for start, end in spans:
        text[start - prose.start : end - prose.start] = " " * (end - start)
    return Prose(re.sub(r"`( +)`", r" \1 ", "".join(text)), prose.start)


def _is_path(text: str, *, quoted: bool) -> bool:
    if "://" in text or not re.search(r"\w", text) or re.search(r"[(){}<>=$~]", text):
        return False
    first, slash, rest = text.partition("/")
    if _FILE_NAME.fullmatch(text.rpartition("/")[2]):
        # "Node.js" and "e.g" are no files.
        return quoted or bool(slash) or (len(text) > 4 and not (text[0].isupper() and text.endswith(".js")))
    return bool(slash) and (quoted or not rest or "*" in rest or "/" in rest or first in GRAMMAR["source_folders"])
