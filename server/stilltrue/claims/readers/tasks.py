"""What an open task sets out to do, where the repository can show it done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.model import Observation
from stilltrue.claims.paths import files_in
from stilltrue.claims.readers.work import ASIDE
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language import reader
from stilltrue.language.clause import Role, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import tense
from stilltrue.language.words import tags_in
from stilltrue.notes.dates import opens_with_a_date
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Shape
from stilltrue.notes.model import Role as NoteRole
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.spelling import is_count

_OPEN_PARTS = (Part.BODY, Part.FUTURE, Part.FILES)
_SIGNATURE = re.compile(r"(?:\w+(?:\.|::))?(\w{3,})\(.*|([A-Z][a-z]+[A-Z]\w+)")


@dataclass(frozen=True, eq=False, kw_only=True)
class Errand(Observation):
    files: tuple[str, ...]  # to create
    named_files: tuple[str, ...]  # for any purpose
    name: str | None  # of a function or type to write
    only_creates: bool  # the verb is "create", which cannot mean an edit
    pull_requests: tuple[int, ...]  # to merge
    tag: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Unmerged(Observation):
    """A pull request is said to be waiting. Its span is the state."""

    number: int


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Errand | Unmerged]:
    errands = list(_errands(entry))
    yield from errands
    is_about_today = entry.note.role is not NoteRole.LOG and entry.progress not in (Progress.DONE, Progress.DROPPED)
    if is_about_today and not any(each.pull_requests for each in errands):
        for passage in entry.passages:
            if passage.part in _OPEN_PARTS and passage.cells:
                yield from _in_row(entry, passage)
            elif passage.part in _OPEN_PARTS and passage.shape is not Shape.CODE:
                yield from _in_sentences(entry, passage)


def _pull_requests(prose: Prose) -> list[tuple[int, Span]]:
    """The number and the place of each "PR #33" or "pull request 33"."""
    keys, found = prose.keys, []
    for first, stop in WORDS["pull_requests"].spans(keys):
        at = stop + (keys[stop : stop + 1] == ("#",))
        if at < len(keys) and is_count(keys[at]):
            found.append((int(keys[at]), prose.between(first, at + 1).span))
    return found


def _in_row(entry: Entry, row: Passage) -> Iterator[Unmerged]:
    """A row about one pull request, with its state in a cell."""
    numbers = {number for number, _ in _pull_requests(row.prose)}
    numbers |= {
        int(key) for column, cell in row.cells if column in WORDS["pull_requests"] for key in cell.keys if is_count(key)
    }
    for column, cell in row.cells if len(numbers) == 1 else ():
        if column in NOTE_WORDS["progress_columns"] and not NOTE_WORDS["progress.done"].at(cell.keys):
            # A bare "open" may be the state of the work that a merged pull request left over.
            subject = row.cells[0]
            is_its_own = subject.column in WORDS["pull_requests"] or WORDS["pull_requests"].at(subject.prose.keys)
            states = NOTE_WORDS["pull_requests.waiting"].spans(cell.keys)
            if any(is_its_own or stop - first > 1 or _pull_requests(cell) for first, stop in states):
                yield Unmerged(entry=entry, span=cell.span, sentence=row.prose, number=min(numbers))


def _in_sentences(entry: Entry, passage: Passage) -> Iterator[Unmerged]:
    """The state stands straight after the number: "PR #33 is still open", "PR #33 (in review)"."""
    for sentence in () if opens_with_a_date(passage.prose) else passage.prose.sentences:
        for number, named in _pull_requests(sentence):
            before, rest = sentence.cut(0, named.start - sentence.start), sentence.cut(named.end - sentence.start)
            if title := ASIDE.match(rest.text):
                rest = rest if _state_opening(rest) else rest.cut(title.end())
            state = _state_opening(rest)
            if state and not WORDS["gates"].within(before.keys) and tense(before) is Tense.PRESENT:
                yield Unmerged(entry=entry, span=state, sentence=sentence, number=number)


def _state_opening(prose: Prose) -> Span | None:
    for first, key in enumerate(prose.keys):
        if stop := NOTE_WORDS["pull_requests.waiting"].at(prose.keys, first):
            after = prose.keys[first + stop : first + stop + 1]
            ends = not after or not after[0].isalnum() or after[0] in NOTE_WORDS["pull_requests.after_state"]
            return prose.span_of(prose.tokens[first], prose.tokens[first + stop - 1]) if ends else None
        if key != "," and key not in NOTE_WORDS["pull_requests.before_state"]:
            break
    return None


def _errands(entry: Entry) -> Iterator[Errand]:
    is_open = entry.kind is Kind.TASK and entry.progress is Progress.OPEN and entry.note.role is not NoteRole.LOG
    if is_open and entry.passages[0].part in _OPEN_PARTS and entry.title:
        sentence = entry.title.sentences[0]
        length = WORDS["tag_verbs"].at(sentence.keys)
        tag = sentence.tokens[length].text if 0 < length < len(sentence.tokens) else None
        named_files = tuple(path.removeprefix("./") for path, _ in files_in(sentence))
        numbers, name = _merged(sentence), _to_write(sentence)
        if named_files or name or numbers or tag:
            yield Errand(
                entry=entry,
                span=sentence.span,
                sentence=sentence,
                files=_created(sentence),
                named_files=named_files,
                name=name,
                only_creates=sentence.keys[0] == "create",
                pull_requests=numbers,
                tag=tag,
            )


def _created(sentence: Prose) -> tuple[str, ...]:
    """The files that are the object of "Create" or "Write". "Add `a.py` to the index" makes none."""
    clauses = reader.read(sentence) if WORDS["creations"].at(sentence.keys) else ()
    clause = next((each for each in clauses if each.stop > 1), None)  # past the label of "Create: `a.py`"
    if clause is None or (clause.lemma == "add" and any(clause.having(Role.GOAL, Role.PLACE))):
        return ()
    objects = [sentence.between(each.first, each.stop) for each in clause.having(Role.OBJECT) if not each.has("of")]
    return tuple(path.removeprefix("./") for each in objects for path, _ in files_in(each))


def _to_write(sentence: Prose) -> str | None:
    """In "Implement `save()`", and in a list of bare signatures. A plain word without brackets may be anything."""
    index = next((index for index, token in enumerate(sentence.tokens) if token.kind is TokenKind.CODE), None)
    if index is None or not (found := _SIGNATURE.fullmatch(sentence.tokens[index].text)):
        return None
    verb, *rest = sentence.keys[:index] or ("",)
    is_its_object = verb in WORDS["creations"] and all(
        key in GRAMMAR["words.determiner"] or key == "new" for key in rest
    )
    return found[1] or found[2] if is_its_object or (not verb and found[1]) else None


def _merged(sentence: Prose) -> tuple[int, ...]:
    """In "Merge #12 and #13" and "Review PR 12". Not in "Finish the docs for PR #12"."""
    keys = sentence.keys
    numbers = [index for index, key in enumerate(keys) if is_count(key) and keys[index - 1] in ("#", "pr")]
    if not numbers or not (verb := WORDS["pull_request_verbs"].at(keys)):
        return ()
    opening = sentence.between(verb, numbers[0])
    is_object = tags_in(opening.text).isdisjoint(("preposition", "open", "dash"))
    is_pull_request = WORDS["pull_requests"].within(opening.keys) or keys[0] in ("merge", "land")
    return tuple(int(keys[index]) for index in numbers) if is_object and is_pull_request else ()
