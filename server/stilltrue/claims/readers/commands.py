"""What an entry tells its reader to run: scripts and targets, and any program with its words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stilltrue.claims.model import Claim
from stilltrue.claims.references import (
    CommandReference,
    Reference,
    relies_on,
    relying_blocks,
    relying_statements,
    with_own_examples,
)
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry
from stilltrue.text.prose import Prose, TokenKind

_RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "npm"),
    **dict.fromkeys(("uv", "poetry", "pdm"), "python"),
    "make": "make",
    "just": "just",
}
_IN_PROSE = re.compile(r"\b(?:npm|pnpm|yarn|bun) run [\w.:-]*\w")
_SCRIPT = re.compile(r"\w[\w:-]*(?:\.(?![cm]?[jt]sx?$|py$|sh$)[\w:-]+)*")
# What only starts the program that follows it.
_LAUNCHER = (
    r"(?:npx|bunx|uvx|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pdm|pipenv|go|deno) run|bun(?: run)?(?= \S+\.)"
    r"|python[\d.]*(?: -m)?|node|tsx|ts-node|bash|sh|ruby|php|sudo)"
)
_INVOCATION = re.compile(
    rf"(?:^|&&|[;|$])[ \t]*(?:\w+=\S* +)*(?P<launchers>(?:{_LAUNCHER} +)*)"
    r"(?P<path>cargo run|[\w.@][\w./@-]*+(?= |$|\r)|(?=--[a-z]))(?P<rest>[^#&;|\r\n]*)",
    re.MULTILINE,
)
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, eq=False, kw_only=True)
class Invocation(Reference):
    """A program and the words after it. A flag that stands alone has no program."""

    path: str  # as it is written
    words: tuple[Prose, ...]

    @property
    def program(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    summary = "commands"

    def at(self, word: Prose) -> "Invocation":
        return replace(self, span=word.span)


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry):
        sentence = statement.sentence
        spans = [sentence.inner_span(token) for token in sentence.tokens if token.kind is TokenKind.CODE]
        bare = (sentence.cut(*found.span()).span for found in _IN_PROSE.finditer(sentence.text))
        spans += [span for span in bare if not any(span.overlaps(other) for other in spans)]
        for span in spans:
            found = list(_commands(entry, sentence.within(span), sentence))
            yield from found if found and relies_on(with_own_examples(statement), span) else ()
    for block in relying_blocks(entry):
        if not block.language or block.language in WORDS["shell_languages"] | WORDS["plain_languages"]:
            yield from _commands(entry, block.prose, None)


def _commands(entry: Entry, code: Prose, sentence: Prose | None) -> Iterator[Reference]:
    for found in _INVOCATION.finditer(code.text):
        is_commented = "#" in code.text[code.text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if is_commented or not (found["launchers"] or found["rest"].strip()):
            continue
        whole = code.cut(found.start("launchers"), found.end())
        words = tuple(whole.cut(*word.span()) for word in _WORD.finditer(whole.text))
        arguments = tuple(word for word in words if word.start >= code.start + found.start("rest"))
        # In a block, a line that opens with a flag goes on from the line above.
        if found["path"] or sentence:
            yield Invocation(
                entry=entry, span=whole.span, sentence=sentence or whole, path=found["path"], words=arguments
            )
        if (runner := _RUNNERS.get(words[0].text)) and (script := _script_word(words[0].text, words[1:])):
            command = whole.cut(0, script.span.end - whole.start)
            yield CommandReference(
                entry=entry,
                span=script.span,
                sentence=sentence or command,
                runner=runner,
                script=script.text,
                command=command.plain,
            )


def _script_word(program: str, words: tuple[Prose, ...]) -> Prose | None:
    if _RUNNERS[program] == "python":
        is_script = words[1:] and words[0].text == "run" and _SCRIPT.fullmatch(words[1].text)
        return words[1] if is_script and not words[1].text.startswith("python") else None
    options = WORDS["options_with_value"]
    plain = [
        word
        for index, word in enumerate(words)
        if not word.text.startswith("-") and "=" not in word.text and word.text not in options
        if not (index and words[index - 1].text.lower() in options)
    ]
    first = plain[0].text if plain else ""
    if _RUNNERS[program] == "npm" and first in ("run", "run-script"):
        plain = plain[1:]
    elif _RUNNERS[program] == "npm" and _is_built_in(program, first):
        return None
    return plain[0] if plain and _SCRIPT.fullmatch(plain[0].text) else None


def _is_built_in(program: str, word: str) -> bool:
    if program == "npm":
        return word not in ("test", "start")
    return word in WORDS["built_in_commands"] or (program == "bun" and word in ("test", "build"))
