"""What the session in hand says of the work. A transcript is private: each fact is masked, and only ever offered."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import dropwhile, pairwise
from typing import NamedTuple

from stilltrue.claims.chat import LOOKED_AT, decision_in, sentences_of, without_lead_in
from stilltrue.claims.lexicon import Lexicon
from stilltrue.claims.words import WORDS as CLAIM_WORDS
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.clarity import is_an_order
from stilltrue.features.drafts.wording import WORDS, gist, note_line, sentence
from stilltrue.features.meter.commands import working_words
from stilltrue.features.meter.words import content_words
from stilltrue.language import rules
from stilltrue.language.clause import Modality, Role
from stilltrue.language.reader import read
from stilltrue.notes.model import Progress
from stilltrue.text.masking import mask
from stilltrue.text.prose import Prose
from stilltrue.transcripts.events import Action, Event, Outcome, Prompt, Reply, Rewind, Task, ToolUse

_MESSAGE = 500  # characters, filled with whole sentences
_LATER_REQUESTS, _REPORTS = 3, 2
_REQUEST_WORDS = 3  # with fewer, a prompt only nudges: "go on", "yes, do that"
_LONGEST_LINE = 240
_EXIT_CODE = re.compile(r"exit(?:ed with)? code:? (-?\d+)", re.IGNORECASE)
_COMPLAINTS = (r"^FAILED ", r"\w(?:Error|Exception)\b.*\w|\berror\b.*:|^panic", r"\bFAIL|\b(?:failed|not found)\b")
_SIGN_OFF_WORDS = 8
_QUESTION = re.compile(r"(?i)(?:what|where|which|who|how does|how is)\b[^.?]*\?")
_ADDRESS = re.compile(r"(?:\S+ ){1,5}(?:is|are)(?: at| on)?:? (?:\S+://\S+|\S*\[secret\]\S*)")
_BOUND = re.compile(r"(?i)(?:at (?:most|least)|no (?:more|less|fewer|longer) than|up to|max(?:imum)?(?: of)?) \d")
# "Drop Redis, keep it in memory" takes a choice back. By itself, "Drop Redis" is the work.
_TAKEN_BACK = re.compile(r"(?i)(?:drop|forget|ditch) (?!it|that|this)[^\s,;]+[,;] (?!then|and)\w")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class About(StrEnum):
    REQUEST = auto()  # the first, and then the latest few
    TASKS = auto()
    DECISIONS = auto()  # and limits, where no note has them
    FILES = auto()
    FAILURE = auto()  # the last command that failed and has not passed since
    REPLY = auto()  # how the agent ended its last turns


class SessionFact(NamedTuple):
    about: About
    text: str  # one line; of a file, its path
    progress: Progress | None = None  # of a task
    is_limit: bool = False  # a decision that says what must or must not be done

    @property
    def label(self) -> str:
        """What it is, for whoever is asked to approve it."""
        if self.progress:
            return f"{self.progress} task"
        return "limit" if self.is_limit else self.about.removesuffix("s")


class Offer(NamedTuple):
    source: str = ""  # "Claude Code, 5 min ago"
    facts: Sequence[SessionFact] = ()  # by kind, and in the order in which they were said


@dataclass
class _Turn:
    prompt: str = ""
    reply: str = ""  # only one that no work follows
    uses: list[ToolUse] = field(default_factory=list)


def session_facts(snapshot: Snapshot) -> Offer:
    """Of the session that the meter follows. Nothing if there is none."""
    # The language server's first check does not wait for the meter to load.
    from stilltrue.features.meter.basis import MeterBasis
    from stilltrue.features.meter.meters import Meter
    from stilltrue.features.meter.wording import age

    basis = MeterBasis(snapshot)
    session = Meter(basis, skim_above=0).session
    if session is None:
        return Offer()
    turns, lexicon = _turns(session.history()), snapshot.vocabulary.lexicon
    uses = [use for turn in turns for use in turn.uses]
    prompts = [_sentences(turn.prompt) for turn in turns if not turn.prompt.startswith("/")]
    settled = {said.text: kept for prompt in prompts for said in prompt if (kept := _settled(said, lexicon))}
    # A house rule that the user repeats is no new decision, but it still bounds this work.
    repeated = {said.text for said in settled.values() if basis.is_recorded(said.text, in_a_rulebook=True)}
    apart = {text for text, said in settled.items() if said.text not in repeated or _binds(said)}
    standing = [
        said
        for said in _standing(list(settled.values()), lexicon)
        if not basis.is_recorded(said.text) or (said.text in repeated and _binds(said))
    ]
    answers = dict(_answers(turns, apart))
    edited = dict.fromkeys(use.target for use in uses if use.changed_a_file)
    tasks = _task_list(uses)
    while turns[1:] and not turns[-1].uses and any(map(_signs_off, _sentences(turns[-1].prompt))):
        turns.pop()  # the answer to it says nothing of the work
    # Without a task list, only the agent's own reports say what is done.
    reports = [] if tasks else [turn for turn in turns[:-1] if any(use.changed_a_file for use in turn.uses)][-_REPORTS:]
    facts = [
        *(SessionFact(About.REQUEST, text) for text in _requests(prompts, apart | answers.keys())),
        *(SessionFact(About.TASKS, note_line(mask(task.text)), task.progress) for task in tasks),
        *(SessionFact(About.DECISIONS, _capital(said.text), is_limit=_binds(said)) for said in standing),
        *(SessionFact(About.DECISIONS, text, is_limit=True) for text in answers.values()),
        # What git ignores, or what lies outside the project, is not for a shared file to name.
        *(SessionFact(About.FILES, path) for path in edited if path in snapshot.tree.listing.files),
        SessionFact(About.FAILURE, _last_failure(uses).replace(f"{snapshot.tree.root}/", "")),
        *(SessionFact(About.REPLY, _opening(_sentences(turn.reply))) for turn in [*reports, turns[-1]]),
    ]
    source = f"{session.title}, {age(session.as_of, snapshot.now)}"
    return Offer(source, list(dict.fromkeys(fact for fact in facts if gist(fact.text))))


def _turns(events: Iterable[Event]) -> list[_Turn]:
    """Without the turns that were taken back, and without the bulk of a transcript: files' texts and most output."""
    turns = [_Turn()]
    for event in events:
        if isinstance(event, Prompt):
            turns.append(_Turn(event.text[: 2 * LOOKED_AT]))
        elif isinstance(event, Rewind):
            del turns[max(1, len(turns) - event.turns) :]
        elif isinstance(event, Reply):
            turns[-1].reply = event.text[: 2 * LOOKED_AT]
        elif isinstance(event, ToolUse) and (event.is_edit or event.tasks or event.action is Action.RUN):
            # Some clients tell how a command ended only in its output.
            if event.outcome is Outcome.UNKNOWN and event.action is Action.RUN and event.output:
                code = _EXIT_CODE.search(event.output[-200:])
                event.outcome = Outcome.FAILED if code and int(code[1]) else Outcome.OK
            event.old = event.new = ""
            event.output = _complaint(event.output) if event.outcome is Outcome.FAILED else ""
            turns[-1].uses.append(event)
            turns[-1].reply = turns[-1].reply if event.tasks else ""
    return turns


