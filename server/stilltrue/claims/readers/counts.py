"""Counts of what a folder or a file holds: "`rules/` has three rule files", "`app.py` (900 lines)"."""

from collections.abc import Iterator

from stilltrue.claims.figures import Count, describing_statements, line_of, name_stems, spelt_number
from stilltrue.claims.model import Claim
from stilltrue.claims.paths import files_in
from stilltrue.claims.references import relies_on
from stilltrue.claims.statements import Statement, column_at
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.stems import stems
from stilltrue.language.words import words_of
from stilltrue.notes.model import Entry, Role
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.spelling import is_count

MAX_COUNT = 99_999
MAX_NOUN_WORDS = 3
MAX_TOKENS_TO_A_PATH = 8
_ROUGH = ("~", "≈", "about", "around", "roughly", "approximately", "some")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in describing_statements(entry) if entry.note.role is Role.STANDING else ():
        for index, key in enumerate(statement.sentence.keys):
            digits = key.replace(",", "")
            number = int(digits) if is_count(digits) and digits[0] != "0" else spelt_number(key)
            if 1 < number <= MAX_COUNT and (count := _count(statement, index, number)):
                yield count


def _count(statement: Statement, index: int, number: int) -> Count | None:
    sentence, line = statement.sentence, line_of(statement)
    keys, at = sentence.keys, statement.span(index, index + 1)
    is_floor = sentence.text.startswith("+", sentence.tokens[index].end)
    is_rough = index > 0 and keys[index - 1] in _ROUGH
    before = keys[: index - is_rough]
    bounds = (GRAMMAR["words.ceiling"], GRAMMAR["words.floor"], WORDS["partial"])
    is_in_a_range = len(before) > 1 and before[-1] in WORDS["ranges"] and before[-2].isdigit()
    if is_floor or is_in_a_range or before[-1:] in (("<",), (">",), ("≤",), ("≥",)):
        return None
    after = _noun_phrase(sentence.between(index + 1, index + 1 + MAX_NOUN_WORDS))
    if any(each.before(before, len(before)) for each in bounds) or WORDS["partial"].within(after):
        return None
    label = statement.passage.label
    if not after and keys[index - 1 : index + 2 : 2] == ("(", ")"):  # "Commands (12)"
        noun = _noun_phrase(sentence.between(index - 2, index - 1)) if index > 1 else ()
    else:
        noun = after or (Prose(column_at(statement.passage, at)).keys if len(keys) - is_rough == 1 else ())
    if not (noun and all(noun)) or is_unit(noun[0]) or not relies_on(statement, at):
        return None
    path, between = _path_beside(line, at)
    of_lines, of_files = WORDS["lines"].at(noun) > 0, WORDS["files"].within(noun)
    if of_lines and (not path or "across" in keys):
        return None
    kinds = stems(noun)
    folder = name_stems(path.rstrip("/").rpartition("/")[2])
    says_which = stems(key for key in noun[:-1]) - folder
    return Count(
        **statement.at(statement.span(index, index + 1 + len(after))),
        number=number,
        number_at=at,
        path=path,
        noun=" ".join(noun),
        kinds=stems(noun[-1:]) | (name_stems(label.text) - kinds if label and "/" not in label.text else frozenset()),
        of_lines=of_lines,
        of_files=of_files,
        is_plain=noun[-1] == "files" and between == 0 and (not says_which or bool(folder & kinds)) and not is_rough,
        is_rough=is_rough,
    )


def _noun_phrase(prose: Prose) -> tuple[str, ...]:
    """Up to the first plural, or else as far as the open words go."""
    if length := WORDS["files"].at(prose.keys) or WORDS["lines"].at(prose.keys):
        return prose.keys[:length]
    found: list[str] = []
    for word in words_of(prose.text):
        if not word.key[:1].isalpha() or word.has("function"):
            break
        found += prose.keys[word.first : word.stop]
        if word.key.endswith("s"):
            return tuple(found)
    return ()


def _path_beside(line: Prose, at: Span) -> tuple[str, int]:
    """The nearest path, one before the figure first, and how many words stand between."""
    index, found = line.index_at(at.start), []
    for path, span in files_in(line):
        place = line.index_at(span.start)
        between = line.tokens[min(place, index) + 1 : max(place, index)]
        if len(between) <= MAX_TOKENS_TO_A_PATH:
            found.append((place > index, len(between), path, sum(each.kind is not TokenKind.MARK for each in between)))
    return min(found)[2:] if found else ("", -1)
