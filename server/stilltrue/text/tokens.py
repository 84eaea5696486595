"""Token counts, offline. Exact for OpenAI's current models, and an estimate for those of other vendors."""

import gzip
import hashlib
from binascii import a2b_base64
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.text.errors import StilltrueError

if TYPE_CHECKING:
    from tiktoken import Encoding

# Shipped, because tiktoken would download them. See ranks/NOTICE.
_RANKS = Path(__file__).with_name("ranks") / "o200k_base.tiktoken.gz"
_RANKS_SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"

_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SUFFIX = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_SUFFIX}|{_LEAD}{_UPPER}+{_LOWER}*{_SUFFIX}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# A very long run of one character overflows the stack of tiktoken's regular expression.
_CHUNK = 20_000
_BYTES_A_TOKEN = 4


def count_tokens(text: str) -> int:
    """The first call loads the ranks, which takes about 0.35 s and 90 MB."""
    return sum(len(_encoding().encode_ordinary(chunk)) for chunk in _chunks(text))


def estimate_tokens(text: str) -> int:
    """For a rough figure that is not worth loading the ranks."""
    return round(len(text.encode("utf-8", "replace")) / _BYTES_A_TOKEN)


def _chunks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        stop = start + _CHUNK
        if stop < len(text):
            stop = _word_gap(text, start, stop)
        yield text[start:stop]
        start = stop


def _word_gap(text: str, start: int, stop: int) -> int:
    """The last space that follows a word. No token spans it, so cutting there leaves the count as it was."""
    gap = stop
    while (gap := text.rfind(" ", start + 1, gap)) > 0:
        if not text[gap - 1].isspace():
            return gap
    return stop


@cache
def _encoding() -> "Encoding":
    from tiktoken import Encoding

    data = gzip.decompress(_RANKS.read_bytes())
    if hashlib.sha256(data).hexdigest() != _RANKS_SHA256:
        raise StilltrueError("the token table that ships with Stilltrue is damaged. Install Stilltrue again.")
    # Each line is a token and its rank, which is the line's number.
    ranks = dict(zip(map(a2b_base64, data.split()[::2]), count()))
    encoding = Encoding("o200k_base", pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # the encoder has its own copy, and this one is a third of the memory
    return encoding
