"""Paths and names that only stand for any of a kind, or for what is yet to be made, going by the text around them."""

import posixpath
import re

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import name_parts
from stilltrue.claims.model import Claim
from stilltrue.claims.references import PathReference, Reference, SymbolReference
from stilltrue.claims.scope import is_test
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Reach, Shape
from stilltrue.repo.code.declarations import likely_declarations
from stilltrue.text.languages import ENDINGS, language_of

_NAMING = re.compile(
    r"\b(?:naming|named by|file ?names? (?:are|in|use)|(?:pascal|camel|kebab-|\w*snake_)case)\b", re.IGNORECASE
)
_ANY_FOLDER = re.compile(r"/[<{\[][\w-]+[>}\]]/`")
_BRANCH_BELOW = re.compile(r"\r?\n├")
_MAPPING = re.compile(r"""["']`? *(?:→|->|=>) *`?$""")  # what a quoted input turns into
_FETCHED = re.compile(r"\((?:downloaded|generated|fetched|git-?ignored)\)")
_MORE_WORDS = re.compile(r" [A-Za-z]")


def is_a_sample(claim: PathReference) -> bool:
    name = posixpath.basename(claim.path)
    if (is_test(name) and "example" in name_parts(name)) or _is_a_kind(claim) or _is_a_sample_argument(claim, name):
        return True
    if "/" not in claim.path.rstrip("/") and shows_naming(claim):
        return True
    if claim.entry.passage_at(claim.span).shape is Shape.CODE:
        return _is_in_a_sample_block(claim) or _is_in_a_chart(claim, name)
    return _is_made_or_moved(claim)


def shows_naming(claim: Reference) -> bool:
    """True in "camelCase: `saveOrder`", and in brackets, a table or a block near such a word or under "Naming"."""
    passage, sentence = claim.entry.passage_at(claim.span), claim.sentence
    if _NAMING.search(sentence.text[: max(0, claim.span.start - sentence.start)].rpartition(":")[0]):
        return True
    if passage.shape is Shape.CODE:
        return any(_NAMING.search(each.text) for each in passage.headings[-1:])
    around = (passage.prose, *passage.headings[-1:])
    return (Doubt.ASIDE in claim.doubts or bool(passage.cells)) and any(_NAMING.search(each.text) for each in around)


def follows_a_word_on_naming(claim: Claim) -> bool:
    prose = claim.entry.passage_at(claim.span).prose
    before = prose.text[: max(0, claim.span.start - prose.start)]
    return " named " in before or _NAMING.search(before) is not None


def is_an_affix(claim: SymbolReference) -> bool:
    """True for "the `Service` suffix" and "`.Internal` modules"."""
    return not {"prefix", "suffix"}.isdisjoint(claim.sentence.keys) or f"`.{claim.name.title()}`" in claim.sentence.text


def is_defined_by_the_note(claim: SymbolReference) -> bool:
    """True for a name in sample code that a sample also defines."""
    block = claim.entry.passage_at(claim.span)
    path = "sample" + ENDINGS.get(block.language, (f".{block.language}",))[0]
    is_in_a_sample = block.shape is Shape.CODE and not claim.name.isupper()
    return is_in_a_sample and any(likely_declarations(path, claim.entry.document.text, claim.name))


def is_made_by_the_note(claim: PathReference) -> bool:
    """What one line says to write, the next may use. A folder for files to come is gone whenever it is empty."""
    if claim.path.endswith("/") and claim.may_be_to_come:
        return True
    order = rf"(?i)\b(?:write|save)\b[\w ]{{1,30}} to `{re.escape(claim.path)}`"
    return re.search(order, claim.entry.document.text) is not None


def _is_made_or_moved(claim: PathReference) -> bool:
    tokens = claim.sentence.tokens
    token = tokens[min(claim.sentence.index_at(claim.span.start), len(tokens) - 1)]
    is_a_result = _MAPPING.search(claim.sentence.text, 0, max(0, claim.span.start - claim.sentence.start)) is not None
    return (
        is_a_result
        or WORDS["making"].within(claim.keys_before[-8:])
        or token.text.removeprefix("git ").startswith(("mv ", "rm "))
    )


def _is_in_a_sample_block(claim: PathReference) -> bool:
    """True for a skill's input and output, for what is being made, and in a tree that hangs from a file."""
    block = claim.entry.passage_at(claim.span)
    if claim.drawn_under or claim.path.endswith("/"):
        is_fetched = _FETCHED.search(claim.sentence.text) is not None
        return is_fetched or "mkdir " in block.prose.text or language_of(claim.drawn_under) is not None
    if claim.sentence.keys[:1] in (("touch",), ("mkdir",)):
        return True
    is_a_command = block.language in WORDS["shell_languages"] and not claim.is_an_argument
    return claim.entry.note.reach is Reach.GUIDE and not is_a_command


def _is_a_kind(claim: PathReference) -> bool:
    """True for "AGENTS.md files" and "each epic's plan.md", after "Good:", and under an item about `apps/<name>/`."""
    keys, parent = claim.sentence.keys, claim.entry.parent
    is_plural = keys[claim.sentence.index_at(claim.span.start) + 1 :][:1] == ("files",) and "/" not in claim.path
    is_under_any = parent is not None and _ANY_FOLDER.search(parent.passages[0].prose.text) is not None
    is_one_of_each = "/" not in claim.path and WORDS["any_of_a_kind"].within(claim.keys_before[-4:])
    return is_plural or is_one_of_each or is_under_any or keys[:2] in (("good", ":"), ("example", ":"))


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
