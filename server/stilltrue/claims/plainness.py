"""Whether a claim's words can be read in only one way, judged by the shape of its sentence."""

from stilltrue.claims.grammar import Statement
from stilltrue.claims.model import Claim
from stilltrue.claims.scoping import is_path
from stilltrue.text.prose import TokenKind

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
    words = sum(token.kind is not TokenKind.MARK for token in claim.sentence.tokens)
    return words <= MAX_PLAIN_WORDS and not _is_an_aside(claim) and not _is_a_remark(claim)


def _is_an_aside(claim: Claim) -> bool:
    before = claim.sentence.cut(0, max(0, claim.span.start - claim.sentence.start)).keys
    return before.count("(") > before.count(")")


def _is_a_remark(claim: Claim) -> bool:
    """ "`/health`: public, no auth" is about what its line opens with."""
    prose = claim.entry.passage_at(claim.span).prose
    subject = next((token for token in prose.tokens if token.kind is not TokenKind.MARK), None)
    if subject is None or not (subject.kind is TokenKind.CODE or is_path(subject)):
        return False
    return prose.span_of(subject).end <= claim.span.start and not (claim.scope.paths or claim.scope.excepted)
