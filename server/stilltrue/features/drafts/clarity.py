"""Whether words can be understood away from their note: they say something, and point at nothing that is left out."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from stilltrue.features.drafts.sections import lead_in
from stilltrue.features.drafts.wording import WORDS, gist, is_passing
from stilltrue.language import rules
from stilltrue.language.clause import Clause, Modality, Tense
from stilltrue.language.narration import opens_in_past
from stilltrue.language.reader import read
from stilltrue.notes.model import Entry, Kind, Passage, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_POINTERS = frozenset(("this", "these", "that", "those"))
_PRONOUNS = frozenset(("it", "its", "they", "them", "their"))
_ASIDE = re.compile(r"\([^()]*\)|[,;:—–-] +see .*", re.DOTALL)
_DIRECTION = re.compile(r"\b(?:above|below)\b(?! +(?:the |an? |[`~$\d]))|この|上記|下記|以下の|上述|如下")
_BLANKS = re.compile(r"(?:\[[a-z ]+\](?![(\[]).*?){2}|\bN{3,}\b")
_BARE_POINTER = re.compile(r"(?:\w*[^\Ws] ){1,5}(?:them\b|this (?:before|after|first|when|to|in|for)\b|this$)")
_OPENING = 6  # words, among which a pronoun has nothing in its own sentence to stand for
_POINTS_BACK = re.compile(r"\babove\b|\b(?:about|in|of|on|for|from|to|\w+ing) (?:that|those) \w")
_NUMBER = re.compile(r"\s*\d+[.)] ")
_OF_A_RECORD = re.compile(r"(?i)\b(?:(?:the|each|every) decision\b|decision (?:files?|records?)\b)")
_STANDS_FOR = re.compile(r"\w+ing (?:one|any|either)\b(?! of)|(?:\w+ )?such (?!as)")
# One of a numbered few, "Install both", and the half of a sentence that "etc." seemed to end.
_GOES_ON = re.compile(
    r"\(\w\) |(?:Second|Third|Finally)(?:ly)?, "
    r"|\w+ (?:both (?:to|in|on|first)|of (?:those|these))\b|(?:must|should|is|are) "
)
_SHORTHAND = re.compile(r"\w \+ \w|\ball (?:three|four|five) \w+s\W*$")  # for those who were there
_HOW_TO = (("how", "to"), ("when", "to"))
_MOTTO = 8  # tokens
TITLE_WORDS = 4


def self_contained(
    entry: Entry, said: Sequence[Prose], setting: str = "", wanted: Callable[[Prose], bool] = bool
) -> list[Prose]:
    """The `wanted` sentences that need no others but those that are kept. Without the first, only rules are."""
    kept: list[Prose] = []
    for index, each in enumerate(said):
        follows = bool(kept) and not gist(entry.document.text[kept[-1].span.end : each.start])
        if follows and WORDS["exceptions"].at(each.keys):
            kept.append(each)
        elif wanted(each) and not points_away(each, " ".join([setting, *(other.text for other in kept)])):
            if not index:
                is_clear = not _leans(each) or (bool(setting) and each.keys[0] in _PRONOUNS)
            else:
                is_clear = follows or (not needs_the_last(each) and _stands_apart(entry, each, is_first=not kept))
            kept += [each] if is_clear else []
    while kept and (kept[-1].text.endswith((":", "?", "：")) or _is_cut(" ".join(each.text for each in kept))):
        kept.pop()
    return kept


def of_a_decision(
    entry: Entry, words: Sequence[Prose], setting: str, key: Span | None, *, is_reviewed: bool
) -> list[Prose]:
    """Its title, and what stands with that. Under a title that says it all, a diary's details are of their day."""
    said = [each for cell in words for each in cell.sentences] if entry.shape is Shape.ROW else words
    if not said or not self_contained(entry, [Prose(said[0].text.rstrip(":?"))], setting):
        return []
    title, *body = said
    if body and entry.shape is Shape.FILE and _adds_to(body[0]):  # an amendment, to something that is not given
        return []
    is_enough = entry.note.english and says_it_all(title)
    is_a_diary = bool(entry.date) and not (entry.id or is_reviewed) and entry.shape is not Shape.FILE

    def is_wanted(each: Prose) -> bool:
        is_of_its_day = (entry.date or each is not body[0]) and (is_passing(each) or opens_in_past(each))
        if WORDS["deciding"].at(each.keys) or (each is body[0] and entry.shape is Shape.FILE and not is_enough):
            return True
        if each is not body[0] and WORDS["put_off"].at(each.keys):
            return False
        if is_of_its_day or (WORDS["counts"].at(each.keys) and not is_reviewed):
            return rules.lays_down(each)
        is_keyed = key is not None and each.span.overlaps(key)
        return is_keyed or not is_enough or rules.lays_down(each) or (not is_a_diary and is_a_statement(each))

    kept = self_contained(entry, body, f"{setting} {title.text}", is_wanted)
    lost = {each.span.end for each in body if each not in kept and each.text.endswith(":")}  # of a list's lead-in
    kept = [each for each in kept if not ((lead := entry.passage_at(each.span).lead) and lead.prose.span.end in lost)]
    labels = [each for each in kept if _only_labels(entry, each)]
    is_unexplained = body[1:] and kept[-1:] == labels[-1:] and not any(each in labels for each in kept[-2:-1])
    return [title, *(kept[:-1] if is_unexplained else kept)]


