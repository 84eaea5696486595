"""The entries that a turn's work may have made false, where no rule can prove it.

Naming a file that changed is not enough: most such entries still hold. An entry is suspect if the change took away
words that it shares with the code, if it lists things that now have one more, or if its verdict rested on that code.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stilltrue.claims.scope import is_test
from stilltrue.engine.code_verdicts import HOLDS, CodeVerdicts, anchors_of
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.sayings import LOOKS_LIKE_CODE, NAME, NUMBER, Saying, Sayings
from stilltrue.features.advice.terms import terms_in
from stilltrue.features.advice.turns import Rewrite
from stilltrue.notes.model import Entry, Reach, Role
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.repo.code.authorship import is_own_text, may_hold_names
from stilltrue.repo.code.blanking import blank
from stilltrue.repo.code.units import bare
from stilltrue.store.records import Record
from stilltrue.text.document import LINE_END, Document, Location
from stilltrue.text.masking import mask

_MOST_FILES = 150
_LONGEST_DEFINITION = 120  # lines
_LONGEST_HUNK = 30
_FEW_LINES = 8
_MOST_OF_A_LIST = 0.7
# How sure each sign is, so that the surest are told.
_ANCHOR, _GONE, _FIGURE, _LIST, _DEFINITION, _WORDS = 5, 4, 3, 2, 1, 0
_LITERAL = re.compile(r"""(?i)"[^"\n]{0,40}"|'[^'\n]{0,40}'|\b(?:true|false|not|and|or)\b""")


class Suspect(NamedTuple):
    weight: int
    entry: Entry
    words: Location
    why: str  # what became of the code, with its place


def suspects(snapshot: Snapshot, rewrites: Sequence[Rewrite]) -> list[Suspect]:
    """One for each entry, the surest first. None whose verdict was given on the code as it is now."""
    codebase, verdicts = Codebase(snapshot), CodeVerdicts(snapshot)
    written = set(codebase.written)
    code = [
        each
        for each in rewrites
        if (each.path in written and each.now and is_own_text(each.now.text)) or (each.before and not each.now)
        if may_hold_names(each.path) and not is_test(each.path)
    ]
    work = _Work(snapshot, [_File(each) for each in code[:_MOST_FILES]])
    found: dict[Entry, Suspect] = {}
    for each in sorted([*_unanchored(snapshot, verdicts, rewrites), *work.suspects()], key=_rank):
        found.setdefault(each.entry, each)
    fresh = {(each.path, verdicts.anchors.of_file(each.now)) for each in rewrites if each.now and verdicts.files.all}

    def is_judged(entry: Entry) -> bool:
        anchors = (each for record in verdicts.standing(entry) for each in anchors_of(record))
        return any((str(each.get("path")), str(each.get("file"))) in fresh for each in anchors)

    return [each for each in found.values() if not is_judged(each.entry)]


def _rank(suspect: Suspect) -> tuple[bool, int]:
    return suspect.entry.note.reach is Reach.GUIDE, -suspect.weight


def _unanchored(snapshot: Snapshot, verdicts: CodeVerdicts, rewrites: Sequence[Rewrite]) -> Iterator[Suspect]:
    for entry in snapshot.ledger.live if verdicts.files.all else ():
        held = [
            each for record in verdicts.records_of(entry) if record["verdict"] == HOLDS for each in anchors_of(record)
        ]
        touched = [(anchor, each) for anchor in held for each in rewrites if _touches(each, anchor)]
        lapsed = verdicts.lapsed_anchors(entry) if touched and not verdicts.standing(entry) else []
        for anchor, rewrite in (each for each in touched if each[0] in lapsed):
            place = f"{rewrite.path}:{anchor['line']}" if "line" in anchor and rewrite.now else rewrite.path
            sorting = verdicts.sorting(entry)
            words = sorting.says if sorting else entry.location
            yield Suspect(_ANCHOR, entry, words, f"it was verified on {place}, which has changed")


def _touches(rewrite: Rewrite, anchor: Record) -> bool:
    match anchor:
        case {"search": str(text)}:
            then, now = (bool(each and text.lower() in each.text.lower()) for each in (rewrite.before, rewrite.now))
            return then != now
        case {"list": str(folder)}:
            return not (rewrite.before and rewrite.now) and rewrite.path.startswith(folder)
    return anchor.get("path") == rewrite.path


class _Hunk(NamedTuple):
    old: str  # without comments
    new: str
    lines: range  # the old ones
    place: str


