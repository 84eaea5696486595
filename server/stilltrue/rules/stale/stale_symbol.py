"""A function, type, constant or setting that a live entry relies on is gone from the code.

An agent that is told to call it invents it again, or calls something else.

```markdown
Every price goes through `apply_concession()`.
```

> `apply_concession` was renamed to `discounted_fare` in 9b1e07d on 2026-06-01.

## Evidence

The project defined the name when the line was written, and now no file uses it. A name that is left only in comments,
docstrings, messages or a test's strings is gone. So a library's function or option, an agent's tool and a name that is
only planned are not reported. Without git there is no such evidence. An ADR is seldom edited, so only the names in
the opening of its decision count.

| name | counts as defined if |
|---|---|
| in code | a parser finds its definition. In other languages, such as C, Kotlin or Swift, a line has the shape of one |
| an environment variable | code read it. It is still there if a settings class has it in lower case |
| a key | a YAML, TOML, JSON or INI file had it, and the sentence names that file or the key is of several words |

Names are read from sentences, from the calls and imports in a rulebook's sample code, and where a rulebook gives them
[in passing](../sentences.md#in-passing). One that no file has is reported even without history, if it opens a line of
a rulebook's list in which three others, and two in three, are real.

A line in `.env.example` keeps a variable only if a library or a container may read it.

A name that a sentence puts in a file is reported too, once its definition has moved from there to another. So is
a call with more arguments than the project's one function of that name takes, in a note about today.

## Fixes

- **Change to …** follows a rename, where one definition took the place of the other in one commit, also if its file
  moved. The new one keeps half of the name and most of the body, or nearly all of the body. For a definition that
  moved, it gives the new file.
- **Remove** the line, or strike it through.
"""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.records import is_a_record
from stilltrue.claims.references import SymbolReference
from stilltrue.claims.samples import is_an_affix, is_defined_by_the_note, shows_naming
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Note, Reach, Role
from stilltrue.repo.code import SymbolKind
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS, SETTINGS_ENDINGS, declaration
from stilltrue.repo.code.mentions import is_mentioned
from stilltrue.repo.manifests import is_manifest
from stilltrue.repo.search import utf8
from stilltrue.rules.stale.calls import impossible_calls
from stilltrue.rules.stale.departures import departure
from stilltrue.rules.stale.inventories import missing_from_inventories
from stilltrue.rules.stale.moved_names import moved_names
from stilltrue.rules.stale.name_lookup import (
    definition_in,
    files_with,
    is_sample_of_variables,
    likely_unused,
    unused,
)
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.renames import new_name
from stilltrue.rules.stale.reporting import can_judge, may_tell_of_the_past, named_in_passing, stale_findings, witnesses
from stilltrue.store.cache import digest
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit

_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_OF_SEVERAL_WORDS = re.compile(r"[a-z][A-Z]|[A-Za-z0-9][_-][A-Za-z]")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    suspects = _suspects(snapshot)
    snapshot.repo.code.expect({claim.name.lower() for claim in suspects if _VARIABLE.fullmatch(claim.name)})
    places = [stale for claim in suspects if (stale := _stale(snapshot, claim))]
    gone = unused(snapshot, {place.cause for place in places})
    moved = (place for place in moved_names(snapshot) if place.cause not in gone)
    places = [place for place in places if place.cause in gone]
    places += _listed_but_absent(snapshot, set(suspects).difference(place.claim for place in places))
    return stale_findings(snapshot, RULE.name, [*places, *moved, *impossible_calls(snapshot)])


def _listed_but_absent(snapshot: Snapshot, suspects: set[SymbolReference]) -> Iterator[Stale]:
    """A name that no file has at all, in a rulebook's list of real ones. A variable's name is often put together."""
    listed = missing_from_inventories(snapshot.ledger.claims(SymbolReference), suspects)
    listed = {
        each for each in listed if each.entry.note.rulebook and _is_distinct(each.name) and not each.name.isupper()
    }
    absent = snapshot.absent_names({each.name for each in listed}) if listed and snapshot.tree.head else ()
    for claim in sorted(listed, key=lambda each: (each.entry.note.path, each.span)):
        if claim.name in absent and not (shows_naming(claim) or is_an_affix(claim) or claim.statement.is_under_a_ban):
            yield Stale(
                claim,
                claim.name,
                f"`{claim.name}` is nowhere in the code, unlike the names listed with it.",
                is_loose=True,
            )


