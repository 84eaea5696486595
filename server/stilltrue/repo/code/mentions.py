"""Whether a file uses a name or only talks about it, told from its bytes, in any language."""

import re
from collections.abc import Iterator

_NAME_BYTE = re.compile(rb"[\w$]")
_COMMENT_BEFORE = re.compile(rb"^\s*(?:#(?![\[!a-z])|//|/\*|\*(?![\w(*])|--\s|<!--)|^[^\"'`]*\s(?:#|//)\s")
_OPEN_BLOCK = re.compile(rb"(?:^|\s)/\*+\s")
_STRING = re.compile(rb""""(?:[^"\\]|\\.)*+(?:"|$)|(?<!\w\w)'(?:[^'\\]|\\.)*+'""")
_PLAIN_WORD = re.compile(rb"(?<![^\s\"'])[A-Za-z][a-z]+[.,:]?(?![^\s\"'])")
# A query, a shell line or a template in a string is code.
_CODE_IN_A_STRING = re.compile(
    rb"(?i:\b(?:select\b.+\bfrom|insert into|update\b.+\bset|(?:create|alter) \w+)\b)|&&|\{\{"
)
_MIN_WORDS_IN_A_SENTENCE = 2
_MIN_WORDS_IN_A_PARAGRAPH = 20
_REACH = 400


def is_mentioned(name: bytes, _path: str, content: bytes) -> bool:
    """True if it stands anywhere but in a comment."""
    return any(True for _ in _places(name, content))


def is_used(name: bytes, path: str, content: bytes, *, in_a_test: bool, has_docstrings: bool = True) -> bool:
    """False if it stands only in comments, docstrings, sentences in strings, and a test's strings."""
    for start, line, column in _places(name, content):
        if has_docstrings and _is_in_a_block(path, content, start):
            continue
        # A paragraph in one string opens too far back for its quotation mark to be seen.
        if column == _REACH and len(_PLAIN_WORD.findall(line, 0, column)) >= _MIN_WORDS_IN_A_PARAGRAPH:
            continue
        string = next((each for each in _STRING.finditer(line) if each.start() < column < each.end()), None)
        if string is None or not (in_a_test or _is_a_sentence(string[0], name)):
            return True
    return False


def _places(name: bytes, content: bytes) -> Iterator[tuple[int, bytes, int]]:
    """The offset, line and column of each whole word that no comment opens before on its line."""
    start = content.find(name)
    while start >= 0:
        end = start + len(name)
        if not _NAME_BYTE.search(content[max(0, start - 1) : start].strip(b"$") + content[end : end + 1]):
            first = max(start - _REACH, content.rfind(b"\n", max(0, start - _REACH), start) + 1)
            if not _COMMENT_BEFORE.match(content[first:start]):
                yield start, content[first : end + _REACH].partition(b"\n")[0], start - first
        start = content.find(name, end)


def _is_in_a_block(path: str, content: bytes, offset: int) -> bool:
    if path.endswith((".py", ".pyi", ".ex", ".exs", ".jl")):
        return content.count(b'"""', 0, offset) % 2 == 1
    opening = content.rfind(b"/*", 0, offset)
    is_open = opening >= 0 and content.find(b"*/", opening, offset) < 0 and content.find(b"*/", offset) >= 0
    return is_open and bool(_OPEN_BLOCK.match(content[max(0, opening - 1) : opening + _REACH]))


def _is_a_sentence(string: bytes, name: bytes) -> bool:
    is_filled_in = re.search(rb"[${%%]%s|%s=" % ((re.escape(name),) * 2), string)
    words = [word for word in _PLAIN_WORD.findall(string) if word != name]
    return len(words) >= _MIN_WORDS_IN_A_SENTENCE and not is_filled_in and not _CODE_IN_A_STRING.search(string)
