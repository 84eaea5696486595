"""A check comment that cannot be read, or whose paths match no file, and so checks nothing.

```markdown
<!-- check: {forbids: "console.log"} -->
```

[Check comments](../drift.md#check-comments) lists the keys. Values are YAML, so one that starts with `*` needs quotes.
A remark such as `<!-- check: is this right? -->` is left alone.

A path that matched files when it was written, and matches none now, is a warning. One that never did is info, since
its files may be yet to come.

**Fixes.** Change the path to where its folder went, or to the one folder that ends like it.
"""

from collections.abc import Iterable, Iterator

from stilltrue.claims.check_comments import PATH_KEYS, Check, patterns_in, read_check
from stilltrue.claims.paths import literal_head
from stilltrue.claims.scope import Scope
from stilltrue.engine.finding import Finding, Fix, Rule, Severity
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry
from stilltrue.rules.drift.ground import respelt
from stilltrue.rules.stale.globs import finds_files, found_files, moved_to
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit


def check(snapshot: Snapshot) -> Iterable[Finding]:
    for entry in snapshot.ledger.live:
        for comment in entry.comments:
            if (read := read_check(entry.document, comment)) is None:
                continue
            for problem in read.problems:
                at = entry.document.at(problem.span)
                yield Finding(
                    rule=RULE.name, message=problem.message, at=at, key=(entry.document.slice(comment), at.text)
                )
            yield from () if read.problems else _matching_nothing(snapshot, entry, read)


def _matching_nothing(snapshot: Snapshot, entry: Entry, read: Check) -> Iterator[Finding]:
    for key in PATH_KEYS:
        for text, span in read.values.get(key, ()):
            # What may be imported can be a library, and `tests` is no path.
            if (key.endswith("imports") and not text.endswith(("/", "/**"))) or (key != "in" and text == "tests"):
                continue
            # A nested note governs its own folder, but may speak of imports from anywhere.
            folders = {entry.note.folder, "" if key.endswith("imports") else entry.note.folder}
            scopes = frozenset(Scope(folder, tuple(patterns_in(text))) for folder in folders)
            if not finds_files(snapshot, scopes):
                at = entry.document.at(span)
                did_match = found_files(snapshot, scopes, at)
                yield _finding(at, key, text, _meant(snapshot, entry, text, did_match=did_match), did_match=did_match)


def _meant(snapshot: Snapshot, entry: Entry, pattern: str, *, did_match: bool) -> str | None:
    note, pattern = entry.note, pattern.removeprefix("./")
    head = literal_head(pattern)
    if did_match and (moved := moved_to(snapshot, note.folder, head)):
        return moved + pattern.removeprefix(head)
    found = respelt(snapshot.tree.listing, note.path, note.folder, pattern)
    return found and found.removeprefix("/")


def _finding(at: Location, key: str, pattern: str, meant: str | None, *, did_match: bool) -> Finding:
    advice = (
        f"Did you mean `{meant}`?" if meant else "Correct it." if did_match else "Correct it, unless they are to come."
    )
    edits = (Edit(at.document, at.span, at.text.replace(pattern, meant)),) if meant and pattern in at.text else ()
    return Finding(
        rule=RULE.name,
        message=f"`{key}: {pattern}` matches no files{' any more' if did_match else ''}. {advice}",
        at=at,
        key=(key, pattern),
        severity=Severity.WARNING if did_match and key != "except" else Severity.INFO,
        fixes=lambda: [Fix(f"Change to {meant}", edits)] if edits else [],
    )


RULE = Rule(
    name="invalid-check-comment", summary="a check comment that cannot be read, or matches no file", check=check
)
