"""Which imports lead to the project's own files, and how one file imports another."""

import posixpath
import re

from stilltrue.repo.code.model import Import
from stilltrue.repo.code.source import Source
from stilltrue.repo.listing import PathIndex

_ALIASES = ("@/", "~/", "#", "$lib/", "src/")
_FOLDER_MODULES = ("index", "__init__", "mod")
_SCRIPT_ENDING = re.compile(r"\.[cm]?[jt]sx?$")


def is_own_module(source: Source, item: Import, files: PathIndex) -> bool:
    family = source.language.family
    if item.relative:
        return True
    if family == "javascript":
        return item.module.startswith(_ALIASES)
    parts = module_parts(source, item)
    if family == "python":
        found = (*files.named(f"{parts[0]}.py"), *files.named(parts[0]))
        return any(_is_importable_by_name(path, source.path, files) for path in found)
    if family == "rust":
        return bool(files.named(f"{parts[0]}.rs") or files.ending_with(f"{parts[0]}/mod.rs"))
    if family == "go":
        # An import starts with the name of its module, which is no folder.
        below = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return any(folder in files.folders and "/" in folder for folder in below)
    return any(files.ending_with("/".join(parts) + ending) for ending in (*source.language.endings, ""))


def module_parts(source: Source, item: Import) -> list[str]:
    """The folders and the file that an import spells, from the root if it is relative."""
    module, folder = item.module, posixpath.dirname(source.path)
    if source.language.family in ("javascript", "go", "ruby"):
        if module.startswith("."):
            module = posixpath.normpath(posixpath.join(folder, module))
        return _SCRIPT_ENDING.sub("", module).split("/")
    if dots := len(module) - len(module.lstrip(".")):
        above = posixpath.normpath(posixpath.join(folder, *[".."] * (dots - 1)))
        return [part for part in (*above.split("/"), *module[dots:].split(".")) if part.strip(".")] or ["."]
    return re.split(r"\.|::", module)


def leads_to(source: Source, item: Import, target: str) -> bool:
    """True if the import names the file, or a package that holds it and may pass its names on."""
    parts = [part for part in module_parts(source, item) if part not in ("@", "~", "$lib", "crate")]
    return f"/{'/'.join(parts)}/" in f"/{posixpath.splitext(target)[0]}/"


def import_line(
    source: Source, target: str, name: str, files: PathIndex, *, quote: str | None = None, end: str | None = None
) -> str | None:
    """A statement that imports a name from a file. Where no `quote` or `end` is given, the file's own manner counts."""
    stem = posixpath.splitext(target)[0]
    if posixpath.basename(stem) in _FOLDER_MODULES and source.language.family != "javascript":
        stem = posixpath.dirname(stem)
    if source.language.family == "python":
        return f"from {_python_module(stem, source.path, files)} import {name}"
    if source.language.family == "rust" and "src/" in stem:
        return f"use {'::'.join(['crate', *stem.rpartition('src/')[2].split('/')])}::{name};".replace("::lib::", "::")
    if source.language.family != "javascript":
        return None
    text = source.document.text
    model = next((item for item in source.imports if item.relative), next(iter(source.imports), None))
    marks = [text[model.span.start - 1]] if model else [text[span.start] for span in source.strings]
    quote = quote or max("\"'", key=marks.count)
    if end is None:
        end = ";" if re.search(r";[ \t]*\r?$", source.bare, re.MULTILINE) else ""
    path = posixpath.relpath(stem, posixpath.dirname(source.path) or ".")
    spelt = _SCRIPT_ENDING.search(model.module) if model and model.relative else None
    module = f"{quote}{'' if path.startswith('../') else './'}{path}{spelt.group() if spelt else ''}{quote}"
    if model and "require" in source.document.slice(model.statement):
        return f"const {{ {name} }} = require({module}){end}"
    return f"import {{ {name} }} from {module}{end}"


def _is_importable_by_name(path: str, importer: str, files: PathIndex) -> bool:
    """`app/redis.py` inside the package `app` does not hide the library `redis`."""
    folder = posixpath.dirname(path)
    is_module = path.endswith(".py") or any(
        file.startswith(f"{path}/") and file.endswith(".py") for file in files.files
    )
    on_path = posixpath.basename(folder) in ("", "src", "lib") or importer.startswith(f"{folder}/")
    return is_module and on_path and path != importer and posixpath.join(folder, "__init__.py") not in files


def _python_module(stem: str, importer: str, files: PathIndex) -> str:
    top = folder = posixpath.dirname(stem)
    while top and f"{top}/__init__.py" in files:
        top = posixpath.dirname(top)
    if top == folder != posixpath.dirname(importer):
        top = "src" if stem.startswith("src/") else ""
    return stem.removeprefix(f"{top}/").replace("/", ".")
