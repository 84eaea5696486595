"""The grammar of a ban on something in code. Every word around the thing has to be understood, or nothing is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from stilltrue.claims.conventions import WORDS, Force
from stilltrue.claims.grammar import Statement, segment_start
from stilltrue.claims.plainness import is_survey
from stilltrue.claims.scope import Scope
from stilltrue.claims.scoping import is_path, scope_of
from stilltrue.claims.words import WORDS as GRAMMAR
from stilltrue.notes.model import Kind, Role
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.words import Phrases


@dataclass(frozen=True)
class Frame:
    """A clause, with the tokens `first` to `stop` that name what may be banned."""

    statement: Statement
    clause: Prose
    first: int
    stop: int

    @property
    def opening(self) -> Prose:
        start = segment_start(self.clause.keys, self.first)
        # In "Indent with tabs and never use `any`", the ban starts after the "and".
        joints = [
            i
            for i in range(start, self.first - 1)
            if self.clause.keys[i] == "and" and WORDS["negations"].at(self.clause.keys, i + 1)
        ]
        if WORDS["banned"].at(self.rest.keys) and self.clause.keys[self.first - 1] == "and":
            joints.append(self.first)
        return self.clause.between(max(joints, default=start), self.first)

    @property
    def rest(self) -> Prose:
        return self.clause.between(self.stop)

    @property
    def without_things(self) -> Prose:
        start, end = self.clause.tokens[self.first].start, self.clause.tokens[self.stop - 1].end
        return Prose(self.clause.text[:start] + " " * (end - start) + self.clause.text[end:], self.clause.start)


def forbidding(frame: Frame) -> Scope | None:
    """Where the frame's things are banned, if they are."""
    opening, rest = frame.opening, frame.rest
    if _is_for_tests_only(frame):
        return replace(placed(frame), except_tests=True, qualifiers=frozenset())
    if confined := _confinement(frame):
        return replace(placed(frame), paths=frame.statement.entry.note.globs, excepted=confined)
    predicate = WORDS["banned"].at(rest.keys)
    if not is_plain_tail(rest.between(predicate)):
        return None
    if not predicate and _is_passed_over(frame):
        return placed(frame)
    if opening.keys == ("not",):
        return None
    # "No `x`" under "Don't" still bans; "don't avoid `x`" does not.
    negations = len(list(_distinct(WORDS["negations"], opening.keys)))
    opens_item = (
        segment_start(frame.clause.keys, frame.first) == 0 or opening.start == frame.statement.passage.body.start
    )
    listed = frame.statement.forbids and opens_item and frame.clause.start <= frame.statement.passage.body.start
    banned = negations == 0 if predicate else negations == 1 or (negations == 0 and listed)
    opening = opening.between(1) if _importer(opening) else opening
    return (
        placed(frame) if banned and all_known(opening, WORDS["negations"], WORDS["verbs"], WORDS["subjects"]) else None
    )


def all_known(prose: Prose, *lists: Phrases) -> bool:
    """True if it holds nothing but phrases of the lists, paths, languages and pictures."""
    index, keys = 0, prose.keys
    while index < len(keys):
        token = prose.tokens[index]
        length = max(phrases.at(keys, index) for phrases in lists)
        is_decoration = token.kind is TokenKind.MARK and not token.text.isascii()
        if not (length or is_path(token) or is_decoration or GRAMMAR.which_exactly("languages", (token.key,))):
            return False
        index += length or 1
    return True


def is_plain_tail(rest: Prose) -> bool:
    """True if what follows in the same breath only says where, or nothing at all."""
    # A condition may go on after a remark in brackets.
    if rest.keys[:1] == ("(",) and ")" in rest.keys:
        rest = rest.between(rest.keys.index(")") + 1)
    # The comma of "`a`, not `b`, for reports" only closes the "not".
    if rest.keys[:2] == (",", "for"):
        rest = rest.between(1)
    keys = rest.keys
    ends = (*WORDS["tail_ends"].spans(keys), *GRAMMAR["exceptions"].spans(keys))
    stop = min((first for first, _ in ends), default=len(keys))
    stop = min(stop, keys.index(",")) if "," in keys else stop
    joint = next((i for i, key in enumerate(keys[:stop]) if key == "and" and WORDS["negations"].at(keys, i + 1)), stop)
    return all_known(rest.between(0, joint), WORDS["tails"])


def placed(frame: Frame) -> Scope:
    """The scope, with a path that is the clause's subject, and with exceptions that later sentences make."""
    own = frame.without_things
    scope = scope_of(frame.statement, own)
    opening = frame.opening
    subject = tuple(token.text for token in opening.tokens if is_path(token)) or _importer(opening)
    subject = subject or labelled_package(frame.statement)
    qualifiers = scope.qualifiers - {"new"}
    if WORDS["product_code"].within(own.keys):
        qualifiers |= {"production"}
    scope = replace(
        scope,
        paths=subject if subject and scope.paths == frame.statement.entry.note.globs else scope.paths,
        qualifiers=frozenset() if subject else qualifiers,
    )
    for sentence in _exceptions(frame.statement):
        paths = tuple(token.text for token in sentence.tokens if is_path(token) and token.text not in scope.paths)
        for_tests = GRAMMAR["qualifiers.test"].within(sentence.keys)
        scope = replace(
            scope,
            excepted=tuple(dict.fromkeys(scope.excepted + paths)),
            except_tests=scope.except_tests or for_tests,
            qualifiers=scope.qualifiers - {"test"} if for_tests else scope.qualifiers,
        )
    return scope


