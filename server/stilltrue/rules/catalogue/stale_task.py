"""An open task or next action that is finished.

The next session does it again.

```markdown
- [ ] Create `src/waitlist/queue.ts`
```

> This task is still open, but `src/waitlist/queue.ts` is committed. Tick it.

## Evidence

One of these, from the local history alone:

- the task is to create files, and all of them are committed and not empty;
- it is to merge or review a pull request, and a merge or squash of that number is in the history;
- it is to make a tag that exists.

Editing a file proves nothing, and neither does a file that is not committed yet. Checklists that are open by design,
such as a definition of done, are passed over. `done_when` is never run.

## Fixes

- **Tick it.** A next action has no box, so it gets "(done)".
"""

from collections.abc import Iterator
from functools import partial

from stilltrue.claims.readers.paths import paths_in
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Part, Progress, Role, Shape
from stilltrue.rules.marking import set_progress
from stilltrue.rules.model import Finding, Fix, Group, Related, Rule
from stilltrue.rules.snapshot import Snapshot
from stilltrue.text.plurals import counted
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import is_count

_OPEN_PARTS = (Part.BODY, Part.FUTURE, Part.FILES)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for note in snapshot.notes if snapshot.tree.head else ():
        tasks = [entry for entry in note.entries if _is_open(entry)]
        unfinished = {entry.parent for entry in note.entries if entry.progress is Progress.OPEN}
        finished = [(task, proof) for task in tasks if (proof := _proof(snapshot, task, task in unfinished))]
        # A plan that is never ticked is one fault, however many boxes it has.
        is_kept_up = any(entry.progress is Progress.DONE and entry.shape is not Shape.HEADING for entry in note.entries)
        for group in [[each] for each in finished] if is_kept_up or not finished else [finished]:
            (task, proof), *rest = group
            more = f" The same goes for {counted(len(rest), 'more task')}." if rest else ""
            yield Finding(
                rule=RULE.name,
                message=f"This task is still open, but {proof}.{more} Tick {'them' if rest else 'it'}.",
                at=task.location,
                key=(task.title.plain,),
                related=tuple(Related(other.location, f"Open, but {why}.", again=True) for other, why in rest),
                fixes=partial(_fixes, [each for each, _ in group]),
            )


def _is_open(entry: Entry) -> bool:
    is_task = entry.live and entry.kind is Kind.TASK and entry.progress is Progress.OPEN
    return is_task and entry.note.role is not Role.LOG and entry.passages[0].part in _OPEN_PARTS and bool(entry.title)


def _proof(snapshot: Snapshot, task: Entry, has_open_steps: bool) -> str | None:
    sentence = task.title.sentences[0]
    return (
        _merged(snapshot, sentence)
        or _tagged(snapshot, sentence)
        or (None if has_open_steps else _created(snapshot, task, sentence))
    )


def _created(snapshot: Snapshot, task: Entry, sentence: Prose) -> str | None:
    committed = snapshot.repo.history.files_at(snapshot.tree.head or "")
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
        is_put_somewhere = bool(after) and after[0] in WORDS["destinations"] and before[:1] == ["add"]
        if (follows_verb and not is_put_somewhere) or WORDS["new_marks"].at(after):
            created.append(path.removeprefix("./"))
    found = [committed.ending_with(path) if "/" in path else [path] * (path in committed.files) for path in created]
    documents = [snapshot.tree.read(paths[0]) if len(paths) == 1 else None for paths in found]
    if not created or not all(document and document.text.strip() for document in documents):
        return None
    # A file that was there before the task was written is not what the task creates.
    written = snapshot.repo.history.written_in(task.location)
    earlier = snapshot.repo.history.files_at(f"{written.sha}^" if written else snapshot.tree.head or "")
    if sentence.keys[0] != "create" and any(paths[0] in earlier for paths in found):
        return None
    return f"{' and '.join(f'`{path}`' for path in created)} {'is' if len(created) == 1 else 'are'} committed"


def _merged(snapshot: Snapshot, sentence: Prose) -> str | None:
    keys = sentence.keys
    numbers = [
        index for index, key in enumerate(keys) if is_count(key) and keys[index - 1 : index] in (("#",), ("pr",))
    ]
    if not numbers or not WORDS["pull_request_verbs"].at(keys):
        return None
    opening = keys[WORDS["pull_request_verbs"].at(keys) : numbers[0]]
    is_object = all(key in WORDS["before_pull_request"] for key in opening)
    is_pull_request = WORDS["pull_requests"].within(opening) or keys[0] in ("merge", "land")
    commits = [snapshot.repo.history.merged_pull_requests.get(int(keys[index])) for index in numbers]
    if is_object and is_pull_request and all(commits):
        return f"pull request #{keys[numbers[0]]} was merged in {commits[0]}"
    return None


def _tagged(snapshot: Snapshot, sentence: Prose) -> str | None:
    length = WORDS["tag_verbs"].at(sentence.keys)
    name = sentence.tokens[length].text if 0 < length < len(sentence.tokens) else None
    return f"the tag `{name}` exists" if name and name in snapshot.repo.history.tags else None


def _fixes(tasks: list[Entry]) -> Iterator[Fix]:
    edits = tuple(edit for task in tasks for edit in set_progress(task, Progress.DONE))
    yield Fix("Tick it" if len(tasks) == 1 else f"Tick all {len(tasks)}", edits)


RULE = Rule(name="stale-task", group=Group.REPO, summary="an open task or next action that is finished", check=check)
