"""Imports of a module that the notes rule out by its path, or by a name that the lexicon does not know."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from stilltrue.claims.conventions import BansImport, LimitsImports
from stilltrue.claims.model import Claim
from stilltrue.claims.scope import matches
from stilltrue.engine.finding import Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.modules import module_parts
from stilltrue.repo.code.targets import Targets
from stilltrue.rules.drift.banned import places_against
from stilltrue.rules.drift.ground import from_root, rooted
from stilltrue.rules.drift.removal import remove_imports
from stilltrue.rules.drift.reporting import Breach
from stilltrue.text.document import Location, Span

_ROOTS = ("@", "~", "src", "crate", "")
_SOURCE_ENDING = re.compile(r"\.(?:[cm]?[jt]sx?|py|go|rs|rb)$|[/.:]*\*+$")


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    claims: list[BansImport | LimitsImports] = [
        *snapshot.ledger.claims(BansImport),
        *snapshot.ledger.claims(LimitsImports),
    ]
    if not claims:
        return
    files = snapshot.tree.listing
    targets = Targets(files, snapshot.repo.manifests)
    for claim in (_rooted(snapshot, each) for each in claims):
        find = partial(_places, claim, targets)
        given = (files, targets.packages, claim.scope, claim.sentence.text, claim.providers)
        for places in places_against(snapshot, claim, _words(claim, targets), find, given=given):
            yield Breach(
                claim=claim,
                cause=claim.module if isinstance(claim, BansImport) else claim.summary,
                places=places,
                what=f"This imports `{places[0].text}`",
                remedy="Remove it",
                code_fixes=partial(_removal, snapshot, places),
            )


def _rooted(snapshot: Snapshot, claim: BansImport | LimitsImports) -> BansImport | LimitsImports:
    if isinstance(claim, BansImport):
        return claim
    return replace(rooted(snapshot, claim), allowed=tuple(from_root(snapshot, claim, each) for each in claim.allowed))


def _words(claim: BansImport | LimitsImports, targets: Targets) -> list[str]:
    """A file with none of these cannot break it."""
    if isinstance(claim, LimitsImports) or (claim.is_exact and (claim.scope.paths or "*" in claim.module)):
        return [""]
    module = claim.module.strip("/*")
    related = (
        word
        for (_, name), folder in targets.packages.items()
        if folder and (f"/{module}/" in f"/{folder}" or module.startswith(folder) or module == name)
        for word in (name, folder.split("/")[-2])
    )
    return [*re.findall(r"\w+", _SOURCE_ENDING.sub("", claim.module))[-1:], *related]


def _places(claim: BansImport | LimitsImports, targets: Targets, source: Source) -> list[Span]:
    def is_against(item: Import) -> bool:
        if isinstance(claim, LimitsImports):
            allowed = (*claim.allowed, *claim.scope.paths)
            found = targets.of(source, item)
            return not any(_is_named(item, each) for each in claim.allowed) and not all(
                _is_among(claim, allowed, path) for path in found
            )
        if claim.is_exact:
            paths = _as_paths(claim.module, targets)
            is_reached = any(_is_among(claim, paths, path) for path in targets.of(source, item))
            return (is_reached or _is_named(item, claim.module)) and not _is_among(claim, paths, source.path)
        # `ui.py` is not the folder `ui/`.
        files = [path for path in targets.of(source, item) if not path.endswith("/")] if item.relative else []
        if claim.module.endswith("/") and files and all(_is_a_namesake(claim.module, path) for path in files):
            return False
        return _reaches(claim.module, source, item) or _crosses_packages(claim, targets, source, item)

    return [item.span for item in source.imports if is_against(item)]


def _is_a_namesake(folder: str, path: str) -> bool:
    return f"/{folder}" not in f"/{path}" and f"/{_SOURCE_ENDING.sub('', path)}/".endswith(f"/{folder}")


def _is_named(item: Import, module: str) -> bool:
    names = (item.module, item.module.removeprefix("node:"), *(f"{item.module}.{each.name}" for each in item.bindings))
    return any(fnmatchcase(name, module + rest) for name in names for rest in ("", "/*", ".*", "::*"))


def _as_paths(module: str, targets: Targets) -> tuple[str, ...]:
    """Where the project has what a check comment names. A bare word may be a library, and is no path."""
    if folders := tuple(f"/{folder}" for (_, name), folder in targets.packages.items() if name == module and folder):
        return folders
    if "/" in module or _SOURCE_ENDING.search(module):
        return module, f"{module}.*"
    path = "/".join(part for part in re.split(r"\.|::", module) if part != "crate")
    return (f"**/{path}/", f"**/{path}.*") if path != module else ()


def _is_among(claim: Claim, patterns: tuple[str, ...], path: str) -> bool:
    """A folder stands for what is in it."""
    inside = f"{path}_" if path.endswith("/") else path
    return any(matches(patterns, form) for form in (inside, inside.removeprefix(claim.scope.folder)))


def _crosses_packages(claim: BansImport, targets: Targets, source: Source, item: Import) -> bool:
    """The note gives a package's folder and the code its name, or the other way round.

    With no importer, "never import from `packages/ui`" more likely asks for the package's name.
    """
    scope = claim.scope
    if not (scope.paths or scope.excepted or scope.folder) or "relative" in claim.sentence.keys:
        return False
    if (package := targets.in_package(source, item)) and package[0] not in claim.providers:
        wanted = f"/{claim.module.strip('/*')}/"
        return "/" in claim.module and wanted in f"/{package[1]}" and wanted not in f"/{source.path}"
    folders = tuple(folder for (_, name), folder in targets.packages.items() if name == claim.module and folder)
    is_outside = bool(folders) and not source.path.startswith(folders)
    return is_outside and any(path.startswith(folders) for path in targets.of(source, item))


def import_places(module: str, source: Source) -> list[Span]:
    return [item.span for item in source.imports if _reaches(module, source, item)]


def _reaches(module: str, source: Source, item: Import) -> bool:
    if module.endswith(":*") or module.startswith("."):
        return item.module.startswith(module.removesuffix("*"))
    banned = [part for part in re.split(r"/|\.|::", _SOURCE_ENDING.sub("", module)) if part not in _ROOTS]
    wanted = f"/{'/'.join(banned)}/"
    own = f"/{source.path.rpartition('.')[0]}/"
    parts = [part for part in module_parts(source, item) if part not in _ROOTS]
    members = [binding.name for binding in item.bindings] if source.language.name in ("python", "rust") else []
    spellings = [f"/{'/'.join([*parts, *member]).replace('.', '/')}/" for member in ([], *([name] for name in members))]
    # A folder may import itself, and a library's inner module is not the project's.
    is_library = (
        source.language.family == "javascript" and not item.relative and item.module.split("/")[0] not in _ROOTS
    )
    reached = any(each.startswith(wanted) if is_library else wanted in each for each in spellings)
    return reached and (is_library or wanted not in own)


def _removal(snapshot: Snapshot, places: list[Location]) -> Iterator[Fix]:
    if source := snapshot.repo.code.source(places[0].document):
        spans = {place.span for place in places}
        yield from remove_imports(source, [item for item in source.imports if item.span in spans])
