"""Which files are notes, and of what kind."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from stilltrue.notes.model import Note, Reach, Role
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
    reach: Reach = Reach.PROJECT
    globs: tuple[str, ...] = ()  # those of the rule file that imports it
    hops: int = 0


class Guide(NamedTuple):
    project: str  # the folder that holds the agent's folder
    top: str  # a skill's folder, or a command's or subagent's file or group


class Skipped(NamedTuple):
    path: str
    reason: str


INSTALLED = "installed from elsewhere"
_ENDINGS = (".md", ".mdc", ".markdown", ".json", ".yaml", ".yml", "rules", "hints")
_NOTE_FOLDERS = ("docs_folders", "adr_folders", "bank_folders")
_SPEC_FOLDERS = ("openspec", "_bmad-output")
_NAME_WORDS = re.compile(r"[-_. ]+")
_FEATURE = re.compile(r"(?:^|/)(?:specs/\d+-|\.(?:kiro|specify|claude)/specs/|openspec/changes/)[^/]+/")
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
    if not is_markdown:
        return None
    stem = stem.replace("_", "-")
    return _classify_markdown(path, folders, stem) or _classify_lesser(path, folders, stem)


def memory_page(path: str, folder: str = "") -> Source:
    """An agent loads MEMORY.md in every session, and the pages beside it when it needs them."""
    is_index = path.lower().endswith("/memory.md")
    return Source(path, Role.STANDING, folder=folder, reach=Reach.PROJECT if is_index else Reach.MEMORY)


def guide_of(path: str) -> Guide | None:
    """The skill, command or subagent that a file is, or is part of."""
    parts = path.split("/")
    for depth, (name, kind) in enumerate(pairwise(parts[:-1])):
        holds_guides = is_agents_folder(name) or (name, kind) == (".clinerules", "workflows")
        if holds_guides and kind in WORDS["guide_folders"] and (name, kind) != (".github", "workflows"):
            return Guide("".join(f"{each}/" for each in parts[:depth]), "/".join(parts[: depth + 3]))
    return None


def looks_like_a_note(path: str) -> bool:
    """For a file of no known kind, which is then listed as left out."""
    *folders, name = path.lower().split("/")
    if not name.endswith((".md", ".mdc")) or name == "readme.md":
        return False
    in_a_tools = any(is_agents_folder(each) and each != ".github" for each in folders)
    holders = {"openspec", "_bmad-output", "specs", "plan", "planning", "handoffs"}
    return in_a_tools or name == "skill.md" or not holders.isdisjoint(folders)


def is_a_tools_own(path: str) -> bool:
    """True for what a tool such as BMAD or OpenSpec installs to drive itself."""
    parts = path.lower().split("/")
    if guide := guide_of(path):
        named = guide.top.lower().rpartition("/")[2].lstrip("_")
        return any(re.match(rf"{tool}(?![a-z])", named) for tool in WORDS.raw("pack_names"))
    is_manual = parts[-1].rpartition(".")[0] in WORDS["rulebooks"] and _any_in(parts[-2:-1], "tool_folders")
    return is_manual or any(
        (folder.startswith(("_", ".")) or is_agents_folder(above)) and folder.lstrip("_.") in WORDS["pack_names"]
        for above, folder in pairwise(["", *parts[:-1]])
        if not is_agents_folder(folder)
    )


def loaded(path: str, by: Note, *, is_mention: bool, is_optional: bool) -> Source | None:
    """A file that a note imports, or says to read. It governs what that note does."""
    stem, _, extension = path.lower().rpartition("/")[2].replace("_", "-").rpartition(".")
    if extension not in ("md", "mdc", "markdown") or stem in WORDS["change_logs"]:
        return None
    hops = 0 if is_mention else max(0, by.hops - 1)
    if known := classify(path):
        return known._replace(hops=hops)
    if is_optional or stem in WORDS["manuals"] or _DATED_NAME.search(stem):
        return Source(path, Role.STANDING, folder=by.folder, reach=Reach.GUIDE, hops=hops)
    role = included(path).role
    if is_mention or role is not Role.STANDING:
        return Source(path, role, folder=by.folder, hops=hops)
    return Source(path, role, Form.RULEBOOK, by.folder, globs=by.globs, hops=hops)


def included(path: str) -> Source:
    """A file that the settings name. Its name still says what it is, as far as it can."""
    words = _NAME_WORDS.split(path.lower().rpartition("/")[2])
    role = Role.LOG if {"decision", "decisions"} & set(words) else Role.PLAN if "plan" in words else Role.STANDING
    known = classify(path)
    return known if known and known.reach is Reach.PROJECT else Source(path, role)


def reason_to_skip(source: Source) -> str | None:
    *folders, name = source.path.lower().split("/")
    name_words = _NAME_WORDS.split(name.rpartition(".")[0])
    if any(folder.startswith("_") and folder[1:] in WORDS["archive_words"] for folder in folders):
        return "archived"
    if guide := guide_of(source.path):  # whose own name is free: a skill may be called "test" or "archive-orders"
        del folders[guide.project.count("/") : guide.top.count("/") + 1]
        name_words = [""] if guide.top == source.path else name_words
    if is_a_tools_own(source.path):
        return INSTALLED
    if _any_in(folders, "template_folders") or (name_words[-1] in WORDS["template_words"] and len(name_words) < 4):
        return "a template"
    if _any_in(folders, "fixture_folders") and not (source.form is Form.RULEBOOK and len(folders) == 1):
        return "a fixture or an example"
    if _any_in(folders, "prompt_folders") and source.form is not Form.RULEBOOK and not guide:
        return "part of a prompt or a skill"
    if _any_in((word for folder in folders for word in _NAME_WORDS.split(folder)), "archive_words"):
        return "archived"
    if len(name_words) > 1 and name_words[-1] in WORDS["older_copies"]:
        return "an older copy"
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
    is_a_readme = stem == "readme" and not path.endswith(".mdc")  # Cursor loads every .mdc file
    if any(f"/{rules}/" in within for rules in WORDS.raw("rulebook_folders")) and not (is_a_readme or guide_of(path)):
        return Source(path, Role.STANDING, Form.RULEBOOK, folder)
    if stem in WORDS["rulebooks"] and _is_ours(path):
        # An agent loads .github/workflows/AGENTS.md for that folder alone.
        is_local = bool(folders) and not _only_holds_notes(folders[-1])
        return Source(path, Role.STANDING, Form.RULEBOOK, path[: path.rfind("/") + 1] if is_local else folder)
    if guide_of(path):
        return None if stem == "readme" else Source(path, Role.STANDING, folder=folder, reach=Reach.GUIDE)
    if any(f"/{path.lower()}".endswith(f"/{each}") for each in WORDS.raw("rulebook_paths")):
        return Source(path, Role.STANDING, Form.RULEBOOK, folder)
    is_manual_page = "docs" in folders[:-2] and not _is_ours(path)  # docs/graph/builder/decisions.md
    if stem in WORDS["logs"] and not is_manual_page:
        return Source(path, Role.LOG, folder=folder)
    if _any_in(folders[-2:], "adr_folders") and not _any_in(folders[-1:], "beside_adrs"):
        if stem in WORDS["adr_indexes"]:
            return Source(path, Role.STANDING, folder=folder, reach=Reach.INDEX)
        return Source(path, Role.LOG, Form.ADR, folder)
    in_bank = _in_bank(folders)
    is_plan = stem in WORDS["plans"] or (in_bank and stem.rpartition("-")[2] in ("plan", "roadmap"))
    if is_plan and (in_bank or _is_ours(path) or folders[-1] == "docs"):
        return Source(path, Role.PLAN, folder=folder)
    if (in_bank and stem != "readme") or (stem in WORDS["handoffs"] and (_is_ours(path) or stem != "notes")):
        return Source(path, Role.STANDING, folder=folder)
    return None


def _classify_lesser(path: str, folders: list[str], stem: str) -> Source | None:
    """Specs, plans for one piece of work, lists of things to do, and agents' memories."""
    folder = _governed(path)
    if feature := _FEATURE.search(path.lower()):
        if stem in WORDS["spec_pages"] and feature.end() > path.rfind("/"):
            return Source(path, Role.STANDING, folder=folder, reach=Reach.SPEC)
        return Source(path, Role.PLAN, folder=folder, reach=Reach.WORK) if stem in WORDS["work_pages"] else None
    if "/openspec/specs/" in f"/{path}" and stem == "spec":
        return Source(path, Role.STANDING, folder=folder, reach=Reach.LIVING_SPEC)
    if stem == "readme":
        return None
    if any(is_agents_folder(above) and name in WORDS["memory_folders"] for above, name in pairwise(folders)):
        return memory_page(path, folder)
    in_plans = (
        name in WORDS["plan_folders"]
        and (any(map(_only_holds_notes, folders[:depth])) or (name, depth) == ("plans", 0))
        for depth, name in enumerate(folders)
    )
    if any(in_plans) or stem.endswith(".plan"):
        return Source(path, Role.PLAN, folder=folder, reach=Reach.WORK)
    if _DATED_NAME.search("/".join(folders)):  # the PROGRESS.md of one day's work
        return None
    if stem in WORDS["backlogs"] and (_is_ours(path) or folders in (["docs"], ["tasks"])):
        return Source(path, Role.PLAN, folder="" if folders == ["tasks"] else folder)
    return Source(path, Role.STANDING, folder=folder) if stem in WORDS["memories"] and _is_ours(path) else None


def is_agents_folder(folder: str) -> bool:
    return folder in WORDS["agent_folders"] or folder in WORDS["client_folders"]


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
    return (
        folder.startswith(".")
        or folder in _SPEC_FOLDERS
        or any(folder.lower() in WORDS[kind] for kind in _NOTE_FOLDERS)
    )


def _any_in(names: Iterable[str], words: str) -> bool:
    return any(name in WORDS[words] for name in names)


def may_hold_notes(folder: str) -> bool:
    """Whether a folder that git ignores is worth walking."""
    *above, name = folder.rstrip("/").lower().split("/")
    if any(map(is_agents_folder, above[-2:])) and name in places_in_agents_folders():
        return True
    return name in (".planning", ".checkpoints", *_SPEC_FOLDERS) or any(name in WORDS[kind] for kind in _NOTE_FOLDERS)


def places_in_agents_folders() -> list[str]:
    """Beside these, an agent's folder may hold caches, transcripts and whole checkouts."""
    return ["rules", "steering", "plans", "specs", *WORDS.raw("guide_folders"), *WORDS.raw("memory_folders")]
