"""Flags and subcommands that the project's own programs declared when the line was written, and no longer take."""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.readers.commands import Invocation
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach
from stilltrue.repo.code.corpus import Corpus
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS, option_declaration, spellings
from stilltrue.repo.code.mentions import is_used
from stilltrue.rules.stale.departures import departure
from stilltrue.rules.stale.name_lookup import files_with
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.renames import new_name
from stilltrue.rules.stale.reporting import can_judge, witness
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit
from stilltrue.text.prose import Prose

MAX_SUBCOMMANDS = 2
_FLAG = re.compile(r"--(?!help|version)[a-z][a-z0-9-]+")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9-]+")
_BIN = re.compile(r'"bin"\s*:\s*\{([^}]*)|\[\[bin\]\]\s*name\s*=\s*("[^"]+")')
_DERIVING = b"typer click clap fire cyclopts argh parseArgs minimist yargs oclif Thor kong".split()
_IN_QUOTES = re.compile(rb"""["'`](?:--|--no-)?$"""), re.compile(rb"""["'`]| [<\[]""")
_AS_A_NAME = re.compile(rb"(?<![\w-])$"), re.compile(rb"(?:_cmd|_command)? *[:({,]")
_IN_A_CASE = re.compile(rb"^[ \t]*(?:[\w-]+ ?\| ?)*$"), re.compile(rb"\)| ?\|")  # of a shell
_REACH = 400
_PROGRAM_FOLDERS = ("bin", "cmd", "exe", "scripts")


def lost_options(snapshot: Snapshot) -> Iterator[Stale]:
    for claim, script in _judged(snapshot):
        lost = (_lost(snapshot, claim, word, script) for word in _options(claim))
        if stale := next(filter(None, lost), None):
            yield stale


def search_ahead(snapshot: Snapshot) -> None:
    """One pass over the programs for all the words, and one over their past, where `_lost` would make them for each."""
    if words := {word.text for claim, script in _judged(snapshot) if not script for word in _options(claim)}:
        programs = _programs(snapshot)
        found = programs.search([each for word in words for each in _quoted(word)])
        unquoted = [word for word in words if not any(found[each] for each in _quoted(word))]
        programs.search({form for word in unquoted for form in _forms(word)})
        untaken = (word for word in unquoted if not _takers(snapshot, word))
        snapshot.repo.history.expect(form for word in untaken for form in _declared_as(snapshot, word))


def _judged(snapshot: Snapshot) -> list[tuple[Invocation, str]]:
    """The commands that run a program of the project's, each with its script if it names one."""
    claims = [claim for claim in snapshot.ledger.claims(Invocation) if can_judge(claim) and snapshot.tree.head]
    own = _own_programs(snapshot) if claims else set()
    return [
        (claim, script)
        for claim in claims
        # With no program named, in a skill it may be any tool's.
        if (script := _script(snapshot, claim))
        or (claim.program in own if claim.program else claim.entry.note.reach is not Reach.GUIDE)
    ]


def _quoted(word: str) -> list[str]:
    return [f'"{word}"', f"'{word}'"]


def _own_programs(snapshot: Snapshot) -> set[str]:
    manifests, listing = snapshot.repo.manifests, snapshot.tree.listing
    names = {script.name for script in manifests.scripts if script.runner == "python"}
    names |= {"cargo run", *(each.name.rpartition("/")[2] for each in manifests.all if each.name)}
    for manifest in manifests.all:
        for found in _BIN.finditer(manifest.document.text):
            names.update(re.findall(r'"([\w-]+)"', found[1] or found[2] or ""))

    def placed() -> set[str]:
        split = (path.rpartition("/") for path in listing.files | listing.folders)
        return {name for folder, _, name in split if folder in _PROGRAM_FOLDERS}

    return names | snapshot.tree.memo.get("programs", listing, placed)


def _script(snapshot: Snapshot, claim: Invocation) -> str:
    """The one file of the project's that the command runs."""
    path = claim.path.removeprefix("./")
    found = snapshot.tree.listing.ending_with(path) if "/" in claim.path or path.endswith(PROGRAM_ENDINGS) else []
    return found[0] if len(found) == 1 else ""


def _options(claim: Invocation) -> Iterator[Prose]:
    is_leading = True
    for index, word in enumerate(claim.words):
        is_leading = is_leading and index < MAX_SUBCOMMANDS and bool(_SUBCOMMAND.fullmatch(word.text))
        if flag := _FLAG.match(word.text):
            yield word.cut(0, flag.end())
        elif is_leading:
            yield word