class _File:
    def __init__(self, rewrite: Rewrite) -> None:
        self.rewrite, self.path = rewrite, rewrite.path
        self.old, self.new = map(_code_lines, (rewrite.before, rewrite.now))
        self.text = "\n".join(self.new)

    @cached_property
    def hunks(self) -> list[_Hunk]:
        """Those that change more than layout and comments."""
        found = []
        for went, came in self.rewrite.hunks:
            old, new = "\n".join(self.old[went.start : went.stop]), "\n".join(self.new[came.start : came.stop])
            place = f"{self.path}:{min(came.start + 1, len(self.new))}" if self.new else self.path
            found += [_Hunk(old, new, went, place)] * (bare(old) != bare(new))
        return found

    @cached_property
    def names(self) -> set[str]:
        return set(NAME.findall(self.text))

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_in(self.text)

    def lost_names(self) -> Iterator[tuple[str, str]]:
        """Each with its place. A word such as GitHub counts only where the program used it as a name."""
        source = Source.of(self.rewrite.before) if self.rewrite.before else None
        for hunk in self.hunks:
            for name in sorted(set(NAME.findall(hunk.old)) - self.names):
                is_a_word = name.isalpha() and name[0].isupper() and not (source and name in source.bare)
                if ("-" in name or LOOKS_LIKE_CODE.search(name)) and not is_a_word:
                    yield name, hunk.place

    def definitions_around(self, hunk: _Hunk) -> Iterator[tuple[str, str]]:
        """The name of each short one that the hunk rewrote, with its code today."""
        before, now = self.rewrite.before, self.rewrite.now
        for each in _definitions(before):
            assert before and now
            first, last = before.line_of(each.whole.start) - 1, before.line_of(each.whole.end) - 1
            if first < hunk.lines.stop and hunk.lines.start <= last < first + _LONGEST_DEFINITION:
                today = "\n".join(now.slice(other.whole) for other in _definitions(now) if other.name == each.name)
                yield from [(each.name, today)] * bool(today)


