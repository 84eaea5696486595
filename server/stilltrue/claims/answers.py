"""What a clause says in the project's own words, and which others it cannot hold beside."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache, partial

from stilltrue.claims.lexicon import Kind as TechnologyKind
from stilltrue.claims.lexicon import Lexicon
from stilltrue.claims.model import Claim
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.language.clause import Role
from stilltrue.language.disagreement import Keys, disagreement, keys_of
from stilltrue.language.questions import Bound, Names, Question, Term
from stilltrue.language.values import Kinship
from stilltrue.notes.model import Kind, Reach, Shape
from stilltrue.text.prose import Prose, TokenKind


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer(Claim):
    question: Question
    key: str = ""  # the label of "key: value"
    remarks: frozenset[str] = frozenset()  # the words in its sentence's brackets

    @property
    def decides(self) -> bool:
        return self.checked and self.is_a_figure and not self.key

    @property
    def checked(self) -> bool:
        # In the text under a title, a figure in words is mostly a turn of phrase: "in one transaction".
        figures = (term for term in self.question.terms if term.amount)
        is_set = any(self.in_title or not term.word.key.isalpha() for term in figures)
        return self.entry.kind is Kind.DECISION and (is_set or bool(self.key))

    @property
    def is_a_figure(self) -> bool:
        return any(term.amount for term in self.question.terms)

    @property
    def figure(self) -> Prose | None:
        """With its unit, if it has exactly one."""
        match [term for term in self.question.terms if term.amount]:
            case [Term(word=word, phrase=phrase, amount=amount, is_label=False)] if phrase and amount:
                last = [*phrase.determiners, *phrase.words][amount.stop - 1]
                tokens = self.sentence.tokens[word.first : last.stop]
                if tokens and tokens[0].text == word.text:  # or the clause was read from a part of the sentence
                    return self.sentence.within(self.sentence.span_of(tokens[0], tokens[-1]))
        return None

    @property
    def stands_alone(self) -> bool:
        """True for a decision's title, and for a line under no topic: nothing above it completes its meaning."""
        return self.in_title or (
            len(self.entry.passages) <= 2 and not self.heading_stems and not self.statement.passage.lead
        )

    @property
    def summary(self) -> str:
        return f"{self.sentence.within(self.span).plain}, against other notes"

    @property
    def keys(self) -> Keys:
        return _keys_of(self.question)

    @property
    def gist(self) -> Hashable:
        """The same for two that say the same."""
        question = self.question
        order = question.stems_as(Role.SUBJECT if question.clause.does("outrank") else Role.TIME)
        return question.stems, question.negated, question.bound, frozenset(order)

    def clash(self, other: "Answer", lexicon: Lexicon) -> tuple[str, int] | None:
        """If both cannot hold: what they disagree about, and how many words they share."""
        if self.remarks != other.remarks and all(0 < len(each.remarks) < 3 for each in (self, other)):
            return None  # "(free plan)" and "(team plan)"
        found = _disagreement(self.question, other.question, lexicon)
        if found is None:
            return None
        words = (
            term.word for term in sorted(self.question.terms, key=lambda term: term.word.first) if term.stem in found
        )
        about = " ".join(dict.fromkeys(word.text if word.is_literal else word.key for word in words))
        # A limit, or two rivals for answers, tell of the matter as a word does. A later sentence leans on the first.
        own, others = (each.question.stems - found for each in (self, other))
        are_rivals = any(_kinship(lexicon, one, another) is Kinship.RIVALS for one in own for another in others)
        leans = any(each.sentence.start > each.statement.passage.body.start for each in (self, other))
        weight = len(found) + (self.question.bound is not Bound.EXACT or are_rivals) - leans
        return f"“{about}”" if about else "one choice", weight

    def may_stand_beside(self, other: "Answer") -> bool:
        """True for two that clash word for word, but are each about their own page, or describe one thing twice."""
        are_fields = _is_a_field(self) and _is_a_field(other)
        is_one_key_twice = are_fields or _are_descriptions(self, other) or _are_parallel(self, other)
        return bool(self.key and other.key and is_one_key_twice) or _one_lists_more(self, other)


def _is_a_field(answer: Answer) -> bool:
    """True for a key in one of a series of records, specs or plans, each of which has its own value."""
    is_one_of_a_series = answer.entry.shape is Shape.FILE or answer.entry.note.reach in (Reach.SPEC, Reach.WORK)
    return is_one_of_a_series and not answer.in_title


def _one_lists_more(*answers: Answer) -> bool:
    """True for "task/run tracking" and "task/run/work tracking"."""
    short, long = sorted((each.sentence.text for each in answers), key=len)
    return long.count("/") > short.count("/") > 0 and set(short.replace("/", " ").split()) < set(
        long.replace("/", " ").split()
    )


def _are_parallel(a: Answer, b: Answer) -> bool:
    """True for one key in two files of rules that are each on a topic, such as one for each provider."""
    is_on_a_topic = all("/rules/" in each.entry.note.path and not each.statement.is_general for each in (a, b))
    return is_on_a_topic and a.entry.note is not b.entry.note


def _are_descriptions(*answers: Answer) -> bool:
    """True for what two notes say of one file, and for some code against a few plain words. Both can hold."""
    values = [each.sentence.within(each.span).tokens for each in answers]
    in_words = [len(tokens) > 1 and all(token.key.replace("-", "").isalpha() for token in tokens) for tokens in values]
    is_of_code = [len(tokens) == 1 and tokens[0].kind is TokenKind.CODE for tokens in values]
    is_of_a_file = all("." in each.key or "/" in each.key for each in answers)
    return (any(in_words) and any(is_of_code)) or (all(in_words) and is_of_a_file)


def names_in(sentence: Prose, vocabulary: Vocabulary) -> Names:
    """Technologies by their one name, in which a capital tells it from any stem."""
    return {
        each.first: (each.stop, each.technology.name.upper()) for each in vocabulary.mentions(sentence) if each.sure
    }


# While a note is typed in, the questions of its other entries stay the same objects.
_keys_of = lru_cache(maxsize=16384)(keys_of)


@lru_cache(maxsize=65536)
def _disagreement(one: Question, other: Question, lexicon: Lexicon) -> frozenset[str] | None:
    return disagreement(one, other, partial(_kinship, lexicon))


def _kinship(lexicon: Lexicon, one: str, other: str) -> Kinship:
    a, b = (lexicon.named(each) if each.isupper() else None for each in (one, other))
    if a is None or b is None:
        return Kinship.UNKNOWN
    if any(lexicon.rivals(a, b, job) for job in a.jobs):
        return Kinship.RIVALS
    is_one_kind = not set(a.jobs).isdisjoint(b.jobs) or a.kind is b.kind is TechnologyKind.SERVICE
    return Kinship.UNKNOWN if is_one_kind and not a.goes_with(b) else Kinship.APART
