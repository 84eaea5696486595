"""What a sentence is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

from stilltrue.language.words import Word


class Role(StrEnum):
    """What a phrase is to its verb. Most are named after the class of the preposition that opens them."""

    SUBJECT = auto()  # who acts. In a passive that is the phrase after "by"
    OBJECT = auto()  # what is acted on, what follows "is", or all there is of a fragment
    COMPLEMENT = auto()  # the second object of "call it `x`"
    MANNER = auto()
    PLACE = auto()
    MEANS = auto()
    AGENT = auto()
    GOAL = auto()
    SOURCE = auto()
    PURPOSE = auto()
    WITHOUT = auto()
    PASSED_OVER = auto()
    FAVOURED = auto()
    # These take in all that follows them, up to a comma.
    EXCEPTION = auto()
    TIME = auto()
    CONDITION = auto()
    RELATIVE = auto()
    AIM = auto()  # "to parse dates"
    REASON = auto()  # the same after a comma, where it says why: ", for headroom"


class Tense(Enum):
    PRESENT = auto()  # and orders, and changes that are in force: "switched to X"
    PAST = auto()
    UNREAL = auto()  # planned, possible, asked about, or given as an example


class Modality(Enum):
    FACT = auto()
    ORDER = auto()  # "use X", "we will", "should"
    MUST = auto()
    MAY = auto()
    NEED_NOT = auto()
    PREFERENCE = auto()


class Stance(Enum):
    """How a clause governs one of its phrases."""

    USED = auto()  # "use X", "runs on X"
    ADOPTED = auto()  # "chose X", "switched to X"
    LISTED = auto()  # "Stack: X", "the database is X"
    INVOLVED = auto()  # "validated with X"
    BANNED = auto()  # "never use X"
    ABSENT = auto()  # "no X"
    PASSED_OVER = auto()  # "Y, not X"
    DROPPED = auto()  # "replaces X"

    @property
    def uses(self) -> bool:
        return self in (Stance.USED, Stance.ADOPTED, Stance.LISTED, Stance.INVOLVED)


@dataclass(slots=True, eq=False)
class Phrase:
    """A noun with its modifiers. Each item of "X, Y or Z" is a phrase of its own."""

    role: Role
    link: Word | None = None  # its preposition
    joiner: Word | None = None  # the comma or conjunction before it
    determiners: list[Word] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    absent: bool = False  # "no X"
    only: bool = False
    stance: Stance | None = None

    @property
    def first(self) -> int:
        return (self.words or self.determiners)[0].first

    @property
    def stop(self) -> int:
        return (self.words or self.determiners)[-1].stop

    @property
    def keys(self) -> tuple[str, ...]:
        """Its words in lower case, code included."""
        return tuple(part for word in self.words for part in (word.key or word.text.lower()).split())

    @property
    def preposition(self) -> str:
        return self.link.key if self.link else ""

    @property
    def is_used(self) -> bool:
        return self.stance is not None and self.stance.uses

    @property
    def is_refused(self) -> bool:
        return self.stance is not None and not self.stance.uses

    @property
    def is_everybody(self) -> bool:
        """True for "we", "the code" and "anything", which limit nothing."""
        return all(word.has("speaker", "everybody", "mark") or word.key in ("it", "there") for word in self.words)

    def has(self, *tags: str) -> bool:
        return any(word.has(*tags) for word in self.words)

    def follows(self, *determiners: str) -> bool:
        return any(word.key in determiners for word in self.determiners)

    def is_listed_with(self, first: "Phrase") -> bool:
        return self is first or (self.joiner is not None and self.role is first.role and self.link is first.link)

    def opens_with(self, first: int) -> bool:
        """True if only words such as "plain" stand before that token."""
        return all(word.has("filler", "mark") for word in self.words if word.stop <= first)

    def ends_with(self, stop: int) -> bool:
        """True if only words such as "library" follow. "React hooks" is something narrower than React."""
        return all(word.has("kind", "mark") and word.key != "-" for word in self.words if word.first >= stop)


@dataclass(slots=True, eq=False)
class Clause:
    """`first` and `stop` index the sentence's tokens."""

    first: int
    stop: int
    phrases: list[Phrase] = field(default_factory=list)
    verb: Word | None = None  # None in a fragment
    adverbs: list[Word] = field(default_factory=list)  # with the auxiliaries, and verbs such as "decided to"
    negated: bool = False  # by any means: "never", "avoid", "is banned", or a "Don't" above it
    passive: bool = False
    modality: Modality = Modality.FACT
    tense: Tense = Tense.PRESENT
    unplaced: list[Word] = field(default_factory=list)  # they could change its meaning
    label: "Clause | None" = None  # what stands before its colon
    is_label: bool = False
    aside: bool = False  # in brackets
    reason: bool = False  # after "because" or "which"

    @property
    def holds(self) -> bool:
        """True if it was understood whole, and says how things are or must be, with no "if"."""
        return self.tense is Tense.PRESENT and not self.unplaced and not any(self.having(Role.CONDITION))

    @property
    def words(self) -> list[Word]:
        """Those of its phrases."""
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key for phrase in self.phrases for key in phrase.keys)

    @property
    def is_exclusive(self) -> bool:
        return any(phrase.only for phrase in self.phrases)

    @property
    def is_refusal(self) -> bool:
        return self.negated or any(phrase.absent for phrase in self.phrases)

    @property
    def is_no(self) -> bool:
        """True for a bare "no", "none", "never" or "off", as after a label."""
        return self.keys in (("off",), ("false",)) or (not self.keys and (self.is_refusal or bool(self.unplaced)))

    @property
    def is_copula(self) -> bool:
        return self.verb is not None and self.verb.has("be", "to stay")

    @property
    def is_linked(self) -> bool:
        """True for "X is Y", "X: Y" and a bare "Y"."""
        return self.verb is None or self.is_copula

    @property
    def lemma(self) -> str:
        """Its verb's base form, if the grammar has it."""
        return self.verb.verb if self.verb else ""

    @property
    def is_the_speakers(self) -> bool:
        """True after "we", "I" or "let's"."""
        return self.has("speaker") or any(each.has("speaker") for each in self.phrases[:1])

    @property
    def label_keys(self) -> tuple[str, ...]:
        return self.label.keys if self.label else ()

    @property
    def offers_a_choice(self) -> bool:
        """True for "X or Y"."""
        return any(each.joiner and each.joiner.has("or") for each in self.phrases if each.stance)

    def without(self, phrases: Iterable[Phrase]) -> "Clause":
        gone = set(phrases)
        return replace(self, phrases=[each for each in self.phrases if each not in gone])

    def does(self, *acts: str) -> bool:
        """Whether its verb is in one of those lists of the grammar."""
        return self.verb is not None and not self.verb.tags.isdisjoint([f"to {act}" for act in acts])

    def has(self, *tags: str) -> bool:
        return any(word.has(*tags) for word in self.adverbs)

    def says(self, *adverbs: str) -> bool:
        return any(word.key in adverbs for word in self.adverbs)

    def is_before_the_verb(self, phrase: Phrase) -> bool:
        return self.verb is not None and phrase.first < self.verb.first

    def having(self, *roles: Role) -> Iterator[Phrase]:
        return (phrase for phrase in self.phrases if phrase.role in roles)

    def phrase_at(self, token: int) -> Phrase | None:
        return next((each for each in self.phrases if each.first <= token < each.stop), None)
