"""Finds and hides secrets, in the ways that notes and chats hold them.

A secret is known by its own shape, by its place in a command or a URL, or by the label or column that it stands under.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from stilltrue.text.document import Location, Span

MASK = "[secret]"

_QUOTED = r"""`(?P<code>[^`\n]+)`|"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|“(?P<curly>[^”\n]+)”"""
_QUOTES = ("code", "double", "single", "curly")
_ARGUMENT = rf"""(?:{_QUOTED}|(?P<bare>[^\s"'`]+))"""
_VALUE = (
    rf"""(?:{_QUOTED}|\*\*(?P<bold>[^\s*]+)\*\*|(?!\*)(?P<bare>(?:(?!\*\*)[^\s"'`|]){{0,4000}}[^\s"'`|*?.,;)，。]))"""
)
_SETTING = rf"""(?:{_QUOTED})(?!\w)|(?P<bare>[^\s"'`]{{1,4000}}?)(?=[&;]\w+=|[.,;)]*(?<!\.\.)(?:[\s"'`]|$))"""
# After a label: a remark on which one is meant, then a sign or a verb. The value may stand on the next line.
_LINK = (
    r"""["'`*_]{0,3}(?: \([^()\n]{1,40}\)| (?:for|of|on|in|to)(?: [\w.@-]{1,30}){1,3}?(?=[*_]*:| is ))?[*_]{0,2}"""
    r"(?:(?P<assigned>[ \t]?(?::=|=>|=(?!=))[ \t]?)|(?P<labelled>[ \t]*[:：][*_]{0,2}|[ \t]+[—–→-](?= ))"
    r"(?:[ \t]*[|>]?-?[ \t]*(?P<below>\r?\n)(?:[ \t]*\r?\n)?(?:[ \t]*```\w*\r?\n)?)?[ \t]*"
    r"|(?P<said>[ \t]+(?:is|was)(?: now| still| set to)?:?[ \t]+)|[ \t]+(?:to[ \t]+)?)"
)
_REFERENCE = (
    r"\$[({]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\$env:|[<{[(]|%\w+%"
    r"|(?i:(?:your|example)(?:[-_ ]|$|pass|api|key|token|secret)|x{3})"
    r"|\W+$|.*(?:\.\.\.|…|:)$"
    r"|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?:=|$)|[A-Za-z_][\w.]*[([]"
    r"|(?:[A-Za-z_]+\.)*(?:env|environ|config|settings|secrets|self|this|body|var)\.\w"
    r"|[A-Za-z_.]+\.\w*(?i:password|key|token|secret)$"
    r"|[\w+]+://|[~.]{0,2}/[\w.-]+/|\.\w|--|[\w./-]+/[\w.-]*\.[a-z]{1,5}(?::\d+)?$"
)
_RELEASE = r"(?:[a-z][a-z.-]*@[v^~]?|v)\d{1,3}\.\d{1,3}\.\d{1,3}"
_TABLE = r"(?m)^(?P<head>(?=.*\|).*+)\n[ \t>|:]*-[- \t|:]*+\r?$(?P<rows>(?:\n(?=.*\|).*)+)"


class _Label(Enum):
    PASSWORD = auto()  # any word can be one
    KEY = auto()  # quoted, or no ordinary word
    VAGUE = auto()  # "token" and "key" mostly mean something else
    PIN = auto()  # as vague, but a number can be one


def mask(text: str, *, random_words: bool = True, keep_lines: bool = False) -> str:
    """Without `random_words`, a long random word stays unless something says that it is a secret: it may be a hash."""
    return _hidden(text, _secrets(text, random_words), keep_lines)


def _hidden(text: str, secrets: list[Span], keep_lines: bool = False) -> str:
    pieces, done = [], 0
    for start, end in secrets:
        pieces += [text[done:start], MASK, f"\n{MASK}" * text.count("\n", start, end) * keep_lines]
        done = end
    return "".join([*pieces, text[done:]])


def mask_quote(quote: str, source: Location) -> str:
    """Words from a note, whose label or column may have stayed behind."""
    text = source.document.text
    spans = (span for span in _secrets_of_note(text) if span.overlaps(source.span))
    secrets = {line.strip() for start, end in spans for line in text[start:end].splitlines()} - {""}
    found = (span for secret in secrets for span in _copies(secret, quote))
    return mask(_hidden(quote, _merged(found)), random_words=False)


def _copies(secret: str, text: str) -> Iterator[Span]:
    """Inside longer words too, which may be secrets made from it. But "by[secret]" would only give "pass" away."""
    words = _pattern(r"\w+").finditer(text) if _labels().fullmatch(secret) else ()
    plain = _pattern("|".join(_lists()["around_a_label"])).fullmatch
    spared = [Span(*word.span()) for word in words if word[0] != secret and plain(word[0].lower())]
    copies = (Span(*found.span()) for found in re.finditer(re.escape(secret), text))
    return (copy for copy in copies if not any(word.start <= copy.start and copy.end <= word.end for word in spared))


@lru_cache(64)
def _secrets_of_note(text: str) -> list[Span]:
    return _secrets(text, random_words=False)


def _secrets(text: str, random_words: bool) -> list[Span]:
    lowered = text.replace("İ", "i").replace("ı", "i").lower()  # with each character where it was
    found = [*_by_pattern(text, lowered), *_by_label(text, lowered), *_in_tables(text)]
    found += _random_words(text) if random_words else ()
    return _merged(found)


def _merged(found: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(found):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled at first use, since a hook that quotes nothing imports this too."""
    return re.compile(source)


def _matches(pattern: re.Pattern[str], text: str, loose: str, searched: str) -> Iterator[re.Match[str]]:
    """Those of `finditer`. It is several times as quick to try only where a pattern that opens with letters matches."""
    search, start = _pattern(loose).search, 0
    while likely := search(searched, start):
        if found := pattern.match(text, likely.start()):
            yield found
        start = found.end() if found else likely.start() + 1


def _by_pattern(text: str, lowered: str) -> Iterator[Span]:
    for source in _lists()["shapes"]:
        yield from (Span(*found.span("secret")) for found in _pattern(source).finditer(text))
    for source in (each.replace("ARGUMENT", _ARGUMENT) for each in _lists()["places"]):
        loose = source.removeprefix("(?i)").removeprefix(r"\b")
        for found in _matches(_pattern(source), text, loose, lowered if source.startswith("(?i)") else text):
            group = found.lastgroup or 0
            if not _is_reference(found[group]):
                yield Span(*found.span(group))


@cache
def _labels() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind.name}>{'|'.join(_lists()[kind.name.lower()])})" for kind in _Label)
    return _pattern(rf"(?i)(?:{kinds})(?:_(?:\d|prod|production|staging|dev|test|live|base))?(?![a-z\d-])")


@cache
def _loose_labels() -> str:
    """Without what they ask of the text before them."""
    return "|".join(re.sub(r"^\(\?<[^)]*\)", "", each) for kind in _Label for each in _lists()[kind.name.lower()])


def _by_label(text: str, lowered: str) -> Iterator[Span]:
    done = 0
    for label in _matches(_labels(), text, _loose_labels(), lowered):
        if label.start() >= done and (link := _pattern(_LINK).match(text, label.end())):
            kind = _Label[label.lastgroup or ""]
            name = text[max(0, label.start() - 40) : label.end()].rpartition(" ")[2]
            is_clear = kind in (_Label.PASSWORD, _Label.KEY)
            is_setting = link["assigned"] == "=" and (is_clear or _is_secret_variable(name))
            if is_setting or (is_clear and name.lstrip("`").startswith("--")):
                found = list(_setting(text, link.end(), kind))
            else:
                value = _pattern(_VALUE).match(text, link.end())
                found = list(_labelled(value, kind, link)) if value else []
            done = found[0].end if found else done
            yield from found


def _is_secret_variable(name: str) -> bool:
    return name.lower().endswith(("token", "pass", "pin")) or name.endswith("_KEY")


def _setting(text: str, start: int, kind: _Label) -> Iterator[Span]:
    """`NAME=value` and `--name value`."""
    if value := _pattern(_SETTING).match(text, start):
        group = value.lastgroup or 0
        said = value[group]
        is_amount = kind is not _Label.PASSWORD and said.isdigit() and len(said) < (4 if kind is _Label.PIN else 7)
        is_passed_on = group == "bare" and _labels().fullmatch(said) and text.startswith((",", ")"), value.end())
        if not (_is_reference(said) or _is_ordinary(said) or is_amount or is_passed_on or said[0] in ", "):
            yield Span(*value.span(group))


def _labelled(value: re.Match[str], kind: _Label, link: re.Match[str]) -> Iterator[Span]:
    group, text = value.lastgroup or 0, value.string
    said, span = value[group], Span(*value.span(group))
    clause = _pattern(r"(?: [^\W\d_]+(?![^\s.,;])){0,8}").match(text, value.end())
    more = clause[0].split() if clause and group == "bare" else []
    is_linked = bool(link["assigned"] or link["labelled"] or link["said"])
    if _is_reference(said) or (link["below"] and text[value.end() : value.end() + 1] == " "):
        return
    is_to_pin = not is_linked and text.endswith(("Pin", "pin"), 0, link.start())
    if is_to_pin and _pattern(_RELEASE).fullmatch(said):
        return
    if _is_secret(said, kind, quoted=group != "bare" and (is_linked or kind is _Label.PASSWORD), alone=False):
        yield span
    elif is_linked and not more:
        if (kind is _Label.PASSWORD or not link["said"]) and _is_secret(said, kind, quoted=False, alone=True):
            yield span
    elif kind is _Label.PASSWORD and link["labelled"] and not _is_ordinary(said) and not said.endswith(("s", "ed")):
        if len(more) > 1 and not any(map(_is_ordinary, more)):
            yield Span(span.start, span.end + len(" ".join(["", *more])))  # a passphrase
        elif more[0] in _lists()["remarks"]:
            yield span


def _is_secret(value: str, kind: _Label, *, quoted: bool, alone: bool) -> bool:
    """`alone` is for a value that is all that a field holds."""
    if _is_reference(value) or _is_ordinary(value):
        return False
    is_mixed = _pattern(r"(?=.*[A-Za-z])(?=.*(?:\d|[!@#$%^&*+]))[!-~]{6,}").fullmatch(value) is not None
    if kind is _Label.PASSWORD:
        return quoted or alone or is_mixed or (value.isdigit() and len(value) > 3)
    if kind is _Label.KEY:
        return is_mixed or (quoted and len(value) > 5) or (alone and len(value) > 7 and value.islower())
    if kind is _Label.PIN and value.isdigit() and len(value) > 3:
        return True
    if quoted and len(value) > 11 and value.isalpha() and value.islower():
        return True
    return is_mixed and not _pattern(r"[A-Za-z_-]+[-_]v?\d{1,3}|.*[:/{=].*[^=]").fullmatch(value)


def _is_reference(value: str) -> bool:
    """A placeholder, a variable, code or a path: it says where the secret is."""
    return _pattern(_REFERENCE).match(value) is not None


def _is_ordinary(word: str) -> bool:
    words = _lists()["ordinary"] + _lists()["remarks"] + _lists()["describing"]
    return _pattern("|".join(words)).fullmatch(word.lower().rstrip("?")) is not None


def _in_tables(text: str) -> Iterator[Span]:
    """The cells under a label, and the cell after one."""
    for table in _pattern(_TABLE).finditer(text) if "|" in text else ():
        columns = [_label_of(cell[0]) for cell in _cells(text, *table.span("head"))]
        for row in _pattern(r".+").finditer(text, *table.span("rows")):
            before = None
            for number, cell in enumerate(_cells(text, *row.span())):
                kind = columns[number] if number < len(columns) and columns[number] else before
                before = _label_of(cell[0])
                value = _pattern(rf"[ \t]*{_VALUE}").match(text, *cell.span()) if kind else None
                if kind and value:
                    group, rest = value.lastgroup or 0, text[value.end() : cell.end()].strip()
                    if _is_secret(value[group], kind, quoted=group != "bare", alone=not rest or rest[0] == "("):
                        yield Span(*value.span(group))


def _cells(text: str, start: int, end: int) -> list[re.Match[str]]:
    indent = len(text[start:end]) - len(text[start:end].lstrip(" \t>"))
    return list(_pattern(r"(?:\\\||[^|])+|(?<=\|)(?=\|)").finditer(text, start + indent, end))


def _label_of(cell: str) -> _Label | None:
    name = cell.partition("(")[0].strip(" \t\r*_`:")
    label = next((each for each in _labels().finditer(name) if each.end() == len(name)), None)
    return _Label[label.lastgroup or ""] if label and len(name.split()) < 5 else None


def _random_words(text: str) -> Iterator[Span]:
    """Keys switch between letters, capitals and digits far more often than names and paths do."""
    for word in _pattern(r"(?<![\w+/-])[\w+/-]{24,}={0,2}").finditer(text):
        changes = _pattern(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])").findall(word[0])
        is_random = any(map(str.isdigit, word[0])) and len(changes) > len(word[0]) / 4
        if is_random and not _pattern(r"(?i)(?:commit|sha\d*|rev)\W{1,4}[\da-f]+$").search(
            text, max(0, word.start() - 12), word.end()
        ):
            yield Span(*word.span())
