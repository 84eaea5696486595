"""Where a file declares a name, going by the shapes that languages share. It serves where there is no parser,
and where parsing would take too long.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.repo.code.languages import PARSED_ENDINGS
from stilltrue.repo.code.source import spans_of
from stilltrue.text.document import Document, Span

_OTHER_LANGUAGES = """
c h cc cpp cxx hh hpp hxx cu m mm kt kts scala groovy swift dart php lua pl pm r jl ex exs erl hs ml fs clj elm zig nim
cr d v sol gd sh bash zsh fish ps1 sql proto graphql graphqls gql prisma tf cmake vim el f90
"""
PROGRAM_ENDINGS = (*PARSED_ENDINGS, *(f".{ending}" for ending in _OTHER_LANGUAGES.split()))
SETTINGS_ENDINGS = (".yaml", ".yml", ".toml", ".json", ".jsonc", ".ini", ".cfg", ".conf", ".properties")
_FUNCTIONS = "fun func function fn def defp defn defun defmacro sub proc subroutine macro"
_TYPES = """
defmodule class struct enum union interface trait protocol actor object module contract record type typealias newtype
data message service model define
"""
_KEYWORDS = f"{_FUNCTIONS} {_TYPES}"
_BEFORE_A_FUNCTION = frozenset(f"{_FUNCTIONS} const let var val".split())
_BEFORE_ANY = _BEFORE_A_FUNCTION | {*_TYPES.split(), "table"}
_COMMENT = r"//|\*|# "
_WITHOUT_BRACES = (".py", ".pyi", ".rb")  # where a call before a `{` is only a call
_BODY = re.compile(r"\([^()]*\)[^\n;()=]*(?:\n\s*)?\{")
_VALUE = re.compile(r"""["'`?]?[ \t]*(?::|=(?!=))""")
_WORD = re.compile(r"[ \t*]+(\w+)", re.ASCII)  # matched backwards from a name
_REACH = 200  # characters before a name
# In each, NAME stands for the name.
_IN_PROGRAMS = (
    rf"(?:[\w@#(]+ +){{0,4}}?[#(]? ?(?:{'|'.join(_KEYWORDS.split())}) +(?:<[^>\n]*> *)?(?:[\w.]+[.:])?"
    r"NAME(?! +[*&]?\w+ *[;,=)])(?! +[*&])",
    r"(?:(?!return|else|new|throw|await|case)[\w:<>,\[\]?*&]+[ *&]+){1,6}(?:\w+::)*NAME *\([^;{}]*\)[\w\s]*(?:\{|=>)",
    r"(?<![ \t])(?:[\w:<>,*&]+[ *&]+){1,6}NAME *(?:\([^;{}]*\)[\w ]*;|(?:\[\w*\])? *=[^=])",
    r"(?<![ \t])(?:\w+::)*NAME *(?:\([^;{}]*\)\s*\{|::? [A-Z(\[]|<- *function)",
    r"(?:typedef\b[^;\n]*|\} *)\bNAME *;",
    r"(?:\w+ +){0,3}(?:const|static|public|constexpr|readonly) +(?:[\w:<>?]+ +){0,2}NAME *[=:]",
    r"(?i:create +(?:or replace +)?(?:table|view|function|procedure) +(?:if not exists +)?)[\w\"]*\.?\"?NAME",
    r"[-+] *\([^)\n]+\) *NAME",
)
_AS_A_KEY = r"""(?:- +|\{ *)?(?:["']?(?:[\w-]+\.)*NAME["']? *[:=]|\[+(?:[\w-]+\.)*NAME\])"""
# A command line's parts, as argparse, Click, Commander, yargs, Cobra, clap, Thor and a shell's `case` declare them.
_AS_A_FLAG = (
    r""".*(?i:argument|option|flag|\.on|\barg)\w*\("""
    r"""\s*(?:["'`]-\w["'`],\s*|[^"'`()\n]*,\s*)?["'`](?:-\w[, |]+)?--NAME""",
    r""".*(?:\.options?\(|\b[fF]lags?(?:\(\))?\.\w+\((?:&[\w.]+, *)?|\blong(?:\(| *= *))["']NAME["']""",
    r"""(?:case +)?(?:["']?-[\w-]+["']? *[|,] *)*["']?--NAME(?:=\*)?["']?"""
    r"""(?: *[|,] *["']?-[\w=*-]+["']?)* *(?:\)|:|=>)""",
    r""".*(?:includes\(|has\(|===? *)["']--NAME["']|.*["']--NAME["'] in """,
)
_AS_A_COMMAND = (
    r""".*(?i:parser|command|add_typer|\.group|Command::new|\bdesc)[( ]"""
    r"""\s*(?:[\w.]+, *)?(?:name *= *)?["'`]NAME[ "'`]""",
    r"""(?:Use|Name|command): *["'`]NAME[ "'`]""",
    r"""(?:case +)?(?:["']?[\w-]+["']? *[|,] *)*["']?NAME["']?"""
    r"""(?: *\| *["']?[\w-]+["']?)*(?:\)|(?<=["']) *(?::$|: *\{$|=>))""",
    r"""@[\w.]*(?:command|group)\(\)\n(?:(?![ \t]*(?:async )?def ).*\n){0,30}?[ \t]*(?:async )?def SNAKE\(""",
)


