"""A note names a tool or service whose own settings file or workflow was deleted, and no trace of it is left."""

import posixpath
import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.references import relies_on, relying_statements
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Role
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import stood_before

_SETTINGS = re.compile(r"(?:\.github/(?:workflows/)?)?\.?([a-z]{4,})(?:\.config)?\.(?:ya?ml|toml|json5?|[cm]?[jt]s)")


def departed_tools(snapshot: Snapshot) -> Iterator[Stale]:
    history = snapshot.repo.history
    gone = {found[1]: found[0] for found in map(_SETTINGS.fullmatch, sorted(history.departed.files)) if found}
    notes = [note for note in snapshot.notes if note.role is Role.STANDING and note.english]
    named = [(note, name) for note in notes for name in gone if name.title() in note.document.text]
    absent = {name for _, name in named}
    # One spelling at a time: that a word is absent takes a search of everything, and most are found in lower case.
    for spelt in (str.lower, str.title, str.upper):
        absent = set(map(str.lower, snapshot.absent_names(set(map(spelt, absent)))))
    for note, name in (each for each in named if each[1] in absent):
        is_in_a_path = any(name in posixpath.basename(path).lower() for path in snapshot.tree.listing.files)
        commit = None if is_in_a_path else history.departure(gone[name])
        live = (entry for entry in note.entries if commit and entry.live)
        for statement in (each for entry in live for each in relying_statements(entry)):
            sentence = statement.sentence
            for span in (sentence.span_of(token) for token in sentence.tokens if token.text == name.title()):
                claim = Claim(entry=statement.entry, span=span, sentence=sentence)
                if commit and relies_on(statement, span) and stood_before(snapshot, claim, commit):
                    message = f"{name.title()} has left the repository: {gone[name]} was deleted in {commit}."
                    yield Stale(claim, name.title(), message)