def says_it_all(title: Prose, *, english: bool = True) -> bool:
    """In a few words, as in "Alert triggers", a noun is too easily taken for a verb."""
    is_stated = len(title.text.split()) > TITLE_WORDS and is_a_statement(title, english=english)
    return (is_stated or rules.lays_down(title)) and not (title.text.endswith(":") or _SHORTHAND.search(title.text))


def is_adrift(entry: Entry, setting: str) -> bool:
    """True below a lead-in that is part of a story, for one step of a procedure, and for how to keep a log."""
    passage = entry.passages[0]
    lead = passage.lead
    if lead and is_numbered(entry) and lead_in(lead).keys[:1] in (("after",), ("when",), ("to",)):
        return True
    if entry.kind is Kind.DECISION and any(_BLANKS.search(each.prose.text) for each in entry.passages[:2]):
        return True
    if entry.kind is Kind.DECISION and entry.shape is Shape.ITEM and _OF_A_RECORD.search(passage.prose.text):
        return True
    if entry.kind is Kind.DECISION and not (entry.id or entry.date) and entry.title.keys[:2] in _HOW_TO:
        return True
    is_a_story = lead and lead.prose and (opens_in_past(lead_in(lead)) or WORDS["follow_ons"].at(lead_in(lead).keys))
    return bool(is_a_story or _POINTS_BACK.search(setting))


def is_numbered(entry: Entry) -> bool:
    return _NUMBER.match(entry.document.line_text(entry.location.line)) is not None


def needs_the_last(said: Prose) -> bool:
    opening = gist(said.text).split()[:_OPENING]
    goes_on = _STANDS_FOR.match(said.text) or _GOES_ON.match(said.text)
    return _leans(said) or not _PRONOUNS.isdisjoint(opening) or goes_on is not None or _adds_to(said)


def points_away(said: Prose, known: str = "") -> bool:
    """True for "the table below", and for "these values" where neither it nor the `known` words name any."""
    main = Prose(_ASIDE.sub("", said.text))
    if WORDS["pointers"].at(main.keys) or WORDS["about_the_note"].within(main.keys) or _DIRECTION.search(main.text):
        return True
    if _POINTERS.isdisjoint(main.keys):
        return False
    words = [word.removesuffix("s") for word in gist(f"{known} {said.text}").split()]
    phrases = (phrase for clause in read(main)[:1] for phrase in clause.phrases if phrase.keys)
    pointed = [each.keys for each in phrases if any(word.key in _POINTERS for word in each.determiners)]
    pointed += [keys for keys in pairwise(main.keys) if keys[0] == "these" and not main.text.endswith(":")]
    return any(not WORDS["at_hand"].within(keys) and words.count(keys[-1].removesuffix("s")) <= 1 for keys in pointed)


