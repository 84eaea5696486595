"""Paths that only stand for any file of a kind, going by the text around them."""

import posixpath
import re

from stilltrue.claims.figures import name_parts
from stilltrue.claims.references import PathReference
from stilltrue.claims.scope import is_test
from stilltrue.text.languages import language_of

_ANY_FOLDER = re.compile(r"/[<{\[][\w-]+[>}\]]/`")
_BRANCH_BELOW = re.compile(r"\r?\n├")
_MORE_WORDS = re.compile(r" [A-Za-z]")


def stands_for_any(claim: PathReference) -> bool:
    name = posixpath.basename(claim.path)
    is_a_sample_test = is_test(name) and "example" in name_parts(name)
    return is_a_sample_test or _is_a_kind(claim) or _is_a_sample_argument(claim, name) or _is_in_a_chart(claim, name)


def _is_a_kind(claim: PathReference) -> bool:
    """True for "AGENTS.md files", after "Good:", and under an item about `apps/<name>/`."""
    keys, parent = claim.sentence.keys, claim.entry.parent
    is_plural = keys[claim.sentence.index_at(claim.span.start) + 1 :][:1] == ("files",) and "/" not in claim.path
    is_under_any = parent is not None and _ANY_FOLDER.search(parent.passages[0].prose.text) is not None
    return is_plural or is_under_any or keys[:2] in (("good", ":"), ("example", ":"))


def _is_a_sample_argument(claim: PathReference, name: str) -> bool:
    """True inside a quoted message, and for a name as plain as `./spec.json`."""
    before = claim.sentence.text[: max(0, claim.span.start - claim.sentence.start)]
    is_plain = claim.path.removeprefix("./") == name and name.rpartition(".")[0].isalpha()
    return claim.is_an_argument and (is_plain or " " in before.partition(' "')[2])


def _is_in_a_chart(claim: PathReference, name: str) -> bool:
    """True in a drawing that "When …" introduces, that hangs from a file, or whose branches are phrases."""
    text, lead = claim.entry.document.text, claim.entry.passage_at(claim.span).lead
    is_supposed = claim.drawn_under and lead and lead.prose.keys[:1] in (("when",), ("if",))
    is_its_head = language_of(name) and _BRANCH_BELOW.match(text, claim.span.end)
    is_a_word = text.endswith("─ ", 0, claim.span.start) and name.isalnum()
    return bool(is_supposed or is_its_head or (is_a_word and _MORE_WORDS.match(text, claim.span.end)))
