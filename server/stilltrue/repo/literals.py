"""The value of a constant as code or a note spells it. Nothing is evaluated but products of numbers."""

import math
import re
from functools import lru_cache

Literal = float | bool | str

_NUMBER = re.compile(r"(-?\d[\d_]*(?:,\d{3})*(?:\.\d+)?)(?:_?[iuf](?:\d+|size)|[lLfFn])?")
_STRING = re.compile(r"""(["'])([^"'\\\n]*)\1""")


@lru_cache(maxsize=4096)
def literal(text: str) -> Literal | None:
    text = text.strip().removesuffix(" as const")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if string := _STRING.fullmatch(text):
        return string[2]
    factors = [_NUMBER.fullmatch(factor.strip()) for factor in text.split("*")]
    if not all(factors):
        return None
    return math.prod((float(re.sub("[_,]", "", factor[1])) for factor in factors if factor), start=1.0)