def _holders(snapshot: Snapshot, name: str, commit: str) -> list[str]:
    found = files_with(snapshot, name, commit, settings=True)
    own = (path for path in found if not (_is_data(path) and _is_of_notes(snapshot, path)))
    return sorted(own, key=lambda path: (_is_data(path), is_test(path)))


def _is_distinct(name: str) -> bool:
    return bool(_OF_SEVERAL_WORDS.search(name))


def _suspects(snapshot: Snapshot) -> list[SymbolReference]:
    claims = [*snapshot.ledger.claims(SymbolReference), *named_in_passing(snapshot, SymbolReference)]
    absent = likely_unused(snapshot, {claim.name for claim in claims})
    suspects = [claim for claim in claims if claim.name in absent]
    suspects = [claim for claim in suspects if not (is_a_record(claim) or is_defined_by_the_note(claim))]
    # While the code still talks of it, a plain word may mean anything, and a log may be telling how it went.
    unsure = {claim for claim in suspects if claim.entry.note.role is Role.LOG or not _is_distinct(claim.name)}
    silent = snapshot.absent_names({claim.name for claim in unsure}, test_data=False)
    return [claim for claim in suspects if claim not in unsure or claim.name in silent]


def _ask_ahead(snapshot: Snapshot) -> None:
    suspects = _suspects(snapshot)
    snapshot.repo.history.expect(word for claim in suspects for word in (claim.name, claim.location.text))

    def ask(claim: SymbolReference) -> None:
        any(_holders(snapshot, claim.name, commit) for commit in witnesses(snapshot, claim))

    for claim in suspects:
        snapshot.repo.history.ask_ahead(("homes", claim.name, claim.entry.note.path), partial(ask, claim))


def _stale(snapshot: Snapshot, claim: SymbolReference) -> Stale | None:
    name, head = claim.name, snapshot.tree.head or ""
    homes = ((commit, _home(snapshot, claim, commit)) for commit in witnesses(snapshot, claim))
    commit, home = next((pair for pair in homes if pair[1]), ("", None))
    # A settings class reads MAX_AGE into `max_age`.
    if home is None or (_VARIABLE.fullmatch(name) and _is_setting(snapshot, name)):
        return None
    if claim.is_a_bare_word and not _was_declared(snapshot, name, commit, home):
        return None
    # A sparse checkout lists files that are not on the disk.
    holders = [home, *_holders(snapshot, name, head)]
    if any(path in snapshot.tree.listing.files and snapshot.tree.read(path) is None for path in holders):
        return None
    last_home = _home(snapshot, claim, head)
    if last_home and (today := snapshot.tree.read(last_home)) and _defines(today, name):
        return None
    home = last_home or home
    paths = snapshot.repo.moves.trail(home)
    when = departure(snapshot, name, paths, in_head=last_home is not None, after=commit)
    is_any_key = _is_data(home) and not _is_distinct(name)  # one service gone and one network added are no rename
    new = None if when.in_merge or is_any_key else new_name(snapshot, name, paths, when.commit, definition_in)
    if new and (_holds(snapshot, paths[-1], new) or not snapshot.absent_names([new])):
        message = f"`{name}` was renamed to `{new}` {when}."
        edit = Edit(claim.entry.document, claim.span, new)
        doubts = Doubt.FOREIGN.when(may_tell_of_the_past(claim)) | Doubt.EXAMPLE.when(shows_naming(claim))
        return Stale(claim, name, message, doubts, (), edit, f"Change to {new}", left=when, is_renamed=True)
    message = f"`{name}` is no longer in the code: it was removed from {home.rpartition('/')[2]} {when}."
    # A serialiser gives `user_id` to its clients as `userId`.
    twin = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    is_a_field = name[0].islower() and twin != name and _is_setting(snapshot, twin)
    is_a_constant = name.islower() and "_" in name and not snapshot.absent_names([name.upper()])  # once a setting
    doubts = Doubt.FOREIGN.when(not can_judge(claim)) | Doubt.MAY_BE_ELSEWHERE.when(is_a_field)
    doubts |= Doubt.MAY_BE_ELSEWHERE.when(
        _may_be_read_by_a_library(snapshot, name, home) or _is_a_librarys_manual(snapshot, claim.entry.note)
    )
    doubts |= Doubt.MAY_BE_ELSEWHERE.when(_is_from_a_library(snapshot, claim))
    doubts |= Doubt.EXAMPLE.when(shows_naming(claim) or is_an_affix(claim)) | Doubt.RECORD.when(
        claim.entry.note.role is Role.LOG and is_test(home)
    )
    return Stale(claim, name, message, doubts, event=f"{home} {when}", home=home, left=when, is_loose=is_a_constant)


