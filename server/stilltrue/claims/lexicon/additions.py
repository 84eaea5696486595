"""The entries that a project adds to the lexicon in its settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stilltrue.claims.lexicon.model import Name, Technology
from stilltrue.repo.manifests.ecosystems import Ecosystem, module_key, package_key, usual_module
from stilltrue.settings import LexiconEntry


def extended(known: Technology | None, addition: LexiconEntry, job: str | None) -> Technology:
    """The known technology with the addition's names, or a new one, whose package is its name unless given."""
    base = known or Technology(addition.name)
    listed = list(_placed(addition.packages or (() if known else [addition.name])))
    modules = [*_placed(addition.imports), *((ecosystem, usual_module(ecosystem, name)) for ecosystem, name in listed)]
    packages = tuple(Name(ecosystem, package_key(ecosystem, name)) for ecosystem, name in listed)
    first_of_each = {package.ecosystem: package for package in reversed(packages)}
    return replace(
        base,
        job=job or base.job,
        aliases=(*base.aliases, *addition.aliases),
        ecosystems=base.ecosystems.union(first_of_each) if base.ecosystems or not known else base.ecosystems,
        packages=base.packages + packages,
        versioned=base.versioned if known else tuple(first_of_each.values()),
        imports=base.imports + tuple(Name(ecosystem, module_key(ecosystem, name)) for ecosystem, name in modules),
    )


def _placed(names: Sequence[str]) -> Iterator[tuple[Ecosystem, str]]:
    for name in names:
        prefix, _, rest = name.partition(":")
        if rest and prefix in tuple(Ecosystem):
            yield Ecosystem(prefix), rest
        else:
            yield from ((ecosystem, name) for ecosystem in Ecosystem)
