"""Package ecosystems, and how each one spells the names of packages and modules."""

import re
from enum import StrEnum, auto


class Ecosystem(StrEnum):
    NPM = auto()
    PYPI = auto()
    GO = auto()
    CARGO = auto()
    MAVEN = auto()  # Gradle too; a package is "group:artifact"
    NUGET = auto()
    GEM = auto()


_LANGUAGES = {
    Ecosystem.NPM: ("javascript", "typescript", "jsx", "tsx", "vue", "svelte", "astro"),
    Ecosystem.PYPI: ("python",),
    Ecosystem.GO: ("go",),
    Ecosystem.CARGO: ("rust",),
    Ecosystem.MAVEN: ("java", "kotlin"),
    Ecosystem.NUGET: ("csharp",),
    Ecosystem.GEM: ("ruby",),
}
_BY_LANGUAGE = {language: ecosystem for ecosystem, languages in _LANGUAGES.items() for language in languages}
_MODULE_SEPARATORS = {Ecosystem.PYPI: ".", Ecosystem.MAVEN: ".", Ecosystem.NUGET: ".", Ecosystem.CARGO: "::"}
_GO_MAJOR = re.compile(r"[/.]v\d+(?=/|$)")


def ecosystem_of(language: str | None) -> Ecosystem | None:
    return _BY_LANGUAGE.get(language or "")


def package_key(ecosystem: str, name: str) -> str:
    """The form in which two spellings of one package are equal."""
    name = name.lower()
    if ecosystem == Ecosystem.PYPI:
        return name.replace("_", "-").replace(".", "-")
    if ecosystem == Ecosystem.CARGO:
        return name.replace("_", "-")
    return _GO_MAJOR.sub("", name) if ecosystem == Ecosystem.GO else name


def module_key(ecosystem: Ecosystem, module: str) -> str:
    """An imported module in lower case, with `/` between its parts."""
    if ecosystem is Ecosystem.GO:
        return package_key(ecosystem, module)
    if ecosystem is Ecosystem.NPM:
        module = module.removeprefix("npm:")
    return module.lower().replace(_MODULE_SEPARATORS.get(ecosystem, "/"), "/")


def usual_module(ecosystem: Ecosystem, package: str) -> str:
    """What code imports for a package that follows its ecosystem's convention."""
    if ecosystem in (Ecosystem.PYPI, Ecosystem.CARGO):
        return package.replace("-", "_")
    return package.partition(":")[0] if ecosystem is Ecosystem.MAVEN else package
