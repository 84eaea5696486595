"""A live entry gives a constant, a setting or a figure, and the repository has another value.

```markdown
`MAX_RETRIES` is 3. The dev server listens on port 4100.
```

> `MAX_RETRIES`: 3 here, but 8 in limits.py.

## Evidence

**A constant and its value.** Every definition of the name outside tests is a plain value, and none equals the note's:
`65536`, `65_536` and `64 * 1024` are one value. One of them did equal it when the line was written. Without that, it
is a warning only for an upper-case constant that is defined once and that a note about today states as a fact, and
for the "(default: 4)" of an option whose name has three words or more.

**Any other figure or quoted value**, in a note of any language: a setting had it when the line was written, and has
another now. Settings are the plain values in source files, tool settings, workflows, scripts and images, outside tests,
examples and `.env` files. The words near the figure must name the setting, its table or its file, and a single digit
needs all of the name. Units are converted, so "10 minutes" is `600_000` ms. A setting of a like name that still has
the figure keeps the rule quiet, and so does a sentence that is dated, tells of the past or gives the new value too.

## Fixes

- **Change to …** writes today's value into the note, in the note's own unit.
- **Change the code back to …** does the opposite, for a constant.
- **Remove** the line, or strike it through.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from stilltrue.claims.figures import Figure, name_parts
from stilltrue.claims.references import ValueReference
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Kind, Role
from stilltrue.repo.code import Source
from stilltrue.repo.literals import Literal, literal
from stilltrue.rules.stale.changed_values import changed_values
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import PLACEHOLDER, stale_findings, witness
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit

# What follows a name that is given a value, in any of the languages. A type or more names may come between.
_BEING_SET = r"(?:\s*[?!]?:|[^\n;(]*\s*=)"
_FIELD = re.compile(r"[Ff]ield\(\s*default=([^,()\s]+)\s*[,)]")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    claims = [claim for claim in snapshot.ledger.claims(ValueReference) if claim.entry.kind is not Kind.TASK]
    snapshot.repo.code.expect({claim.name for claim in claims})
    places = {claim.location: (claim, stale) for claim in claims if (stale := _stale(snapshot, claim))}
    named = {(claim.entry, at) for claim, _ in places.values() for at in range(*claim.value_at)}
    figures = (each for each in snapshot.ledger.claims(Figure) if (each.entry, each.span.start) not in named)
    found = chain((stale for _, stale in places.values()), changed_values(snapshot, figures))
    for finding in stale_findings(snapshot, RULE.name, found):
        yield _with_code_fix(finding, places[finding.at][0]) if finding.at in places else finding


def _stale(snapshot: Snapshot, claim: ValueReference) -> Stale | None:
    said, code = literal(claim.value), snapshot.repo.code
    now = []
    # One definition that agrees, or is worked out at run time, settles it without parsing the rest.
    setting = (path for path in code.corpus.naming(claim.name, _BEING_SET) if not is_test(path))
    owner = (
        claim.location.text.partition(f".{claim.name}")[0].lstrip("`")
        if f".{claim.name}" in claim.location.text
        else ""
    )
    for at, value in _values(code.sources(setting), claim.name):
        if owner.isidentifier() and owner[0].isupper() and owner not in at.document.text:
            continue  # another class's
        if said is None or type(value) is not type(said) or value == said:
            return None
        now.append((at, value))
    if not now:
        return None
    was_true = _was_true(snapshot, claim, {at.path for at, _ in now})
    is_the_one = claim.defines and _stands_alone(claim) and len(now) == 1
    is_its_default = claim.is_a_default and len(name_parts(claim.name)) > 2 and len({each for _, each in now}) == 1
    is_plain_fact = (is_the_one or is_its_default) and claim.entry.note.role is Role.STANDING
    if not (was_true or (is_plain_fact and claim.entry.note.english and not PLACEHOLDER.search(claim.value))):
        return None
    at, value = now[0]
    new = at.text if isinstance(value, str | bool) else f"{value:.12g}"
    is_clear = all(other == value for _, other in now) and not ('"' in new and claim.entry.note.path.endswith(".json"))
    return Stale(
        claim,
        f"{claim.name} = {claim.value}",
        f"`{claim.name}`: {claim.value} here, but {at.text} in {at.file_name}.",
        evidence=tuple(Related(each, "The value in the code.") for each, _ in now),
        update=Edit(claim.entry.document, claim.value_at, new) if is_clear else None,
        title=f"Change to {new}",
    )


def _was_true(snapshot: Snapshot, claim: ValueReference, homes: set[str]) -> bool:
    """Whether the code had the note's value when the line was written."""
    history, commit, name = snapshot.repo.history, witness(snapshot, claim), claim.name
    if commit is None:
        return False
    # Many files may have a `timeout` of their own, so only those count that have become its homes.
    were_there = not name.isupper() and homes <= history.files_at(commit).files  # then git need not search
    paths = [
        path
        for path in (sorted(homes) if were_there else history.files_with(name, commit))
        if not is_test(path) and (name.isupper() or path in homes or path not in snapshot.tree.listing)
    ]

    def read() -> list[tuple[str, Literal | None]]:
        is_set = re.compile(re.escape(name) + _BEING_SET).search
        documents = (each for each in history.documents_at([(commit, path) for path in paths]) if is_set(each.text))
        sources = (
            snapshot.tree.memo.get(("source at", commit, each.path), each, partial(Source.of, each))
            for each in documents
        )
        return [(at.path, value) for at, value in _values(filter(None, sources), name)]

    then, said = snapshot.tree.memo.get(("values at", commit, name), (history.depth, paths), read), literal(claim.value)
    return any(
        value == said and (_stands_alone(claim) or snapshot.repo.moves.successor(path) in homes) for path, value in then
    )


def _stands_alone(claim: ValueReference) -> bool:
    """True for a constant that is the same one in any file. `Upload.URL` is no other class's `URL`."""
    return claim.name.isupper() and f".{claim.name}" not in claim.location.text


def _values(sources: Iterable[Source], name: str) -> Iterator[tuple[Location, Literal | None]]:
    """What the name is set to, wherever it is; None for a value that is worked out at run time."""
    for source in sources:
        for definition in source.definitions_of(name):
            at = source.document.at(definition.value) if definition.value else None
            if at and (default := _FIELD.match(at.text)):
                at = source.document.at(Span(*default.span(1)).moved(at.span.start))
            elif at and at.text.startswith("Field(..."):
                continue
            # `self.limit = limit` only passes a value on.
            if at and at.text.rpartition(".")[2].lstrip("_") != name.lstrip("_"):
                yield at, literal(at.text)


def _with_code_fix(finding: Finding, claim: ValueReference) -> Finding:
    definitions = [related.at for related in finding.related if not related.again]
    if len(definitions) > 1 or not isinstance(literal(claim.value), float):
        return finding
    value = claim.value.replace(",", "")
    back = Fix(f"Change the code back to {value}", (Edit(definitions[0].document, definitions[0].span, value),))
    return replace(finding, fixes=lambda: chain(finding.fixes(), [back]))


RULE = Rule(name="stale-value", summary="a constant or a setting has another value than the note gives", check=check)
