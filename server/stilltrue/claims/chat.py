"""What is decided or proposed in a chat, where no heading says what a sentence is for."""

from collections.abc import Iterator

from stilltrue.claims.lexicon import Lexicon
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Modality, Role, Stance
from stilltrue.language.reader import read
from stilltrue.language.stems import stems
from stilltrue.language.words import Word
from stilltrue.text.prose import Prose

# Beyond this a message is a paste, and a sentence is no decision.
LOOKED_AT, _LONGEST_SENTENCE = 4000, 300


def sentences_of(message: str) -> Iterator[Prose]:
    """The sentences that a message says itself: not its code blocks, and not what it quotes."""
    fenced = False
    for line in message[:LOOKED_AT].split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and not line.startswith((">", "    ", "\t", "#", "//")):
            sentences = Prose(line.strip().lstrip("-*• ").replace("**", "")).sentences
            yield from (sentence for sentence in sentences if len(sentence.text) <= _LONGEST_SENTENCE)


def decision_in(sentence: Prose, lexicon: Lexicon) -> Prose | None:
    """The sentence without a lead-in such as "OK, so", if it settles something."""
    keys, start = sentence.keys, 0
    while start < len(keys) and (
        keys[start] in WORDS["lead_ins"]
        or keys[start] in (",", ":", "-", "—")
        or keys[start : start + 2] == ("no", ",")
    ):
        start += 1
    said = sentence.between(start)
    clauses = [each for each in read(said) if not (each.is_label or each.aside or each.reason)]
    if not clauses or not all(each.holds for each in clauses) or WORDS["for_once"].within(keys):
        return None
    return said if _settles(clauses[0], lexicon) else None


def proposals_in(sentence: Prose) -> Iterator[Prose]:
    """What the speaker sets out to use, write or call something, from its first word on."""
    clauses = read(sentence)
    for index, clause in enumerate(clauses):
        is_own = clause.has("speaker") or any(
            word.has("speaker") for each in clause.having(Role.SUBJECT) for word in each.words
        )
        is_meant = clause.has("will", "may", "unreal") and not (
            clause.negated or clause.unplaced or any(clause.having(Role.CONDITION))
        )
        is_taken_back = (
            any(each.negated or each.does("ban") for each in clauses[index + 1 :])
            or "but" in sentence.keys[clause.stop :]
        )
        for phrase in clause.phrases if is_own and is_meant and not is_taken_back else ():
            is_taken = (phrase.role in (Role.OBJECT, Role.COMPLEMENT) and clause.does("use", "choose", "write")) or (
                clause.verb is not None and clause.verb.verb in ("create", "define", "name")
            )
            is_taken = is_taken or (phrase.role in (Role.GOAL, Role.MEANS) and clause.does("move", "replace", "edit"))
            # "A helper `money`".
            named = (each for each in phrase.words[:3] if each.has("code"))
            word = next(named, None) or next((each for each in phrase.words if not each.has("filler")), None)
            if is_taken and word and not phrase.absent and not any(clause.having(Role.EXCEPTION)):
                yield sentence.between(word.first)


def _settles(clause: Clause, lexicon: Lexicon) -> bool:
    said = [each for each in clause.phrases if not each.is_everybody]
    # "Let's go with that" is a decision only beside the message before it.
    if not stems(key for each in said for key in each.keys if key not in WORDS["pointing"] and not key.isdigit()):
        return False
    is_ours = clause.has("speaker") or any(word.has("speaker") for each in clause.phrases for word in each.words)
    is_headed = clause.label is not None and WORDS["deciding"].within(
        [key for each in clause.label.phrases for key in each.keys]
    )
    is_lasting = any(word.has("changed") and " " in word.key and word.key != "no longer" for word in clause.adverbs)
    is_agreed = is_ours and (
        clause.does("choose", "decide") or clause.has("to decide") or (clause.does("hold") and clause.has("will", "be"))
    )
    if (
        is_headed
        or is_lasting
        or (
            is_agreed
            and not any(word.verb in ("want", "try") for word in (*clause.adverbs, *filter(None, [clause.verb])))
        )
    ):
        return True
    is_order = clause.verb is not None and (
        is_ours
        or (clause.modality is not Modality.FACT and clause.verb.has("base") and not any(clause.having(Role.SUBJECT)))
    )
    if (
        is_order
        and any(word.key in ("always", "never") for word in clause.adverbs)
        and clause.verb
        and not clause.verb.has("participle")
    ):
        return True
    if not (is_order or clause.is_refusal) or any(
        each.words[0].key in WORDS["errands"] for each in clause.having(Role.AIM, Role.GOAL) if each.words
    ):
        return False
    chosen = [
        each
        for each in said
        if each.stance not in (None, Stance.LISTED, Stance.INVOLVED) or each.role is Role.COMPLEMENT
    ]
    names = [word for each in chosen for word in each.words[:2]]
    is_compared = any(clause.having(Role.PASSED_OVER)) or "everywhere" in (word.key for word in clause.adverbs)
    is_naming = (
        is_ours and clause.verb is not None and clause.verb.verb == "call" and any(clause.having(Role.COMPLEMENT))
    )
    return is_naming or any(_is_technology(word, lexicon) or (is_compared and word.has("code")) for word in names)


def _is_technology(word: Word, lexicon: Lexicon) -> bool:
    return bool(lexicon.named(word.text)) and (word.is_literal or not lexicon.is_ordinary(word.text))
