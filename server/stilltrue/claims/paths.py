"""What is spelt like a path, with or without backticks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.words import WORDS
from stilltrue.language.stems import stems
from stilltrue.notes.front_matter import expand_braces
from stilltrue.text.document import Span
from stilltrue.text.languages import NOT_PROGRAMS, language_of
from stilltrue.text.prose import CJK, Prose, Token, TokenKind
from stilltrue.text.recent import recent
from stilltrue.text.spelling import is_spaced_path

_SEGMENT = r"(?:[\w.@+$\[\]-]|\([\w-]+\)(?=/)|\{[\w.-]*,[\w,.-]+\})+"
# What stands around a path rules out URLs, routes, home folders, globs and placeholders. `/src/a.ts` is from the root.
# A plain word is turned down at once, for speed.
PATH = re.compile(
    rf"(?<![^\s`\"'(=,;|{CJK}，（：、])(?![a-z]++ )(?<!\S\()(?:@|(?<=`)/(?=[^`\s]+/[^`\s]*\.\w+`|[A-Z_]+\.md`))?(?P<path>{_SEGMENT}(?:[/\\]{_SEGMENT})*[/\\]?)(?![\w*<{{/\\-]|://|\.\w)",
    re.ASCII,
)
# With a slash, or a file of source code. `os.environ` is neither.
_PLAIN_PATH = re.compile(
    r"(?:\./)?[\w.*\[\]()-]+(?:/[\w.*\[\]()@+-]*)+|\*+\.\w+|[\w-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|cs)"
)
_PATH_OR_GLOB = re.compile(r"`(?P<code>[^`\s]+)`|(?<![\w`])(?P<bare>[\w.*@/\[\]-]*[\w*/\]])")
_FILE_NAME = re.compile(r".*[\w*\]}]\.[A-Za-z][A-Za-z0-9]{0,9}|\.[a-z][\w.-]+")


class PathMention(NamedTuple):
    pattern: str
    span: Span

    @property
    def is_folder(self) -> bool:
        return not _is_a_file(self.pattern)

    @property
    def name(self) -> str:
        return self.pattern.rstrip("/*").rpartition("/")[2].lower()


def is_path(token: Token) -> bool:
    """True only where it can be nothing else."""
    if token.kind is TokenKind.CODE and is_spaced_path(token.text):
        return True
    if token.kind is TokenKind.MARK or not _PLAIN_PATH.fullmatch(token.text):
        return False
    if token.kind is TokenKind.CODE:
        return not token.text.lower().endswith(".js") or "/" in token.text or token.text.islower()
    return _is_a_bare_path(token.key)


def plain_paths(tokens: tuple[Token, ...]) -> tuple[str, ...]:
    return tuple(token.text.removeprefix("./") for token in tokens if is_path(token))


def files_in(prose: Prose) -> Iterator[tuple[str, Span]]:
    """What is spelt like a file or a folder. Most of these are something else, which only the repository can tell."""
    found = _files_in(prose.text) if "." in prose.text or "/" in prose.text or "file`" in prose.text else ()
    return ((path, span.moved(prose.start)) for path, span in found)


def files_in_a_command(line: Prose) -> Iterator[tuple[str, Span]]:
    """As if it stood in backticks, where `src/app` needs no ending."""
    return ((path, span.moved(line.start)) for path, span in _find_files(line.text, is_code=True))


@recent
def _files_in(text: str) -> list[tuple[str, Span]]:
    return _find_files(text, is_code=False)


def _find_files(text: str, *, is_code: bool) -> list[tuple[str, Span]]:
    prose = Prose(text)
    code = [token for token in prose.tokens if token.kind is TokenKind.CODE]
    spaced = [token for token in code if is_spaced_path(token.text)]
    found = [(token.text, prose.inner_span(token)) for token in spaced]
    found += (
        (token.text, prose.inner_span(token)) for token in code if token.text.isalpha() and _is_a_file(token.text)
    )
    for match in PATH.finditer(text):
        written, start = match["path"].rstrip("."), match.start()
        if written.isalnum() or any(token.start <= start < token.end for token in spaced):
            continue
        in_code = is_code or any(Span(token.start, token.end).holds(start) for token in code)
        path = written.replace("\\", "/") if in_code and "\\_" not in written else written
        is_spelt_so = has_an_ending(path) or path.endswith("/")
        is_a_branch = path.startswith(("origin/", "upstream/")) and path.count("/") == 1
        if "\\" not in path and (is_spelt_so or (in_code and "/" in path and not is_a_branch)):
            span = Span(match.start("path"), match.start("path") + len(written))
            found += ((each, span) for each in expand_braces(path))
    return found


def paths_in(prose: Prose) -> list[PathMention]:
    """Where a list of paths is expected, globs count too, and the "legacy" of "the legacy folder"."""
    spaced = [prose.inner_span(each) for each in prose.tokens if not each.key and is_spaced_path(each.text)]
    found = [PathMention(prose.within(span).text, span) for span in spaced]
    for match in _PATH_OR_GLOB.finditer(prose.text):
        group = "code" if match["code"] else "bare"
        text, span = match[group], Span(*match.span(group)).moved(prose.start)
        following = "".join(prose.text[match.end() : match.end() + 80].lower().split(None, 1)[:1]).strip(".,;")
        is_a_folder = following in WORDS["folder_words"] and stems([text.lower()]) and text not in WORDS["around_paths"]
        if (is_a_folder or _is_listed(text, quoted=group == "code")) and not any(map(span.overlaps, spaced)):
            found.append(PathMention(text.removeprefix("./"), span))
    return sorted(found, key=lambda each: each.span)


def literal_head(pattern: str) -> str:
    """The folders of a glob that come before its first wildcard. All of a plain path."""
    wildcard = re.search(r"[*?\[{]", pattern)
    return pattern[: pattern.rfind("/", 0, wildcard.start()) + 1] if wildcard else pattern


def has_an_ending(path: str) -> bool:
    return _FILE_NAME.fullmatch(path.rpartition("/")[2]) is not None


def is_a_data_file(text: str) -> bool:
    """True for `package.json` and `.env`, which look like names in code."""
    ending = text.rpartition(".")[2] if "." in text else ""
    is_listed = ending in WORDS["settings_formats"] or ending in WORDS["other_endings"]
    return is_listed or text.startswith(".env") or language_of(f".{ending}") in NOT_PROGRAMS


def _is_a_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return (name.endswith("file") and name[0].isupper()) or (has_an_ending(name) and name.rpartition(".")[2].islower())


def _is_listed(text: str, *, quoted: bool) -> bool:
    if "://" in text or not text.strip("./*") or not set(text).isdisjoint("(){}<>=$~"):
        return False
    if _is_a_file(text):
        # "Node.js" and "e.g" are no files.
        return quoted or "/" in text or (len(text) > 4 and not (text[0].isupper() and text.endswith(".js")))
    return "/" in text if quoted else _is_a_bare_path(text)


def _is_a_bare_path(text: str) -> bool:
    """True for "src/db" and "api/", and not for "and/or"."""
    first, slash, rest = text.partition("/")
    return bool(slash) and (not rest or not set(rest).isdisjoint("./*") or first in WORDS["source_folders"])