def _was_declared(snapshot: Snapshot, name: str, commit: str, home: str) -> bool:
    """As a type or a function. An enum's member or a test's stand-in is often named after a product."""
    then = snapshot.repo.history.document_at(commit, home)
    return then is not None and not is_test(home) and declaration(then, name) is not None


def _may_be_read_by_a_library(snapshot: Snapshot, name: str, home: str) -> bool:
    """For a variable that a sample of the environment still lists. An SDK or a container reads its own."""
    if not _VARIABLE.fullmatch(name) or snapshot.absent_names([name]):
        return False
    owner = name.partition("_")[0].lower()
    packages = (re.sub(r"[\W_]", "", each.name.lower()) for each in snapshot.repo.manifests.dependencies)
    is_known = snapshot.vocabulary.named(owner) is not None or any(each.startswith(owner) for each in packages)
    samples = (snapshot.tree.read(path) for path in snapshot.tree.listing.files if is_sample_of_variables(path))
    return (is_known or not home.endswith(PROGRAM_ENDINGS)) and any(each and name in each.text for each in samples)


def _is_from_a_library(snapshot: Snapshot, claim: SymbolReference) -> bool:
    sources = re.findall(r"\bfrom [`'\"]([^`'\"]+)", claim.sentence.text)
    return any(each.name in sources and not each.local for each in snapshot.repo.manifests.dependencies)


def _is_a_librarys_manual(snapshot: Snapshot, note: Note) -> bool:
    """A skill that is named after a library speaks of that library's names."""
    if note.reach is not Reach.GUIDE:
        return False
    packages = {each.name.lower() for each in snapshot.repo.manifests.dependencies if not each.local}
    return any(each in packages or snapshot.vocabulary.named(each) for each in note.path.lower().split("/")[2:-1])


def _holds(snapshot: Snapshot, path: str, name: str) -> bool:
    """A new name is mostly where the old one was, which spares a search."""
    document = snapshot.tree.read(path) if path in snapshot.tree.stamps else None
    return document is not None and is_mentioned(utf8(name), path, utf8(document.text))


def _is_setting(snapshot: Snapshot, name: str) -> bool:
    return any(each.kind is SymbolKind.FIELD for _, each in snapshot.repo.code.definitions_of(name.lower()))


def _home(snapshot: Snapshot, claim: SymbolReference, commit: str) -> str | None:
    """The file that defined a name at a commit."""
    history, name = snapshot.repo.history, claim.name
    paths = _holders(snapshot, name, commit)

    def find() -> list[str]:
        homes = (each.path for each in history.documents_at([(commit, path) for path in paths]) if _defines(each, name))
        first = next(homes, None)
        return [] if first is None else [first, *(homes if _is_data(first) else ())]

    found: list[str] = paths and history.remembered(f"homes of {name} at {commit} in {digest(repr(paths))}", find)
    return next((path for path in found if not _is_data(path) or _is_a_key_of(snapshot, claim, path)), None)


def _is_of_notes(snapshot: Snapshot, path: str) -> bool:
    return path.startswith((".checkpoints/", ".stilltrue/")) or snapshot.note(path) is not None


def _is_data(path: str) -> bool:
    return path.endswith(SETTINGS_ENDINGS) and not path.startswith(".github/")


def _is_a_key_of(snapshot: Snapshot, claim: SymbolReference, path: str) -> bool:
    """A manifest's keys have rules of their own. Those of a file that is gone may live on in the tool that read it."""
    is_named = path.rpartition("/")[2] in claim.sentence.text
    is_ours = path in snapshot.tree.listing.files and not is_manifest(path) and not is_test(path)
    return is_named or (_is_distinct(claim.name) and is_ours)


def _defines(document: Document, name: str) -> bool:
    is_read = rf"^(?![ \t]*(?:#|//)).*?(?:env\w*|secrets)\W{{1,8}}(?:get\W+|var\W+)?{name}\b"
    if _VARIABLE.fullmatch(name) and re.search(is_read, document.text, re.IGNORECASE | re.MULTILINE):
        return True
    return not document.path.startswith(".github/workflows/") and definition_in(document, name) is not None


RULE = Rule(
    name="stale-symbol",
    summary="a name that a live entry relies on is gone from the code",
    check=check,
    ask_ahead=_ask_ahead,
)
