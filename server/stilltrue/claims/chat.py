"""What is decided or proposed in a chat, where no heading says what a sentence is for."""

from collections.abc import Iterator

from stilltrue.claims.lexicon import Lexicon
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance
from stilltrue.language.reader import read
from stilltrue.language.stems import stems
from stilltrue.language.words import Word
from stilltrue.text.prose import Prose

# Beyond this a message is a paste, and a sentence is no decision.
LOOKED_AT, _LONGEST_SENTENCE = 4000, 300
_PAUSES = (",", ":", "-", "—")


def sentences_of(message: str, longest: int = _LONGEST_SENTENCE) -> Iterator[Prose]:
    """The sentences that a message says itself: not its code blocks, and not what it quotes."""
    fenced = False
    for line in message[:LOOKED_AT].split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and not line.startswith((">", "    ", "\t", "#", "//")):
            sentences = Prose(line.strip().lstrip("-*• ").replace("**", "")).sentences
            yield from (sentence for sentence in sentences if len(sentence.text) <= longest)


def decision_in(sentence: Prose, lexicon: Lexicon) -> Prose | None:
    """The sentence without a lead-in such as "OK, so", if it settles something."""
    keys, said = sentence.keys, without_lead_in(sentence)
    clauses = [each for each in read(said) if not (each.is_label or each.aside or each.reason)]
    if not clauses or not all(each.holds for each in clauses) or WORDS["for_once"].within(keys):
        return None
    return said if _settles(clauses[0], lexicon) else None


def without_lead_in(sentence: Prose) -> Prose:
    keys = sentence.keys
    return sentence.between(next((index for index in range(len(keys)) if not _leads_in(keys, index)), len(keys)))


def proposals_in(sentence: Prose) -> Iterator[Prose]:
    """What the speaker sets out to use, write or call something, from its first word on."""
    clauses = read(sentence)
    for index, clause in enumerate(clauses):
        is_meant = clause.is_the_speakers and clause.has("will", "may", "unreal") and not clause.is_refusal
        is_hedged = clause.unplaced or any(clause.having(Role.CONDITION, Role.EXCEPTION))
        is_taken_back = "but" in sentence.keys[clause.stop :] or any(each.negated for each in clauses[index + 1 :])
        for phrase in _taken_up(clause) if is_meant and not (is_hedged or is_taken_back) else ():
            # "A helper `money`".
            words = [each for each in phrase.words[:3] if each.has("code")] or phrase.words
            yield from [sentence.between(each.first) for each in words if not each.has("filler")][:1]


def _leads_in(keys: tuple[str, ...], index: int) -> bool:
    return keys[index] in WORDS["lead_ins"] or keys[index] in _PAUSES or keys[index : index + 2] == ("no", ",")


def _taken_up(clause: Clause) -> Iterator[Phrase]:
    if clause.does("use", "choose", "write") or clause.lemma in ("create", "define", "name"):
        yield from clause.having(Role.OBJECT, Role.COMPLEMENT)
    if clause.does("move", "replace", "edit"):
        yield from clause.having(Role.GOAL, Role.MEANS)


def _settles(clause: Clause, lexicon: Lexicon) -> bool:
    said = (key for each in clause.phrases if not each.is_everybody for key in each.keys)
    # "Let's go with that" is a decision only beside the message before it.
    if not stems(key for key in said if key not in WORDS["pointing"] and not key.isdigit()):
        return False
    is_bare = clause.verb is not None and clause.verb.has("base") and not any(clause.having(Role.SUBJECT))
    is_order = clause.is_the_speakers or (is_bare and clause.modality is not Modality.FACT)
    is_a_rule = is_order and clause.holds and clause.says("always", "never")
    aims = (key for each in clause.having(Role.AIM, Role.GOAL) for key in each.keys[:1])
    is_a_choice = (is_order or clause.is_refusal) and WORDS["errands"].isdisjoint(aims) and _picks(clause, lexicon)
    return _is_called_a_decision(clause) or is_a_rule or is_a_choice


def _is_called_a_decision(clause: Clause) -> bool:
    """ "Decision: …", "from now on", "we agreed", "let's stick with"."""
    is_lasting = any(word.has("changed") and word.key.startswith(("from", "going")) for word in clause.adverbs)
    decides = (
        clause.does("choose", "decide") or clause.has("to decide") or (clause.does("hold") and clause.has("will", "be"))
    )
    is_a_wish = not {"want", "try"}.isdisjoint((clause.lemma, *(word.verb for word in clause.adverbs)))
    is_agreed = clause.is_the_speakers and decides and not is_a_wish
    return is_lasting or is_agreed or WORDS["deciding"].within(clause.label_keys)


def _picks(clause: Clause, lexicon: Lexicon) -> bool:
    """True if it takes up or rules out a technology, or sets one name over another."""
    governed = (each for each in clause.phrases if each.stance not in (None, Stance.LISTED, Stance.INVOLVED))
    names = [word for each in (*governed, *clause.having(Role.COMPLEMENT)) for word in each.words[:2]]
    is_compared = any(clause.having(Role.PASSED_OVER)) or clause.says("everywhere")
    is_naming = clause.is_the_speakers and clause.lemma == "call" and any(clause.having(Role.COMPLEMENT))
    return is_naming or any(_is_technology(word, lexicon) or (is_compared and word.has("code")) for word in names)


def _is_technology(word: Word, lexicon: Lexicon) -> bool:
    return bool(lexicon.named(word.text)) and (word.is_literal or not lexicon.is_ordinary(word.text))
