"""Lists within a sentence. Where one item was stale others will be, and a review names only the first that it finds."""

import re

from stilltrue.features.drafts.clarity import says_it_all
from stilltrue.features.drafts.wording import WORDS
from stilltrue.text.prose import Prose

_ITEMS = r"(?P<items>(?:[^.;:—–]|[.:]\w)+)(?=\.(?!\w)|$)"
_EXAMPLES = re.compile(rf"(?<=\w)(?: —| –| --|, such as|, e\.g\.) {_ITEMS}")
_CONTENTS = re.compile(rf"`[^`]+`(?::| —| –| --) {_ITEMS}")
_ITEM_END = re.compile(r", (?![^()]*\))")
_ASIDE = re.compile(r"\([^()]*\)")
_CHECKABLE = re.compile(r"[`\d]")


def without_unchecked_items(text: str, corrected: str) -> str:
    """Examples go, since their sentence stands without them. Of what a file holds, names and figures stay."""
    corrected = corrected.rstrip(".")
    if (found := _CONTENTS.match(text)) and (items := _items(found["items"], corrected)):
        checked = [each for each in items if corrected in each or each in corrected or _CHECKABLE.search(each)]
        return text.replace(found["items"], ", ".join(checked or items))
    for found in _EXAMPLES.finditer(text):
        before = text[: found.start()]
        if _items(found["items"], corrected) and says_it_all(Prose(f"{before}.").sentences[-1]):
            return before + text[found.end() :]
    return text


def _items(listed: str, corrected: str) -> list[str]:
    """None unless it holds the correction, and is a plain list: no item limits another."""
    items = _ITEM_END.split(listed)
    keys = [Prose(_ASIDE.sub("", each)).keys for each in items]
    limits = any(
        WORDS["turning"].within(each) or WORDS["conditions"].within(each) or WORDS["exceptions"].at(each)
        for each in keys
    )
    return items if items[2:] and corrected in listed and not limits else []