def _sentences(message: str) -> list[Prose]:
    # Masked as a whole, because a secret may run across what looks like the end of a sentence.
    return list(sentences_of(mask(message), 2 * _MESSAGE))


def _opening(sentences: Iterable[Prose]) -> str:
    text = ""
    for said in sentences:
        if text and len(text) + len(said.text) > _MESSAGE:
            break
        text += f" {sentence(said.text)}"
    return note_line(text)


def _capital(text: str) -> str:
    """For a sentence that has lost its lead-in. "npm" and "iOS" are names, and stay as they are."""
    opens_with_a_word = read(Prose(text))[0].verb or _TAKEN_BACK.match(text)
    return note_line(text[0].upper() + text[1:] if opens_with_a_word and text.split()[0].islower() else text)


def _requests(prompts: Sequence[Sequence[Prose]], apart: Set[str]) -> list[str]:
    """Without the decisions that are offered `apart`. The opening sentence of all stays, whatever it is."""
    asked: list[str] = []
    for prompt in prompts:
        kept = [said for said in prompt if said.text not in apart or (not asked and said is prompt[0])]
        kept = [said for said in kept if not (asked and (_signs_off(said) or _only_gives_an_address(said)))]
        kept = list(dropwhile(lambda said: len(said.text.split()) < 2 and said.text.isascii(), kept))  # "Yes.", "Nice."
        text = _opening(kept)
        # "Read HANDOFF.md and carry on" says nothing of the work.
        if len(content_words(Prose(text))) >= _REQUEST_WORDS * (1 + ("handoff" in text.lower())):
            asked.append(text)
    asked = list(dropwhile(_QUESTION.fullmatch, asked)) or asked  # which was answered before the work began
    return asked[:1] + asked[1:][-_LATER_REQUESTS:]


def _answers(turns: Sequence[_Turn], apart: Set[str]) -> Iterator[tuple[str, str]]:
    """Each sentence that picks one of the choices that the agent had just offered, and then both together."""
    for before, turn in pairwise(turns):
        question, answer = _sentences(before.reply)[-1:], _sentences(turn.prompt)[:1]
        if question and answer and question[0].text.endswith("?") and "or" in question[0].keys:
            picks = content_words(answer[0]) & content_words(question[0])
            if picks and answer[0].text not in apart and not (answer[0].text.endswith("?") or is_an_order(answer[0])):
                yield answer[0].text, note_line(f"{sentence(answer[0].text)} (In answer to: {question[0].text})")


