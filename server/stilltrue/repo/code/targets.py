"""The file or folder of the project that an import leads to."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from stilltrue.repo.code.languages import COMPONENT_ENDINGS, PARSED_ENDINGS
from stilltrue.repo.code.model import Import
from stilltrue.repo.code.modules import module_parts
from stilltrue.repo.code.source import Source
from stilltrue.repo.listing import PathIndex
from stilltrue.repo.manifests import Ecosystem, Manifests
from stilltrue.repo.manifests.ecosystems import ecosystem_of

_ALIAS = re.compile(r"[@~]/|#/?|\$(?=lib/)|(?=src/)")
_SCRIPT_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", *COMPONENT_ENDINGS)


class Targets:
    """A folder ends in `/`."""

    def __init__(self, files: PathIndex, manifests: Manifests) -> None:
        self._files = files
        self._roots = [each.folder for each in manifests.all]
        # A package called `config` does not hide the library of that name, unless it is in the workspace.
        libraries = {each.name for each in manifests.dependencies if each.ecosystem is Ecosystem.NPM and not each.local}
        self.packages: dict[tuple[Ecosystem, str], str] = {}  # the folder of each, by the name that imports it
        for each in manifests.all:
            if each.name and each.ecosystem is Ecosystem.CARGO:
                self.packages[each.ecosystem, each.name.replace("-", "_")] = each.folder
            elif each.name and each.ecosystem in (Ecosystem.NPM, Ecosystem.GO) and each.name not in libraries:
                self.packages[each.ecosystem, each.name] = each.folder

    def of(self, source: Source, item: Import) -> list[str]:
        """Nothing for a library. Several where the names that it brings in are modules too."""
        has_modules = source.language.name in ("python", "rust")
        members = [[each.name] for each in item.bindings if has_modules] or [[]]
        return list(dict.fromkeys(filter(None, (self._target(source, item, member) for member in members))))

    def in_package(self, source: Source, item: Import) -> tuple[str, str, list[str]] | None:
        """For an import of one of the project's packages by name: that name, its folder, and the parts after it."""
        parts, ecosystem = re.split("/|::", item.module), ecosystem_of(source.language.name)
        for stop in range(len(parts), 0, -1) if ecosystem else ():
            name = "/".join(parts[:stop])
            if ecosystem and (ecosystem, name) in self.packages:
                return name, self.packages[ecosystem, name], parts[stop:]
        return None

    def _target(self, source: Source, item: Import, member: list[str]) -> str | None:
        if package := self.in_package(source, item):
            _, folder, parts = package
            inside = (self._deepest(source, root, [*parts, *member]) for root in (folder, f"{folder}src/"))
            return next(filter(None, inside), folder or "./")
        if item.relative and source.language.family != "rust":
            parts = [part for part in (*module_parts(source, item), *member) if part != "."]
            whole = self._deepest(source, "", parts, least=len(parts) - len(member))
            return whole or "/".join(parts)  # it may be yet to be written
        found = (self._deepest(source, root, [*parts, *member]) for root, parts in self._starts(source, item))
        return next(filter(None, found), None)

    def _starts(self, source: Source, item: Import) -> Iterator[tuple[str, list[str]]]:
        """Each folder that the import may be spelt from, nearest first, with its parts."""
        family, parts, above = source.language.family, module_parts(source, item), _folders_above(source.path)
        if family == "javascript" and (alias := _ALIAS.match(item.module)):
            parts = module_parts(source, item._replace(module=item.module[alias.end() :]))
            home = next((each for each in above if each in self._roots), "")
            yield from ((home + inner, parts) for inner in ("src/", "", "app/"))
        elif family == "python":
            roots = (each + inner for each in (*above, *self._roots) for inner in ("", "src/"))
            yield from ((root, parts) for root in roots if f"{root}__init__.py" not in self._files)
        elif family == "rust" and parts[0] == "crate":
            yield from ((each, parts[1:]) for each in above if each.endswith("src/"))
        elif family == "rust" and item.relative:
            own = re.sub(r"/(?:mod|lib|main)\.rs$|\.rs$", "", source.path)
            root = posixpath.normpath(posixpath.join(own, *[".."] * parts.count("super")))
            yield f"{root}/", [part for part in parts if part not in ("self", "super")]
        elif family == "ruby":
            yield from ((f"{each}lib/", parts) for each in above)
        elif family in ("java", "csharp"):
            # A .NET project's folder has the dots of its namespace.
            for stop in range(len(parts), 1, -1):
                heads = [".".join(parts[:stop]), "/".join(parts[:stop]), "/".join(parts[:stop]) + ".java"]
                if found := [path for head in heads for path in self._files.ending_with(head)]:
                    folder, slash, name = found[0].rpartition("/")
                    yield folder + slash, [name, *parts[stop:]]

    def _deepest(self, source: Source, root: str, parts: Sequence[str], least: int = 1) -> str | None:
        """The last parts may name things inside a file."""
        endings = _SCRIPT_ENDINGS if source.language.family == "javascript" else source.language.endings
        for stop in range(len(parts), max(least, 1) - 1, -1):
            stem = root + "/".join(parts[:stop])
            names = (*(stem + ending for ending in endings), *[stem] * ("." in parts[stop - 1]))
            if file := next((name for name in names if name in self._files.files), None):
                return file
            if stem in self._files.folders and (source.language.family != "python" or self._holds_code(stem)):
                return f"{stem}/"
        return None

    def _holds_code(self, folder: str) -> bool:
        """A folder of settings called `redis` is not what `import redis` means."""
        files = self._files.files
        return f"{folder}/__init__.py" in files or any(
            path.startswith(f"{folder}/") and path.endswith(PARSED_ENDINGS) for path in files
        )


def _folders_above(path: str) -> list[str]:
    return [path[: index + 1] for index in range(len(path) - 1, -1, -1) if path[index] == "/"] + [""]