def declaration(document: Document, name: str) -> Span | None:
    """The name where a program defines it, or where a settings file has it as a key."""
    is_settings = document.path.lower().endswith(SETTINGS_ENDINGS)
    return _find(document.text, name, (_AS_A_KEY,) if is_settings else _IN_PROGRAMS)


def likely_declarations(path: str, text: str, name: str, *, of_functions: bool = False) -> Iterator[Span]:
    """Quicker and looser than `declaration`, for choosing what to parse or to show. Local names count too."""
    keywords, has_braces = _BEFORE_A_FUNCTION if of_functions else _BEFORE_ANY, not path.endswith(_WITHOUT_BRACES)
    for span in spans_of(name, text):
        before = text[max(0, span.start - _REACH) : span.start].rpartition("\n")[2].lstrip()
        last = _WORD.match(before[::-1]) if before.endswith((" ", "\t", "*")) else None
        is_introduced = (last and last[1][::-1] in keywords) or (before.startswith("func (") and before.endswith(") "))
        is_set = not of_functions and not any(map(str.isalnum, before)) and _VALUE.match(text, span.end)
        is_declared = (is_introduced or is_set) and not re.match(_COMMENT, before)
        if is_declared or (has_braces and _BODY.match(text, span.end)):
            yield span


def option_declaration(document: Document, word: str) -> Span | None:
    """The word where a program declares it as its `--flag` or subcommand."""
    name, text = word.removeprefix("--"), document.text
    shapes: tuple[str, ...] = _AS_A_COMMAND if name == word else _AS_A_FLAG
    if name != word and "typer" in text:
        shapes += (r"(?:.*[(,] *)?SNAKE *:[^=\n]*(?:= *(?:typer\.)?Option\b|Annotated\[)",)
    elif "clap" in text and document.path.endswith(".rs"):
        shapes += (r"PASCAL *[{(,]" if name == word else r"#\[(?:arg|clap)\(.*\blong\b.*\n\s*(?:pub )?SNAKE:",)
    return _find(text, name, shapes)


@lru_cache(maxsize=1024)
def spellings(word: str) -> tuple[str, ...]:
    """`dry-run`, `dry_run`, `DryRun` and `dryRun`."""
    first, *rest = word.removeprefix("--").split("-")
    tail = "".join(map(str.capitalize, rest))
    return "-".join([first, *rest]), "_".join([first, *rest]), first.capitalize() + tail, first + tail


def _find(text: str, name: str, shapes: tuple[str, ...]) -> Span | None:
    forms = dict(zip(("NAME", "SNAKE", "PASCAL"), (name, *spellings(name)[1:]), strict=False))
    for shape in shapes:
        mark = next(mark for mark in forms if mark in shape)
        if forms[mark] not in text:
            continue
        filled = shape.replace(mark, rf"({re.escape(forms[mark])})(?![\w-])")
        pattern = re.compile(rf"^[ \t]*+(?!{_COMMENT})(?:{filled})", re.MULTILINE)
        # Only the lines around the name are tried, since some shapes are slow on a long line.
        for place in re.finditer(re.escape(forms[mark]), text):
            start = text.rfind("\n", 0, max(0, place.start() - (1500 if mark != "NAME" else 100))) + 1
            found = pattern.search(text, start, place.end() + 600) if place.start() - start < 2000 else None
            if found and found.end() < place.end() + 600:
                return Span(*found.span(found.lastindex or 0))
    return None
