"""The exact claims of check comments."""

from collections.abc import Iterator

from stilltrue.claims.check_comments import read_check
from stilltrue.claims.conventions import BansCode
from stilltrue.claims.model import Claim, Setting
from stilltrue.claims.scope import Scope
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.model import Entry


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    for comment in entry.comments:
        check = read_check(entry.document, comment)
        if check is None or check.problems:
            continue
        paths, excepted = (tuple(path.removeprefix("./") for path in check.texts(key)) for key in ("in", "except"))
        scope = Scope(entry.note.folder, paths or entry.note.globs, excepted, except_tests="tests" in excepted)
        for literal, span in check.values.get("forbid", ()):
            yield BansCode(entry=entry, span=span, sentence=entry.title, scope=scope, literal=literal, exact=True)
        for subject, (value, span) in zip(check.texts("subject"), check.values.get("value", ()), strict=True):
            subject = " ".join(subject.lower().split())
            yield Setting(
                entry=entry, span=span, sentence=entry.title, scope=scope, subject=subject, value=value, exact=True
            )
