"""Findings as diagnostics."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from stilltrue.engine.finding import Finding, Group, Related, Severity
from stilltrue.engine.registry import group_of
from stilltrue.lsp.folder import Folder
from stilltrue.text.document import Location

SOURCE = "stilltrue"
_QUOTED_OR_CODE = re.compile(r"“[^”]*”|`([^`]+)`")
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


class _Mark(NamedTuple):
    at: Location
    message: str
    severity: Severity
    related: tuple[Related, ...]


def marked_places(finding: Finding) -> list[Location]:
    return [mark.at for mark in _marks(finding)]


def diagnostics(folder: Folder, findings: Iterable[Finding], pages: str | None) -> dict[str, list[types.Diagnostic]]:
    """By URI. `pages` is the URI of a folder that holds the rules' pages."""
    by_path: dict[str, list[types.Diagnostic]] = {}
    for finding in findings:
        for at, message, severity, related in _marks(finding):
            by_path.setdefault(at.path, []).append(
                types.Diagnostic(
                    range=folder.range(at),
                    message=without_backticks(message),
                    severity=_SEVERITIES[severity],
                    source=SOURCE,
                    code=finding.rule,
                    code_description=types.CodeDescription(f"{pages}/{finding.rule}.md") if pages else None,
                    related_information=[
                        types.DiagnosticRelatedInformation(folder.location(each.at), without_backticks(each.message))
                        for each in related
                    ],
                )
            )
    return {folder.uri(path): found for path, found in by_path.items()}


def without_backticks(message: str) -> str:
    """A diagnostic is plain text. A name gets the editor's usual quotes, unless it is in a quotation already."""
    return _QUOTED_OR_CODE.sub(lambda found: f"'{found[1]}'" if found[1] else found[0].replace("`", ""), message)


def _credited(finding: Finding, related: tuple[Related, ...]) -> tuple[Related, ...]:
    """Which model found it is said in the first related row, where it takes no room from the message."""
    if not finding.credit:
        return related
    first, *rest = related or (Related(finding.at, ""),)
    return first._replace(message=f"{first.message.rstrip('.')}. {finding.credit}".lstrip(". ")), *rest


def _marks(finding: Finding) -> Iterator[_Mark]:
    """The finding's own place, the other side of a pair, and the further places with the same fault."""
    own = _Mark(finding.at, finding.message, finding.severity, _credited(finding, finding.related))
    yield own
    evidence = tuple(each for each in finding.related if not (each.other_side or each.again))
    for each in finding.related:
        if each.other_side:
            back = _credited(finding, (Related(finding.at, "The other side."), *evidence))
            yield _Mark(each.at, each.mirrored or finding.message, finding.severity, back)
        elif each.again and group_of(finding.rule) is Group.CODE:
            yield own._replace(at=each.at, related=evidence)
        elif each.again:
            # In a note, the message may be true of the first place only, and one warning for a cause is enough.
            severity = Severity.ERROR if finding.severity is Severity.ERROR else Severity.HINT
            yield _Mark(each.at, each.message, severity, (Related(finding.at, finding.message),))