def has_unplaced_exception(frame: Frame, scope: Scope) -> bool:
    """True for "except where the router needs them", which no check can honour."""
    own = frame.clause.keys
    excepts = GRAMMAR["exceptions"].within(own) or any(_exceptions(frame.statement))
    is_placed = scope.excepted or scope.except_tests or (scope.paths and not GRAMMAR["exceptions"].within(own))
    return bool(excepts and not is_placed)


def force_of(frame: Frame, *, could_be_local: bool) -> Force:
    sentence, preferences = frame.statement.sentence, WORDS["preferences"]
    after = sentence.cut(frame.clause.span.end - sentence.start)  # "where possible" is a clause of its own
    if preferences.within(frame.clause.keys) or preferences.at(sentence.keys) or preferences.at(after.keys) > 1:
        return Force.PREFERRED
    if could_be_local and not is_general(frame.statement):
        return Force.VAGUE
    is_soft = is_survey(frame.statement.entry.note) or WORDS["softeners"].within(frame.clause.keys)
    return Force.SOFT if is_soft else Force.FIRM


def is_general(statement: Statement) -> bool:
    """False in the body of a log entry, and under a topic, where a rule may be about that subject alone."""
    entry = statement.entry
    if entry.kind is Kind.DECISION and entry.note.role is Role.LOG and len(entry.passages) > 1:
        return statement.in_title
    topic = statement.passage.label or next(statement.context, None)
    if topic is None or topic.start == entry.note.entries[0].title.start:
        return True
    words = bare_words(topic)
    is_itself_a_rule = WORDS["insisting"].within(words) or WORDS["negations"].within(words)
    return (
        is_itself_a_rule
        or WORDS["general_topics"].within(words)
        or any(GRAMMAR.which_exactly("languages", (word,)) for word in words)
    )


def _exceptions(statement: Statement) -> Iterator[Prose]:
    """The sentence itself and the next, where they allow something. "No exceptions" allows nothing."""
    sentences = statement.passage.prose.sentences
    for sentence in [each for each in sentences if each.span.end > statement.sentence.start][:2]:
        keys = sentence.keys
        found = (
            first for first, _ in WORDS["exceptions"].spans(keys) if keys[first - 1 : first] not in (("no",), ("bare",))
        )
        if (first := next(found, None)) is not None and not (keys[0] == "no" and keys[first] in ("is", "are")):
            yield sentence.between(segment_start(keys, first))


def labelled_package(statement: Statement) -> tuple[str, ...]:
    """The folder of the package that a row or an item is about: "`@shop/core`: no dependencies"."""
    label = statement.passage.label
    if label is None or len(label.tokens) != 1 or label.tokens[0].kind is not TokenKind.CODE:
        return ()
    if label.span.overlaps(statement.sentence.span) and WORDS["banned"].at(statement.sentence.keys, 1):
        return ()
    name = label.tokens[0].text
    return (name,) if is_path(label.tokens[0]) else (f"**/{name.rpartition('/')[2]}/",)


def _importer(opening: Prose) -> tuple[str, ...]:
    """The package of "`storage` never imports `api`", as the folder or the file that it is."""
    is_package = bool(opening) and opening.tokens[0].kind is TokenKind.CODE and WORDS["importing"].within(opening.keys)
    name = opening.tokens[0].text.replace(".", "/") if is_package else ""
    return (f"**/{name}/", f"**/{name}.*") if name else ()


def _is_passed_over(frame: Frame) -> bool:
    """ "Use `logging` instead of `print`", "`execFile`, not `exec`"."""
    keys = frame.clause.keys
    cue = frame.first - WORDS["passed_over"].before(keys, frame.first)
    choice = frame.clause.between(0, cue)
    if cue == frame.first or not choice or WORDS["negations"].within(choice.keys):
        return False
    if choice.tokens[0].kind is TokenKind.CODE and len(choice.tokens) <= 2:
        return keys[cue] != "over"
    start = segment_start(keys, cue - 1)
    return (
        bool(WORDS["choosing"].within(keys[start : start + 2]))
        and not WORDS["naming"].within(keys)
        and cue - start <= 6
        and "for" not in keys[start:cue]
    )


def _is_for_tests_only(frame: Frame) -> bool:
    keys = frame.rest.keys
    length = WORDS["confined"].at(keys)
    return bool(length) and not frame.opening and "only" in keys and GRAMMAR["qualifiers.test"].at(keys, length) > 0


def _confinement(frame: Frame) -> tuple[str, ...]:
    """The only places that may use it: "read `x` only in `a.ts`", "only `a.ts` may read `x`"."""
    opening, rest = frame.opening, frame.rest
    if not all_known(opening, WORDS["verbs"], WORDS["subjects"], WORDS["insisting"]):
        return ()
    if (length := WORDS["confined"].at(rest.keys)) and "only" in rest.keys:
        places = rest.between(length)
    elif opening.keys[:1] == ("only",):
        places = opening if any(map(is_path, opening.tokens)) else rest
    else:
        return ()
    is_plain = is_plain_tail(rest.between(length))
    return tuple(token.text for token in places.tokens if is_path(token)) if is_plain else ()


def _distinct(phrases: Phrases, keys: Sequence[str]) -> Iterator[int]:
    done = 0
    for first, stop in phrases.spans(keys):
        if first >= done:
            done = stop
            yield first
