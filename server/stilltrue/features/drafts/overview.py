"""What the repository shows by itself, for where the notes are silent: what it is, its stack, its commands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from stilltrue.claims.lexicon import Kind
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import quotes
from stilltrue.features.drafts.commands import JOBS, commands_in, declared_commands
from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.statements import Candidate
from stilltrue.features.drafts.wording import note_line
from stilltrue.notes.discovery import Source
from stilltrue.notes.model import Entry, Note, Part, Reach, Role, Shape
from stilltrue.notes.reading import read_note
from stilltrue.repo.listing import is_vendored
from stilltrue.text.document import Document
from stilltrue.text.languages import NOT_PROGRAMS, language_of

_MOST_STACK = 14
_README_START = 30_000  # characters
_OPENING, _SENTENCE_WORDS, _ENOUGH = 8, 7, 120
_MAIN_SHARE = 0.15  # of the source files, for a language to be named


def overview(snapshot: Snapshot) -> Iterator[Candidate]:
    if stack := _stack(snapshot):
        yield Candidate(Fact(Topic.STACK, stack, minor="," not in stack), 3.0)
    declared = list(declared_commands(snapshot))
    covered = {command.job for command in declared}
    if declared:
        ordered = sorted(declared, key=lambda command: JOBS.index(command.job))
        yield Candidate(Fact(Topic.COMMAND, "; ".join(map(str, ordered))), 0.9, jobs=covered)
    readme = _readme(snapshot)
    entries = [entry for entry in readme.entries if entry.live] if readme else []
    yield from _about(entries[:_OPENING])
    for entry in (entry for entry in entries if entry.shape is Shape.CODE):
        commands = commands_in(entry.passages[0])
        if jobs := {command.job for command in commands} - {"", *covered}:
            fact = Fact(Topic.COMMAND, "; ".join(map(str, commands)), entry=entry, span=entry.span)
            yield Candidate(fact, 0.3, jobs=jobs)


def _readme(snapshot: Snapshot) -> Note | None:
    """It is no note, so nothing checks it. Only its opening and its commands are used."""
    path = next((path for path in snapshot.tree.listing.ordered if path.lower() == "readme.md"), None)
    if not path or not (document := snapshot.tree.read(path)):
        return None
    start = Document(path, document.text[:_README_START])
    read = partial(read_note, start, Source(path, Role.STANDING, reach=Reach.GUIDE))
    return snapshot.tree.memo.get("readme", start.text, read)


def _about(entries: list[Entry]) -> Iterator[Candidate]:
    """The first paragraph that is more than a motto or a row of badges."""
    found: list[Fact] = []
    for entry in entries:
        passage = entry.passages[0]
        if entry.shape is not Shape.PARAGRAPH or passage.part is not Part.BODY or passage.prose.text.endswith(":"):
            continue
        linked = sum(link.label.end - link.label.start for link in passage.links)
        if len(passage.prose.text.split()) >= _SENTENCE_WORDS and 2 * linked < len(passage.prose.plain):
            text = quotes.words_of(entry, passage, quotes.excerpt(passage, passage.prose))
            found.append(Fact(Topic.ABOUT, text, entry=entry, span=passage.prose.span))
            if len(text) >= _ENOUGH:
                break
    if found:
        yield Candidate(replace(max(found[:2], key=lambda fact: len(fact.text))), 1.7)


def _stack(snapshot: Snapshot) -> str:
    """The main languages, then the runtimes and the well-known packages that the manifests declare."""
    lexicon, manifests = snapshot.vocabulary.lexicon, snapshot.repo.manifests
    paths = (path for path in snapshot.tree.listing.files if language_of(path) and not is_vendored(path))
    counts = Counter(name for path in paths if (name := language_of(path)) not in NOT_PROGRAMS and not is_test(path))
    main = [
        name
        for name, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        if name and count >= _MAIN_SHARE * counts.total()
    ]
    versions = {known.name: "" for name in main if (known := lexicon.named(name))}
    for runtime in manifests.runtimes:
        if (
            (known := lexicon.named(runtime.name))
            and (floor := runtime.requirement.floor)
            and not versions.get(known.name)
        ):
            versions[known.name] = f" {'.'.join(map(str, floor[:2]))}{'' if runtime.pinned else '+'}"
    for dependency in sorted(manifests.dependencies, key=lambda each: each.dev):
        known = None if dependency.local else lexicon.for_package(dependency.ecosystem, dependency.name)
        if known and known.name not in versions:
            is_own = known.kind is not Kind.SERVICE and known.versioned_by(dependency.ecosystem, dependency.name)
            floor = dependency.requirement.floor if is_own else None
            is_open = dependency.requirement.text.startswith(">")
            versions[known.name] = f" {floor[0]}{'+' * is_open}" if floor and floor[0] else ""
    return note_line(", ".join(name + version for name, version in list(versions.items())[:_MOST_STACK]))
