"""A plan or a handoff that lacks a section, or a plan that is handed over with open questions.

What a plan leaves out, the agent guesses. A plan has Goal, Files to touch, Decisions already made, Out of scope and
Open questions. A handoff has State, Decisions made, Files changed, Next steps, Open questions and Do not redo.

```markdown
## Goal
## Files to touch
## Open questions
- Do we keep the old endpoint?      <!-- the agent will decide this for you -->
```

The fix adds the missing sections; write "None" in one that has nothing to say. Answer open questions, and move the
answers to "Decisions already made".

Only a note that already follows the layout is held to it: a plan with "Files to touch" or "Decisions already made" and
one more of its sections, or a handoff with three of its six. Open questions are not reported while the plan has
uncommitted edits and none of its tasks is started, since it is still being written.
"""

from collections.abc import Iterator

from stilltrue.engine.finding import Finding, Fix, Related, Rule, Severity
from stilltrue.engine.layouts import LAYOUTS, Section, is_handoff, sections_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Note, Progress, Role
from stilltrue.notes.words import bare_words
from stilltrue.text.edits import Edit


def _check(snapshot: Snapshot) -> Iterator[Finding]:
    for note in snapshot.notes:
        layout = "plan" if note.role is Role.PLAN else "handoff" if is_handoff(note) else ""
        if not layout or note.historical or note.problems:
            continue
        sections = snapshot.tree.memo.get(("sections", note.path), note, lambda: sections_of(note.document, layout))  # noqa: B023
        if not _follows(layout, sections):
            continue
        if missing := [name for name in LAYOUTS.table(layout) if name not in sections]:
            yield _lacking(note, layout, sections, missing)
        questions = sections["Open questions"].points if layout == "plan" and "Open questions" in sections else []
        if questions and _is_handed_over(snapshot, note):
            yield Finding(
                rule=RULE.name,
                severity=Severity.INFO,
                message=f"This plan has {len(questions)} open question{'s' * (len(questions) > 1)}. "
                "Settle them first, or the agent will guess.",
                at=note.document.at(questions[0].span),
                key=("open questions",),
                related=tuple(Related(note.document.at(each.span), "also open") for each in questions[1:]),
            )


def _follows(layout: str, sections: dict[str, Section]) -> bool:
    if layout == "handoff":
        return len(sections) >= 3
    return len(sections) >= 2 and any(
        LAYOUTS["plan_marks"].exactly(bare_words(s.heading.prose)) for s in sections.values()
    )


def _is_handed_over(snapshot: Snapshot, plan: Note) -> bool:
    started = any(entry.progress in (Progress.STARTED, Progress.DONE) for entry in plan.entries)
    return started or plan.path not in snapshot.repo.change.uncommitted


def _lacking(note: Note, layout: str, sections: dict[str, Section], missing: list[str]) -> Finding:
    document = note.document
    first, *_, last = sorted(sections.values(), key=lambda section: section.heading.span)
    above = document.text[: max(last.body.end, last.heading.span.end)].rstrip()
    end = document.line_span(document.line_of(len(above))).end
    text = "".join(f"\n\n{'#' * last.heading.level} {name}\n\n- None" for name in missing)
    names = ", ".join(f'"{name}"' for name in missing)
    return Finding(
        rule=RULE.name,
        severity=Severity.INFO,
        message=f'This {layout} lacks {names}. Add each, with "None" where there is nothing to say.',
        at=document.at(first.heading.prose.span),
        key=("sections",),
        fixes=lambda: [Fix(f"Add {', '.join(missing)}", (Edit.insert(document, end, text),))],
    )


RULE = Rule(
    name="incomplete-note",
    summary="a plan or handoff that lacks a section, or a plan handed over with open questions",
    check=_check,
    severity=Severity.INFO,
)
