"""Numbers, versions and quoted settings, in a note of any language."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.figures import (
    REMARK,
    Figure,
    describing_statements,
    is_a_likeness,
    is_stated,
    line_of,
    name_parts,
    name_stems,
    spelt_number,
    unit_size,
)
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Claim
from stilltrue.claims.paths import files_in
from stilltrue.claims.references import relies_on
from stilltrue.claims.statements import Statement, column_at
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.grammar import GRAMMAR
from stilltrue.notes.model import Entry, Role, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

NEAR = 7  # tokens
# Dates, times, ids and the digits of names such as UTF-8 are no figures. The port of 127.0.0.1:80 is one.
_NUMBER = re.compile(
    r"""(?<![\w.#/$§])(?<!\w-)(?:(?<!\d[:,–])|(?<=\.0\.0\.[01]:))
        v?(?P<figure>\d{1,12}(?:[,_]\d{3})*(?:\.\d{1,12}){0,2})(?:\.x)?
        (?![.:,/-]?\d)(?P<unit>[ -]?(?:%|[A-Za-z]+))?""",
    re.ASCII | re.VERBOSE,
)
_SETTING = re.compile(r"""(?P<name>[\w.-]+)["']?(?: ?= ?|: )["']?(?P<figure>[A-Za-z][\w./:@+-]*)["']?[,;]?""")
_LAST_NAME = re.compile(r"""([A-Za-z_][\w-]*)["']?[ =:]+["'^~>=]*v?$""")
# As a model, a target or an image is called.
_LABEL = re.compile(r"(?=.*\d)(?:[a-z][a-z0-9]+(?:[-.:][a-z0-9]+)*|ES\d+)")
_HOSTS = ("localhost:", ".0.0.1:", ".0.0.0:", " :", "`:", "(:")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in describing_statements(entry):
        sentence = statement.sentence
        for found in _NUMBER.finditer(sentence.text):
            span = Span(*found.span("figure")).moved(sentence.start)
            if is_stated(statement, span):
                figure = _number(statement, span, (found["unit"] or "").strip(" -").lower(), vocabulary)
                if not is_a_likeness(sentence.text, found.end("figure"), figure.technology):
                    yield figure
        for token, after in zip(sentence.tokens, (*sentence.keys[1:], ""), strict=False):
            if (number := spelt_number(token.key)) and is_stated(statement, span := sentence.span_of(token)):
                yield replace(_number(statement, span, after, vocabulary), text=str(number), may_be_a_version=False)
        yield from (each for each in _words(statement) if relies_on(statement, each.span))


def _number(statement: Statement, span: Span, unit: str, vocabulary: Vocabulary) -> Figure:
    line, text = line_of(statement), statement.entry.document.slice(span)
    before = line.within(Span(max(line.start, span.start - 120), span.start))
    # Without its backticks, the code that it is a part of is words too.
    lead = Prose(before.text.replace("`", " ").replace("@", " ").replace("-version", " version").removesuffix("v"))
    after = Prose(line.within(Span(span.end, span.end + 24)).text.replace("`", " ").removeprefix(".x"))
    keys = tuple(token.key for token in lead.tokens if token.kind is TokenKind.WORD)
    subject = keys[: len(keys) - WORDS["linking"].before(keys, len(keys))][-3:]
    unit = unit if unit_size(unit)[0] else ""
    is_port = line.text.endswith(_HOSTS, 0, span.start - line.start) or WORDS["ports"].within(lead.keys[-4:])
    words, topic = _stems_near(statement, span)
    is_a_standard = before.text.endswith("C++")
    words |= name_stems("port" if is_port else "cxx standard" if is_a_standard else "")
    quoted = _quoted_name(statement, span)
    is_dated = WORDS["dating"].before(subject, len(subject)) or WORDS["dating"].before(subject, len(subject) - 1)
    is_counted = after.keys[:1] and after.keys[0] in WORDS["counted"]
    may_be_a_version = not (unit or is_port or is_dated or is_counted or "," in text) and relies_on(statement, span)
    is_floor = (
        after.text.startswith("+")
        or GRAMMAR["words.floor"].at(after.keys, int(after.keys[:1] == ("(",))) > 0
        or GRAMMAR["words.floor"].within(lead.keys[-5:])
        or not {">=", "≥", "msrv"}.isdisjoint(lead.keys[-3:])
    )
    return Figure(
        **statement.at(span),
        text=text,
        words=words,
        topic=topic,
        names=frozenset([quoted]) if quoted else _names_near(line, span),
        paths=tuple(path for path, _ in files_in(line)),
        subject=subject,
        technology=_technology(lead, "." in text, vocabulary) if may_be_a_version and not is_a_standard else None,
        unit=unit,
        is_floor=is_floor,
        is_quoted=bool(quoted) and not is_port,
        may_be_a_version=may_be_a_version,
        may_be_ours=may_be_a_version and not is_floor and _may_be_ours(statement, keys, text),
    )


def _words(statement: Statement) -> Iterator[Figure]:
    """Values that are no numbers: `target = "es2019"`, "`target` is `es2019`", and a label with digits by itself."""
    sentence, line = statement.sentence, line_of(statement)
    tokens = (each for each in sentence.tokens if each.kind is TokenKind.CODE or not each.text.isalpha())
    spans = [sentence.inner_span(each) for each in tokens if each.kind is TokenKind.CODE or _LABEL.fullmatch(each.text)]
    for span in [sentence.span] if statement.passage.shape is Shape.CODE else spans:
        text, names = sentence.within(span).text, frozenset[str]()
        if setting := _SETTING.fullmatch(text):
            span, text = Span(*setting.span("figure")).moved(span.start), setting["figure"]
            names = frozenset([setting["name"].rpartition(".")[2]])
        elif _is_a_key(text) or _LABEL.fullmatch(text):
            index = line.index_at(span.start)
            link = WORDS["assignments"].before(line.keys, index)
            if link and index > link and line.tokens[index - link - 1].kind is TokenKind.CODE:
                names = frozenset([line.tokens[index - link - 1].text.rpartition(".")[2]])
        if names or _LABEL.fullmatch(text):
            words, topic = _stems_near(statement, span)
            is_quoted = not _LABEL.fullmatch(text)
            yield Figure(**statement.at(span), text=text, words=words, topic=topic, names=names, is_quoted=is_quoted)


def _stems_near(statement: Statement, span: Span) -> tuple[frozenset[str], frozenset[str]]:
    line, passage = line_of(statement), statement.passage
    index = line.index_at(span.start)
    near = [token.text for token in line.tokens[max(0, index - NEAR) : index + NEAR] if "/" not in token.text]
    near += [column_at(statement.passage, span), passage.label.text if passage.label else ""]
    far = _stems_of_line(line.text).union(*(name_stems(heading.text) for heading in passage.headings[-1:]))
    return frozenset().union(*map(name_stems, near)), far


@recent
def _stems_of_line(text: str) -> frozenset[str]:
    return frozenset().union(*(name_stems(token.text) for token in Prose(text).tokens))


def _quoted_name(statement: Statement, span: Span) -> str:
    """The key in `retries: 3` or `--retries 3`."""
    sentence = statement.sentence
    token = sentence.tokens[sentence.index_at(span.start)]
    if statement.passage.shape is Shape.CODE:
        before = sentence.text[: span.start - sentence.start]
        before = "" if REMARK.search(before) else before
    else:
        before = sentence.text[token.start : span.start - sentence.start] if token.kind is TokenKind.CODE else ""
    found = _LAST_NAME.search(before[-80:])
    return found[1] if found else ""


def _names_near(line: Prose, span: Span) -> frozenset[str]:
    """The nearest name on each side, unless another figure stands between."""
    index, names = line.index_at(span.start), set()
    for side in (line.tokens[max(0, index - NEAR) : index][::-1], line.tokens[index + 1 : index + NEAR]):
        for token in side:
            name = token.text.lstrip("-$").rpartition(".")[2]
            if token.text[:1].isdigit():
                break
            if _is_a_key(name) and (token.kind is TokenKind.CODE or "_" in name):
                names.add(name)
                break
    return frozenset(names)


def _is_a_key(text: str) -> bool:
    return text.replace("-", "_").isidentifier() and text[0] != "-"


def _technology(lead: Prose, is_dotted: bool, vocabulary: Vocabulary) -> Technology | None:
    """A whole number follows its name at once. One with dots is a version wherever it stands."""
    if "msrv" in lead.keys[-4:]:
        return vocabulary.named("rust")
    for mention in vocabulary.mentions(lead)[-1:]:
        between = [token.key for token in lead.tokens[mention.stop :] if token.kind is TokenKind.WORD]
        is_next = all(key in WORDS["linking"] for key in between)
        is_near = is_dotted and len(between) <= 4 and not any("." in key for key in between)
        if (is_next or is_near) and name_parts(mention.technology.name)[0] not in WORDS["versioned_standards"]:
            return mention.technology
    return None


def _may_be_ours(statement: Statement, before: tuple[str, ...], text: str) -> bool:
    """True if nothing but "current version" leads up to it. A note often numbers itself 1.0.0."""
    if statement.entry.note.role is not Role.STANDING or statement.passage.shape in (Shape.HEADING, Shape.CODE):
        return False
    placed = {at for name in ("version", "today", "linking") for cut in WORDS[name].spans(before) for at in range(*cut)}
    is_all = all(index in placed or key == "the" for index, key in enumerate(before))
    return is_all and WORDS["version"].within(before) and (text.strip("0.") != "1" or WORDS["today"].within(before))
