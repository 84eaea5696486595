"""The languages that are parsed. Each is a row here, its endings in `text/languages.py`, and a file in `queries/`.

A query file has sections, each opened by a line `;; name`, and compiled only when it is first needed:

    imports      @import (the statement), @module, and for each binding @name and @alias
    definitions  @function, @class and so on (the whole), @name, and perhaps @value. The first pattern wins
    text         @comment, @string, and @code for code inside a string
    constructs   what a note may ban, under the names in claims/readers/patterns.toml; @test-code
    versions     syntax that came with a version, under the names in rules/drift/versions.toml; @guard
    style        @quoted strings, each @statement that may end in a semicolon, and where they are @nested
"""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.text.languages import ENDINGS

if TYPE_CHECKING:
    import tree_sitter


class Language(NamedTuple):
    name: str
    grammar: str  # the module, and after a colon its function
    queries: tuple[str, ...]

    @property
    def endings(self) -> tuple[str, ...]:
        return ENDINGS[self.name]

    @property
    def family(self) -> str:
        """Languages of one family share their modules and names."""
        return "javascript" if self.name == "typescript" else self.name


JAVASCRIPT = Language("javascript", "tree_sitter_javascript:language", ("javascript", "jsx"))
TYPESCRIPT = Language("typescript", "tree_sitter_typescript:language_typescript", ("javascript", "typescript"))
TSX = Language("typescript", "tree_sitter_typescript:language_tsx", ("javascript", "typescript", "jsx"))
LANGUAGES = (
    Language("python", "tree_sitter_python:language", ("python",)),
    JAVASCRIPT,
    TYPESCRIPT,
    TSX,
    Language("go", "tree_sitter_go:language", ("go",)),
    Language("rust", "tree_sitter_rust:language", ("rust",)),
    Language("java", "tree_sitter_java:language", ("java",)),
    Language("csharp", "tree_sitter_c_sharp:language", ("csharp",)),
    Language("ruby", "tree_sitter_ruby:language", ("ruby",)),
)
# Components, whose scripts are read as TypeScript.
COMPONENT_ENDINGS = (*ENDINGS["vue"], *ENDINGS["svelte"], *ENDINGS["astro"])
_BY_ENDING = {ending: language for language in LANGUAGES if language is not TSX for ending in language.endings}
_BY_ENDING |= {".tsx": TSX} | dict.fromkeys(COMPONENT_ENDINGS, TYPESCRIPT)
PARSED_ENDINGS = tuple(_BY_ENDING)


def language_for(path: str) -> Language | None:
    return _BY_ENDING.get(path[path.rfind(".") :].lower())


@cache
def grammar(language: Language) -> "tree_sitter.Language":
    import tree_sitter

    module, _, function = language.grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def query(language: Language, section: str) -> "tree_sitter.Query":
    import tree_sitter

    return tree_sitter.Query(grammar(language), "".join(_sections(name).get(section, "") for name in language.queries))


@cache
def _sections(name: str) -> dict[str, str]:
    text = (Path(__file__).with_name("queries") / f"{name}.scm").read_text(encoding="utf-8")
    _, *parts = re.split(r"^;; (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
