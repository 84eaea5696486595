"""Which facts bear on one piece of work, as against the rules that hold for any."""

from collections import Counter
from collections.abc import Collection, Sequence

from stilltrue.claims.scope import Scope
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.facts import Fact
from stilltrue.features.meter.words import content_words
from stilltrue.language.reader import read
from stilltrue.text.prose import Prose

# A word that more facts than this have, and more than a tenth of all, is the project's own and says little.
_RARE = 3
_BY_CHANCE = 50  # of so many pairs of words from two texts, one may match by chance


def bearing_on(snapshot: Snapshot, facts: Sequence[Fact], goal: str, paths: Collection[str]) -> list[Fact]:
    """In their order: those that name or govern one of the files, or that share what the goal is about."""
    verbs = " ".join(each.verb.text for said in Prose(goal).sentences for each in read(said) if each.verb)
    asked = content_words(Prose(goal)) - content_words(Prose(f"{verbs} {snapshot.tree.root.name}"))
    words = {fact: content_words(Prose(f"{fact.text} {jobs_in(snapshot, Prose(fact.text))}")) for fact in facts}
    counts = Counter(word for own in words.values() for word in own & asked)
    rare = {word for word, count in counts.items() if count <= max(_RARE, len(facts) / 10)}
    # A file is known by its name alone only if no other has that name.
    short = (path.rstrip("/").rpartition("/")[2] for path in paths)
    names = [*paths, *(name for name in short if len(snapshot.tree.listing.named(name)) <= 1)]
    return [
        fact
        for fact in facts
        if len(words[fact] & rare) > len(words[fact]) * len(asked) // _BY_CHANCE or _is_about(fact, paths, names)
    ]


def jobs_in(snapshot: Snapshot, prose: Prose) -> str:
    """What the technologies that it names are for, so that "the database" and "MySQL" find "use PostgreSQL"."""
    found = (snapshot.vocabulary.lexicon.named(token.text) for token in prose.tokens)
    return " ".join(technology.job for technology in found if technology and technology.job)


def _is_about(fact: Fact, paths: Collection[str], names: Sequence[str]) -> bool:
    ground = Scope(fact.entry.note.folder, fact.entry.note.globs) if fact.entry else Scope()
    return any(name in fact.text for name in names) or (ground != Scope() and any(map(ground.holds_for, paths)))