def _only_gives_an_address(said: Prose) -> bool:
    """ "The server is at https://…" serves the session, and asks for nothing."""
    return _ADDRESS.fullmatch(said.text) is not None and not is_an_order(said)


def _signs_off(said: Prose) -> bool:
    return len(said.text.split()) <= _SIGN_OFF_WORDS and WORDS["sign_offs"].within(said.keys)


def _settled(said: Prose, lexicon: Lexicon) -> Prose | None:
    if decided := decision_in(said, lexicon):
        return decided
    said = without_lead_in(said)
    is_lasting = not (said.text.endswith(("?", ":")) or CLAIM_WORDS["for_once"].within(said.keys))
    return said if is_lasting and content_words(said) and (_binds(said) or _chooses(said)) else None


def _binds(said: Prose) -> bool:
    """An order in a chat is mostly the work itself, and a "no" a complaint. These bound the work."""
    clauses, opening = read(said), said.keys[:2]
    if not clauses or "i" in opening:
        return False
    if _BOUND.match(said.text) or _TAKEN_BACK.match(said.text):
        return True
    first = clauses[0]
    if first.verb is None:
        return rules.forbids(said) and "," not in said.keys and len(content_words(said)) > 1  # "No new dependencies"
    is_narrow = first.modality is Modality.ORDER and (first.lemma in ("keep", "leave") or "only" in opening)
    has_object = any(not each.is_everybody for each in first.phrases)
    return "must" in said.keys or (has_object and (rules.forbids(said) or is_narrow))


def _chooses(said: Prose) -> bool:
    """ "Let's use X" and "do it by X, not Y", whether or not X is known."""
    return any(
        (each.is_the_speakers and each.lemma == "use" and not any(each.having(Role.AIM)))
        or (each.modality is Modality.ORDER and any(each.having(Role.PASSED_OVER)))
        for each in read(said)[:1]
        if each.holds
    )


def _standing(decisions: Sequence[Prose], lexicon: Lexicon) -> Iterator[Prose]:
    """Without those that a later one takes back, by turning its choice round or by choosing a rival."""
    stances = [
        {
            (" ".join(phrase.keys), phrase.is_used)
            for clause in read(said)
            for phrase in clause.phrases
            if phrase.stance and not phrase.is_everybody
        }
        for said in decisions
    ]

    def clash(earlier: tuple[str, bool], later: tuple[str, bool]) -> bool:
        if earlier[0] == later[0]:
            return earlier[1] != later[1]
        one, other = lexicon.named(earlier[0]), lexicon.named(later[0])
        return bool(earlier[1] and later[1] and one and other and lexicon.rivals(one, other))

    for index, said in enumerate(decisions):
        if not any(clash(own, each) for own in stances[index] for later in stances[index + 1 :] for each in later):
            yield said


def _task_list(uses: Sequence[ToolUse]) -> list[Task]:
    tasks: dict[str, Task] = {}
    for use in (use for use in uses if use.took_effect):
        tasks = {} if use.is_whole_list else tasks
        for task in use.tasks:
            old = tasks.get(key := task.key or task.text, Task(key, "", Progress.OPEN))
            tasks[key] = Task(key, task.text or old.text, task.progress or old.progress)
    return [task for task in tasks.values() if task.progress is not Progress.DROPPED]


def _last_failure(uses: Sequence[ToolUse]) -> str:
    """A search that finds nothing has not failed, and a script of many lines cannot be given whole."""
    passed: list[frozenset[str]] = []
    edited = False
    for use in reversed(uses):
        edited |= use.changed_a_file
        words = working_words(use.target) if use.action is Action.RUN else None
        if not words or "\n" in use.target.strip() or len(use.target) > _LONGEST_LINE:
            continue
        if use.outcome is Outcome.OK:
            passed.append(words)
        elif use.outcome in (Outcome.FAILED, Outcome.TIMED_OUT) and not any(_covers(each, words) for each in passed):
            how = "timed out" if use.outcome is Outcome.TIMED_OUT else "failed"
            since = ", and has not been run since the last edit" * edited
            return note_line(f"{_code(mask(use.target))} {how}{f' with {_code(use.output)}' * bool(use.output)}{since}")
    return ""


def _covers(passed: frozenset[str], failed: frozenset[str]) -> bool:
    """True for the same command, a wider one, or its files under another program: `python3 a.py` for `python a.py`."""
    files = {word for word in failed if "." in word}
    return passed <= failed or bool(files and files == {word for word in passed if "." in word} and len(failed) == 2)


def _complaint(output: str) -> str:
    """The one line of a command's output that best says what went wrong."""
    lines = [line.strip() for line in mask(_COLOUR.sub("", output[-5 * LOOKED_AT :])).split("\n")]
    found = (line for each in _COMPLAINTS for line in lines if len(line) <= _LONGEST_LINE and re.search(each, line))
    return next(found, "")


def _code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"
