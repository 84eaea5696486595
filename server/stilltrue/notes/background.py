"""Notes that are there to inform, and not to lay anything down."""

import re

from stilltrue.notes.model import Entry, Note, Reach, Role
from stilltrue.notes.words import WORDS


def is_background(note: Note) -> bool:
    return note.reach in (Reach.GUIDE, Reach.WORK, Reach.MEMORY, Reach.INDEX) or is_survey(note) or is_side_page(note)


def are_alternatives(a: Note, b: Note) -> bool:
    """An agent loads AGENTS.override.md or the AGENTS.md beside it, and never both. They are meant to differ."""
    first, second = sorted((a.path.lower(), b.path.lower()))
    return a.rulebook and second == first.removesuffix("md") + "override.md"


def is_a_requirement(entry: Entry) -> bool:
    """The rest of a spec is its own name, branch and date, and scenarios, each with values of its own."""
    headings = entry.passages[0].headings
    is_scenario = any(heading.keys[:1] == ("scenario",) for heading in headings)
    return not is_scenario and any(WORDS["requirements"].within(heading.keys) for heading in headings)


def is_a_backlog(note: Note) -> bool:
    """True for TODO.md and ROADMAP.md, which hold more than the work at hand."""
    return is_a_task_list(note) and not is_in_a_bank(note)


def is_a_task_list(note: Note) -> bool:
    return note.path.lower().rpartition("/")[2].partition(".")[0] in WORDS["backlogs"]


def is_a_report_on_work(note: Note) -> bool:
    """True for a handoff and a page of progress or status, whose figures are those of the day they were written."""
    stem = note.path.lower().rpartition("/")[2].partition(".")[0]
    return stem in WORDS["handoffs"] or stem.endswith(("progress", "status"))


def is_a_page_on_one_job(note: Note) -> bool:
    """True for a side page or a memory that is named after a piece of work, such as `search_plan.md`."""
    is_a_page = note.reach is Reach.MEMORY or (note.reach is not Reach.WORK and is_side_page(note))
    words = _words_in_name(note)
    return is_a_page and len(words) > 1 and WORDS["jobs"].within(words)


def is_a_skills_reference(note: Note) -> bool:
    return "/skills/" in note.path and not note.path.lower().endswith("/skill.md")


def is_a_main_note(note: Note) -> bool:
    """True for the notes that are read for what the project is. A rule file or a side page is about one topic."""
    describes = WORDS["descriptions"].within(_words_in_name(note))
    if note.reach is Reach.MEMORY:
        return describes
    is_a_rule_file = any(f"/{each}/" in f"/{note.path}" for each in WORDS.raw("rulebook_folders"))
    is_resumed_from = note.checkpoint is not None or is_a_report_on_work(note) or is_in_a_bank(note)
    return describes or is_resumed_from or note.reach is Reach.LIVING_SPEC or (note.rulebook and not is_a_rule_file)


def _words_in_name(note: Note) -> tuple[str, ...]:
    return tuple(re.findall("[a-z]+", note.path.lower().rpartition("/")[2].rpartition(".")[0]))


def is_survey(note: Note) -> bool:
    """A survey describes the code as it stood, and knows of that code's exceptions."""
    return ".planning/codebase/" in note.path


def is_kept_by_milestone(note: Note) -> bool:
    """The pages of .planning/ pile up what each milestone did."""
    return "/.planning/" in f"/{note.path}" and not is_survey(note)


def is_in_a_bank(note: Note) -> bool:
    folders = note.path.lower().split("/")[:-1]
    return any(folder == ".planning" or folder in WORDS["bank_folders"] for folder in folders)


def is_side_page(note: Note) -> bool:
    """True for a page of a memory bank or of .planning/ that is none of the usual ones: a report, a design, a diary.

    So is a plan for one piece of work that has no open task to show that the work goes on.
    """
    if note.reach is Reach.WORK:
        return not note.has_open_tasks
    name = note.path.lower().rpartition("/")[2]
    is_usual = "".join(filter(str.isalpha, name.rpartition(".")[0])) in WORDS["usual_pages"]
    is_own_kind = note.role is not Role.STANDING or note.rulebook or note.checkpoint is not None or is_survey(note)
    return is_in_a_bank(note) and not (is_usual or is_own_kind)
