"""Paths and globs in running text, with or without backticks."""

import re
from typing import NamedTuple

from stilltrue.claims.words import WORDS
from stilltrue.language.stems import stems
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose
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
    spaced = [prose.inner_span(each) for each in prose.tokens if not each.key and is_spaced_path(each.text)]
    found = [PathMention(prose.within(span).text, span) for span in spaced]
    for match in _CANDIDATE.finditer(prose.text):
        group = "code" if match["code"] else "bare"
        text, span = match[group], Span(*match.span(group)).moved(prose.start)
        following = "".join(prose.text[match.end() : match.end() + 80].lower().split(None, 1)[:1]).strip(".,;")
        is_a_folder = following in WORDS["folder_words"] and stems([text.lower()]) and text not in WORDS["around_paths"]
        if (is_a_folder or _is_path(text, quoted=group == "code")) and not any(span.overlaps(each) for each in spaced):
            found.append(PathMention(text.removeprefix("./"), span))
    return sorted(found, key=lambda each: each.span)


def literal_head(pattern: str) -> str:
    """The folders of a glob that come before its first wildcard. All of a plain path."""
    wildcard = re.search(r"[*?\[{]", pattern)
    return pattern[: pattern.rfind("/", 0, wildcard.start()) + 1] if wildcard else pattern


def _is_path(text: str, *, quoted: bool) -> bool:
    if "://" in text or not text.strip("./*") or not set(text).isdisjoint("(){}<>=$~"):
        return False
    first, slash, rest = text.partition("/")
    if _FILE_NAME.fullmatch(text.rpartition("/")[2]):
        # "Node.js" and "e.g" are no files.
        return quoted or bool(slash) or (len(text) > 4 and not (text[0].isupper() and text.endswith(".js")))
    return bool(slash) and (quoted or not rest or "*" in rest or "/" in rest or first in WORDS["source_folders"])
