"""What an open task sets out to do, where the repository can show it done."""

from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.model import Observation
from stilltrue.claims.readers.paths import paths_in
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Part, Progress, Role
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import is_count

_OPEN_PARTS = (Part.BODY, Part.FUTURE, Part.FILES)


@dataclass(frozen=True, eq=False, kw_only=True)
class Errand(Observation):
    files: tuple[str, ...]  # to create
    only_creates: bool  # the verb is "create", which cannot mean an edit
    pull_requests: tuple[int, ...]  # to merge
    tag: str | None


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[Errand]:
    is_open = entry.kind is Kind.TASK and entry.progress is Progress.OPEN and entry.note.role is not Role.LOG
    if is_open and entry.passages[0].part in _OPEN_PARTS and entry.title:
        sentence = entry.title.sentences[0]
        length = WORDS["tag_verbs"].at(sentence.keys)
        tag = sentence.tokens[length].text if 0 < length < len(sentence.tokens) else None
        files, numbers = _created(sentence), _merged(sentence.keys)
        if files or numbers or tag:
            yield Errand(
                entry=entry,
                span=sentence.span,
                sentence=sentence,
                files=files,
                only_creates=sentence.keys[0] == "create",
                pull_requests=numbers,
                tag=tag,
            )


def _created(sentence: Prose) -> tuple[str, ...]:
    created: list[str] = []
    for path, span in paths_in(sentence):
        before = [
            key
            for key in sentence.cut(0, span.start - sentence.start).keys
            if key != "`" and key not in map(str.lower, created)
        ]
        after = sentence.cut(span.end - sentence.start + 1).keys
        follows_verb = bool(before) and before[0] in WORDS["creations"]
        follows_verb = follows_verb and all(
            not key or key in WORDS["between_creation_and_path"] or key in (",", "and") for key in before[1:]
        )
        is_put_somewhere = bool(after) and after[0] in ("to", "into", "in", "under") and before[:1] == ["add"]
        if (follows_verb and not is_put_somewhere) or WORDS["new_marks"].at(after):
            created.append(path.removeprefix("./"))
    return tuple(created)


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
