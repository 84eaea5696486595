"""Indentation, quotes or semicolons against the recorded style, in lines that the change adds. A file's name too.

```markdown
Style: indent with tabs, single quotes, no semicolons.
File names in `src/` are kebab-case.
```

Each of the three is reported once a file. Old lines are left alone, and so are a string that would need an escape, a
semicolon that the next line needs, and spaces that only align. Where four of the six nearest old files of the same kind
break the style too, it is a hint.

A style that names no language holds for the one that most of the code is in. YAML, JSON, Markdown, Makefiles, Go, SQL
and shell scripts follow a rule about indentation only where it names them.

A letter case for file names holds for the source files that the change adds or renames. Names that a tool asks for,
such as `[id].tsx`, `__init__.py` and `main.go`, are fine. A [check comment](../drift.md#check-comments) holds for old
files too.

**Fixes.** Re-indent the file, or mend the quotes or semicolons of the new lines; supersede the decision; ignore it
here.

**Limits.** Indentation is checked in any language, quotes in JavaScript, TypeScript, Python and Ruby, and semicolons in
JavaScript and TypeScript.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.model import Aspect, Style
from stilltrue.engine.finding import Finding, Fix, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source
from stilltrue.rules.drift import file_names
from stilltrue.rules.drift.ground import WORDS, depth, governs, is_followed_near, speaks_of
from stilltrue.rules.drift.indentation import Indentation
from stilltrue.rules.drift.punctuation import quotes_against, semicolons_against
from stilltrue.rules.drift.reporting import Breach, report
from stilltrue.text.document import Document
from stilltrue.text.languages import language_of

MAX_PLACES = 10
_EVERY_LINE = range(1 << 30)
_OTHER_QUOTES = {"single": "double", "double": "single"}


def check(snapshot: Snapshot) -> Iterable[Finding]:
    return report(snapshot, RULE.name, chain(_breaches(snapshot), file_names.breaches(snapshot)))


def _breaches(snapshot: Snapshot) -> Iterator[Breach]:
    change = snapshot.repo.change
    for path in change.paths if snapshot.ledger.claims(Style) else ():
        for style in filter(None, (_style_for(snapshot, aspect, path) for aspect in Aspect)):
            if breach := _breach(snapshot, style, path, change.added_lines(path)):
                is_kept = is_followed_near(snapshot, style, path, partial(_breach, snapshot, style, lines=_EVERY_LINE))
                yield replace(breach, doubts=Doubt.NOT_KEPT.when(not is_kept))


def _breach(snapshot: Snapshot, style: Style, path: str, lines: Container[int]) -> Breach | None:
    document = snapshot.repo.code.own_document(path)
    source = snapshot.repo.code.source(document) if document else None
    if document is None:
        return None
    if style.aspect is Aspect.INDENT:
        breach = _indentation(style, document, source, lines)
        return breach if breach.places else None
    return breach if source and (breach := _punctuation(style, source, lines)).places else None


def _style_for(snapshot: Snapshot, aspect: Aspect, path: str) -> Style | None:
    """The nearest one. None where two of them disagree, which is a contradiction and no fault of the code."""
    holding = [
        style
        for style in snapshot.ledger.claims(Style)
        if style.aspect is aspect and governs(style, path) and _covers_language(snapshot, style, path)
    ]
    nearest = [style for style in holding if depth(style) == max(map(depth, holding))]
    if any(style.value.isdigit() for style in nearest):
        nearest = [style for style in nearest if style.value != "spaces"]
    return nearest[0] if len({style.value for style in nearest}) == 1 else None


def _covers_language(snapshot: Snapshot, style: Style, path: str) -> bool:
    language = language_of(path) or ""
    if not style.scope.languages and language in WORDS["own_indentation"]:
        return False
    return language in WORDS["companion_languages"] or speaks_of(snapshot, style, path)


def _indentation(style: Style, document: Document, source: Source | None, added: Container[int]) -> Breach:
    indentation = Indentation(document, source)
    used, indents = indentation.against(style.value, added)
    wanted = f"{style.value} spaces" if style.value.isdigit() else style.value
    return Breach(
        claim=style,
        cause=style.aspect,
        places=[document.at(span) for span in indents[:MAX_PLACES]],
        what=f"This is indented with {used}",
        remedy=f"Indent with {wanted}",
        code_fixes=lambda: [Fix(f"Re-indent this file with {wanted}", tuple(indentation.reindented(style.value)))],
    )


def _punctuation(style: Style, source: Source, added: Container[int]) -> Breach:
    if style.aspect is Aspect.QUOTES:
        found = quotes_against(source, style.value)
        what, remedy = f"This has {_OTHER_QUOTES[style.value]} quotes", f"Use {style.value} quotes"
    elif style.value == "always":
        found, what, remedy = semicolons_against(source, style.value), "This lacks a semicolon", "Add the semicolons"
    else:
        found, what, remedy = semicolons_against(source, style.value), "This ends in a semicolon", "Drop the semicolons"
    slips = [slip for slip in found if source.document.line_of(slip.span.start) in added]
    return Breach(
        claim=style,
        cause=style.aspect,
        places=[source.document.at(slip.span) for slip in slips[:MAX_PLACES]],
        what=what,
        remedy=remedy,
        code_fixes=lambda: [Fix(remedy, tuple(slip.mend for slip in slips))],
    )


RULE = Rule(
    name="style-drift",
    summary="indentation, quotes, semicolons or a file's name against the recorded style",
    check=check,
)
