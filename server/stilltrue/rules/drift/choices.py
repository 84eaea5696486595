"""Libraries and services that are banned, or that rival a chosen one."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.lexicon import Kind, Technology
from stilltrue.claims.model import Bans, BansJob, Claim, Uses
from stilltrue.claims.placement import ITS_OWN_SUBJECT, STAGES, is_tooling
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.manifests import parse_manifest
from stilltrue.rules.drift.banned import MAX_FILES_OF_A_SOFT_BAN
from stilltrue.rules.drift.ground import WORDS, governs, is_narrower, outside_tests
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.removal import remove_dependency, remove_imports
from stilltrue.rules.drift.reporting import Breach
from stilltrue.rules.drift.sightings import Sighting, imports_of, sightings
from stilltrue.rules.drift.weighing import doubts_about

Choice = Uses | Bans | BansJob


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    ledger = snapshot.ledger
    choices: list[Choice] = [*ledger.claims(Bans), *ledger.claims(BansJob), *ledger.claims(Uses)]
    ruled_out = {claim: ruled_out_by(snapshot, claim) for claim in choices}
    ruling: dict[Technology, list[Choice]] = {}
    for claim, technologies in ruled_out.items():
        for technology in technologies:
            ruling.setdefault(technology, []).append(claim)
    seen = sightings(
        snapshot,
        ruling,
        lambda technology, path: any(_covers(snapshot, claim, technology, path) for claim in ruling[technology]),
    )
    for claim, technologies in ruled_out.items():
        for technology in technologies:
            against = [each for each in seen[technology] if _counts(snapshot, claim, each)]
            if against and _needs_arrival(claim, technology) and _was_there(snapshot, claim, technology):
                continue
            # A rival that nothing imports is usually there for another package, as Emotion is for Material UI.
            is_peer = (
                isinstance(claim, Uses) and technology.kind is Kind.LIBRARY and all(each.dependency for each in against)
            )
            if against and _is_inferred(claim) and is_peer:
                against = [each for each in against if each.at.line in snapshot.repo.change.added_lines(each.at.path)]
            doubts = _doubts(claim, technology, against)
            for _, in_file in groupby(against, key=lambda each: each.at.path):
                yield _breach(claim, list(in_file), doubts)


def ruled_out_by(snapshot: Snapshot, claim: Choice) -> list[Technology]:
    lexicon = snapshot.vocabulary.lexicon
    if isinstance(claim, Bans):
        return [] if claim.purpose and not claim.passed_over else [claim.technology]
    if isinstance(claim, BansJob):
        return [technology for technology in lexicon.technologies if technology.job == claim.job]
    chosen, job = claim.technology, claim.job or claim.technology.job
    rivals = (each for each in lexicon.technologies if each.job == job and lexicon.rivals(chosen, each, job))
    return [each for each in rivals if not each.shares_client_with(chosen)]


def _covers(
    snapshot: Snapshot, claim: Choice, technology: Technology, path: str, *, is_a_manifest: bool = False
) -> bool:
    """Told without reading the file. Another entry may choose it too, and a conflict is for the rules about notes."""
    if not governs(claim, path) or (claim.scope.qualifiers & STAGES and path not in snapshot.repo.change.paths):
        return False
    uses = (use for use in snapshot.ledger.claims(Uses) if use.technology == technology)
    return not any((is_a_manifest or use.scope.holds_for(path)) and not is_narrower(claim, use) for use in uses)


def _counts(snapshot: Snapshot, claim: Choice, sighting: Sighting) -> bool:
    path = sighting.at.path
    if not _covers(snapshot, claim, sighting.technology, path, is_a_manifest=sighting.dependency is not None):
        return False
    if sighting.source and not outside_tests(snapshot, claim, sighting.source, [sighting.at.span]):
        return False
    # A go.mod does not say which modules only the tests need.
    may_be_for_tests = sighting.dependency and (sighting.dependency.dev or sighting.dependency.ecosystem == "go")
    if sighting.dependency and (claim.scope.excepted or (claim.scope.except_tests and may_be_for_tests)):
        return False
    if isinstance(claim, Bans) and not claim.passed_over:
        return True
    if _only_helps_development(sighting) and not (isinstance(claim, Uses) and claim.exclusive):
        return False
    return not isinstance(claim, Uses) or not _is_another_package(snapshot, claim, path)


def _only_helps_development(sighting: Sighting) -> bool:
    """SQLite in tests is no rival of PostgreSQL, but Jest there is one of Vitest."""
    if sighting.technology.kind is Kind.TOOL:
        return False
    if sighting.dependency and sighting.dependency.ecosystem == "npm" and sighting.technology.kind is Kind.LIBRARY:
        # What a bundler takes in is often listed among the development dependencies.
        return sighting.dependency.dev and sighting.technology.job not in WORDS.raw("bundled_jobs")
    return is_tooling(sighting.at.path) or bool(sighting.dependency and sighting.dependency.dev)


def _is_another_package(snapshot: Snapshot, claim: Uses, path: str) -> bool:
    """True where the chosen one belongs to other packages of a monorepo."""
    homes = [
        manifest.folder
        for manifest in snapshot.repo.manifests.all
        if any(claim.technology.has_package(each.ecosystem, each.name) for each in manifest.dependencies)
    ]
    return bool(homes) and not claim.exclusive and not path.startswith(tuple(homes))


def _is_inferred(claim: Choice) -> bool:
    """True where no words ban it outright. If it is all over the code, they were likely about something narrower."""
    if isinstance(claim, Uses):
        return not claim.exclusive
    if isinstance(claim, Bans) and (
        claim.passed_over or (claim.dropped and not claim.span.overlaps(claim.entry.title.span))
    ):
        return True
    return bool(claim.scope.qualifiers & ITS_OWN_SUBJECT)


def _needs_arrival(claim: Choice, technology: Technology) -> bool:
    """True where the words leave room for both. If both were in use when they were written, both are meant."""
    if claim.scope.qualifiers & ITS_OWN_SUBJECT:
        return True
    has_other_uses = technology.kind is not Kind.LIBRARY or bool(technology.side_jobs)
    if isinstance(claim, Uses):
        return not claim.exclusive and (
            has_other_uses or bool(claim.purpose or claim.scope.qualifiers) or not claim.chosen
        )
    return isinstance(claim, Bans) and claim.passed_over and (has_other_uses or bool(claim.purpose))


def _was_there(snapshot: Snapshot, claim: Claim, technology: Technology) -> bool:
    recording, seen = Recording(snapshot, claim), sightings(snapshot, [technology], lambda *_: True)[technology]
    for path in dict.fromkeys(sighting.at.path for sighting in seen):
        document, source = recording.document(path), recording.source(path)
        declared = parse_manifest(document).dependencies if document else []
        if (source and imports_of(source, technology)) or any(technology.has_package(*each.key) for each in declared):
            return True
    return False


def _doubts(claim: Choice, technology: Technology, against: list[Sighting]) -> Doubts:
    if isinstance(claim, Bans) and claim.dropped and all(each.dependency for each in against):
        return frozenset()  # the rest of the code has done what the words say
    is_a_plain_rival = isinstance(claim, Uses) and not _needs_arrival(claim, technology)
    is_stated = is_a_plain_rival and len({each.at.path for each in against}) <= MAX_FILES_OF_A_SOFT_BAN
    return doubts_about(claim) | Doubt.INFERRED.when(not is_stated and _is_inferred(claim))


def _breach(claim: Choice, seen: list[Sighting], doubts: Doubts) -> Breach:
    first = seen[0]
    technology = first.technology
    what = f"This {'depends on' if first.dependency else 'imports'} {technology.name}"
    remedy = "Remove it"
    if isinstance(claim, Uses):
        what, remedy = f"{what}, a rival of {claim.technology.name}", f"Use {claim.technology.name}"
    if first.source:
        fixes = partial(remove_imports, first.source, [each.item for each in seen if each.item])
    else:
        fixes = partial(remove_dependency, [each.dependency for each in seen if each.dependency])
    return Breach(
        claim=claim,
        cause=technology.name,
        places=[each.at for each in seen],
        what=what,
        remedy=remedy,
        doubts=doubts,
        code_fixes=fixes,
    )