def is_a_statement(said: Prose, *, english: bool = True) -> bool:
    """False for a title, a fragment and a story. In another language, only its length tells."""
    if not english:
        return len(said.tokens) > TITLE_WORDS or rules.forbids(said)
    clauses = [each for each in _clauses(said) if each.verb and each.tense is Tense.PRESENT]
    return any(each.phrases[1:] or said.text.endswith(".") or each.modality is not Modality.FACT for each in clauses)


def is_an_order(said: Prose) -> bool:
    """True for "Run the tests first", "Dates must be UTC" and "No route may block"."""
    return any(_orders(each) or (each.modality is Modality.ORDER and "should" in said.keys) for each in _clauses(said))


def _adds_to(said: Prose) -> bool:
    return "also" in said.keys[:_OPENING]


def _stands_apart(entry: Entry, said: Prose, *, is_first: bool) -> bool:
    """For a sentence whose forerunner is left out. "Only one passed" goes on with an argument."""
    if not (entry.note.english and rules.lays_down(said)):
        return not is_first or rules.lays_down(said) or bool(WORDS["deciding"].at(said.keys))
    first = _clauses(said)[:1]
    if is_an_order(said) or any(each.says("always", "never") for each in _clauses(said)):
        return True
    if any(each.tense is Tense.PAST for each in first):
        return False
    is_a_motto = len(said.tokens) <= _MOTTO  # "No new files." Of a decision, that only ends an account of it
    return entry.kind is not Kind.DECISION if is_a_motto else any(each.verb for each in first)


def is_all_bold(passage: Passage, said: Prose) -> bool:
    """Its full stop may stand outside the marks."""
    return any(each.start <= said.start and each.end >= said.span.end - 1 for each in passage.emphases)


def _only_labels(entry: Entry, said: Prose) -> bool:
    """True for the bold words that open an item, if they are no order."""
    passage = entry.passage_at(said.span)
    is_bold = is_all_bold(passage, said)
    return passage.shape is Shape.ITEM and is_bold and len(said.text.split()) <= TITLE_WORDS and not is_an_order(said)


def _orders(clause: Clause) -> bool:
    if clause.modality is Modality.MAY:
        return any(each.absent or each.only for each in clause.phrases[:1])
    if clause.modality is not Modality.ORDER or (verb := clause.verb) is None:
        return clause.modality in (Modality.MUST, Modality.PREFERENCE)
    has_lost_its_subject = re.search(r"[^su]s$", verb.text)  # "Uses tiktoken"
    return not has_lost_its_subject and all(each.first > verb.first or each.link for each in clause.phrases)


def _is_cut(text: str) -> bool:
    """True if a bracket has lost its partner. "a)" never had one."""
    bare = re.sub(r"`[^`]*`|(?<![\w(])\w\)", "", text)
    return bare.count("(") != bare.count(")")


def _clauses(said: Prose) -> list[Clause]:
    return [each for each in read(said) if not (each.aside or each.reason)]


def _leans(said: Prose) -> bool:
    if WORDS["deciding"].at(said.keys):
        return False
    is_at_hand = said.keys[0] == "there" or (said.keys[0] in _POINTERS and WORDS["at_hand"].within(said.keys[1:4]))
    is_anew = not (WORDS["follow_ons"].at(said.keys) or _BARE_POINTER.match(gist(said.text)))  # "Never undo them"
    return not is_anew or (rules.leans_on_the_last(said) and not is_at_hand)
