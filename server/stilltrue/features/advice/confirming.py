"""An agent's word that an entry still holds, kept as a verdict until the entry or that code changes."""

import posixpath

from stilltrue.engine.anchors import LONGEST_QUOTE
from stilltrue.engine.code_verdicts import FALSE, HOLDS, CodeVerdicts, anchors_of
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.decision.recorder import find_entry
from stilltrue.features.review.answer import Judgement
from stilltrue.features.review.code.verifying import CodeVerifier
from stilltrue.features.review.storing import record_edits
from stilltrue.store.records import Record
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError
from stilltrue.text.masking import mask_quote

_SORTING = ("says", "kind", "weight", "paths")
_NEAR_LINES = 5


def confirmation(snapshot: Snapshot, reference: str, code: str, model: str) -> list[Edit]:
    """`reference` is an id or PATH:LINE, and `code` PATH:LINE, or the path of a file that is new in its folder."""
    entry, verdicts = find_entry(snapshot, reference), CodeVerdicts(snapshot)
    if any(each["verdict"] == FALSE for each in verdicts.standing(entry)):
        raise StilltrueError(f"A review found {entry.name} false, and that code has not changed. Correct one of them.")
    earlier, lapsed = verdicts.records_of(entry), verdicts.lapsed_anchors(entry)
    held = [record for record in earlier if record["verdict"] == HOLDS]
    anchors = [each for record in held for each in anchors_of(record) if each not in lapsed]
    anchors += [each for each in [_anchor(snapshot, verdicts, code)] if each not in anchors]
    record = dict(CodeVerifier(snapshot, verdicts, {}, model).record(entry, Judgement(id=1)))
    # How much an entry matters is for a review to say.
    del record["kind"], record["weight"]
    record |= {key: each[key] for each in earlier for key in _SORTING if key in each} | {
        "verdict": HOLDS,
        "on": anchors,
    }
    return record_edits(verdicts.files, [record], earlier.__contains__, set(private_notes(snapshot)))


def _anchor(snapshot: Snapshot, verdicts: CodeVerdicts, code: str) -> Record:
    path, _, line = code.replace("\\", "/").removeprefix("./").partition(":")
    if (document := Codebase(snapshot).document(path)) is None:
        raise StilltrueError(f"{path!r} is not a file of the project's code. Give PATH:LINE from the project's root.")
    if not line:
        return verdicts.anchors.of_folder(posixpath.dirname(path))
    first = int(line) if line.isdecimal() and len(line) < 9 else 0
    for number in sorted(range(first - _NEAR_LINES, first + _NEAR_LINES), key=lambda each: abs(each - first)):
        if first and 0 < number <= document.line_count:
            span = document.trimmed(document.line_span(number))
            at = document.at(Span(span.start, min(span.end, span.start + LONGEST_QUOTE)))
            if any(map(str.isalpha, at.text)) and mask_quote(at.text, at) == at.text:
                return verdicts.anchors.of_quote(at)
    raise StilltrueError(f"{path} has no code at line {line} that can be quoted.")
