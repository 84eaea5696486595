"""The exact claims of check comments."""

from collections.abc import Iterator

from stilltrue.claims.answers import Answer
from stilltrue.claims.check_comments import read_check
from stilltrue.claims.conventions import BansCode
from stilltrue.claims.model import Claim, Setting
from stilltrue.claims.scope import Scope
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.language import reader
from stilltrue.language.questions import question_of
from stilltrue.notes.model import Entry
from stilltrue.text.prose import Prose


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Claim]:
    for comment in entry.comments:
        check = read_check(entry.document, comment)
        if check is None or check.problems:
            continue
        paths, excepted = (tuple(path.removeprefix("./") for path in check.texts(key)) for key in ("in", "except"))
        scope = Scope(entry.note.folder, paths or entry.note.globs, excepted, except_tests="tests" in excepted)
        for literal, span in check.values.get("forbid", ()):
            yield BansCode(entry=entry, span=span, sentence=entry.title, scope=scope, literal=literal)
        for subject, (value, span) in zip(check.texts("subject"), check.values.get("value", ()), strict=True):
            subject = " ".join(subject.lower().split())
            yield Setting(entry=entry, span=span, sentence=entry.title, scope=scope, subject=subject, value=value)
            # It answers the same question as a line that says "subject: value".
            for clause in reader.read(Prose(f"{subject}: {value}"))[1:2]:
                if question := question_of(clause, {}):
                    yield Answer(entry=entry, span=span, sentence=entry.title, scope=scope, question=question)
