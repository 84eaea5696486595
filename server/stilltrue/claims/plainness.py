"""Whether a claim's words can be read in only one way, judged by the shape of its sentence and its note."""

from stilltrue.claims.grammar import Statement
from stilltrue.claims.model import Claim
from stilltrue.claims.scoping import is_path
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Note, Role
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.text.prose import Prose, TokenKind

MAX_PLAIN_WORDS = 24


def statement_of(claim: Claim) -> Statement:
    return Statement(claim.entry, claim.entry.passage_at(claim.span), claim.sentence)


def is_exact(claim: Claim) -> bool:
    """True for what a check comment says."""
    return any(comment.covers(claim.span) for comment in claim.entry.comments)


def is_plain(claim: Claim) -> bool:
    """False in a long sentence, in brackets, and in a remark on one file or name."""
    if is_exact(claim):
        return True
    return is_short(claim.sentence) and not is_an_aside(claim) and not _is_a_remark(claim)


def is_short(sentence: Prose) -> bool:
    return len(sentence.text.split()) <= MAX_PLAIN_WORDS


def is_survey(note: Note) -> bool:
    """A survey describes the code as it stood, and knows of that code's exceptions."""
    return ".planning/codebase/" in note.path


def is_in_a_bank(note: Note) -> bool:
    folders = note.path.lower().split("/")[:-1]
    return any(folder == ".planning" or folder in NOTE_WORDS["bank_folders"] for folder in folders)


def is_side_page(note: Note) -> bool:
    """True for a page of a memory bank or of .planning/ that is none of the usual ones: a report, a design, a diary."""
    name = note.path.lower().rpartition("/")[2]
    is_usual = "".join(filter(str.isalpha, name.rpartition(".")[0])) in WORDS["usual_pages"]
    is_own_kind = note.role is not Role.STANDING or note.rulebook or note.checkpoint is not None or is_survey(note)
    return is_in_a_bank(note) and not (is_usual or is_own_kind)


def is_background(note: Note) -> bool:
    """True for a note that is there to inform, and not to lay anything down."""
    return is_survey(note) or is_side_page(note)


def is_an_aside(claim: Claim) -> bool:
    before = claim.sentence.cut(0, max(0, claim.span.start - claim.sentence.start)).keys
    return before.count("(") > before.count(")")


def _is_a_remark(claim: Claim) -> bool:
    """ "`/health`: public, no auth" is about what its line opens with."""
    prose = claim.entry.passage_at(claim.span).prose
    subject = next((token for token in prose.tokens if token.kind is not TokenKind.MARK), None)
    if subject is None or not (subject.kind is TokenKind.CODE or is_path(subject)):
        return False
    return prose.span_of(subject).end <= claim.span.start and not (claim.scope.paths or claim.scope.excepted)
