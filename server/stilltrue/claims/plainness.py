"""Whether a line is of the kind that is seldom misread, and that its readers expect to be kept up."""

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import Count, Figure
from stilltrue.claims.model import Bound, Claim, Version
from stilltrue.claims.records import becomes_a_record, is_of_one_day
from stilltrue.claims.references import PathReference, SymbolReference, ValueReference
from stilltrue.claims.samples import follows_a_word_on_naming
from stilltrue.claims.statements import column_at
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import part_at, tense
from stilltrue.notes.background import is_a_main_note, is_a_report_on_work, is_kept_by_milestone
from stilltrue.notes.model import Part, Progress, Reach, Role, Shape

MAX_PASSAGE_WORDS = 100
MAX_LINE_WORDS = 24
_MAIN_NOTES = ("CLAUDE.MD", "AGENTS.MD")  # their sample code shows the project, where a rule file's shows a style
_TURNS = ("words.negation", "words.no", "words.without", "words.passed_over", "words.condition")


def is_plain(claim: Claim) -> bool:
    return _is_in_a_kept_note(claim) and _is_in_a_plain_place(claim) and not _is_a_loose_floor(claim)


def is_simply_said(claim: Claim) -> bool:
    """True in a short sentence about today, where no denial and no condition leads up to it."""
    keys = claim.keys_before
    is_turned = "when" in keys or any(GRAMMAR[name].within(keys) for name in _TURNS)
    after = claim.sentence.keys[len(keys) :]
    # "`x`, the first of them, was deleted" and "named in kebab-case. `x` exports …"
    is_turned = is_turned or GRAMMAR["reference.removal"].within(after) or follows_a_word_on_naming(claim)
    if Doubt.IN_PASSING in claim.doubts:
        is_present = tense(part_at(claim.sentence, claim.span), claim.span) is Tense.PRESENT
        is_turned = is_turned or not is_present or claim.statement.passage.part is Part.HISTORY
    return not is_turned and Doubt.LONG not in claim.doubts


def is_in_a_wall_of_text(claim: Claim) -> bool:
    """Outside a rulebook, such a paragraph mostly tells a story."""
    passage = claim.entry.passage_at(claim.span)
    is_prose = passage.shape is not Shape.CODE and not claim.entry.note.rulebook
    return is_prose and len(passage.prose.text.split()) > MAX_PASSAGE_WORDS


def _is_in_a_kept_note(claim: Claim) -> bool:
    """Logs are not edited, guides are full of examples, and a report's figures are those of its day."""
    note = claim.entry.note
    if note.reach is Reach.GUIDE or "/skills/" in note.path:
        return False
    if note.role is Role.LOG or claim.entry.shape is Shape.FILE:
        return isinstance(claim, ValueReference)  # a constant's value is what was decided
    is_a_name = isinstance(claim, PathReference | SymbolReference)
    if is_kept_by_milestone(note) or (is_a_name and not (is_a_main_note(note) or _is_a_short_line(claim))):
        return False
    if isinstance(claim, Count):
        return note.rulebook
    return not (isinstance(claim, Figure | Version) and is_a_report_on_work(note))


def _is_a_short_line(claim: Claim) -> bool:
    """Running text gives examples and tells stories. So does all of a memory that is about some one thing."""
    passage = claim.entry.passage_at(claim.span)
    is_short = passage.shape is Shape.CODE or len(passage.prose.text.split()) <= MAX_LINE_WORDS
    is_a_line = is_short and (passage.shape is not Shape.PARAGRAPH or len(passage.prose.sentences) == 1)
    return is_a_line and claim.entry.note.reach is not Reach.MEMORY


def _is_in_a_plain_place(claim: Claim) -> bool:
    """False for a mere name in a heading, in a rule file's sample code, and under naming or another time."""
    entry, passage = claim.entry, claim.entry.passage_at(claim.span)
    is_spelt_out = isinstance(claim, PathReference) and "/" in claim.path.strip("/") and not claim.is_link
    if passage.shape is Shape.HEADING and not is_spelt_out:
        return False
    is_sample_code = passage.shape is Shape.CODE and isinstance(claim, SymbolReference) and not claim.name.isupper()
    if is_sample_code and not entry.note.path.upper().endswith(_MAIN_NOTES):
        return False
    if column_at(passage, claim.span).startswith("example"):
        return False
    if passage.label and any("naming" in each.keys for each in passage.headings):
        return False  # "Tests: `cart.test.ts`" shows a form
    if entry.progress is Progress.OPEN or entry.note.role is Role.LOG:
        return True
    is_of_other_times = any(WORDS["other_times"].within(each.keys) for each in passage.headings[1:])
    return not (passage.part is Part.FUTURE or is_of_other_times or is_of_one_day(claim) or becomes_a_record(claim))


def _is_a_loose_floor(claim: Claim) -> bool:
    """ "Java 21+" is still true on 23, unless it is given as what the project needs."""
    is_a_floor = (
        claim.bound is Bound.AT_LEAST if isinstance(claim, Version) else isinstance(claim, Figure) and claim.is_floor
    )
    around = (claim.sentence, *claim.statement.topics)
    return is_a_floor and "+" in claim.sentence.keys and not any(WORDS["needs"].within(each.keys) for each in around)
