"""Words that name a thing without counting on it: they deny it, hedge it, or put it somewhere else."""

import re

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.claims.references import PathReference
from stilltrue.notes.model import Note, Shape

_DENYING_REMARK = re.compile(r"#\W*(?:no|not|there is no)\b", re.IGNORECASE)
_OUTER_FOLDER = re.compile(r"(?<!\w)(?:~|\$\w+|/(?:etc|opt|var|usr|home|Users|tmp))/")
_ANOTHER_REPOSITORY = re.compile(r"\b(?:separate|sibling|another|external|its own) (?:\w+ )?repo", re.IGNORECASE)


def doubts_if_gone(claim: Claim) -> Doubts:
    """Why the line may be as true without the thing."""
    statement, before = claim.statement, claim.keys_before
    comes_and_goes = "when" in before[-3:] and not {"exists", "present"}.isdisjoint(
        claim.sentence.keys[len(before) :][:4]
    )
    return (
        Doubt.RULED_OUT.when(statement.is_under_a_ban or _is_denied_in_passing(claim))
        | Doubt.EXAMPLE.when(not {"typically", "usually", "likely"}.isdisjoint(before) or comes_and_goes)
        | Doubt.MAY_BE_ELSEWHERE.when(_ANOTHER_REPOSITORY.search(statement.passage.prose.text) is not None)
    )


def is_left_open(claim: Claim) -> bool:
    """True where the line itself allows that the project never had the thing."""
    line = claim.entry.document.line_text(claim.location.line)
    is_denied = claim.entry.shape is Shape.CODE and _DENYING_REMARK.search(line) is not None
    return is_denied or _is_denied_in_passing(claim) or is_one_of_a_choice(claim)


def quotes_the_range(note: Note, requirement: str) -> bool:
    """A note that gives the manifest's very range, such as `>=22`, knows of it, and means its other version."""
    return requirement[:1] in "<>" and f"`{requirement}`" in note.document.text


def is_one_of_a_choice(claim: Claim) -> bool:
    """ "`a` or `b`" leaves open which one this project has."""
    index = claim.sentence.index_at(claim.span.start)
    return "or" in claim.sentence.keys[max(0, index - 1) : index + 2]


def is_put_elsewhere(claim: PathReference) -> bool:
    """True after a folder outside the project, and if the note links to a file of that name on the web."""
    if _OUTER_FOLDER.search(claim.sentence.text, 0, max(0, claim.span.start - claim.sentence.start)):
        return True
    links = (link for entry in claim.entry.note.entries for passage in entry.passages for link in passage.links)
    return any("://" in link.target and link.target.endswith(f"/{claim.path}") for link in links)


def _is_denied_in_passing(claim: Claim) -> bool:
    """True in the brackets of "no rule files were found (`.rules/`)", and in "does not import from `old/`"."""
    before = claim.keys_before
    is_a_detail = Doubt.ASIDE in claim.doubts or "import" in before
    return is_a_detail and not {"no", "not", "never"}.isdisjoint(before)
