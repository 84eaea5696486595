"""What the heading or the line above a claim says that it is about."""

from stilltrue.claims.model import Claim
from stilltrue.claims.words import WORDS
from stilltrue.language.stems import stems
from stilltrue.notes.model import Shape
from stilltrue.notes.parts import holds_decisions, is_field
from stilltrue.notes.words import bare_words


def topic_of(claim: Claim) -> frozenset[str]:
    """Empty for a decision's own heading, and under a heading as broad as "Conventions"."""
    if claim.in_title and claim.entry.passages[0].shape is Shape.HEADING:
        return frozenset()
    passage = claim.statement.passage
    above = [*passage.headings[1:], *([passage.lead.label or passage.lead.prose] if passage.lead else [])]
    named = [words for prose in above if not (is_field(words := bare_words(prose)) or holds_decisions(words))]
    return stems(key for key in named[-1] if key not in WORDS["general_topics"]) if named else frozenset()
