"""False verdicts on the code as findings, with their fixes. No model is needed."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from stilltrue.claims.model import Claim
from stilltrue.engine.code_verdicts import DECISION_DRIFT, CodeVerdicts, Fault
from stilltrue.engine.finding import Finding, Fix, Related, Severity
from stilltrue.engine.marking import retire, set_progress
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Progress, Shape
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit
from stilltrue.text.masking import MASK

_MOST_APART = 3
_UNFINISHED = (Progress.OPEN, Progress.STARTED)
_MARKS = "`*_"
_STRUCTURE = re.compile(r"""["'\\|#]|:\s""")  # of JSON, YAML and tables


def findings(snapshot: Snapshot, rule: str) -> Iterator[Finding]:
    return findings_of(snapshot, (fault for fault in CodeVerdicts.of(snapshot).faults() if fault.rule == rule))


def findings_of(snapshot: Snapshot, faults: Iterable[Fault]) -> Iterator[Finding]:
    return _one_a_line(_one_a_cause(snapshot, faults))


def _one_a_line(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Several notes often lay one rule down, and a line of code that breaks it is one fault."""
    by_line: dict[tuple[str, int], list[Finding]] = {}
    for each in findings:
        if each.rule == DECISION_DRIFT and not each.is_repeat:
            by_line.setdefault((each.at.path, each.at.line), []).append(each)
        else:
            yield each
    for same in by_line.values():
        first, *rest = sorted(same, key=lambda each: each.severity is not Severity.WARNING)
        yield from _standing_for(first, rest, (each.related[0] for each in rest))


def _one_a_cause(snapshot: Snapshot, faults: Iterable[Fault]) -> Iterator[Finding]:
    """Many in one note with one cause make one warning."""
    seen: list[Finding] = []
    by_cause: dict[tuple[str, str, bool, str], list[Finding]] = {}
    # After a merge, two records may say the same. The surer one counts.
    for fault in sorted(faults, key=lambda fault: not fault.sure):
        found = _finding(snapshot, fault)
        if not any(_is_same(found, other) for other in seen):
            seen.append(found)
            cause = "" if fault.entry.progress in _UNFINISHED and fault.rule != DECISION_DRIFT else fault.reason
            by_cause.setdefault((found.at.path, fault.rule, fault.sure, cause), []).append(found)
    for (_, _, is_sure, _), same in by_cause.items():
        first, *rest = sorted(same, key=lambda each: each.at.span)
        if not is_sure or len(same) <= _MOST_APART:
            yield from same
            continue
        others = (Related(each.at, "This is false for the same cause") for each in rest)
        yield from _standing_for(
            replace(first, message=f"{first.message} The same goes for {len(rest)} more."), rest, others
        )


def _standing_for(first: Finding, rest: list[Finding], related: Iterable[Related]) -> Iterator[Finding]:
    """The rest become info, so that each keeps its fixes."""
    yield replace(first, related=(*first.related, *related))
    yield from (replace(each, severity=Severity.INFO, is_repeat=each.severity is Severity.WARNING) for each in rest)


def _finding(snapshot: Snapshot, fault: Fault) -> Finding:
    credit = f"Found by review ({fault.model}{'' if fault.sure else ', not sure'})."
    words = textwrap.shorten(fault.wrong.text.replace("**", ""), 120, placeholder=" …")
    evidence = [Related(at, "The code that shows it") for at in fault.code]
    if fault.rule == DECISION_DRIFT:
        at, related = fault.code[0], [Related(fault.wrong, f"The decision: {words}"), *evidence[1:]]
        advice = f"The decision says “{words}”. Change the code, or the decision."
    else:
        at, related = fault.wrong, evidence
        absent = f"No code holds `{fault.absent[0]}`. " if fault.absent else ""
        advice = f"{'' if fault.code else absent}Update this, or the code."
    return Finding(
        rule=fault.rule,
        message=f"{fault.reason.rstrip('.')}.",
        credit=credit,
        advice=advice,
        at=at,
        # The sentence, not the quote: another review would quote other words, and a baseline must hold.
        key=(_claim(fault).sentence.plain,),
        severity=Severity.WARNING if fault.sure else Severity.INFO,
        related=tuple(related),
        fixes=partial(_fixes, snapshot, fault),
    )


def correction(fault: Fault) -> Edit | None:
    """None if the model's words could do more to the note than change what it says."""
    document, new = fault.wrong.document, fault.corrected
    start, end = fault.wrong.span
    if not new or new.endswith("…") or MASK in new or re.search(r"<!--|-->|```|~~~", new):
        return None
    # A quote is found without the marks at its ends, which the corrected words may or may not repeat.
    before = len(document.text[max(0, start - 4) : start]) - len(
        document.text[max(0, start - 4) : start].rstrip(_MARKS)
    )
    after = len(document.text[end : end + 4]) - len(document.text[end : end + 4].lstrip(_MARKS))
    spans = [Span(start - left, end + right) for left in range(before + 1) for right in range(after + 1)]
    fitting = [span for span in spans if _open_marks(document.slice(span)) == _open_marks(new)]
    passage = fault.entry.passage_at(fault.wrong.span)
    if re.search(r"`[^`]+`", new) and passage.shape is not Shape.CODE:  # one code span cannot stand in another
        fitting = [span for span in fitting if document.text.count("`", passage.prose.start, span.start) % 2 == 0]
    if not fitting:
        return None
    span = max(fitting, key=lambda each: sum(map(str.__eq__, _edges(document.slice(each)), _edges(new))))
    old = document.slice(span)
    shape = passage.shape
    if shape is Shape.VALUE and (_STRUCTURE.findall(old) != _STRUCTURE.findall(new) or "\n" in old):
        return None
    if (shape is Shape.ROW and old.count("|") != new.count("|")) or (shape is Shape.CODE and "\n" in old):
        return None
    if not passage.prose.span.covers(fault.wrong.span) and "\n" in old:
        return None
    return None if old == new or "<!--" in old else Edit(document, span, new)


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip(_MARKS))], text[len(text.rstrip(_MARKS)) :]


def _open_marks(text: str) -> tuple[int, int]:
    return text.count("`") % 2, re.sub(r"`[^`]*`", "", text).count("**") % 2


def _fixes(snapshot: Snapshot, fault: Fault) -> Iterator[Fix]:
    """None is safe: a model wrote the words."""
    entry = fault.entry
    if edit := correction(fault):
        words = textwrap.shorten(fault.corrected, 80, placeholder=" …")
        yield Fix(f"Change {entry.name if fault.rule == DECISION_DRIFT else 'it'} to “{words}”", (edit,))
    elif entry.progress in _UNFINISHED and entry.progress_at:
        yield Fix("Tick it", set_progress(entry, Progress.DONE))
    if entry.passage_at(fault.wrong.span).shape not in (Shape.CODE, Shape.VALUE):
        title = f"Supersede {entry.name}" if fault.rule == DECISION_DRIFT else "Mark it as no longer true"
        yield Fix(title, retire(snapshot, _claim(fault)))


def _claim(fault: Fault) -> Claim:
    sentences = fault.entry.passage_at(fault.wrong.span).prose.sentences
    sentence = max(sentences, key=lambda each: len(each.within(fault.wrong.span).text), default=fault.entry.title)
    return Claim(entry=fault.entry, span=fault.wrong.span, sentence=sentence)


def _is_same(a: Finding, b: Finding) -> bool:
    return a.key == b.key and a.at.path == b.at.path and a.at.span.overlaps(b.at.span)
