"""Notes that are there to inform, and not to lay anything down."""

from stilltrue.notes.model import Note, Role
from stilltrue.notes.words import WORDS


def is_background(note: Note) -> bool:
    return is_survey(note) or is_side_page(note)


def is_survey(note: Note) -> bool:
    """A survey describes the code as it stood, and knows of that code's exceptions."""
    return ".planning/codebase/" in note.path


def is_in_a_bank(note: Note) -> bool:
    folders = note.path.lower().split("/")[:-1]
    return any(folder == ".planning" or folder in WORDS["bank_folders"] for folder in folders)


def is_side_page(note: Note) -> bool:
    """True for a page of a memory bank or of .planning/ that is none of the usual ones: a report, a design, a diary."""
    name = note.path.lower().rpartition("/")[2]
    is_usual = "".join(filter(str.isalpha, name.rpartition(".")[0])) in WORDS["usual_pages"]
    is_own_kind = note.role is not Role.STANDING or note.rulebook or note.checkpoint is not None or is_survey(note)
    return is_in_a_bank(note) and not (is_usual or is_own_kind)
