"""The text that an agent should read, for each kind of reader."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum, auto

from stilltrue.engine.check import check, require_usable
from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.rule_changes import rule_changes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.brief.ageing import Ageing
from stilltrue.features.brief.text import Brief, Line, filled
from stilltrue.features.checkpoint.content import name_text
from stilltrue.features.drafts import work
from stilltrue.features.drafts.clarity import is_numbered
from stilltrue.features.drafts.facts import DISPUTES, Fact, Topic, located
from stilltrue.features.drafts.ranking import masked, ranked
from stilltrue.features.drafts.sections import list_of, name_of, setting_of, subject_of, under
from stilltrue.features.drafts.trial import caveats, note_warnings
from stilltrue.features.drafts.wording import WORDS, gist
from stilltrue.features.plan.plans import plan_cost, window_of
from stilltrue.features.plan.text import file_lines
from stilltrue.language import rules
from stilltrue.notes.model import Entry, Kind, Note, Part, Role
from stilltrue.notes.words import bare_words
from stilltrue.text.masking import mask
from stilltrue.text.plurals import counted
from stilltrue.text.prose import Prose

__all__ = ["DEFAULT_TOKENS", "Audience", "Brief", "brief"]

DEFAULT_TOKENS = 2000
_TITLES = {
    Topic.ABOUT: "Project",
    Topic.STACK: "Stack",
    Topic.COMMAND: "Commands",
    Topic.LIMIT: "Limits",
    Topic.OUT_OF_SCOPE: "Out of scope",
    Topic.DECISION: "Decided",
    Topic.DESIGN: "How it works",
    Topic.STYLE: "Conventions",
    Topic.NAME: "Names",
    Topic.TRAP: "Watch out",
    Topic.STATE: "State",
    Topic.NEXT: "Next",
}
# Notes word these as facts, and until a review nothing shows that the code has kept to them.
_UNCHECKED = {
    Topic.LIMIT: " (what the notes require; the code may not keep to it)",
    Topic.DECISION: " (what was intended; the code may differ)",
    Topic.STYLE: " (what the notes ask for; the code may differ)",
}
_DISPUTED, _CHANGED = "Disputed, so ask first", "Files changed"
_RULE_CHANGES = "Changes to the rules, which only the user can approve"
_PROGRESS = (Topic.STATE, Topic.NEXT)
_FIRST = 12  # so many facts go before the disputes and the changed files
_STEP = re.compile(r"step \d", re.IGNORECASE)
_A_PROCEDURE = re.compile(
    r"\b(?:[Ff]ollow|[Rr]un|[Uu]se) the (?:\w+ ){0,3}(?:sequence|steps|procedure|checklist)\b(?! in|:)"
)
_FEW = 3
_READ = 4


class Audience(StrEnum):
    START = auto()
    COMPACTION = auto()
    WORKER = auto()
    JUDGE = auto()


def brief(
    snapshot: Snapshot,
    audience: Audience = Audience.START,
    tokens: int = DEFAULT_TOKENS,
    *,
    plan: str = "",
    chunk: int = 1,
    since: str | None = None,
    window: int | None = None,
    paths: Collection[str] | None = None,
    text: str = "",
    loaded: Callable[[Note], bool] = lambda note: False,
    size: int | None = None,
) -> Brief:
    """`plan` and `chunk` are for a worker. `since` is for a judge: the ref that the snapshot was taken with.

    `paths`, `text` and `loaded` are those of `ranked`. The reader of a pasted brief may have loaded nothing.
    `size` is a limit in bytes, for a reader that would cut a longer text off.
    """
    require_usable(snapshot)
    with_hints = check(snapshot).findings if audience is Audience.JUDGE else note_warnings(snapshot, Severity.HINT)
    findings = [finding for finding in with_hints if finding.severity.reaches(Severity.WARNING)]
    unread, followed = caveats(snapshot), work.active_plan(snapshot)
    first: list[Line] = []
    closing = ""
    if audience is Audience.WORKER:
        cost = plan_cost(snapshot, plan, window)
        part, count, followed = cost.chunk(chunk), len(cost.chunks), cost.plan
        opening = f"Do chunk {chunk} of {count} of {cost.plan.path}." if count > 1 else f"Carry out {cost.plan.path}."
        opening += f" Chunk {', '.join(map(str, part.after))} must be done first." if part.after else ""
        tasks = [work.task_text(task) for task in part.tasks]
        first = [Line("", opening), *_under("Files", file_lines(cost, part)), *_under("Tasks", tasks)]
        paths, text = [piece.path for piece in part.pieces], " ".join(tasks)
        closing = "Change only the files listed. " * bool(part.pieces)
        closing += "If the work needs more, or breaks a limit, stop and report. Do not re-read an unchanged file."
    elif audience is Audience.JUDGE:
        first = _for_a_judge(snapshot, findings, since)
    elif audience is Audience.COMPACTION:
        first = [
            Line("", "When you summarise this conversation, keep these word for word, with the user's latest request.")
        ]
        closing = "Keep what was decided since, and what was tried and failed. Drop tool output and file contents."
    ageing = Ageing(snapshot, with_hints)
    goal = work.goal(followed) if audience is Audience.WORKER or followed in ageing.at_work else ""
    facts = ranked(snapshot, findings, paths=paths, text=text, loaded=loaded, sieve=ageing)
    facts = [fact for fact in facts if not (fact.minor or fact.doubt) and _adds(fact, goal)]
    if audience in (Audience.WORKER, Audience.JUDGE):
        facts = [fact for fact in facts if fact.topic not in _PROGRESS]
    if audience is Audience.START:
        closing = _how_to_read(facts, window_of(snapshot, window), loaded)
    verdicts = CodeVerdicts.of(snapshot)
    unchecked = {fact.topic for fact in facts if fact.entry and not verdicts.standing(fact.entry)}
    titles = {topic: title + _UNCHECKED.get(topic, "") * (topic in unchecked) for topic, title in _TITLES.items()}
    lines = [_line(fact, titles[fact.topic]) for fact in _told_once(facts)]
    disputes = list(_under(_DISPUTED, _disputes(findings)))
    changed = _joined(snapshot.repo.change.paths) if audience in (Audience.COMPACTION, Audience.JUDGE) else []
    files = list(_under(_CHANGED, changed))
    lines[_FIRST:_FIRST] = [*disputes[:_FEW], *files[:_FEW]]
    lines = [
        *_under("", unread),
        *first,
        *_under("", [f"Goal: {goal}"] * bool(goal)),
        *lines,
        *disputes[_FEW:],
        *files[_FEW:],
    ]
    order = ("Files", "Tasks", _RULE_CHANGES, "Findings", *titles.values(), _DISPUTED, _CHANGED)
    return filled(lines, order, tokens, closing, size)._replace(caveats=unread)


def _adds(fact: Fact, goal: str) -> bool:
    """False for the goal over again, for a name that its own sentence gives, and for one that is a mere word."""
    if fact.topic is Topic.NAME and fact.entry:
        return fact.entry.passages[0].part is Part.NAMES and not re.fullmatch("[a-z]+", name_text(fact))
    return not (goal and goal in fact.text)


def _told_once(facts: Sequence[Fact]) -> Iterator[Fact]:
    """Without a review's finding that another fact has as its caveat."""
    asides = " ".join(fact.caveat for fact in facts)
    for fact in facts:
        found = fact.text.partition(" is out of date: ")[2].rstrip(".")
        if fact.entry or not found or found not in asides:
            yield fact


