"""Words that mean nothing away from their place in a note, however much their entry matters."""

from collections.abc import Sequence

from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.sections import ground_of, headings_above
from stilltrue.features.drafts.wording import WORDS, gist
from stilltrue.language import rules
from stilltrue.language.reader import read
from stilltrue.notes.model import Entry, Kind, Role, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

_POINTERS = frozenset(("this", "these", "that", "those"))


def needs_its_place(fact: Fact, said: Sequence[Prose]) -> bool:
    """`said` are the sentences that the fact quotes."""
    entry = fact.entry
    if entry is None or entry.shape is Shape.CODE:
        return False
    if entry.kind is Kind.DECISION:
        return _is_a_chore(entry, said)
    passage = entry.passages[0]
    is_foreword = fact.topic is Topic.ABOUT and not headings_above(entry, passage)
    is_a_link = any(link.label.covers(passage.prose.span) for link in passage.links)
    return (
        (is_foreword and any(WORDS["reading_times"].within(each.keys) for each in said[1:]))
        or (is_a_link and fact.topic is Topic.DESIGN)  # a quote has its title, and not its address
        or _leans(fact, entry, said)
    )


def _is_a_chore(entry: Entry, said: Sequence[Prose]) -> bool:
    """A diary logs a release or a bug's fix as it does a decision."""
    if entry.note.role is not Role.LOG or entry.id or not entry.date or any(map(rules.lays_down, said)):
        return False
    title = bare_words(said[0])
    return bool(WORDS["chore_verbs"].at(title)) or WORDS["chore_titles"].within(title)


def _leans(fact: Fact, entry: Entry, said: Sequence[Prose]) -> bool:
    """True for "These values are secret". Below a heading or a lead-in that is quoted too, "these" means that."""
    passage, (first, *rest) = entry.passages[0], said
    if passage.cells or passage.label or ":" in first.keys or fact.topic is Topic.ABOUT:
        return False
    if not _points_away(fact, first):
        return False
    if any(rules.lays_down(each) and {"it", "them"}.isdisjoint(each.keys) for each in rest):
        return False  # that rule stands by itself
    before = entry.note.entries[: entry.note.entries.index(entry)][-1:]
    is_introduced = passage.lead is not None or all(each.shape is Shape.HEADING for each in before)
    return not is_introduced or fact.setting == ground_of(entry)


def _points_away(fact: Fact, said: Prose) -> bool:
    """True if its first clause points at a thing that the fact names nowhere else."""
    if _POINTERS.isdisjoint(said.keys):
        return False
    words = [word.removesuffix("s") for word in gist(fact.text).split()]
    phrases = (phrase for clause in read(said)[:1] for phrase in clause.phrases if phrase.keys)
    nouns = (each.keys[-1] for each in phrases if any(word.key in _POINTERS for word in each.determiners))
    return any(noun not in WORDS["at_hand"] and words.count(noun.removesuffix("s")) == 1 for noun in nouns)