class _Work:
    def __init__(self, snapshot: Snapshot, files: Sequence[_File]) -> None:
        self._snapshot, self._files, self._sayings = snapshot, files, Sayings.of(snapshot)
        # What one file lost and another gained has only moved.
        added = "\n".join(hunk.new for file in files for hunk in file.hunks)
        self._added_names, self._added_terms = set(NAME.findall(added)), terms_in(added)
        self._added_values = _values(added)

    def suspects(self) -> Iterator[Suspect]:
        yield from self._gone_names()
        for file in self._files:
            if not file.rewrite.before:
                yield from self._lists_of_files(file.path)
            elif not file.rewrite.now:
                yield from self._gone_file(file.path)
            else:
                yield from self._lists_of_members(file)
                for hunk in (each for each in file.hunks if each.old.strip()):
                    yield from self._rewritten_definitions(file, hunk)
                    yield from self._rewritten_lines(file, hunk)

    def _gone_names(self) -> Iterator[Suspect]:
        listing, lost = self._snapshot.tree.listing, list[tuple[str, Saying, str]]()
        for file in self._files:
            for name, place in file.lost_names():
                for saying in (each for each in self._sayings.by_name.holding([name]) if name in each.names):
                    is_a_file = any(name in each and listing.named(each) for each in saying.file_names)
                    if is_a_file or not saying.relies_on(name):
                        continue
                    if file.rewrite.now and saying.names_file(file.path):
                        yield _suspect(_GONE, saying, f"`{name}` has left {place}")
                    elif name not in self._added_names:
                        lost.append((name, saying, place))
        absent = self._snapshot.absent_names({name for name, _, _ in lost}, test_data=False) if lost else ()
        for name, saying, place in lost:
            if name in absent:
                yield _suspect(_GONE, saying, f"the last `{name}` in the code was removed from {place}")

    def _gone_file(self, path: str) -> Iterator[Suspect]:
        listing = self._snapshot.tree.listing
        for saying in self._sayings.by_name.holding([posixpath.basename(path)]):
            if any(f"/{path}".endswith(f"/{each}") and not listing.ending_with(each) for each in saying.files):
                yield _suspect(_GONE, saying, f"{path} is gone")

    def _rewritten_definitions(self, file: _File, hunk: _Hunk) -> Iterator[Suspect]:
        weight = self._sayings.by_term.weight
        for name, today in file.definitions_around(hunk):
            for saying in (each for each in self._sayings.by_name.holding([name]) if each.is_about(name, file.path)):
                said = saying.terms - terms_in(name)
                shared = said & terms_in(hunk.old)
                lost = shared - terms_in(today) - self._added_terms
                exact = (saying.names | saying.figures) & ({*NAME.findall(hunk.old)} | _values(hunk.old))
                exact -= {*NAME.findall(today), *_values(today), *self._added_names}
                # Whatever is said of a definition of a few lines is said of the lines that changed.
                is_its_core = today.count("\n") < _FEW_LINES and len(said) > 1
                if (
                    exact
                    or (lost and weight(lost) >= 0.15 * weight(said))
                    or (_is_revalued(hunk) and (shared or is_its_core))
                    or (is_its_core and name in saying.text.split()[0] and not terms_in(hunk.old) <= self._added_terms)
                ):
                    yield _suspect(_DEFINITION, saying, f"`{name}` was rewritten at {hunk.place}")

    def _rewritten_lines(self, file: _File, hunk: _Hunk) -> Iterator[Suspect]:
        weight, old = self._sayings.by_term.weight, terms_in(hunk.old)
        lost = old - file.terms - self._added_terms
        figures = _values(hunk.old) - self._added_values if _is_revalued(hunk) else set()
        for saying in self._sayings.by_term.holding(old if figures else lost):
            shared, is_named = saying.terms & old, saying.names_file(file.path)
            share = weight(shared) / weight(saying.terms)
            # A line of a code block is an example, which any code of its kind is like.
            is_alike = len(shared) > 2 and share >= 0.65 and not saying.in_block and len(hunk.lines) <= _LONGEST_HUNK
            has_lost_much = weight(shared & lost) >= max(0.6, 0.2 * weight(saying.terms))
            if figure := min(figures & saying.figures, default=""):
                if is_named or (len(shared) > 1 and share >= 0.35):
                    yield _suspect(_FIGURE, saying, f"{hunk.place} no longer has {figure}")
            elif (is_named and has_lost_much) or (is_alike and len(shared & lost) > 1):
                yield _suspect(_WORDS, saying, f"{hunk.place} was rewritten")

    def _lists_of_files(self, path: str) -> Iterator[Suspect]:
        folder, name = posixpath.split(path)
        new = {each.path for each in self._files if not each.rewrite.before}
        beside = (each for each in self._snapshot.tree.listing.files - new if posixpath.dirname(each) == folder)
        alike = (each for each in beside if posixpath.splitext(each)[1] == posixpath.splitext(name)[1])
        others = {posixpath.basename(each) for each in alike if not is_test(each) and "/__" not in each}
        for saying in self._listing(others, name, least=3):
            yield _suspect(_LIST, saying, f"this list lacks the new {path}")

    def _lists_of_members(self, file: _File) -> Iterator[Suspect]:
        old = set(NAME.findall("\n".join(file.old)))
        added = {line for _, came in file.rewrite.hunks for line in came}
        for block in (each for each in _blocks(file.new) if not added.isdisjoint(each)):
            names = {line: NAME.findall(file.new[line]) for line in block}
            counts = Counter(name for each in names.values() for name in set(each))
            keys = {next((name for name in names[line] if counts[name] == 1), ""): line for line in block}
            for key in (each for each in keys if each[:1].isalpha() and each not in old):
                for saying in self._listing(old.intersection(keys), key, least=4):
                    yield _suspect(_LIST, saying, f"this list lacks `{key}`, new at {file.path}:{keys[key] + 1}")

    def _listing(self, members: Collection[str], new: str, least: int) -> Iterator[Saying]:
        """The first saying of each section that gives most of the members. One that gives all alone may give three."""
        sections: dict[object, list[Saying]] = {}
        for saying in self._sayings.by_name.holding(members) if len(members) >= 3 else ():
            sections.setdefault(saying.section, []).append(saying)
        for sayings in sections.values():
            named = {name for each in sayings for name in each.names | each.file_names if name in members}
            is_whole = any(each.names == named for each in sayings) and len(named) == len(members)
            entry = sayings[0].entry
            is_a_list = is_whole or len(named) >= max(least, _MOST_OF_A_LIST * len(members))
            if is_a_list and entry.note.role is not Role.LOG and new not in entry.document.text:
                yield min(sayings, key=lambda each: each.at.span)


def _suspect(weight: int, saying: Saying, why: str) -> Suspect:
    return Suspect(weight, saying.entry, saying.at, mask(why, random_words=False))


def _values(text: str) -> set[str]:
    return set(NUMBER.findall(text))


def _is_revalued(hunk: _Hunk) -> bool:
    """True if the lines keep their shape and their names, so that a value or a sign is what changed."""
    old, new = (NAME.findall(_LITERAL.sub("", each)) for each in (hunk.old, hunk.new))
    return len(hunk.lines) <= 3 and bool(hunk.new.strip()) and old == new


def _code_lines(document: Document | None) -> list[str]:
    source = Source.of(document) if document else None
    return LINE_END.split(blank(document.text, source.comments if source else ())) if document else []


def _definitions(document: Document | None) -> Iterable[Definition]:
    source = Source.of(document) if document else None
    return (
        each for each in (source.definitions if source else ()) if not each.local and each.kind is not SymbolKind.FIELD
    )


def _blocks(lines: Sequence[str]) -> Iterable[list[int]]:
    """The lines that stand at one depth under one line, as members, keys and cases do."""
    blocks: dict[tuple[int, int], list[int]] = {}
    above = [(-1, -1)]
    for number, line in enumerate(lines):
        if NAME.search(line):
            depth = len(line) - len(line.lstrip())
            while above[-1][1] >= depth:
                above.pop()
            blocks.setdefault((above[-1][0], depth), []).append(number)
            above.append((number, depth))
    return blocks.values()
