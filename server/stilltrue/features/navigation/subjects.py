"""The live claims about the import, the package or the path at a place."""

import posixpath
from typing import NamedTuple

from stilltrue.claims.conventions import BansImport, OutOfScope, PlannedFile
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Bans, BansJob, Claim, Uses, Version
from stilltrue.claims.paths import paths_in
from stilltrue.claims.scope import matches
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code.modules import is_own_module, module_parts
from stilltrue.repo.manifests import is_manifest
from stilltrue.rules.drift.layers import import_places
from stilltrue.rules.drift.sightings import modules_of
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose

_CHARACTERS_AROUND = 160  # longer than a path


class Subject(NamedTuple):
    span: Span
    name: str
    claims: list[Claim]


def claims_about_import(snapshot: Snapshot, document: Document, offset: int) -> Subject | None:
    source = snapshot.repo.code.source(document)
    for item in source.imports if source else ():
        span = next((each for each in (item.span, *(name.span for name in item.bindings)) if each.holds(offset)), None)
        if source is None or span is None:
            continue
        claims: list[Claim] = [
            each for each in snapshot.ledger.claims(BansImport) if item.span in import_places(each.module, source)
        ]
        if is_own_module(source, item, snapshot.tree.listing):
            claims = _holding(claims, document) + _about_path(snapshot, "/".join(module_parts(source, item)))
        else:
            language, modules = source.language.name, modules_of(source, item)
            found = {
                each for each in _technologies(snapshot) if any(each.has_import(language, module) for module in modules)
            }
            found.update(snapshot.vocabulary.lexicon.all_for_import(language, item.module))
            claims = _holding(claims + _about_technologies(snapshot, found), document)
        return Subject(span, item.module, claims) if claims else None
    return None


def claims_about_package(snapshot: Snapshot, document: Document, offset: int) -> Subject | None:
    """A line of a manifest, or a technology that a note names."""
    if snapshot.note(document.path):
        prose = _line(document, offset)
        for technology, first, stop, sure, _ in snapshot.vocabulary.mentions(prose):
            span = prose.span_of(prose.tokens[first], prose.tokens[stop - 1])
            if sure and span.holds(offset):
                claims = _elsewhere(_about_technologies(snapshot, {technology}), document, offset)
                return Subject(span, technology.name, claims) if claims else None
    for dependency in snapshot.repo.manifests.dependencies if is_manifest(document.path) else ():
        if dependency.name_at.path == document.path and dependency.name_at.span.holds(offset):
            found = {each for each in _technologies(snapshot) if each.has_package(*dependency.key)}
            found.update(snapshot.vocabulary.lexicon.all_for_package(*dependency.key))
            claims = _holding(_about_technologies(snapshot, found), document)
            return Subject(dependency.name_at.span, dependency.name, claims) if claims else None
    return None


def claims_about_path(snapshot: Snapshot, document: Document, offset: int) -> Subject | None:
    for mention in paths_in(_line(document, offset)):
        if mention.span.holds(offset):
            written = document.slice(mention.span)
            path = (
                posixpath.normpath(posixpath.join(posixpath.dirname(document.path), written))
                if written.startswith("../")
                else mention.pattern
            )
            is_there = snapshot.note(document.path) or path.rstrip("/") in snapshot.tree.listing
            claims = _elsewhere(_about_path(snapshot, path), document, offset) if is_there else []
            return Subject(mention.span, path, claims) if claims else None
    return None


def _about_path(snapshot: Snapshot, path: str) -> list[Claim]:
    def names_it(claim: Claim) -> bool:
        own = (claim.pattern,) if isinstance(claim, OutOfScope | PlannedFile) else ()
        patterns = (*own, *claim.scope.paths, *claim.scope.excepted)
        return (
            (claim.decides or isinstance(claim, PlannedFile))
            and bool(patterns)
            and any(matches(patterns, form) for form in (path, f"{path.rstrip('/')}/"))
        )

    return list(filter(names_it, snapshot.ledger.claims(Claim)))


def _technologies(snapshot: Snapshot) -> set[Technology]:
    """Those that the notes name, some of which only a manifest knows."""
    return {claim.technology for claim in snapshot.ledger.claims(Claim) if isinstance(claim, Uses | Bans | Version)}


def _about_technologies(snapshot: Snapshot, technologies: set[Technology]) -> list[Claim]:
    lexicon = snapshot.vocabulary.lexicon

    def concerns(claim: Claim, technology: Technology) -> bool:
        if (
            isinstance(claim, Uses)
            and (claim.chosen or claim.exclusive)
            and lexicon.rivals(claim.technology, technology, claim.job)
        ):
            return True
        if isinstance(claim, BansJob):
            return claim.job == technology.job
        return isinstance(claim, Uses | Bans | Version) and claim.technology == technology

    return [claim for claim in snapshot.ledger.claims(Claim) if any(concerns(claim, each) for each in technologies)]


def _holding(claims: list[Claim], document: Document) -> list[Claim]:
    return [claim for claim in claims if claim.scope.holds_for(document.path)]


def _elsewhere(claims: list[Claim], document: Document, offset: int) -> list[Claim]:
    return [each for each in claims if not (each.location.path == document.path and each.sentence.span.holds(offset))]


def _line(document: Document, offset: int) -> Prose:
    """The part of it around the offset, starting outside any code span."""
    text, line = document.text, document.line_span(document.line_of(offset))
    start = max(line.start, offset - _CHARACTERS_AROUND)
    if text.count("`", line.start, start) % 2:
        start = max(text.rfind("`", line.start, start), start - _CHARACTERS_AROUND)
    return Prose(text[start : min(line.end, offset + _CHARACTERS_AROUND)], start)