def _for_a_judge(snapshot: Snapshot, findings: Sequence[Finding], since: str | None) -> list[Line]:
    changed = set(snapshot.repo.change.paths)
    found = [each for each in findings if changed & {each.at.path, *(related.at.path for related in each.related)}]
    what = f"the change since {since}" if since else "the change in hand"
    opening = f"Judge {what} ({counted(len(changed), 'file')}) against the goal and the limits. "
    opening += f"The checks found {counted(len(found), 'fault')} in it; they do not cover every limit."
    return [
        Line("", opening),
        *_under(_RULE_CHANGES, map(located, rule_changes(snapshot, findings))),
        *_under("Findings", (f"{each.at} {each.rule}: {each.in_full}" for each in found)),
    ]


def _disputes(findings: Sequence[Finding]) -> Iterator[str]:
    """A reversal whose order is known is none: its newer side has won. Nor is a task's state worth a question."""
    disputes = (each for each in findings if each.rule in DISPUTES and each.rule != "status-conflict")
    return (located(each) for each in disputes if not any(related.newer for related in each.related))


def _line(fact: Fact, title: str) -> Line:
    """Within a title, what an agent loads by itself comes last, and steps stay in their order."""
    fact, entry = masked(fact), fact.entry
    text = name_text(fact) if fact.topic is Topic.NAME else fact.reasoned
    text += f" ({aside})" if entry and (aside := _aside(fact, entry)) else ""
    text += f" [{fact.caveat}]" * bool(fact.caveat)
    setting = fact.setting if text.startswith(f"{fact.setting}: ") else ""
    if entry and fact.topic is Topic.NEXT and _STEP.match(text):  # a step of what, only its heading says
        text = under(setting_of(entry, entry.passages[0]), text)
    text = text.removeprefix(f"{setting}: ").removesuffix(";")
    if entry and (subject := subject_of(entry.note)) and subject not in setting:
        setting = ": ".join(filter(None, [mask(subject, random_words=False), setting]))
    if entry and fact.topic is Topic.LIMIT and "task" in name_of(entry.note).lower().split():
        setting = ": ".join(filter(None, [f"For the task in {entry.note.path}", setting]))
    is_loaded = entry is not None and entry.note.rulebook and fact.topic not in (Topic.ABOUT, Topic.COMMAND)
    return Line(title, text, setting, (is_loaded,), entry.span.start if entry else 0)


