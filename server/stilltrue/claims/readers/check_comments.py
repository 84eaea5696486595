"""The exact claims of check comments."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from stilltrue.claims.answers import Answer
from stilltrue.claims.check_comments import Check, patterns_in, read_check
from stilltrue.claims.conventions import (
    AppendOnly,
    BansCode,
    BansImport,
    BansPattern,
    FileNames,
    LimitsImports,
    case_named,
)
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
        excepted = check.paths("except")
        scope = Scope(
            entry.note.folder, check.paths("in") or entry.note.globs, excepted, except_tests="tests" in excepted
        )
        yield from _about_code(check, {"entry": entry, "sentence": entry.title, "scope": scope})
        for subject, (value, span) in zip(check.texts("subject"), check.values.get("value", ()), strict=True):
            subject = " ".join(subject.lower().split())
            yield Setting(entry=entry, span=span, sentence=entry.title, scope=scope, subject=subject, value=value)
            # It answers the same question as a line that says "subject: value".
            for clause in reader.read(Prose(f"{subject}: {value}"))[1:2]:
                if question := question_of(clause, {}):
                    yield Answer(entry=entry, span=span, sentence=entry.title, scope=scope, question=question)


class _Common(TypedDict):
    entry: Entry
    sentence: Prose
    scope: Scope


def _about_code(check: Check, common: _Common) -> Iterator[Claim]:
    values, scope, homes = check.values, common["scope"], check.paths("only_in")
    for text, span in values.get("forbid", ()):
        yield BansCode(**common, span=span, literal=text)
    for text, span in values.get("allow", ()):
        elsewhere = replace(scope, excepted=scope.excepted + homes, except_tests="tests" in scope.excepted + homes)
        yield replace(BansCode(**common, span=span, literal=text, only_in=homes), scope=elsewhere)
    for text, span in values.get("forbid_pattern", ()):
        yield BansPattern(**common, span=span, pattern=text)
    for text, span in values.get("forbid_imports", ()):
        yield from (BansImport(**common, span=span, module=module) for module in patterns_in(text))
    for text, span in values.get("append_only", ()):
        yield from (AppendOnly(**common, span=span, pattern=pattern) for pattern in patterns_in(text))
    for _, span in values.get("only_imports", [])[:1]:
        yield LimitsImports(**common, span=span, allowed=check.paths("only_imports"))
    for _, span in values.get("file_names", [])[:1]:
        forms = tuple(case_named(text) or text for text in check.paths("file_names"))
        yield FileNames(**common, span=span, forms=forms)
