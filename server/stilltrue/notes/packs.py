"""Skills, commands and subagents that were installed. They speak of other projects' files."""

import json
import re
from collections.abc import Callable, Collection

from stilltrue.notes.discovery import guide_of
from stilltrue.text.document import Document

_LOCK = "skills-lock.json"
_FRONT_MATTER = re.compile(r"\A---\s*?\n.*?\n---", re.DOTALL)
_PUBLISHED = re.compile(
    r"^\s*(?:license|generatedBy|upstream|source|origin|homepage|github-repo):[ \t]*\S", re.MULTILINE
)
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")


def is_installed(path: str, known: Collection[str], read: Callable[[str], Document | None]) -> bool:
    """True if an installer's lock file lists the guide that holds this file, or if it has a licence or a source."""
    guide = guide_of(path)
    if guide is None:
        return False
    if any(f"{guide.top}/{name}" in known for name in _LICENCES):
        return True
    lock = guide.project + _LOCK
    if lock in known and guide.top.rpartition("/")[2] in _locked(read(lock)):
        return True
    head = f"{guide.top}/SKILL.md"
    document = read(head if head in known else path)
    front_matter = _FRONT_MATTER.match(document.lf_text) if document else None
    return bool(front_matter and _PUBLISHED.search(front_matter[0]))


def _locked(lock: Document | None) -> list[str]:
    try:
        skills = json.loads(lock.text)["skills"] if lock else {}
        return [name for name, skill in skills.items() if skill.get("sourceType") != "local"]
    except (ValueError, LookupError, TypeError, AttributeError):  # then the other signs decide
        return []
