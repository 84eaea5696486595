"""Imports of a module that the notes ban by its path, or by a name that the lexicon does not know."""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.conventions import BansImport
from stilltrue.engine.finding import Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.modules import module_parts
from stilltrue.rules.drift.banned import places_against
from stilltrue.rules.drift.removal import remove_imports
from stilltrue.rules.drift.reporting import Breach
from stilltrue.text.document import Location, Span

_ROOTS = ("@", "~", "src", "crate", "")
_SOURCE_ENDING = re.compile(r"\.(?:[cm]?[jt]sx?|py|go|rs|rb)$|[/.:]*\*+$")


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    for claim in snapshot.ledger.claims(BansImport):
        words = re.findall(r"\w+", _SOURCE_ENDING.sub("", claim.module))[-1:]
        for places in places_against(snapshot, claim, words, partial(import_places, claim.module)):
            yield Breach(
                claim=claim,
                cause=claim.module,
                places=places,
                what=f"This imports `{places[0].text}`",
                remedy="Remove it",
                code_fixes=partial(_removal, snapshot, places),
            )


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
