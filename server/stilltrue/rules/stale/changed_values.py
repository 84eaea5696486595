"""Figures that a setting had when their line was written, and that it has no longer."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, lru_cache, partial

from stilltrue.claims.figures import Figure, name_parts, name_stems, unit_size
from stilltrue.claims.records import is_a_record
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Shape
from stilltrue.repo.assignments import Assignment, is_a_program
from stilltrue.repo.literals import literal
from stilltrue.rules.stale.changed_versions import is_a_version
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import witness
from stilltrue.rules.stale.settings import WORDS, Setting, Settings, table_stems
from stilltrue.text.edits import Edit
from stilltrue.text.languages import ENDINGS, NOT_PROGRAMS

MAX_NAMESAKES = 24
NAMED = 100  # the likeness of a setting that the note calls by its name
# By its name or its file, a value in lower case is a setting too.
_LASTING = re.compile(r"^(?:max|min|num)[A-Z_]|(?i:config|setting|constant|default)")
# Where a setting does not name its unit, it is in one of these.
_USUAL_UNITS = {"time": (0.001, 1), "size": (1,), "share": (100,), "scale": (1,)}


def changed_values(snapshot: Snapshot, figures: Iterable[Figure]) -> Iterator[Stale]:
    settings = Settings(snapshot)
    figures = (
        each for each in figures if not each.text[0].isdigit() or each.text.count(".") <= (each.technology is None)
    )
    suspected = [
        (figure, suspects, commit)
        for figure in figures
        if (suspects := settings.chosen(_key_of(figure), partial(_suspects, settings, figure)))
        if not is_a_record(figure) and (commit := witness(snapshot, figure))
    ]
    for figure, suspects, commit in suspected:
        found = _changed(settings, figure, suspects, commit)
        yield from (each for each in found if not is_a_version(snapshot, settings, figure))


def _key_of(figure: Figure) -> Hashable:
    """All that `_likeness` asks of a figure, which includes where it stands."""
    return "suspects", figure.gist, _is_no_setting(figure), _is_in_a_row(figure)


def _is_in_a_row(figure: Figure) -> bool:
    return bool(figure.entry.passage_at(figure.span).cells)


def _suspects(settings: Settings, figure: Figure) -> list[Setting]:
    words = _with_synonyms(figure.words) - _vague()
    cited = {each for path in figure.paths for each in settings.in_file(path)}
    near = cited.union(settings.with_any(words.union(*map(name_stems, figure.names))))
    is_a_number = figure.text[0].isdigit()
    alike = (each for each in near if each.given.value[0].isdigit() == is_a_number)
    likeness = {each: score for each in alike if (score := _likeness(figure, words, each, each in cited))}
    # A namesake that still has the figure may be what the note means, unless the words fit another far better.
    bar = max((score + 1 for each, score in likeness.items() if _scale(figure, each.given)), default=0)
    suspects = sorted((each for each in likeness if likeness[each] > bar), key=lambda each: (-likeness[each], each))
    return suspects[:MAX_NAMESAKES]


def _changed(settings: Settings, figure: Figure, suspects: list[Setting], commit: str) -> Iterator[Stale]:
    earlier = settings.earlier(suspects, commit)
    changed = [(each, new) for each, old in earlier if (new := _today(figure, old, each.given))]
    if not changed or re.search(rf"(?<![\w.]){re.escape(changed[0][1])}(?![\d-]|\.\d)", figure.sentence.text):
        return  # the note knows
    setting, new = changed[0]
    if at := settings.location(setting):
        yield Stale(
            figure,
            f"{setting.given.name} = {figure.text}",
            f"`{setting.given.name}`: {figure.text} here, but now {at.text} in {at.file_name}.",
            evidence=(Related(at, "The value today."),),
            update=Edit(figure.entry.document, figure.span, new) if all(new == each for _, each in changed) else None,
            title=f"Change to {new}",
            is_loose=not _is_named(figure, setting) or figure.entry.passage_at(figure.span).shape is Shape.CODE,
        )


def _is_named(figure: Figure, setting: Setting) -> bool:
    return name_parts(setting.given.name.rpartition(".")[2]) in map(name_parts, figure.names)


def _likeness(figure: Figure, words: frozenset[str], setting: Setting, is_cited: bool) -> int:
    """0 if the words are too few to rule out chance. A small number needs more of them."""
    given, is_program = setting.given, is_a_program(setting.path)
    if not setting.path.startswith(figure.entry.note.folder) and "/" in setting.path and not is_cited:
        return 0
    if figure.is_floor and "dependencies" in "".join(given.parents).lower():
        return 0
    if figure.names and _is_named(figure, setting) and (is_cited or _telling_stems(given.name)):
        # In a program `timeout=5` is one call's argument.
        return NAMED * (is_cited or not is_program or len(name_parts(given.name)) > 1 or not given.name.islower())
    if figure.is_quoted or figure.technology or figure.text in ("0", "1") or _is_no_setting(figure):
        return 0
    own = _telling_stems(given.name)
    shared, in_table = own & words | own & figure.topic, not (table_stems(setting) & words) <= own
    is_lasting = not is_program or _is_lasting(given.name, setting.path)
    is_whole = bool(own & words) and shared == own
    is_half = bool(own & words) and len(shared) * 2 >= len(own)
    if figure.is_in_a_story:
        fits = is_whole and own <= words and (given.name.isupper() or not is_program) and len(figure.text) > 1
    elif len(figure.text) == 1:
        is_a_setting = is_lasting and not given.name.istitle()  # `Bass = 3` numbers a member of an enum
        fits = (is_whole and (is_a_setting or len(own) > 1)) or (is_half and (in_table or is_cited))
    else:
        is_rare = len(figure.text.strip("0.,")) > 1 or "port" in shared
        # A row that names another key of the table is about that one.
        is_placed = (is_cited or in_table) and (bool(shared) or not _is_in_a_row(figure))
        fits = is_placed or (is_half and (is_lasting or is_rare or len(shared) > 1))
    return fits * (len(shared) + is_whole + in_table + is_cited)


def _is_no_setting(figure: Figure) -> bool:
    """True in the remarks of sample code, and for a label that opens its line, which then describes it."""
    passage = figure.entry.passage_at(figure.span)
    if passage.shape is Shape.CODE:
        return passage.language in ENDINGS.keys() - NOT_PROGRAMS or is_a_program(f"sample.{passage.language}")
    return not figure.text[0].isdigit() and passage.prose.index_at(figure.span.start) == 0


@lru_cache(maxsize=16384)
def _is_lasting(name: str, path: str) -> bool:
    return not name[0].islower() or bool(_LASTING.search(f"{name} {path}"))


@lru_cache(maxsize=16384)
def _telling_stems(name: str) -> frozenset[str]:
    return (
        frozenset(stem for part in name_parts(name) if not unit_size(part)[0] for stem in name_stems(part)) - _vague()
    )


def _with_synonyms(words: frozenset[str]) -> frozenset[str]:
    groups = map(name_stems, WORDS["alike"])
    return words.union(*(group for group in groups if group & words))


def _scale(figure: Figure, given: Assignment) -> float:
    """What the figure is multiplied by to give the setting's value. 0 if the two differ."""
    said, value = literal(figure.text), literal(given.value)
    if not (isinstance(said, float) and isinstance(value, float)):
        return float(figure.text.lower() == given.value.lower())
    dimension, size = unit_size(figure.unit)
    own = [unit_size(part) for part in (*name_parts(given.name)[-1:], *name_parts(given.unit))]
    named = [each for kind, each in own if kind and kind == dimension]
    scales = [size / each for each in named or _USUAL_UNITS.get(dimension, ())] + ([] if named else [1.0])
    if dimension == "size":
        scales += [1000 ** round(math.log(each, 1024)) for each in scales]
    return next((each for each in scales if math.isclose(said * each, value)), 0)


def _today(figure: Figure, old: Assignment, new: Assignment) -> str:
    """Today's value in the note's own unit and spelling. Empty unless the old one was the figure."""
    scale, value = _scale(figure, old), literal(new.value)
    is_its_patch = "." in figure.text and new.value.startswith(f"{figure.text}.")  # 1.26.2 is a 1.26
    if not scale or _scale(figure, new) or is_its_patch:
        return ""
    if not isinstance(value, float):
        return new.value
    separator = next((mark for mark in ",_" if mark in figure.text), "")
    return f"{value / scale:{separator}.12g}"


@cache
def _vague() -> frozenset[str]:
    return name_stems(" ".join(WORDS["vague"]))
