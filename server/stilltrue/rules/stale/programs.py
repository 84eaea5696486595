"""Commands whose program has lost what it needs: its file, its task, or its place as the package manager."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate
from functools import cache

from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Claim
from stilltrue.claims.readers.commands import Invocation
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Shape
from stilltrue.repo.code import whole_word
from stilltrue.repo.listing import PathIndex, is_vendored
from stilltrue.rules.stale.departures import Departure, departure
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reliance import is_plainly_meant
from stilltrue.rules.stale.reporting import can_judge, witness
from stilltrue.text.words import WordLists

_PROGRAMS = WordLists(__file__, "programs.toml")
_MANAGES_PACKAGES = "package manager"
_INSTALLS = ("install", "ci", "i", "sync")
# These work on the user's machine or on the registry, whichever manager a project has.
_BESIDE_THE_PROJECT = {"-g", "--global", "global", "publish", "pack", "view", "info", "version", "link", "create"}


def lost_programs(snapshot: Snapshot) -> Iterator[Stale]:
    for claim in filter(can_judge, snapshot.ledger.claims(Invocation)):
        if stale := _lost_file(snapshot, claim) or _lost_task(snapshot, claim) or _other_manager(snapshot, claim):
            yield stale


def replaced_manager(snapshot: Snapshot, claim: Claim, manager: Technology, *, ever: bool) -> Stale | None:
    """The project has another package manager's files, and none of this one's. Unless `ever`, it had them."""
    if _MANAGES_PACKAGES not in manager.jobs or not manager.files or _is_in_use(snapshot, manager):
        return None
    tree, history = snapshot.tree, snapshot.repo.history
    rivals = (
        (rival, path)
        for name in ("npm", "pnpm", "yarn", "bun", "uv", "poetry", "pipenv", "pdm")
        if (rival := snapshot.vocabulary.lexicon.named(name)) and rival.ecosystems & manager.ecosystems
        for path in _files_of(rival, tree.listing)
        if claim.entry.note.folder.startswith(path[: path.rfind("/") + 1])
    )
    rival, path = next(rivals, (None, ""))
    if rival is None:
        return None
    commit = witness(snapshot, claim)
    if not ever and not (commit and _files_of(manager, history.files_at(commit))):
        return None
    # A note that offers both knows of the choice.
    offered = whole_word(rival.name.lower()) + (" (?:install|sync)" if claim.entry.shape is Shape.CODE else "")
    if re.search(offered, claim.entry.document.slice(claim.entry.span).lower()):
        return None
    message = f"The project uses {rival.name}, not {manager.name}: it has {path}."
    # A package below the lock file may stand apart from its workspace, and one that never changed may be meant so.
    is_apart = claim.entry.note.folder != path[: path.rfind("/") + 1]
    # A note that runs both may mean this one for other projects.
    runs = (each for each in snapshot.ledger.claims(Invocation) if each.entry.note is claim.entry.note)
    runs_both = any(each.program == rival.name.lower() for each in runs)
    return Stale(claim, manager.name, message, is_loose=ever or is_apart or runs_both)


def _other_manager(snapshot: Snapshot, claim: Invocation) -> Stale | None:
    manager, words = snapshot.vocabulary.lexicon.named(claim.program), claim.arguments
    if manager is None or _MANAGES_PACKAGES not in manager.jobs or not words or _BESIDE_THE_PROJECT.intersection(words):
        return None
    # With a package's name, the line may be for those who install this project. Bun also runs files.
    installs = words[0] in _INSTALLS and all(word.startswith("-") for word in words[1:])
    if not installs and (words[0] in _INSTALLS or claim.program == "bun"):
        return None
    stale = replaced_manager(snapshot, claim, manager, ever=False)
    if stale or not installs:
        return stale
    stale = replaced_manager(snapshot, claim, manager, ever=True)
    return stale if stale and is_plainly_meant(snapshot, claim) else None


def _is_in_use(snapshot: Snapshot, manager: Technology) -> bool:
    name, tree = manager.name.lower(), snapshot.tree
    is_declared = any(each.name == name and each.pinned for each in snapshot.repo.manifests.runtimes)
    has_settings = any(f"[tool.{name}" in each.document.text for each in snapshot.repo.manifests.all)
    return (
        is_declared or has_settings or bool(_files_of(manager, tree.listing)) or any(map(tree.on_disk, manager.files))
    )


def _files_of(manager: Technology, index: PathIndex) -> list[str]:
    return [path for name in manager.files for path in index.named(name) if not is_vendored(path)]


def _lost_file(snapshot: Snapshot, claim: Invocation) -> Stale | None:
    program, _ = _listed("needs", claim)
    if not program or _present(snapshot, f"needs.{program}") or claim.arguments[:1] in (("install",), ("init",)):
        return None
    history, commit = snapshot.repo.history, witness(snapshot, claim)
    old = min(_present_at(snapshot, f"needs.{program}", commit), key=len, default="") if commit else ""
    if not old or snapshot.tree.on_disk(old) or claim.arguments[1:2] == ("add",):
        return None
    when = Departure(None if old in history.files_at(snapshot.tree.head or "") else history.departure(old))
    return Stale(claim, program, f"`{program}` needs {old}, which was deleted {when}.", left=when)


def _lost_task(snapshot: Snapshot, claim: Invocation) -> Stale | None:
    program, rest = _listed("tasks", claim)
    tasks = [word for word in rest if re.fullmatch(r":?[A-Za-z][\w:-]*", word)] if program else []
    commit = witness(snapshot, claim) if tasks else None
    if commit is None:
        return None
    history, kind = snapshot.repo.history, f"tasks.{program}"
    now = "\n".join(each.text for each in map(snapshot.tree.read, _present(snapshot, kind)) if each)
    is_a_build = program in ("gradle", "mvn")
    for task in tasks if is_a_build else tasks[:1]:
        # A plugin's tasks open with its name: `detektMain`, `spotless:apply`.
        last = task.partition(":")[0] if program == "mvn" else task.rpartition(":")[2]
        plugin = re.split(r"(?=[A-Z])", last)[0]
        declared = rf"""(?:register|create|task)\b\S*?[( ]["']?{last}\b""" if is_a_build else whole_word(last)
        applied = rf"""(?:\bid\b|plugin:|alias\().*\W{plugin}\W|<artifactId>{plugin}-maven|-{plugin}-plugin"""
        # A task may be a file of its own.
        if last in now or any(snapshot.tree.listing.named(last + ending) for ending in ("", ".sh", ".py")):
            continue
        pattern = f"{declared}|{applied}" if is_a_build and plugin not in now.lower() else declared
        versions = (history.document_at(commit, path) for path in _present_at(snapshot, kind, commit))
        old = next((each for each in versions if each and re.search(pattern, each.text)), None)
        word = last if old and last in old.text else plugin
        if old and snapshot.absent_names([word]):
            latest = history.document_at(snapshot.tree.head or "", old.path)
            when = departure(snapshot, word, [old.path], in_head=bool(latest and word in latest.text), after=commit)
            message = f"The task `{task}` was removed from {old.path} {when}."
            return Stale(claim, f"{program} {task}", message, left=when)
    return None


def _listed(table: str, claim: Invocation) -> tuple[str, tuple[str, ...]]:
    """The program as a table names it, and the words after that. A wrapper stands for its program."""
    words = (re.sub(r"^(gradle|mvn)w(?:\.bat|\.cmd)?$", r"\1", claim.program), *claim.arguments)
    names = _PROGRAMS.table(table)
    return next(((name, words[size:]) for size in (2, 1) if (name := " ".join(words[:size])) in names), ("", ()))


def _present(snapshot: Snapshot, kind: str) -> list[str]:
    listing = snapshot.tree.listing
    return snapshot.tree.memo.get(("files", kind), listing, lambda: _matching(kind, [*listing.files, *listing.ignored]))


def _present_at(snapshot: Snapshot, kind: str, commit: str) -> list[str]:
    listing = snapshot.repo.history.files_at(commit)
    return snapshot.tree.memo.get(("files", kind, commit), listing, lambda: _matching(kind, listing.files))


def _matching(kind: str, paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if _names(kind).match(path.rpartition("/")[2]) and not is_vendored(path))


@cache
def _names(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, _PROGRAMS.raw(kind))), re.IGNORECASE)
