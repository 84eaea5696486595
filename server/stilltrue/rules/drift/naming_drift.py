"""A definition or a use that nearly misses a canonical name.

```markdown
Names: formatCurrency (src/money.ts). Call it `Borrower`, not `Patron`.
```

`formatMoney`, `currencyFormat`, `fmtCurrency`, `formatCurency`, `format_currency` and `Patron` are reported.
`parseCurrency`, `formatDate` and `formatCurrencies` are related names, and are not. Nor are a name that was in the
repository when the canonical one was recorded, a library's own name, a variable named after its class, a port to
another language, or a function that is built on the canonical one.

As info, it reports a new function that closely repeats a canonical one under any name, and a canonical symbol that is
no longer in the file that the note gives.

**Fixes.** Use the canonical name, with its import mended; keep both; update the note after a rename or a move.
The first is offered only where the code is sure to do the same afterwards: the near miss is defined nowhere, or it is a
copy of the canonical function, letter for letter, that takes nothing from its own file. A definition is renamed or
removed only if every use goes with it, strings included, and a field or a method never is.

**Limits.** Synonyms and abbreviations come from a list of English words. Without git nothing shows which name came
first, so a saved definition is only info.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from stilltrue.claims.conventions import Name
from stilltrue.engine.finding import Finding, Fix, Related, Rule, Severity
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.suppression import Suppressions
from stilltrue.rules.drift.canon import Canon, Symbol
from stilltrue.rules.drift.near_names import NearName, near_names, was_there
from stilltrue.rules.drift.renaming import use_canonical
from stilltrue.rules.drift.repeats import repeats
from stilltrue.rules.drift.reporting import Breach, report
from stilltrue.rules.drift.weighing import weighed
from stilltrue.text.edits import Edit


def check(snapshot: Snapshot) -> Iterable[Finding]:
    canon = Canon(snapshot)
    suppressions = Suppressions(snapshot)
    reported = set()
    for near in near_names(snapshot, canon):
        findings = list(report(snapshot, RULE.name, weighed(snapshot, _breaches(snapshot, near))))
        at_definitions = [each for each in findings if any(each.at == symbol.location for symbol in near.definitions)]
        # A name that is kept where it is defined may be used anywhere.
        is_kept = any(suppressions.what_remains(each) is None for each in at_definitions)
        reported.add(near.name)
        yield from (_with_keep_both(each, suppressions) for each in (at_definitions if is_kept else findings))
    repeated = (breach for breach in _repeats(snapshot, canon) if breach.cause not in reported)
    yield from (_with_keep_both(each, suppressions) for each in report(snapshot, RULE.name, repeated))
    yield from _moves(canon)


def _with_keep_both(finding: Finding, suppressions: Suppressions) -> Finding:
    def fixes() -> Iterator[Fix]:
        yield from finding.fixes()
        if not suppressions.dismissed.read_only:
            yield Fix("Keep both names", tuple(suppressions.dismissed.edits(add=[suppressions.record(finding)])))

    return replace(finding, fixes=fixes)


def _breaches(snapshot: Snapshot, near: NearName) -> Iterator[Breach]:
    claim, miss = near.likeness
    is_old = was_there(snapshot, near)
    if is_old and snapshot.tree.head:
        return
    is_doubtful = is_old and miss is not None and bool(near.definitions)
    for source, places in near.places.items():
        yield Breach(
            claim=claim,
            cause=near.name,
            places=[source.document.at(span) for span in places],
            what=f"`{near.name}` is {f'{miss} of' if miss else 'another name for'} `{claim.name}`",
            remedy="Use that",
            otherwise="keep both",
            severity=Severity.INFO if is_doubtful else Severity.WARNING,
            evidence=_defined(near.home),
            code_fixes=partial(use_canonical, snapshot, near, source),
            note_fixes=partial(_follow_rename, near),
        )


def _repeats(snapshot: Snapshot, canon: Canon) -> Iterator[Breach]:
    for symbol, claim, home in repeats(snapshot, canon):
        name = symbol.definition.name
        yield Breach(
            claim=claim,
            cause=name,
            places=[symbol.location],
            what=f"`{name}` closely repeats `{claim.name}`",
            remedy="Use that",
            otherwise="keep both",
            severity=Severity.INFO,
            evidence=_defined(home),
            note_fixes=tuple,
        )


def _moves(canon: Canon) -> Iterator[Finding]:
    for claim in (claim for claims in canon.claims.values() for claim in claims):
        home = canon.home(claim) if claim.path else None
        if home and claim.path_at and not f"/{home.source.path}".endswith(f"/{claim.path}"):
            edit = Edit(claim.entry.document, claim.path_at, home.source.path)
            yield Finding(
                rule=RULE.name,
                message=f"`{claim.name}` has moved to `{home.source.path}`.",
                advice="Update the note.",
                at=claim.entry.document.at(claim.path_at),
                key=(claim.name,),
                severity=Severity.INFO,
                related=_defined(home),
                fixes=partial(list, [Fix(f"Change the path to {home.source.path}", (edit,))]),
            )


def _defined(home: Symbol | None) -> tuple[Related, ...]:
    return (Related(home.location, f"`{home.definition.name}` is defined here"),) if home else ()


def _follow_rename(near: NearName) -> Iterator[Fix]:
    claim = near.likeness.claim
    if near.home is None and near.definitions and near.likeness.miss:
        yield Fix(f"Update {claim.location.path} to {near.name}", tuple(_renamed(claim, near.definitions[0])))


def _renamed(claim: Name, symbol: Symbol) -> Iterator[Edit]:
    yield Edit(claim.entry.document, claim.span, symbol.definition.name)
    if claim.path_at and not f"/{symbol.source.path}".endswith(f"/{claim.path}"):
        yield Edit(claim.entry.document, claim.path_at, symbol.source.path)


RULE = Rule(name="naming-drift", summary="a near miss of a canonical name", check=check)
