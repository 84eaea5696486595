"""Where a file declares a name, going by the shapes that languages share. It serves where there is no parser."""

import re
from functools import lru_cache

from stilltrue.repo.code.languages import PARSED_ENDINGS
from stilltrue.text.document import Document, Span

_OTHER_LANGUAGES = """
c h cc cpp cxx hh hpp hxx cu m mm kt kts scala groovy swift dart php lua pl pm r jl ex exs erl hs ml fs clj elm zig nim
cr d v sol gd sh bash zsh fish ps1 sql proto graphql graphqls gql prisma tf cmake vim el f90
"""
PROGRAM_ENDINGS = (*PARSED_ENDINGS, *(f".{ending}" for ending in _OTHER_LANGUAGES.split()))
SETTINGS_ENDINGS = (".yaml", ".yml", ".toml", ".json", ".jsonc", ".ini", ".cfg", ".conf", ".properties")
_KEYWORDS = """
fun func function fn def defp defn defun defmacro defmodule sub proc subroutine macro class struct enum union interface
trait protocol actor object module contract record type typealias newtype data message service model define
"""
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
        pattern = re.compile(rf"^[ \t]*+(?!//|\*|# )(?:{filled})", re.MULTILINE)
        # Only the lines around the name are tried, since some shapes are slow on a long line.
        for place in re.finditer(re.escape(forms[mark]), text):
            start = text.rfind("\n", 0, max(0, place.start() - (1500 if mark != "NAME" else 100))) + 1
            found = pattern.search(text, start, place.end() + 600) if place.start() - start < 2000 else None
            if found and found.end() < place.end() + 600:
                return Span(*found.span(found.lastindex or 0))
    return None
