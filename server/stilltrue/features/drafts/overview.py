"""What the repository shows by itself, for where the notes are silent: what it is, its stack, its commands."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from stilltrue.claims.lexicon import Kind, Technology
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import quotes
from stilltrue.features.drafts.commands import JOBS, commands_in, declared_commands
from stilltrue.features.drafts.facts import Candidate, Fact, Topic
from stilltrue.features.drafts.sections import headings_above, section_of
from stilltrue.features.drafts.wording import WORDS, note_line, sentence
from stilltrue.notes.discovery import Source
from stilltrue.notes.model import Entry, Note, Reach, Role, Shape
from stilltrue.notes.reading import read_note
from stilltrue.repo.listing import is_vendored
from stilltrue.text.document import Document
from stilltrue.text.languages import NOT_PROGRAMS, language_of

_MOST_STACK = 16
_README_START = 30_000  # characters
_OPENING = 12  # entries
_MOTTO, _ENOUGH = 36, 130  # characters
_FEW = 3
_MAIN_SHARE = 0.15  # of the source files, for a language to be named


def overview(snapshot: Snapshot, noted: Sequence[Candidate]) -> Iterator[Candidate]:
    """`noted` are the sound facts of the notes."""
    covered = {job for each in noted for job in each.jobs}
    if stack := _stack(snapshot):
        yield Candidate(Fact(Topic.STACK, stack, minor="," not in stack), 3.0)
    readme = _readme(snapshot)
    entries = [entry for entry in readme.entries if entry.live] if readme else []
    told = [len(each.fact.text) for each in noted if each.fact.topic is Topic.ABOUT and each.merit > 2.5]
    if max(told, default=0) <= _ENOUGH:
        yield from (each for each in _about(entries) if not told or len(each.fact.text) > _ENOUGH)
    blocks = [(entry, commands_in(entry.passages[0])) for entry in entries if entry.shape is Shape.CODE]
    declared = sorted(declared_commands(snapshot), key=lambda command: JOBS.index(command.job))
    for entry, commands in [(None, declared), *blocks]:
        if jobs := {command.job for command in commands} - {"", *covered}:
            wanted = [command for command in commands if command.job in jobs or command.is_a_move]
            text = "; ".join(map(str, wanted[: _FEW if entry else None]))
            yield Candidate(Fact(Topic.COMMAND, text, entry=entry, span=entry.span if entry else None), 0, jobs=jobs)
            covered = covered | jobs


def _readme(snapshot: Snapshot) -> Note | None:
    """It is no note, so nothing checks it. Only its opening and its commands are used."""
    path = next((path for path in snapshot.tree.listing.ordered if path.lower() == "readme.md"), None)
    if not path or not (document := snapshot.tree.read(path)):
        return None
    start = Document(path, document.text[:_README_START])
    read = partial(read_note, start, Source(path, Role.STANDING, reach=Reach.GUIDE))
    return snapshot.tree.memo.get("readme", start.text, read)


def _about(entries: list[Entry]) -> Iterator[Candidate]:
    """The first paragraphs that are more than a motto, a field or a row of badges."""
    texts: list[str] = []
    first = None
    headings = [entry for entry in entries[:_OPENING] if entry.shape is Shape.HEADING][:1]
    title = [each.passages[0].prose for each in headings if each.document.line_text(each.location.line)[:2] == "# "]
    for entry in entries[:_OPENING]:
        passage = entry.passages[0]
        if entry.shape is Shape.HEADING and texts:
            break
        linked = sum(link.label.end - link.label.start for link in passage.links)
        is_prose = entry.shape is Shape.PARAGRAPH and 2 * linked < len(passage.prose.plain) and not passage.label
        is_placed = headings_above(entry, passage) in ([], title) or section_of(entry).kind == "about"
        said = quotes.excerpt(passage, passage.prose, fully=True) if is_prose and is_placed else []
        # After it has said what the project is, a README makes promises and shows the way.
        said = said[:1] + list(takewhile(lambda each: {"never", "below"}.isdisjoint(each.keys), said[1:]))
        text = quotes.words_of(entry, passage, said) if said else ""
        is_told = len(text) >= _MOTTO and not text.endswith(":") and (text == sentence(text) or not texts)
        if is_told and sum(map(len, texts)) < _ENOUGH:
            first = first or entry
            texts.append(html.unescape(text))
    if first:
        yield Candidate(
            Fact(Topic.ABOUT, " ".join([*map(sentence, texts[:-1]), texts[-1]]), entry=first, span=first.span), 2.8
        )


def _import_words(known: Technology) -> list[str]:
    """One of them stands in any file that imports or starts it."""
    names = (*known.imports, *known.packages)
    return [known.name, *(max(re.findall(r"[^\W_]+", name.pattern), key=len, default="") for name in names)]


def _is_unused(snapshot: Snapshot, known: Technology) -> bool:
    """True for a library or a tool that is declared, but that no source file names and no file of its own sets up."""
    code = snapshot.repo.code
    if known.kind not in (Kind.LIBRARY, Kind.TOOL) or not code.paths:
        return False
    return not (code.corpus.holding(_import_words(known)) or any(map(snapshot.tree.listing.named, known.files)))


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
    packages = [(each, lexicon.for_package(each.ecosystem, each.name)) for each in manifests.dependencies]
    chosen = [
        (each, known) for each, known in packages if known and not (each.local or each.name_at.path.startswith("."))
    ]
    code = snapshot.repo.code
    code.expect({word for _, known in chosen for word in _import_words(known)})
    unused = {known for _, known in chosen if _is_unused(snapshot, known)}
    if any(known not in unused for _, known in chosen):  # or else the code is yet to be written
        chosen = [(each, known) for each, known in chosen if each.dev or known not in unused]
    main_jobs = WORDS.raw("main_jobs")
    chosen.sort(
        key=lambda pair: (main_jobs.index(job) if (job := pair[1].job) in main_jobs else len(main_jobs), pair[0].dev)
    )
    for dependency, known in chosen:
        is_own = known.kind is not Kind.SERVICE and known.versioned_by(dependency.ecosystem, dependency.name)
        floor = dependency.requirement.floor if is_own and ">" not in dependency.requirement.text else None
        versions.setdefault(known.name, f" {floor[0]}" if floor and floor[0] > 1 else "")
    return note_line(", ".join(name + version for name, version in list(versions.items())[:_MOST_STACK]))
