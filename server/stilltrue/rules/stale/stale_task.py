"""An open task or next action that is finished.

The next session does it again.

```markdown
- [ ] Create `src/waitlist/queue.ts`
```

> This task is still open, but `src/waitlist/queue.ts` is committed.

## Evidence

One of these, from the local history alone:

- the task is to create files, and all of them are committed and not empty;
- it is to write a function or type, or is only its signature, and that was committed later and is no stub;
- it is the first to name a file that was committed later, in a plan where no box is ever ticked;
- it is to merge or review a pull request, and a merge or squash of that number is in the history;
- it is to make a tag that exists.

A row or a sentence that calls a pull request open, in review or awaiting its merge is reported once that is merged.

Editing a file proves nothing, and neither does a file that is not committed yet. Checklists that are open by design,
such as a definition of done, are passed over. `done_when` is never run.

## Fixes

- **Tick it.** A next action has no box, so it gets "(done)".
- **Change** a status cell to "merged", or **strike** the sentence through.
"""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.readers.tasks import Errand, Unmerged
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.marking import set_progress, strike
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Note, Progress, Shape
from stilltrue.repo.code.languages import language_for
from stilltrue.rules.stale.name_lookup import definition_in, files_with, only_definition
from stilltrue.text.edits import Edit
from stilltrue.text.plurals import counted

_UNFINISHED = re.compile(
    r"(?i:todo|not.?implemented|unimplemented|stub|placeholder)|FIXME|(?:\bpass|\.\.\.|\{\s*\})\s*\Z"
)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    yield from _merged(snapshot)
    by_note: dict[Note, list[Errand]] = {}
    for errand in snapshot.ledger.claims(Errand) if snapshot.tree.head else ():
        by_note.setdefault(errand.entry.note, []).append(errand)
    for note, errands in by_note.items():
        unfinished = {entry.parent for entry in note.entries if entry.progress is Progress.OPEN}
        is_kept_up = any(entry.progress is Progress.DONE and entry.shape is not Shape.HEADING for entry in note.entries)
        # Where no box is ever ticked, the first task to name a file that came later is taken to have made it.
        first = {path: each for each in reversed(errands) for path in each.named_files if not is_kept_up}
        finished = [
            (each.entry, proof)
            for each in errands
            if (
                proof := _merged_or_tagged(snapshot, each)
                or (each.entry not in unfinished and _made(snapshot, each, first))
            )
        ]
        # A plan that is never ticked is one fault, however many boxes it has.
        for group in [[each] for each in finished] if is_kept_up or not finished else [finished]:
            (task, proof), *rest = group
            more = f" The same goes for {counted(len(rest), 'more task')}." if rest else ""
            yield Finding(
                rule=RULE.name,
                message=f"This task is still open, but {proof}.{more}",
                advice=f"Tick {'them' if rest else 'it'}.",
                at=task.location,
                key=(task.title.plain,),
                related=tuple(Related(other.location, f"Open, but {why}.", again=True) for other, why in rest),
                fixes=partial(_fixes, [each for each, _ in group]),
            )


def _merged(snapshot: Snapshot) -> Iterator[Finding]:
    history = snapshot.repo.history
    for claim in snapshot.ledger.claims(Unmerged):
        merge = history.merged_pull_requests.get(claim.number)
        written = history.written_in(claim.location) if merge else None
        # A number that had been merged before the line was written is another repository's.
        if merge and not (written and written.time > merge.time):
            yield Finding(
                rule=RULE.name,
                message=f"Pull request #{claim.number} is “{claim.location.text}” here, but was merged in {merge}.",
                advice="Update the note.",
                at=claim.location,
                key=("pull request", str(claim.number)),
                fixes=partial(_say_merged, claim),
            )


def _say_merged(claim: Unmerged) -> Iterator[Fix]:
    entry = claim.entry
    if entry.shape is Shape.ROW:
        yield Fix("Change to “merged”", (Edit(entry.document, claim.span, "merged"),))
    else:
        yield Fix("Strike the sentence through", strike(entry, claim.sentence.span))


def _merged_or_tagged(snapshot: Snapshot, errand: Errand) -> str | None:
    history = snapshot.repo.history
    merges = [history.merged_pull_requests.get(number) for number in errand.pull_requests]
    if merges and all(merges):
        return f"pull request #{errand.pull_requests[0]} was merged in {merges[0]}"
    return f"the tag `{errand.tag}` exists" if errand.tag and errand.tag in history.tags else None


def _made(snapshot: Snapshot, errand: Errand, first: dict[str, Errand]) -> str | None:
    if errand.name and not errand.files:
        return _defined(snapshot, errand, errand.name)
    files = errand.files or tuple(path for path in errand.named_files if first.get(path) is errand)
    found = [_committed(snapshot, path) for path in files]
    if not files or not all(found):
        return None
    # What was there before the task was written is not what the task creates.
    written, history = snapshot.repo.history.written_in(errand.entry.location), snapshot.repo.history
    earlier = history.files_at(f"{written.sha}{'^' * bool(errand.files)}" if written else snapshot.tree.head or "")
    # "Create" is no edit, but any folder may get a `.gitignore`.
    is_that_file = errand.only_creates and errand.files and all("/" in path for path in files)
    if not is_that_file and any(path.rstrip("/") in earlier for path in found):
        return None
    shown = [path if path.endswith("/") else spelt for path, spelt in zip(found, files, strict=True)]
    return f"{' and '.join(f'`{path}`' for path in shown)} {'is' if len(files) == 1 else 'are'} committed"


def _committed(snapshot: Snapshot, path: str) -> str:
    """The file, if it is not empty, or the folder that a planned module came to be."""
    committed = snapshot.repo.history.files_at(snapshot.tree.head or "")
    found = committed.ending_with(path) if "/" in path else [path] * (path in committed.files)
    if not found and "/" in path and language_for(path) and (folder := path.rpartition(".")[0]) in committed.folders:
        return f"{folder}/"
    document = snapshot.tree.read(found[0]) if len(found) == 1 else None
    return found[0] if document and document.text.strip() else ""


def _defined(snapshot: Snapshot, errand: Errand, name: str) -> str | None:
    written = snapshot.repo.history.written_in(errand.entry.location)
    found = only_definition(snapshot, name) if written else None
    if not (written and found) or _UNFINISHED.search(found[0].document.slice(found[1].whole)):
        return None
    path, history = found[0].path, snapshot.repo.history
    committed = history.document_at(snapshot.tree.head or "", path)
    if not (committed and definition_in(committed, name)):
        return None
    earlier = history.documents_at((written.sha, each) for each in files_with(snapshot, name, written.sha))
    return None if any(definition_in(each, name) for each in earlier) else f"`{name}` is written, in {path}"


def _fixes(tasks: list[Entry]) -> Iterator[Fix]:
    edits = tuple(edit for task in tasks for edit in set_progress(task, Progress.DONE))
    yield Fix("Tick it" if len(tasks) == 1 else f"Tick all {len(tasks)}", edits)


RULE = Rule(name="stale-task", summary="an open task or next action that is finished", check=check)
