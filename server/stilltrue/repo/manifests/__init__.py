"""What the repository's manifests declare: dependencies, runtimes and scripts, each with its place."""

import re
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from posixpath import normpath

from stilltrue.repo.listing import is_vendored
from stilltrue.repo.manifests import (
    cargo,
    composer,
    dotnet,
    go,
    gradle,
    maven,
    npm,
    python,
    ruby,
    targets,
    version_files,
)
from stilltrue.repo.manifests.ecosystems import Ecosystem, package_key
from stilltrue.repo.manifests.model import BrokenManifestError, Dependency, Manifest, Runtime, Script
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.repo.tree import Tree
from stilltrue.text.document import Document
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import Cause, Gap, unread
from stilltrue.text.structured import StructureError
from stilltrue.text.words import WordLists

__all__ = [
    "Dependency",
    "Ecosystem",
    "Manifest",
    "Manifests",
    "Requirement",
    "Runtime",
    "Script",
    "is_manifest",
    "package_key",
    "parse_manifest",
]

_Reader = Callable[[Document], Manifest]

MAX_LINES = 50_000
MAX_DEPENDENCIES = 10_000
_WORDS = WordLists(__file__, "words.toml")
_BY_NAME: dict[str, _Reader] = {
    **dict.fromkeys(version_files.RUNTIME_BY_FILE, version_files.read_version_file),
    ".tool-versions": version_files.read_tool_versions,
    **dict.fromkeys(("mise.toml", ".mise.toml"), version_files.read_mise),
    "package.json": npm.read_package_json,
    "pnpm-workspace.yaml": npm.read_pnpm_workspace,
    "pyproject.toml": python.read_pyproject,
    "pipfile": python.read_pipfile,
    "setup.cfg": python.read_setup_cfg,
    "setup.py": python.read_setup_py,
    "cargo.toml": cargo.read_cargo,
    **dict.fromkeys(("rust-toolchain", "rust-toolchain.toml"), cargo.read_rust_toolchain),
    "go.mod": go.read_go_mod,
    "pom.xml": maven.read_pom,
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), gradle.read_gradle),
    **dict.fromkeys(("directory.packages.props", "directory.build.props"), dotnet.read_msbuild),
    "composer.json": composer.read_composer_json,
    "gemfile": ruby.read_gemfile,
    **dict.fromkeys(("makefile", "gnumakefile"), targets.read_makefile),
    **dict.fromkeys(("justfile", ".justfile"), targets.read_justfile),
}
_BY_ENDING: dict[str, _Reader] = {
    ".versions.toml": gradle.read_version_catalog,
    ".csproj": dotnet.read_msbuild,
    ".fsproj": dotnet.read_msbuild,
    ".gemspec": ruby.read_gemfile,
}
_ENDINGS = tuple(_BY_ENDING)
_REQUIREMENTS = re.compile(r"(?:\w+[-_.])?requirements(?:[-_.][\w.-]+)?\.(?:txt|in)")


class Manifests:
    """The project's own manifests, outermost first."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def all(self) -> tuple[Manifest, ...]:
        listing = self._tree.listing
        saved = self._tree.memo.get("manifest paths", listing, lambda: set(filter(is_manifest, listing.files)))
        paths = saved.union(filter(is_manifest, self._tree.unsaved))
        return tuple(self._read(path) for path in sorted(paths, key=lambda path: (path.count("/"), path)))

    @cached_property
    def dependencies(self) -> tuple[Dependency, ...]:
        """Those that the project asks for itself."""
        globs = {f"{normpath(owner.folder + glob)}/" for owner in self.all for glob in owner.workspaces}
        members = {
            (member.ecosystem, package_key(member.ecosystem, member.name))
            for member in self.all
            if member.ecosystem and member.name and any(fnmatchcase(member.folder, glob) for glob in globs)
        }
        # npm and uv name a member of the workspace as they would any other package.
        declared = (dependency for manifest in self.all for dependency in manifest.dependencies)
        return tuple(replace(each, local=True) if each.key in members else each for each in declared)

    @cached_property
    def runtimes(self) -> tuple[Runtime, ...]:
        return tuple(runtime for manifest in self.all for runtime in manifest.runtimes)

    @cached_property
    def scripts(self) -> tuple[Script, ...]:
        return tuple(script for manifest in self.all for script in manifest.scripts)

    def _read(self, path: str) -> Manifest:
        tree = self._tree
        try:
            document = tree.document(path)
        except UnreadableError as error:
            if tree.on_disk(path):  # otherwise its folder, or the sparse checkout, is the gap
                tree.memo.record(unread(path, error))
            return Manifest(Document(path, ""), scripts_complete=False, problem=str(error))
        manifest = tree.memo.get(("manifest", path), document, partial(parse_manifest, document))
        if manifest.problem:
            message = f"{path} {manifest.problem}. What it declares was not checked."
            tree.memo.record(Gap(Cause.NOT_PARSED, message, path))
        return manifest


def is_manifest(path: str) -> bool:
    """False for the manifests of vendored code and of fixtures."""
    return (
        _reader_of(path) is not None
        and not is_vendored(path)
        and not any(folder in _WORDS["not_the_project"] for folder in path.lower().split("/")[:-1])
    )


def parse_manifest(document: Document) -> Manifest:
    """A manifest that is broken, or past a limit, comes back empty, with `parsed` false."""
    try:
        return _parsed(document)
    except StructureError as error:
        problem = f"{str(error).rstrip('.')} (line {document.line_of(error.span.start)})"
    except (BrokenManifestError, RecursionError) as error:
        problem = (isinstance(error, BrokenManifestError) and str(error)) or "does not parse"
    return Manifest(document, scripts_complete=False, problem=problem)


def _parsed(document: Document) -> Manifest:
    if (reader := _reader_of(document.path)) is None:
        raise BrokenManifestError("is no manifest")
    if document.text.count("\n") > MAX_LINES:
        raise BrokenManifestError(f"has more than {MAX_LINES:,} lines")
    if "\n<<<<<<< " in f"\n{document.text}":
        raise BrokenManifestError("holds merge conflict markers")
    if len((manifest := reader(document)).dependencies) > MAX_DEPENDENCIES:
        raise BrokenManifestError(f"has more than {MAX_DEPENDENCIES:,} dependencies")
    return manifest


def _reader_of(path: str) -> _Reader | None:
    folder, _, name = path.lower().rpartition("/")
    if name.endswith((".txt", ".in")):
        listed = _REQUIREMENTS.fullmatch(name) or folder.rpartition("/")[2] == "requirements"
        return python.read_requirements if listed else None
    if name.endswith(_ENDINGS):
        return next(reader for ending, reader in _BY_ENDING.items() if name.endswith(ending))
    return _BY_NAME.get(name)
