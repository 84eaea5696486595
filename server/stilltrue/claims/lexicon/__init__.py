"""Widely used technologies: what people call them, what they are for, and which are chosen instead of which."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

from stilltrue.claims.lexicon.additions import extended
from stilltrue.claims.lexicon.model import Job, Kind, Name, Technology, module_and_parents
from stilltrue.claims.lexicon.table import built_in
from stilltrue.repo.manifests.ecosystems import Ecosystem, ecosystem_of, package_key
from stilltrue.settings import LexiconEntry

__all__ = ["Ecosystem", "Job", "Kind", "Lexicon", "Technology", "load_lexicon"]


class Lexicon:
    def __init__(self, jobs: Iterable[Job], technologies: Iterable[Technology]) -> None:
        self.jobs = tuple(jobs)
        self.technologies = tuple(technologies)
        self._jobs = {job.name: job for job in self.jobs}
        self._by_package: dict[tuple[str, str], tuple[Technology, ...]] = {}

    @cached_property
    def spellings(self) -> Mapping[str, Technology]:
        """Every name and alias in lower case, also with hyphens for its blanks and without blanks or inner dots."""
        given = {name.lower(): each for each in self.technologies for name in (each.name, *each.aliases)}
        derived = {
            form: technology
            for name, technology in given.items()
            if name not in technology.ordinary and not name.isalpha()
            for form in (name.replace(" ", "-"), name[0] + name[1:].replace(" ", "").replace(".", ""))
        }
        return derived | given

    def named(self, text: str) -> Technology | None:
        return self.spellings.get(" ".join(text.lower().split()))

    def is_ordinary(self, text: str) -> bool:
        """True if this spelling of a technology is also an everyday word, so that it needs more evidence."""
        technology = self.named(text)
        return technology is not None and " ".join(text.lower().split()) in technology.ordinary

    def job(self, name: str | None) -> Job | None:
        return self._jobs.get(name or "")

    def jobs_named(self, text: str) -> tuple[Job, ...]:
        """The jobs that a word or phrase names, in the singular or the plural. "Framework" names several."""
        return self.jobs_by_word.get(" ".join(text.lower().split()), ())

    def for_package(self, ecosystem: str, name: str) -> Technology | None:
        """What the package is; failing that, the service that it is a client of."""
        return next(iter(self.all_for_package(ecosystem, name)), None)

    def for_import(self, language: str, module: str) -> Technology | None:
        return next(iter(self.all_for_import(language, module)), None)

    def all_for_package(self, ecosystem: str, name: str) -> tuple[Technology, ...]:
        """All that a package shows to be in use, closest first: `psycopg2` gives psycopg, then PostgreSQL."""
        if (ecosystem, name) not in self._by_package:
            self._by_package[ecosystem, name] = self._packages.find(ecosystem, [package_key(ecosystem, name)])
        return self._by_package[ecosystem, name]

    def all_for_import(self, language: str, module: str) -> tuple[Technology, ...]:
        ecosystem = ecosystem_of(language)
        return self._imports.find(ecosystem, module_and_parents(ecosystem, module)) if ecosystem else ()

    def rivals(self, a: Technology, b: Technology, job: str | None = None) -> bool:
        """True if a project picks one instead of the other: for their main job, or for `job` if both can do it."""
        shared = self.job(job if job in a.jobs and job in b.jobs else a.job if a.job == b.job else None)
        return (
            a != b
            and shared is not None
            and shared.pick_one
            and (not a.ecosystems or not b.ecosystems or not a.ecosystems.isdisjoint(b.ecosystems))
            and not a.goes_with(b)
        )

    @cached_property
    def jobs_by_word(self) -> Mapping[str, tuple[Job, ...]]:
        found: dict[str, tuple[Job, ...]] = {}
        for job in self.jobs:
            found |= {form: (*found.get(form, ()), job) for word in job.words for form in (word, f"{word}s")}
        return found

    @cached_property
    def _packages(self) -> "_Index":
        return _Index((name, each) for each in self.technologies for name in each.packages)

    @cached_property
    def _imports(self) -> "_Index":
        return _Index((name, each) for each in self.technologies for name in each.imports)


class _Index:
    def __init__(self, names: Iterable[tuple[Name, Technology]]) -> None:
        self._owners: dict[tuple[str, str], list[Technology]] = {}
        for name, technology in names:
            self._owners.setdefault(name, []).append(technology)

    def find(self, ecosystem: str, keys: list[str]) -> tuple[Technology, ...]:
        found = dict.fromkeys(each for form in _forms(keys) for each in self._owners.get((ecosystem, form), ()))
        return tuple(sorted(found, key=lambda technology: technology.kind is Kind.SERVICE))


def _forms(keys: list[str]) -> Iterator[str]:
    """The patterns that match one of the keys, longest first. The first key starts with each of the others."""
    for stop in range(len(keys[0]), 0, -1):
        if (start := keys[0][:stop]) in keys:
            yield start
        yield f"{start}*"


def load_lexicon(additions: Iterable[LexiconEntry] = ()) -> Lexicon:
    lexicon = _built_in_lexicon()
    for addition in additions:
        lexicon = _with_addition(lexicon, addition)
    return lexicon


@cache
def _built_in_lexicon() -> Lexicon:
    return Lexicon(*built_in())


def _with_addition(lexicon: Lexicon, addition: LexiconEntry) -> Lexicon:
    jobs, job = lexicon.jobs, None
    if addition.job:
        job = next(iter(lexicon.jobs_named(addition.job)), None)
        if job is None:
            job = Job(addition.job, (addition.job.lower(),), pick_one=True)
            jobs = (*jobs, job)
    added = extended(lexicon.named(addition.name), addition, job.name if job else None)
    return Lexicon(jobs, [*(each for each in lexicon.technologies if each != added), added])
