"""Holds an answer on the code against the files, and turns what is borne out into records."""

import re
from collections.abc import Mapping

from stilltrue.engine.anchors import LONGEST_QUOTE
from stilltrue.engine.code_verdicts import (
    CANNOT_TELL,
    DECISION_DRIFT,
    FALSE,
    KINDS,
    MOST_WEIGHT,
    STALE_CLAIM,
    CodeVerdicts,
)
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.quotes import places_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import capped_line
from stilltrue.features.review.answer import Absent, CodeQuote, Folder, Judgement, Search
from stilltrue.features.review.code.excerpts import Pages
from stilltrue.features.review.code.lookups import is_there, plain_path
from stilltrue.notes.model import Entry
from stilltrue.repo.code.units import bare, places_in_code
from stilltrue.store.records import Record
from stilltrue.text.document import Location
from stilltrue.text.masking import MASK, mask, mask_quote

_GUTTER = re.compile(r"^(?:#\d+ )*\+?\d+\| ?", re.M)
_MOST_ANCHORS = 6
_MOST_PATHS = 8
_NEAR_LINES = 5
_LONGEST_SAYING = 240


class UnverifiedError(Exception):
    """Its message tells the model what to mend."""


class ChangedError(UnverifiedError):
    """Through no fault of the model."""


class CodeVerifier:
    """`files` has the digest that each file had when it was shown."""

    def __init__(self, snapshot: Snapshot, verdicts: CodeVerdicts, files: Mapping[str, str], model: str) -> None:
        self._verdicts, self._anchors = verdicts, verdicts.anchors
        self._pages, self._files, self._model = Pages(Codebase(snapshot)), files, model

    def record(self, entry: Entry, given: Judgement) -> Record:
        """Raises UnverifiedError."""
        anchors = [self._anchor(each) for each in given.on[:_MOST_ANCHORS]]
        verdict = given.verdict if anchors and given.verdict else CANNOT_TELL
        path, digest = self._verdicts.key(entry)
        says = _words(given.says, entry) or entry.location
        record = {"entry": digest, "path": path, "verdict": verdict, "model": self._model, "says": _stored(says)}
        paths = [path for path in map(plain_path, given.paths) if path and is_there(self._pages, path)]
        optional = {"id": entry.id and entry.id.text, "on": anchors, "paths": sorted(set(paths[:_MOST_PATHS]))}
        sorting = {
            "kind": given.kind if given.kind in KINDS else "other",
            "weight": min(max(given.weight, 0), MOST_WEIGHT),
        }
        fault = self._fault(entry, given, anchors) if given.verdict == FALSE else {}
        return {**record, **{key: value for key, value in optional.items() if value}, **sorting, **fault}

    def _fault(self, entry: Entry, given: Judgement, anchors: list[Record]) -> Record:
        is_a_box = bool(entry.progress) and not any(map(str.isalnum, given.wrong))  # "[ ]" has no word to find
        wrong = _words(entry.title.plain if is_a_box else given.wrong, entry, given.line)
        if wrong is None:
            raise UnverifiedError("`wrong` was not an exact quote from this entry")
        if not given.reason or not any("search" not in each or not each["found"] for each in anchors):
            raise UnverifiedError("a false verdict needs a `reason`, and a quote, `absent` or `list` in `on`")
        is_drift = given.change == "code" and any("quote" in each for each in anchors)
        fault = {"rule": DECISION_DRIFT if is_drift else STALE_CLAIM, "sure": given.sure}
        # Corrected words are for the whole quote, so they are of no use if only part of it was found.
        fix = "" if is_a_box or MASK in given.wrong else capped_line(mask(given.fix, random_words=False))
        reason = mask(given.reason, random_words=False)
        same = [at.span for at in places_of(wrong.text, entry.document, entry.span)]
        optional = {"fix": fix, "repeat": sum(span < wrong.span for span in same)}
        said = {"wrong": " ".join(wrong.text.split()), "reason": reason}
        return {**fault, **said, **{key: value for key, value in optional.items() if value}}

    def _anchor(self, cited: CodeQuote | Absent | Search | Folder) -> Record:
        if isinstance(cited, CodeQuote):
            return self._anchors.of_quote(self._place(cited))
        place = plain_path(cited.folder if isinstance(cited, Folder) else cited.within)
        if isinstance(cited, Folder):
            is_shut = place.startswith(("/", "..")) or self._pages.codebase.tree.ignored([place])
            if is_shut and not is_there(self._pages, place):  # files may be committed below an ignored name
                raise UnverifiedError(f"{capped_line(place)} is outside the project, or git ignores it")
            return self._anchors.of_folder(place)
        text = cited.absent if isinstance(cited, Absent) else cited.search
        if not is_there(self._pages, place) or mask(text) != text:
            raise UnverifiedError(f"{capped_line(place) or 'that text'} cannot be searched")
        anchor = self._anchors.of_search(text, place)
        if isinstance(cited, Absent) and anchor["found"]:
            holders = ", ".join(self._pages.codebase.holding(text, place)[:3])
            raise UnverifiedError(f'"{capped_line(text)}" is not absent: it is in {holders}')
        return anchor

    def _place(self, cited: CodeQuote) -> Location:
        path = plain_path(cited.path)
        document = self._pages.codebase.document(path)
        if document and self._files.get(path) not in (None, self._anchors.of_file(document)):
            raise ChangedError(f"{path} has changed since it was shown")
        quote = max(_GUTTER.sub("", cited.quote).removesuffix("…").split(MASK), key=len)
        places = places_in_code(quote, document) if document and len(quote) <= LONGEST_QUOTE else []
        at = min(places, key=lambda place: abs(place.line - cited.line), default=None)
        # A quote that is far from the line given for it must be the only one of its kind.
        if at and (len(places) == 1 or abs(at.line - cited.line) <= _NEAR_LINES):
            shown = self._pages.lines(path)[at.line - 1 : at.end.line + 1]
            if bare(quote) in bare("".join(shown)):
                return at
        raise UnverifiedError(f'"{capped_line(mask(quote), 80)}" is not in {capped_line(path)} at line {cited.line}')


def _words(quote: str, entry: Entry, line: int = 0) -> Location | None:
    quote = max(_GUTTER.sub("", quote).split(MASK), key=len)
    places = places_of(quote, entry.document, entry.span)
    if not places and (wider := places_of(quote, entry.document, entry.document.whole_lines(entry.span))):
        # It may take in the bullet or the key before the entry.
        inside = entry.document.text[
            max(wider[0].span.start, entry.span.start) : min(wider[0].span.end, entry.span.end)
        ]
        places = places_of(inside, entry.document, entry.span)
    shown = (at for at in places if mask_quote(at.text, at) == at.text)
    return min(shown, key=lambda at: abs(at.line - line), default=None)


def _stored(says: Location) -> str:
    return max(" ".join(mask_quote(says.text, says).split()).split(MASK), key=len)[:_LONGEST_SAYING]