def _aside(fact: Fact, entry: Entry) -> str:
    """What a reader of the note would have seen beside the words. Without its date, a logged job reads as one to do."""
    if entry.kind is Kind.DECISION and entry.id and entry.id.key[0]:
        return entry.id.text
    if entry.kind is Kind.DECISION and entry.date:
        said = Prose(fact.unset)
        is_a_title = entry.passages[1:] and gist(said.text) in gist(entry.title.text) and not rules.lays_down(said)
        if is_a_title or WORDS["work_verbs"].at(bare_words(said)):
            return f"logged {entry.date:%Y-%m-%d}"
    if fact.topic is Topic.OUT_OF_SCOPE and entry.note.role is Role.PLAN:
        return f"for {entry.note.path}"
    if fact.topic is Topic.DESIGN and fact.setting and not fact.is_a_list and is_numbered(entry):
        steps = list_of(entry)
        return f"{steps.index(entry) + 1} of {len(steps)}" if steps[1:] else ""
    return f"see {entry.note.path}" if _A_PROCEDURE.search(fact.text) else ""


def _how_to_read(facts: Sequence[Fact], window: int, loaded: Callable[[Note], bool]) -> str:
    """Names the notes that hold most of what matters, those on the present work first."""
    by_need = sorted(facts, key=lambda fact: fact.topic not in _PROGRESS)
    notes = dict.fromkeys(fact.entry.note for fact in by_need if fact.entry and not loaded(fact.entry.note))
    places = dict.fromkeys(_place(note) for note in notes if note.path.lower() != "readme.md")
    reading = f" The rest is in {', '.join(list(places)[:_READ])}." if places else ""
    budget = f"Budget: keep your working context under {window // 2:,} tokens."
    return f"{budget}{reading} Open only the lines that matter, and do not re-read an unchanged file."


def _place(note: Note) -> str:
    """A record that is a file of its own is one of many in its folder."""
    is_record = len(note.entries) == 1 and note.entries[0].kind is Kind.DECISION and "/" in note.path
    return note.path[: note.path.rindex("/") + 1] if is_record else note.path


def _under(title: str, texts: Iterable[str]) -> Iterator[Line]:
    return (Line(title, text) for text in texts)


def _joined(words: Sequence[str], size: int = 4) -> list[str]:
    return [", ".join(words[start : start + size]) for start in range(0, len(words), size)]
