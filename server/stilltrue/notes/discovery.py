"""Which files are notes, and of what kind."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from stilltrue.notes.model import Role
from stilltrue.notes.words import WORDS


class Form(Enum):
    MARKDOWN = auto()
    RULEBOOK = auto()  # instructions that an agent loads by itself
    ADR = auto()
    CHECKPOINT = auto()


class Source(NamedTuple):
    path: str
    role: Role
    form: Form = Form.MARKDOWN
    folder: str = ""


class Skipped(NamedTuple):
    path: str
    reason: str


_ENDINGS = (".md", ".mdc", ".markdown", ".json", ".yaml", ".yml", "rules")
_NOTE_FOLDERS = ("docs_folders", "adr_folders", "bank_folders")
_NAME_WORDS = re.compile(r"[-_. ]+")
_DATED_NAME = re.compile(r"(?<!\d)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d")


def classify(path: str) -> Source | None:
    """What a file would be by its name and folder alone."""
    if not path.lower().endswith(_ENDINGS):
        return None
    *folders, name = path.lower().split("/")
    stem, _, extension = name.rpartition(".")
    is_markdown = extension in ("md", "mdc", "markdown")
    in_checkpoints = folders[-1:] == [".checkpoints"] and stem != "readme" and not stem.endswith("schema")
    if stem.endswith(".checkpoint") or in_checkpoints or (is_markdown and stem == "checkpoint" and _is_ours(path)):
        return Source(path, Role.STANDING, Form.CHECKPOINT, _governed(path))
    if name in WORDS.raw("rulebook_files"):
        return Source(path, Role.STANDING, Form.RULEBOOK, _governed(path))
    return _classify_markdown(path, folders, stem.replace("_", "-")) if is_markdown else None


def included(path: str) -> Source:
    """A file that the settings name. Its name still says what it is, as far as it can."""
    words = _NAME_WORDS.split(path.lower().rpartition("/")[2])
    role = Role.LOG if {"decision", "decisions"} & set(words) else Role.PLAN if "plan" in words else Role.STANDING
    return classify(path) or Source(path, role)


def reason_to_skip(source: Source) -> str | None:
    *folders, name = source.path.lower().split("/")
    name_words = _NAME_WORDS.split(name.rpartition(".")[0])
    if _any_in(folders, "template_folders") or (name_words[-1] in WORDS["template_words"] and len(name_words) < 4):
        return "a template"
    if _any_in(folders, "fixture_folders") and not (source.form is Form.RULEBOOK and len(folders) == 1):
        return "a fixture or an example"
    is_a_tools_own = source.form is Form.RULEBOOK and _any_in(folders[-1:], "tool_folders")
    if is_a_tools_own or (_any_in(folders, "prompt_folders") and source.form is not Form.RULEBOOK):
        return "part of a prompt or a skill"
    if _any_in((word for folder in folders for word in _NAME_WORDS.split(folder)), "archive_words"):
        return "archived"
    if _in_bank(folders) and source.role is not Role.LOG and source.form is Form.MARKDOWN:
        is_report = len(name_words) > 1 and name_words[-1] in WORDS["report_words"]
        if is_report or _any_in(folders, "journal_folders") or _DATED_NAME.search("/".join([*folders[-1:], name])):
            return "a record of one moment"
    if ".planning" in folders:
        below = folders[folders.index(".planning") + 1 :]
        is_current = not below or below[0] in WORDS["planning_today"] or source.role is not Role.STANDING
        if not is_current or _any_in([*below[:1], name_words[-1]], "planning_records"):
            return "a record of one phase of work"
    return None


def _classify_markdown(path: str, folders: list[str], stem: str) -> Source | None:
    folder = _governed(path)
    within = "/" + "/".join(folders) + "/"
    if any(f"/{rules}/" in within for rules in WORDS.raw("rulebook_folders")) and stem != "readme":
        return Source(path, Role.STANDING, Form.RULEBOOK, folder)
    if stem in WORDS["rulebooks"] and _is_ours(path):
        # An agent loads .github/workflows/AGENTS.md for that folder alone.
        is_local = bool(folders) and not _only_holds_notes(folders[-1])
        return Source(path, Role.STANDING, Form.RULEBOOK, path[: path.rfind("/") + 1] if is_local else folder)
    is_manual_page = "docs" in folders[:-2] and not _is_ours(path)  # docs/graph/builder/decisions.md
    if stem in WORDS["logs"] and not is_manual_page:
        return Source(path, Role.LOG, folder=folder)
    if _any_in(folders[-2:], "adr_folders"):
        return None if stem in WORDS["adr_indexes"] else Source(path, Role.LOG, Form.ADR, folder)
    in_bank = _in_bank(folders)
    is_plan = stem in WORDS["plans"] or (in_bank and stem.rpartition("-")[2] in ("plan", "roadmap"))
    if is_plan and (in_bank or _is_ours(path) or folders[-1] == "docs"):
        return Source(path, Role.PLAN, folder=folder)
    if (in_bank and stem != "readme") or (stem in WORDS["handoffs"] and (_is_ours(path) or stem != "notes")):
        return Source(path, Role.STANDING, folder=folder)
    return None


def _in_bank(folders: list[str]) -> bool:
    return ".planning" in folders or _any_in(folders, "bank_folders")


def _is_ours(path: str) -> bool:
    """False for a name such as docs/agents.md, which is more likely a page of the product's manual."""
    *folders, name = path.split("/")
    return not folders or name.partition(".")[0].isupper() or folders[-1].lower() in WORDS["agent_folders"]


def _governed(path: str) -> str:
    """A nested note governs its folder, unless that folder is only there to hold notes."""
    folders = path.split("/")[:-1]
    for depth, name in enumerate(folders):
        if _only_holds_notes(name):
            folders = folders[:depth]
            break
    return "".join(f"{name}/" for name in folders)


def _only_holds_notes(folder: str) -> bool:
    return folder.startswith(".") or any(folder.lower() in WORDS[kind] for kind in _NOTE_FOLDERS)


def _any_in(names: Iterable[str], words: str) -> bool:
    return any(name in WORDS[words] for name in names)


def may_hold_notes(folder: str) -> bool:
    """Whether a folder that git ignores is worth walking."""
    name = folder.rstrip("/").rpartition("/")[2].lower()
    return name in (".planning", ".checkpoints") or any(name in WORDS[kind] for kind in _NOTE_FOLDERS)
