"""A function, type or constant that a live entry relies on is gone from the code.

An agent that is told to call it invents it again, or calls something else.

```markdown
Every price goes through `apply_concession()`.
```

> `apply_concession` was renamed to `discounted_fare` in 9b1e07d on 2026-06-01. Update the note.

## Evidence

The project's own code defined the name when the line was written, and now no file has it outside prose and comments.
So a library's function or option, an agent's tool and a name that is only planned are never reported. An environment
variable counts as defined if code read it, and is still there if a settings class has it in lower case. Without git
there is no such evidence, and nothing is reported.

## Fixes

- **Change to …** follows a rename, where one definition took the place of the other in one commit.
- **Remove** the line, or strike it through.
"""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.references import SymbolReference
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Part
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.repo.history import Commit
from stilltrue.repo.listing import is_vendored
from stilltrue.rules.stale.reporting import Stale, can_judge, departure, is_lasting, stale_findings, witnesses
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit

_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    places = [stale for claim in _suspects(snapshot) if (stale := _stale(snapshot, claim))]
    absent = snapshot.absent_names({place.cause for place in places})
    return stale_findings(snapshot, RULE.name, (place for place in places if place.cause in absent))


def _suspects(snapshot: Snapshot) -> list[SymbolReference]:
    claims = snapshot.ledger.claims(SymbolReference)
    absent = snapshot.absent_names({claim.name for claim in claims}, test_data=False)
    return [claim for claim in claims if claim.name in absent]


def _ask_ahead(snapshot: Snapshot) -> None:
    history = snapshot.repo.history

    def ask(claim: SymbolReference) -> None:
        any(history.files_with(claim.name, commit) for commit in witnesses(snapshot, claim))

    for claim in _suspects(snapshot):
        history.ask_ahead(("homes", claim.name, claim.entry.note.path), partial(ask, claim))


def _stale(snapshot: Snapshot, claim: SymbolReference) -> Stale | None:
    name = claim.name
    homes = ((commit, _home(snapshot, name, commit)) for commit in witnesses(snapshot, claim))
    commit, home = next((pair for pair in homes if pair[1]), ("", None))
    if home is None:
        is_canonical = claim.entry.passages[0].part is Part.NAMES and claim.entry.note.checkpoint is not None
        return (
            Stale(claim, name, f"`{name}` is not in the code. Update the checkpoint.", frozenset({Doubt.NEVER_SEEN}))
            if is_canonical
            else None
        )
    # A settings class reads MAX_AGE into `max_age`.
    if _VARIABLE.fullmatch(name) and _is_setting(snapshot, name):
        return None
    # A sparse checkout lists files that are not on the disk.
    holders = [home, *snapshot.repo.history.files_with(name, snapshot.tree.head or "")]
    if any(path in snapshot.tree.listing.files and snapshot.tree.read(path) is None for path in holders):
        return None
    last_home = _home(snapshot, name, snapshot.tree.head or "")
    home = last_home or home
    when = departure(snapshot, name, [home], in_head=last_home is not None, after=commit)
    if not when.in_merge and (new := _new_name(snapshot, name, home, when.commit)):
        message = f"`{name}` was renamed to `{new}` {when}. Update the note."
        return Stale(claim, name, message, update=Edit(claim.entry.document, claim.span, new), title=f"Change to {new}")
    message = f"`{name}` left {home} {when}, and is nowhere in the code. Update the note."
    return Stale(claim, name, message, Doubt.FOREIGN.when(not can_judge(claim)), event=f"{home} {when}")


def _is_setting(snapshot: Snapshot, name: str) -> bool:
    return any(each.kind is SymbolKind.FIELD for _, each in snapshot.repo.code.definitions_of(name.lower()))


def _home(snapshot: Snapshot, name: str, commit: str) -> str | None:
    """The file that defined a name at a commit."""
    history = snapshot.repo.history
    paths = sorted((path for path in history.files_with(name, commit) if not is_vendored(path)), key=is_test)

    def find() -> str:
        documents = history.documents_at([(commit, path) for path in paths])
        return next((document.path for document in documents if _defines(document, name)), "")

    return (paths and history.remembered(f"home of {name} at {commit}", find)) or None


def _source(document: Document | None) -> Source | None:
    return Source.of(document) if document else None


def _defines(document: Document, name: str) -> bool:
    is_read = rf"^(?![ \t]*(?:#|//)).*?(?:env\w*|secrets)\W{{1,8}}(?:get\W+|var\W+)?{name}\b"
    if _VARIABLE.fullmatch(name) and re.search(is_read, document.text, re.IGNORECASE | re.MULTILINE):
        return True
    source = _source(document)
    return source is not None and any(is_lasting(source, each) for each in source.definitions_of(name))


def _new_name(snapshot: Snapshot, name: str, path: str, commit: Commit | None) -> str | None:
    """The name that took the old one's place: the only new definition whose line is otherwise the same."""
    history, head = snapshot.repo.history, snapshot.tree.head
    before = _source(history.document_at(f"{commit.sha}^" if commit else head or "", path))
    after = _source(history.document_at(commit.sha, path) if commit else snapshot.tree.read(path))
    old = next((each for each in before.definitions if each.name == name), None) if before else None
    if not (before and after and old):
        return None
    known = {each.name for each in before.definitions}
    new = {
        each.name for each in after.definitions if each.name not in known and _shape(after, each) == _shape(before, old)
    }
    return new.pop() if len(new) == 1 and not snapshot.absent_names(new) else None


def _shape(source: Source, definition: Definition) -> str:
    """A definition's first two lines without its name."""
    document = source.document
    line = document.line_of(definition.span.start)
    last = min(line + 1, document.line_of(definition.whole.end))
    return "".join(document.line_text(each).replace(definition.name, "").strip() for each in range(line, last + 1))


RULE = Rule(
    name="stale-symbol",
    summary="a name that a live entry relies on is gone from the code",
    check=check,
    ask_ahead=_ask_ahead,
)