def _lost(snapshot: Snapshot, claim: Invocation, at: Prose, script: str) -> Stale | None:
    tree, history, word = snapshot.tree, snapshot.repo.history, at.text
    document = tree.read(script) if script else None
    if document and _takes(word, script, document.text.encode("utf-8", "replace")):
        return None
    if not document and _programs(snapshot).holding(_quoted(word)):
        return None
    takers = _takers(snapshot, word)
    commit = witness(snapshot, claim) if document or not takers else None
    if commit is None:
        return None
    # Another script's flag of that name is no help, unless it has come there since.
    is_here = document is not None and bool(option_declaration(history.document_at(commit, script) or document, word))
    if takers and not (is_here and all(_took(snapshot, word, commit, path) for path in takers)):
        return None
    home = script if is_here else _home(snapshot, word, commit)
    if not home:
        return None
    latest = history.document_at(tree.head or "", home)
    old = history.document_at(commit, home)
    span = old and option_declaration(old, word)
    spelt = old.slice(span) if old and span else word
    paths = snapshot.repo.moves.trail(home)
    # The file that declared it may now have it as a bare key of a table.
    if (today := tree.read(paths[-1])) and re.search(rf"(?m)^\s*{re.escape(word)}\s*(?:=>|:)", today.text):
        return None
    when = departure(snapshot, spelt, paths, in_head=bool(latest and option_declaration(latest, word)), after=commit)
    dashes = "--" if word.startswith("--") else ""

    def locate(each: Document, name: str) -> Span | None:
        found = option_declaration(each, dashes + name)
        # Decorators are all alike, and only the function below tells them apart.
        is_decorator = found and each.line_text(each.line_of(found.start)).lstrip().startswith("@") and not dashes
        return Span(found.start, each.line_span(each.line_of(found.start)).end + 2) if found and is_decorator else found

    bare = word.removeprefix("--")
    new = None if when.in_merge else new_name(snapshot, bare, paths, when.commit, locate)
    message = f"The {'flag' if dashes else 'subcommand'} `{word}` was removed from {home} {when}."
    if new is None or not _takers(snapshot, dashes + new):
        return Stale(claim.at(at), word, message, left=when)
    edit = Edit(claim.entry.document, at.span, dashes + new)
    message += f" `{edit.text}` stands in its place."
    return Stale(claim.at(at), word, message, update=edit, title=f"Change to {edit.text}")


def _took(snapshot: Snapshot, word: str, commit: str, path: str) -> bool:
    then = snapshot.repo.history.document_at(commit, path)
    return then is not None and _takes(word, path, then.text.encode("utf-8", "replace"))


def _programs(snapshot: Snapshot) -> Corpus:
    own = snapshot.repo.code.own_paths

    def choose() -> tuple[str, ...]:
        scripts = (path for path in own if path.endswith(PROGRAM_ENDINGS) or "." not in path.rpartition("/")[2])
        return tuple(path for path in scripts if not is_test(path))

    return Corpus(snapshot.tree, "programs", snapshot.tree.memo.get("program paths", own, choose))


def _takers(snapshot: Snapshot, word: str) -> dict[str, bool]:
    programs = _programs(snapshot)

    def likely() -> list[str]:
        return programs.holding(_forms(word)) + [path for path in snapshot.repo.code.own_paths if "command" in path]

    return programs.scan(f"takes {word}", partial(_takes, word), likely)


def _forms(word: str) -> list[str]:
    bare = word.removeprefix("--")
    return list(dict.fromkeys([*spellings(bare.removeprefix("no-")), *spellings(bare)]))


def _takes(word: str, path: str, content: bytes) -> bool:
    """True wherever the file might still take it, since a program may declare its options in any way."""
    bare = word.removeprefix("--").removeprefix("no-")
    forms = [form for form in _forms(word) if form.encode() in content]
    if not forms:
        return path.rpartition("/")[2].partition(".")[0] == bare and "command" in path
    if bare != word and is_used(f"--{bare}".encode(), path, content, in_a_test=False):
        return True
    if any(_stands(form, content, _IN_QUOTES) for form in forms):
        return True
    # Some libraries make options of functions, parameters and fields.
    if any(_stands(form, content, _AS_A_NAME) for form in forms) and any(each in content for each in _DERIVING):
        return True
    return _stands(word, content, _IN_A_CASE)


def _stands(word: str, content: bytes, between: tuple[re.Pattern[bytes], re.Pattern[bytes]]) -> bool:
    """Between two patterns, on one line. One pattern around the word would be tried at each byte."""
    before, after = between
    return any(
        after.match(content, found.end())
        and before.search(content[max(0, found.start() - _REACH) : found.start()].rpartition(b"\n")[2])
        for found in re.finditer(re.escape(word).encode(), content)
    )


def _declared_as(snapshot: Snapshot, word: str) -> tuple[str, ...]:
    """Click, Typer and clap spell an option as a name in the code."""
    derives = any(each.name.lower() in ("click", "typer", "clap") for each in snapshot.repo.manifests.dependencies)
    return spellings(word)[: 3 if derives else 1]


def _home(snapshot: Snapshot, word: str, commit: str) -> str:
    """The file that declared it at a commit."""
    history, forms = snapshot.repo.history, _declared_as(snapshot, word)

    def find() -> str:
        history.expect(forms)
        held = {path for form in forms for path in files_with(snapshot, form, commit)}
        paths = sorted(path for path in held if not is_test(path))
        documents = history.documents_at([(commit, path) for path in paths])
        return next((each.path for each in documents if option_declaration(each, word)), "")

    return str(history.remembered(f"home of option {word} as {forms} at {commit}", find))
