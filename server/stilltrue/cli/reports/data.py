"""Findings for programs: our own JSON, SARIF, and GitHub's workflow commands."""

import re
from typing import Any
from urllib.parse import quote

from stilltrue import __version__
from stilltrue.engine.check import Report, fingerprint
from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.registry import rule_module, rule_named, rule_names
from stilltrue.text.document import Location
from stilltrue.text.gaps import Cause, Gap, gap_json
from stilltrue.text.printing import printable

_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note", Severity.HINT: "note"}
_GITHUB_LEVELS = _SARIF_LEVELS | {Severity.INFO: "notice", Severity.HINT: "notice"}
_LINK_TO_A_PAGE = re.compile(r"\[([^\[\]]+)\]\((?:\.\./)?[a-z-]+\.md(?:#[\w-]+)?\)")  # leads nowhere outside the docs


def as_json(report: Report, findings: list[Finding]) -> dict[str, Any]:
    return {
        "notes": report.notes,
        "skipped": [skipped._asdict() for skipped in report.skipped],
        "findings": [finding_json(finding) for finding in findings],
        "suppressed": len(report.baselined) + report.ignored,
        "failures": [{"rule": rule, "message": message} for rule, message in report.failures.items()],
        "incomplete": [gap_json(gap) for gap in report.gaps],
    }


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "message": finding.with_advice,
        "fingerprint": fingerprint(finding),
        **place_json(finding.at),
        "related": [{**place_json(related.at), "message": related.message} for related in finding.related],
    }


def place_json(at: Location) -> dict[str, Any]:
    (line, column), (end_line, end_column) = at.start, at.end
    return {"path": at.path, "line": line, "column": column, "end_line": end_line, "end_column": end_column}


def as_sarif(report: Report, findings: list[Finding], prefix: str) -> dict[str, Any]:
    """`prefix` leads from the top of the repository, where SARIF's and GitHub's paths start, to the project."""
    rules = list(map(_sarif_rule, rule_names()))
    run = {
        "tool": {"driver": {"name": "Stilltrue", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": not report.failures,
                "toolExecutionNotifications": [_sarif_notification(gap, prefix) for gap in report.gaps],
            }
        ],
        "results": [_sarif_result(finding, prefix) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def as_github(report: Report, findings: list[Finding], prefix: str) -> str:
    """Gaps come first, because GitHub shows only the first ten annotations of a level."""
    gaps = (_gap_command(gap, prefix) for gap in report.gaps)
    return "\n".join([*gaps, *(_workflow_command(finding, prefix) for finding in findings)])


def _sarif_rule(name: str) -> dict[str, Any]:
    rule, page = rule_named(name), (rule_module(name).__doc__ or "").strip()
    return {
        "id": name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(page.partition("\n\n")[0].split())},
        "help": dict.fromkeys(("text", "markdown"), _LINK_TO_A_PAGE.sub(r"\1", page)),
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
    }


def _gap_level(gap: Gap) -> str:
    return "error" if gap.cause is Cause.GIT_FAILED else "warning"


def _sarif_notification(gap: Gap, prefix: str) -> dict[str, Any]:
    region = {"region": {"startLine": gap.line}} if gap.line else {}
    place = {"artifactLocation": _sarif_file(prefix + gap.path), **region}
    return {
        "descriptor": {"id": gap.cause.value},
        "level": _gap_level(gap),
        "message": _sarif_message(f"Incomplete: {gap.message}"),
        "locations": [{"physicalLocation": place}] if gap.path else [],
    }


def _sarif_file(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="replace"), "uriBaseId": "%SRCROOT%"}


def _sarif_result(finding: Finding, prefix: str) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": _sarif_message(finding.with_advice),
        "locations": [_sarif_location(finding.at, prefix)],
        "relatedLocations": [
            {"id": index, **_sarif_location(related.at, prefix), "message": _sarif_message(related.message)}
            for index, related in enumerate(finding.related, 1)
        ],
        "partialFingerprints": {"stilltrue/v1": fingerprint(finding)},
    }


def _sarif_message(text: str) -> dict[str, str]:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    return {"text": text.translate({ord(c): f"\\{c}" for c in "\\[]"} | {ord(c): c * 2 for c in "{}"})}


def _sarif_location(at: Location, prefix: str) -> dict[str, Any]:
    (line, column), (end_line, end_column) = at.start, at.end
    return {
        "physicalLocation": {
            "artifactLocation": _sarif_file(prefix + at.path),
            "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
        }
    }


def _workflow_command(finding: Finding, prefix: str) -> str:
    (line, column), (end_line, end_column) = finding.at.start, finding.at.end
    path = prefix + finding.at.path
    properties = {"title": f"stilltrue: {finding.rule}", "file": path, "line": line, "endLine": end_line}
    if line == end_line:
        properties |= {"col": column, "endColumn": end_column}
    message = "\n".join([finding.with_advice, *(f"{prefix}{each.at}: {each.message}" for each in finding.related)])
    return _command(_GITHUB_LEVELS[finding.severity], properties, message)


def _gap_command(gap: Gap, prefix: str) -> str:
    """One about a single file is a notice, so that many of them do not crowd out the findings."""
    properties = {"title": "stilltrue: incomplete", "file": gap.path and prefix + gap.path, "line": gap.line}
    return _command("notice" if gap.path else _gap_level(gap), properties, gap.message)


def _command(level: str, properties: dict[str, object], message: str) -> str:
    listed = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in properties.items() if value)
    return f"::{level} {listed}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    return printable(text.translate({ord(character): f"%{ord(character):02X}" for character in f"%\r\n{also}"}))
