"""What an open task sets out to do, where the repository can show it done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.model import Observation
from stilltrue.claims.readers.paths import paths_in
from stilltrue.claims.readers.work import ASIDE
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Tense
from stilltrue.language.narration import tense
from stilltrue.notes.model import Entry, Kind, Part, Passage, Progress, Role, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.spelling import is_count

_OPEN_PARTS = (Part.BODY, Part.FUTURE, Part.FILES)
_NAMED = re.compile(r"\b(?:PR|(?i:pull request)) ?#?(\d{1,9})\b")
_NUMBER = re.compile(r"\b(\d{1,9})\b")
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
    is_about_today = entry.note.role is not Role.LOG and entry.progress not in (Progress.DONE, Progress.DROPPED)
    if is_about_today and not any(each.pull_requests for each in errands):
        for passage in entry.passages:
            if passage.part in _OPEN_PARTS and passage.cells:
                yield from _in_row(entry, passage)
            elif passage.part in _OPEN_PARTS and passage.shape is not Shape.CODE and _NAMED.search(passage.prose.text):
                yield from _in_sentences(entry, passage)


def _in_row(entry: Entry, row: Passage) -> Iterator[Unmerged]:
    """A row about one pull request, with its state in a cell."""
    named = {
        int(found[1])
        for column, cell in row.cells
        for found in (_NUMBER if column in WORDS["pull_requests"] else _NAMED).finditer(cell.text)
    }
    for column, cell in row.cells if len(named) == 1 else ():
        if column in NOTE_WORDS["progress_columns"] and not NOTE_WORDS["progress.done"].at(cell.keys):
            # A bare "open" may be the state of the work that a merged pull request left over.
            is_its_own = row.cells[0].column in WORDS["pull_requests"] or _NAMED.match(row.cells[0].prose.text)
            states = NOTE_WORDS["pull_requests.waiting"].spans(cell.keys)
            if any(is_its_own or stop - first > 1 or _NAMED.search(cell.text) for first, stop in states):
                yield Unmerged(entry=entry, span=cell.span, sentence=row.prose, number=min(named))


def _in_sentences(entry: Entry, passage: Passage) -> Iterator[Unmerged]:
    """The state stands straight after the number: "PR #33 is still open", "PR #33 (in review)"."""
    for sentence in passage.prose.sentences:
        for named in _NAMED.finditer(sentence.text):
            before, rest = sentence.cut(0, named.start()), sentence.cut(named.end())
            if title := ASIDE.match(rest.text):
                rest = rest if _state_opening(rest) else rest.cut(title.end())
            state = _state_opening(rest)
            if state and not WORDS["waits"].within(before.keys) and tense(before) is Tense.PRESENT:
                yield Unmerged(entry=entry, span=state, sentence=sentence, number=int(named[1]))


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
    is_open = entry.kind is Kind.TASK and entry.progress is Progress.OPEN and entry.note.role is not Role.LOG
    if is_open and entry.passages[0].part in _OPEN_PARTS and entry.title:
        sentence = entry.title.sentences[0]
        length = WORDS["tag_verbs"].at(sentence.keys)
        tag = sentence.tokens[length].text if 0 < length < len(sentence.tokens) else None
        named_files = tuple(path.removeprefix("./") for path, _ in paths_in(sentence))
        numbers, name = _merged(sentence.keys), _to_write(sentence)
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
    created: list[str] = []
    for path, span in paths_in(sentence):
        before = [key for key in sentence.cut(0, span.start - sentence.start).keys if key not in ("`", ",", "and")]
        after = sentence.cut(span.end - sentence.start + 1).keys
        between = {key for key in before[1:] if key} - set(map(str.lower, created))
        follows_verb = WORDS["creations"].at(before) and between <= WORDS["between_creation_and_path"]
        is_put_somewhere = bool(after) and after[0] in ("to", "into", "in", "under") and before[:1] == ["add"]
        if (follows_verb and not is_put_somewhere) or WORDS["new_marks"].at(after):
            created.append(path.removeprefix("./"))
    return tuple(created)


def _to_write(sentence: Prose) -> str | None:
    """In "Implement `save()`", and in a list of bare signatures. A plain word without brackets may be anything."""
    index = next((index for index, token in enumerate(sentence.tokens) if token.kind is TokenKind.CODE), None)
    if index is None or not (found := _SIGNATURE.fullmatch(sentence.tokens[index].text)):
        return None
    verb, *rest = sentence.keys[:index] or ("",)
    is_its_object = verb in WORDS["creations"] and all(key in ("a", "an", "the", "new") for key in rest)
    return found[1] or found[2] if is_its_object or (not verb and found[1]) else None


def _merged(keys: tuple[str, ...]) -> tuple[int, ...]:
    numbers = [
        index for index, key in enumerate(keys) if is_count(key) and keys[index - 1 : index] in (("#",), ("pr",))
    ]
    if not numbers or not (verb := WORDS["pull_request_verbs"].at(keys)):
        return ()
    opening = keys[verb : numbers[0]]
    is_object = all(key in WORDS["before_pull_request"] for key in opening)
    is_pull_request = WORDS["pull_requests"].within(opening) or keys[0] in ("merge", "land")
    return tuple(int(keys[index]) for index in numbers) if is_object and is_pull_request else ()
