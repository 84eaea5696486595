"""Findings as diagnostics."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from stilltrue.lsp.folder import Folder
from stilltrue.rules.model import Finding, Related, Severity
from stilltrue.text.document import Location

SOURCE = "stilltrue"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


def marked_places(finding: Finding) -> list[Location]:
    return [at for at, _, _ in _marks(finding)]


def diagnostics(folder: Folder, findings: Iterable[Finding], pages: str | None) -> dict[str, list[types.Diagnostic]]:
    """By URI. `pages` is the URI of a folder that holds the rules' pages."""
    by_path: dict[str, list[types.Diagnostic]] = {}
    for finding in findings:
        for at, message, related in _marks(finding):
            by_path.setdefault(at.path, []).append(
                types.Diagnostic(
                    range=folder.range(at),
                    message=message,
                    severity=_SEVERITIES[finding.severity],
                    source=SOURCE,
                    code=finding.rule,
                    code_description=types.CodeDescription(f"{pages}/{finding.rule}.md") if pages else None,
                    related_information=[
                        types.DiagnosticRelatedInformation(folder.location(each.at), each.message) for each in related
                    ],
                )
            )
    return {folder.uri(path): found for path, found in by_path.items()}


def _marks(finding: Finding) -> Iterator[tuple[Location, str, list[Related]]]:
    """The finding's own place, the other side of a pair, and the further places with the same fault."""
    yield finding.at, finding.message, list(finding.related)
    evidence = [each for each in finding.related if not (each.other_side or each.again)]
    for each in finding.related:
        if each.other_side:
            yield each.at, finding.message, [Related(finding.at, "The other side."), *evidence]
        elif each.again:
            yield each.at, each.message if finding.severity is Severity.ERROR else finding.message, evidence
