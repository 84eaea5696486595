"""Findings for people, each with the lines that it is about."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

import click

from stilltrue.engine.check import Report
from stilltrue.engine.finding import Finding, Severity
from stilltrue.features.overview.summary import Summary
from stilltrue.text.document import Location
from stilltrue.text.gaps import MOST_LISTED, gap_lines
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable

EXCERPT_WIDTH = 110
MAX_RELATED = 3
MAX_NOTES_NAMED = 6
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan", Severity.HINT: "bright_black"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def render(report: Report, findings: list[Finding], summary: Summary, *, everything: bool, older: int = 0) -> str:
    """`older` counts the findings that are left out because the change did not bring them."""
    blocks = ["\n".join(finding_lines(finding)) for finding in findings]
    ending = [*_tally(report, findings, older, everything=everything), summary_line(summary)]
    return "\n\n".join([*blocks, "\n".join(ending)])


def summary_line(summary: Summary) -> str:
    """Of the whole project, whatever part of it was asked about."""
    return click.style(summary.line, bold=True, fg="yellow" if summary.wrong or summary.incomplete else "green")


def finding_lines(finding: Finding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    head = click.style(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True)
    yield f"{head} {click.style(printable(finding.message), bold=True)}"
    yield from _excerpt(finding.at, "^", "", colour)
    for related in finding.related[:MAX_RELATED]:
        yield from _excerpt(related.at, "-", related.message, "blue")
    if rest := finding.related[MAX_RELATED:]:
        yield f"  … and {counted(len(rest), 'more place')}"
    if advice := f"{finding.credit} {finding.advice}".strip():
        yield click.style("      = ", fg="blue") + printable(advice)


def coloured_diff(diff: str) -> str:
    return "\n".join(click.style(line, fg=_DIFF_COLOURS.get(line[:1])) for line in map(printable, diff.split("\n")))


def _excerpt(at: Location, mark: str, message: str, colour: str) -> Iterator[str]:
    line, column = at.start
    yield click.style("  --> ", fg="blue") + printable(f"{at.path}:{line}:{column}")
    text = printable(at.document.line_text(line)).replace("\t", " ")
    if not text:
        return
    start, end = column - 1, at.end.column - 1 if at.end.line == line else len(text)
    left = 0 if end <= EXCERPT_WIDTH else max(0, start - EXCERPT_WIDTH // 3)
    shown = text[left : left + EXCERPT_WIDTH]
    shown = ("…" + shown[1:] if left else shown) + ("…" if left + EXCERPT_WIDTH < len(text) else "")
    underline = mark * max(1, _width(shown[start - left : end - left]))
    yield click.style(f"{line:>5} | ", fg="blue") + shown
    remark = f"{' ' * _width(shown[: start - left])}{underline} {printable(message)}".rstrip()
    yield click.style("      | ", fg="blue") + click.style(remark, fg=colour)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(each) in "WF" else 1 - bool(unicodedata.combining(each)) for each in text
    )


def _tally(report: Report, findings: list[Finding], older: int, *, everything: bool) -> Iterator[str]:
    if not report.notes:
        yield "No notes found, so nothing was checked. Notes are files such as CLAUDE.md, AGENTS.md and DECISIONS.md."
    else:
        counts = Counter(finding.severity for finding in findings)
        tally = ", ".join(counted(counts[level], level).replace("infos", "info") for level in Severity if counts[level])
        named = report.notes if everything else report.notes[:MAX_NOTES_NAMED]
        more = f" and {len(report.notes) - len(named)} more" if len(named) < len(report.notes) else ""
        nothing = "No new findings" if older else "No findings"
        nothing = "Nothing found in what could be checked" if report.gaps or report.failures else nothing
        yield click.style(f"{tally or nothing}.", bold=True) + printable(f" Read {', '.join(named)}{more}.")
    for line in gap_lines(report.gaps, None if everything else MOST_LISTED):
        yield click.style(line, fg="yellow")
    hints = 0 if everything else sum(finding.severity is Severity.HINT for finding in report.findings)
    hidden = [
        *([f"{counted(older, 'finding')} from before the change"] if older else []),
        *([counted(hints, "hint")] if hints else []),
        *([f"{counted(len(report.skipped), 'file')} left unread"] if report.skipped and not everything else []),
    ]
    if hidden:
        yield f"--all also lists {' and '.join(hidden)}."
    if report.baselined or report.ignored:
        yield f"Set aside: {len(report.baselined)} in the baseline, {report.ignored} ignored or dismissed."
    for skipped in report.skipped if everything else ():
        yield printable(f"Left unread: {skipped.path} ({skipped.reason})")
