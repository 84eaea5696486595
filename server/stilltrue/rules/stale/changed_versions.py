"""Versions that a manifest, an image or a workflow had when their line was written, and that none has now."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import Figure, name_parts, name_stems
from stilltrue.claims.records import is_a_record
from stilltrue.claims.scope import Scope
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import Declared, declared_versions
from stilltrue.notes.model import Role, Shape
from stilltrue.repo.assignments import is_a_program
from stilltrue.repo.manifests import Manifest, Requirement, is_manifest
from stilltrue.repo.manifests.versions import Number
from stilltrue.repo.past_manifests import manifests_at
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import witness
from stilltrue.rules.stale.settings import WORDS, Setting, Settings
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit

_VERSION_WORDS = ("version", "ver", "tag", "org", "io", "com")
_IMAGE_OR_ACTION = re.compile(r"(?:FROM|image:|uses:).*[:@]v?$")


def changed_versions(snapshot: Snapshot, figures: Iterable[Figure]) -> Iterator[Stale]:
    settings = Settings(snapshot)
    for figure in figures:
        said = _floor(figure.text) if figure.may_be_a_version else None
        if not said or is_a_record(figure) or not (found := _moved(snapshot, settings, figure, said)):
            continue
        name, at, floor = found
        sign = figure.entry.document.text[figure.span.start - 1]
        if sign in "^~" and len(said) > 2 and said[:2] == floor[:2]:
            continue  # the note's own range holds the patch
        new = ".".join(map(str, floor[: len(said)]))
        known = at.text if figure.is_floor else new
        if len(known) == 1 or not re.search(rf"(?<![\d.]){re.escape(known)}(?!\d)", figure.sentence.text):
            yield Stale(
                figure,
                f"{name} {'≥ ' * figure.is_floor}{figure.text}",
                f"{name}: {figure.text} here, but now {at.text} in {at.file_name}.",
                # In a long sentence, a quoted version is an example, and a floor is what one feature needs.
                Doubt.EXAMPLE.when((figure.is_in_code or figure.is_floor) and Doubt.LONG in figure.doubts),
                evidence=(Related(at, "The version today."),),
                update=Edit(figure.entry.document, figure.span, new),
                title=f"Change to {name} {new}",
                is_loose=Doubt.LONG in figure.doubts or _is_slight(figure, name, said, floor),
            )


def _is_slight(figure: Figure, name: str, said: Number, today: Number) -> bool:
    """A command may only show the form, and only a rulebook is expected to follow each patch."""
    if name == "version":
        return figure.is_in_code
    is_a_patch_behind = len(said) > 2 and said[:2] == today[:2] and not figure.entry.note.rulebook
    return is_a_patch_behind or (figure.is_in_code and figure.technology is None)


def is_a_version(snapshot: Snapshot, settings: Settings, figure: Figure) -> bool:
    """True if the repository gives versions to what the figure follows."""
    return figure.may_be_a_version and bool(
        _declared(snapshot, figure, snapshot.repo.manifests.all) or _pins(snapshot, settings, figure)
    )


def _moved(snapshot: Snapshot, settings: Settings, figure: Figure, said: Number) -> tuple[str, Location, Number] | None:
    """What has left the version, where, and for which."""
    declared = _declared(snapshot, figure, snapshot.repo.manifests.all)
    if figure.entry.passage_at(figure.span).shape is Shape.CODE and not (declared or figure.technology):
        return None  # a sample manifest has any version
    own = [] if figure.is_floor else _own_versions(snapshot, settings, figure)
    pinned = own or ([] if figure.is_floor else _pins(snapshot, settings, figure))
    today = [each.requirement for each in declared] + [Requirement(each.given.value) for each in pinned]
    if not today or any(_is_at(each, said) for each in today) or not (commit := witness(snapshot, figure)):
        return None
    name = "version" if own else figure.technology.name if figure.technology else figure.subject[-1]
    then = _declared(snapshot, figure, manifests_at(snapshot.tree, snapshot.repo.history, commit)) if declared else []
    for old in (each for each in then if _is_at(each.requirement, said)):
        alike = [each for each in declared if (each.name, each.is_floor) == (old.name, old.is_floor)]
        for new in sorted(alike, key=lambda each: each.at.path != old.at.path)[:1]:
            if (floor := new.requirement.floor) and not new.requirement.admits(said):
                return (
                    name if figure.technology and not _is_called(figure, new.name) else _short(new.name),
                    new.at,
                    floor,
                )
    for setting, given in settings.earlier(pinned, commit):
        at, floor = settings.location(setting), Requirement(setting.given.value).floor
        if at and floor and _is_at(Requirement(given.value), said):
            return name, at, floor
    return None


@lru_cache(maxsize=4096)
def _floor(text: str) -> Number | None:
    return Requirement(text).floor


def _is_at(requirement: Requirement, said: Number) -> bool:
    floor = requirement.floor
    return floor is not None and (*floor, 0, 0)[: len(said)] == said


def _declared(snapshot: Snapshot, figure: Figure, manifests: Sequence[Manifest]) -> list[Declared]:
    """A floor is about the lowest runtime that is supported: a newer package still meets "2.3+"."""
    scope = Scope(figure.entry.note.folder)
    found = declared_versions(snapshot, figure.technology, scope, manifests) if figure.technology else []
    found += (
        Declared(each.name, each.requirement, each.version_at, False)
        for manifest in manifests
        for each in manifest.dependencies
        if each.version_at and not each.local and not each.name.isalnum() and _is_called(figure, each.name)
    )
    return [each for each in found if each.is_floor or not figure.is_floor]


def _short(package: str) -> str:
    return package.rpartition(":")[2]


def _is_called(figure: Figure, name: str) -> bool:
    """True for "GraphQL Java" before the figure, and `graphql-java`."""
    parts = name_parts(_short(name))
    return bool(parts) and name_parts(" ".join(figure.subject))[-len(parts) :] == parts


def _pins(snapshot: Snapshot, settings: Settings, figure: Figure) -> list[Setting]:
    key = ("pins", figure.gist, snapshot.vocabulary)
    return settings.chosen(key, partial(_find_pins, snapshot, settings, figure))


def _find_pins(snapshot: Snapshot, settings: Settings, figure: Figure) -> list[Setting]:
    """Such as `postgres:16`, `node-version: 20` and `<jooq.version>`."""
    technology, found = figure.technology, []
    parsed = {each.path for each in snapshot.repo.manifests.all if each.ecosystem}
    spellings = (*figure.subject[-2:], *((technology.name, *technology.aliases) if technology else ()))
    for setting in settings.with_any(name_stems(" ".join(spellings))):
        given, is_program = setting.given, is_a_program(setting.path)
        # As in a manifest whose packages are not parsed.
        is_listed = "." in given.value and not is_program and setting.path not in parsed
        is_listed = is_listed and (technology is not None or given.value.count(".") > 1 or "/" in given.name)
        is_version = is_listed or "version" in name_parts(given.name) or _IMAGE_OR_ACTION.search(given.lead)
        is_ours = setting.path.startswith((figure.entry.note.folder, ".github/"))
        if is_version and is_ours and given.value[0].isdigit():
            pieces = given.name.split("/")
            names = ["-".join(part for part in name_parts(each) if part not in _VERSION_WORDS) for each in pieces]
            # A schema or a protocol may be at 3 while the words are about version 2.
            is_named = ("." in figure.text or not is_program) and any(_is_called(figure, each) for each in names)
            if is_named or (technology and technology in map(snapshot.vocabulary.named, names)):
                found.append(setting)
    return sorted(found)


def _own_versions(snapshot: Snapshot, settings: Settings, figure: Figure) -> list[Setting]:
    if "." not in figure.text or figure.entry.note.role is not Role.STANDING:
        return []
    named = [each.path for each in snapshot.repo.manifests.all if each.name and _is_called(figure, each.name)]
    is_titled = figure.text.count(".") == 2 and _is_the_projects_name(snapshot, figure.subject)
    if not (named or is_titled or figure.may_be_ours):
        return []
    return [
        each
        for each in sorted(settings.with_any(["version"]))
        if name_parts(each.given.name) == ("version",) and each.given.value[0].isdigit()
        if (each.path in named if named else _speaks_for_the_project(each, figure.entry.note.folder))
        if all(parent in WORDS["own_tables"] for parent in each.given.parents)
    ]


def _is_the_projects_name(snapshot: Snapshot, words: tuple[str, ...]) -> bool:
    """Its folder or its manifest may add to the name: "Shop Front" is in `shop-front-v2`."""
    names = (snapshot.tree.root.name, *(each.name or "" for each in snapshot.repo.manifests.all if not each.folder))
    said = "".join(name_parts(" ".join(words)))
    openings = ("".join(parts[:size]) for parts in map(name_parts, names) for size in (2, len(parts)) if parts)
    return any(map(said.endswith, openings))


def _speaks_for_the_project(setting: Setting, folder: str) -> bool:
    is_declared = is_manifest(setting.path) or setting.given.name != "version" or "/" not in setting.path
    return is_declared and setting.path.startswith(folder)
