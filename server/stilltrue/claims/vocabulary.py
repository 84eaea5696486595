"""The technologies that a project's notes may name: the lexicon's, and the packages of its own manifests."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.claims.lexicon import Ecosystem, Job, Lexicon, Technology
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.stems import stems
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent
from stilltrue.text.words import Phrases

MIN_TAUGHT_LENGTH = 4
_VERSION_SUFFIX = re.compile(r"/v\d+$")
VERSION = re.compile(r"v?(\d{1,4}(?:\.\d{1,18}){0,2})(?:\.x)*")
_VERSION_SIGNS = frozenset({">=", "≥", "^", "~", "==", "@", "<", "version", "v"})


class VersionAt(NamedTuple):
    number: int  # its token
    stop: int  # past "+" or "or later"


class Mention(NamedTuple):
    """`first` and `stop` index the tokens. A mention that is not `sure` could be the everyday word."""

    technology: Technology
    first: int
    stop: int
    sure: bool
    version: VersionAt | None = None

    @property
    def end(self) -> int:
        return self.version.stop if self.version else self.stop


def version_at(prose: Prose, index: int) -> VersionAt | None:
    """Reads ">= 3.11", "v4" or "20+". The sign in "20 + Vite" only joins."""
    keys = prose.keys
    number = index + (index < len(keys) and keys[index] in _VERSION_SIGNS)
    if number >= len(keys) or not VERSION.fullmatch(keys[number]):
        return None
    after = "".join(keys[number + 1 : number + 2])
    has_a_plus = prose.text.startswith("+", prose.tokens[number].end)
    or_later = GRAMMAR["words.floor"].at(keys, number + 1) if after in ("or", "and", "minimum") else has_a_plus
    return VersionAt(number, number + 1 + or_later)


class Vocabulary:
    def __init__(self, lexicon: Lexicon, packages: Iterable[tuple[Ecosystem, str]] = ()) -> None:
        self.lexicon = lexicon
        self._taught: dict[str, Technology] = {}
        for ecosystem, name in packages:
            known = lexicon.for_package(ecosystem, name)
            technology = (
                known if known and known.versioned_by(ecosystem, name) else Technology.from_package(ecosystem, name)
            )
            # People call a Maven artifact or a Go module by its last part, unless that is a folder such as `config`.
            parts = _VERSION_SUFFIX.sub("", name).replace(":", "/").split("/")
            short = name if ecosystem is Ecosystem.NPM or (len(parts) > 3 and parts[-1].isalpha()) else parts[-1]
            # DatabaseCleaner is `database_cleaner`.
            for spelling in (name, short, re.sub(r"(?<=[a-z]{3})[-_](?=[a-z]{3})", "", short)):
                self._taught.setdefault(spelling.lower(), technology)
        self._mentions = recent(self._find_mentions)
        self._own = frozenset(self._taught.values())
        self._long_names = Phrases(name for name in lexicon.spellings if " " in name)
        self._job_words = Phrases(lexicon.jobs_by_word)

    def named(self, text: str) -> Technology | None:
        return self.lexicon.named(text) or self._taught.get(text.lower())

    def is_own(self, technology: Technology) -> bool:
        """True if one of the project's manifests lists it, or once did."""
        return technology in self._own

    def mentions(self, prose: Prose) -> list[Mention]:
        return self._mentions(prose.text)

    def _find_mentions(self, text: str) -> list[Mention]:
        prose = Prose(text)
        found: list[Mention] = []
        spellings, keys = self.lexicon.spellings, prose.keys
        long_names = dict(self._long_names.spans(keys))
        for index, token in enumerate(prose.tokens):
            stop = long_names.get(index, index + 1)
            name = prose.between(index, stop).plain.lower() if index in long_names else token.key or token.text.lower()
            # A package called `ai` or `ms` is not meant every time that those letters come up.
            is_long = len(name) >= MIN_TAUGHT_LENGTH or token.kind is TokenKind.CODE
            technology = spellings.get(name) or (self._taught.get(name) if is_long else None)
            if technology and not (found and found[-1].stop > index):
                is_sure = self._is_sure(prose, index, name, technology)
                found.append(Mention(technology, index, stop, is_sure, version_at(prose, stop)))
        return found

    def jobs_in(self, keys: tuple[str, ...]) -> Iterator[tuple[Job, int, int]]:
        """Each job that the words name, with the first token and the stop of its name."""
        for first, stop in self._job_words.spans(keys):
            yield from ((job, first, stop) for job in self.lexicon.jobs_named(" ".join(keys[first:stop])))

    def job_stems(self, technology: Technology) -> frozenset[str]:
        """The stems of all the words that name its jobs."""
        jobs = filter(None, map(self.lexicon.job, technology.jobs))
        return stems(word for job in jobs for phrase in job.words for word in phrase.split())

    def _is_sure(self, prose: Prose, index: int, name: str, technology: Technology) -> bool:
        token = prose.tokens[index]
        if name in self.lexicon.spellings:
            is_word = name in technology.ordinary
        else:
            is_word = name.replace("-", "").replace("_", "").isalpha()
        if not is_word or token.kind is TokenKind.CODE:
            return True
        # A capital marks a name, but not at the start of a sentence or in A Heading Like This.
        after_word = index > 0 and (prose.tokens[index - 1].text.islower() or prose.keys[index - 1] in ",+&(/")
        return token.text[0].isupper() and (after_word or index == 1)
