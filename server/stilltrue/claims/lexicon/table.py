"""Reads the tables in `data/`. They are not TOML because that takes ten times as long to load.

    [job] kind, one | the words that name the job
    Name, Alias, Word? | npm: first second! @scope/*; pypi: package=module | with: Name; also: job; files: a.lock

`one` marks a job for which a project picks one; `many` a job without rivals. `?` marks an everyday word.
An ecosystem's first package, and any marked `!`, carries the technology's version. `=` gives the imported modules,
between commas, where they differ from the package; with nothing before it, it gives modules that need no package.
The last column may also hold `kind:` and `same client:`. A line that starts with a blank continues the one before.
"""

from functools import cache
from pathlib import Path

from stilltrue.claims.lexicon.model import Job, Kind, Name, Technology
from stilltrue.repo.manifests.ecosystems import Ecosystem, module_key, package_key, usual_module

_ECOSYSTEMS = {ecosystem.value: ecosystem for ecosystem in Ecosystem}


@cache
def built_in() -> tuple[tuple[Job, ...], tuple[Technology, ...]]:
    jobs: list[Job] = []
    technologies = []
    kind = Kind.LIBRARY
    for path in sorted(Path(__file__).with_name("data").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").replace("\n ", " ").splitlines():
            if line.startswith("["):
                name, _, rest = line[1:].partition("]")
                traits, _, words = rest.partition("|")
                kind_name, count = _items(traits)
                kind = Kind(kind_name)
                jobs.append(Job(name, (name.lower(), *_items(words)), pick_one=count == "one"))
            elif line and not line.startswith("#"):
                technologies.append(_technology(line, jobs[-1].name, kind))
    return tuple(jobs), tuple(technologies)


def _technology(line: str, job: str, kind: Kind) -> Technology:
    names, listed, notes = f"{line}||".split("|")[:3]
    spellings = _items(names)
    name, *aliases = (spelling.removesuffix("?") for spelling in spellings)
    extras = _labelled(notes)
    kind = Kind(extras["kind"].strip()) if "kind" in extras else kind
    by_ecosystem = {_ECOSYSTEMS[label]: items.split() for label, items in _labelled(listed).items()}
    packages, versioned, imports = [], [], []
    for ecosystem, items in by_ecosystem.items():
        for index, item in enumerate(items):
            marked, given, modules = item.partition("=")
            if package := marked.removesuffix("!"):
                packages.append(Name(ecosystem, package_key(ecosystem, package)))
                if kind is not Kind.SERVICE and (index == 0 or package != marked):
                    versioned.append(packages[-1])
            for module in _items(modules) if given else [usual_module(ecosystem, package)]:
                imports.append(Name(ecosystem, module_key(ecosystem, module)))
    return Technology(
        name,
        job,
        kind,
        aliases=tuple(aliases),
        ordinary=frozenset(spelling[:-1].lower() for spelling in spellings if spelling.endswith("?")),
        ecosystems=frozenset(() if kind is Kind.SERVICE else by_ecosystem),
        packages=tuple(packages),
        versioned=tuple(versioned),
        imports=tuple(imports),
        files=tuple(_items(extras.get("files", ""))),
        side_jobs=tuple(_items(extras.get("also", ""))),
        companions=frozenset(_items(extras.get("with", ""))),
        same_client=frozenset(_items(extras.get("same client", ""))),
    )


def _items(text: str) -> list[str]:
    return [item for part in text.split(",") if (item := part.strip())] if text else []


def _labelled(text: str) -> dict[str, str]:
    parts = (part.partition(":") for part in text.split(";"))
    return {label.strip(): value for label, colon, value in parts if colon}
