"""The ways in which people and their editors save one and the same note."""

import datetime as dt
import re

_CODE = re.compile(r"(^[<>]{7} |^ *```.*?^ *```|`[^`\n]*`|\]\([^)\n]*\)|\A---\n.*?\n---$)", re.DOTALL | re.MULTILINE)


def _in_prose(pattern, replacement):
    """Code, the targets of links and front matter stay as they are."""

    def change(text):
        kept = [match.span() for match in _CODE.finditer(text)]

        def replace(match):
            if any(start <= match.start() < end for start, end in kept):
                return match[0]
            return replacement(match) if callable(replacement) else match.expand(replacement)

        return re.sub(pattern, replace, text, flags=re.MULTILINE)

    return change


def _dates(spelling):
    def respell(match):
        day = dt.date.fromisoformat(match[0])
        return spelling.format(day, d=day.day, m=day.month)

    return _in_prose(r"(?<![\w/-])20\d\d-(0[1-9]|1[0-2])-[0-3]\d(?![\w/-]|\.\w)", respell)


def _curled(match):
    opens = match.start() == 0 or match.string[match.start() - 1] in " \n([{*"
    return {'"': "”“", "'": "’‘"}[match[0]][opens]


def _underlined(match):
    return f"\n{match[2]}\n{'=-'[len(match[1]) - 1] * 5}"


_LABEL = (
    r"(?:(?<=^)|(?<=^- )|(?<=^\*\*)|(?<=^- \*\*))(?:Status|Date|Decision|Supersedes|Names|Out of scope|Stack|Style)\b"
)

# For any file. Each gives bytes.
ENCODINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian, unmarked": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
# For Markdown. Each word keeps its line and column.
IN_PLACE = {
    "no-break spaces": _in_prose(r"(?<=\S) (?=\S)", "\u00a0"),
    "no-break hyphens": _in_prose(r"(?<=[A-Z\d])-(?=\d)", "\u2011"),
    "smart quotes": _in_prose("[\"']", _curled),
    "round bullets": _in_prose(r"^( *)- ", r"\1• "),
    "star bullets": _in_prose(r"^( *)- ", r"\1* "),
    "tabs after bullets": _in_prose(r"^- (?=.*\n(?! ))", "•\t"),
    "upper-case labels": _in_prose(_LABEL, lambda match: match[0].upper()),
    "lower-case labels": _in_prose(_LABEL, lambda match: match[0].lower()),
    "trailing blanks": _in_prose(r"(?<=\S)$", "  "),
    "no last line end": lambda text: text.rstrip("\n"),
}
# For Markdown. Words move.
MOVING = {
    "setext headings": _in_prose(r"^(##?) (?!\d+[.)] )(.+)$", _underlined),
    "front matter": lambda text: text if text.startswith("---") else f"---\ntitle: Notes\ntags: [a]\n---\n{text}",
    "backslashes": lambda text: re.sub(r"`[\w./-]+`", lambda code: code[0].replace("/", "\\"), text),
    "emoji in headings": _in_prose(r"^(#+) ", r"\1 📌 "),
    "dates with slashes": _dates("{:%Y/%m/%d}"),
    "dates with the month first": _dates("{0:%B} {d}, {0:%Y}"),
    "dates with the day first": _dates("{d} {0:%b %Y}"),
    "dates with a weekday": _dates("{0:%a}, {d} {0:%b %Y}"),
    "Japanese dates": _dates("{0:%Y}年{m}月{d}日"),
}
