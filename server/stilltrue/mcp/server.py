"""`stilltrue mcp`. The names of the tools and of their arguments are a contract; their docstrings are for the model."""

import inspect
import json
import threading
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ListRootsResult, ToolAnnotations
from pydantic import Field

from stilltrue import __version__
from stilltrue.engine.check import require_usable
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice import answers
from stilltrue.features.advice.confirming import confirmation
from stilltrue.features.advice.warnings import finding_line
from stilltrue.features.brief import briefs
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.drafts.session import session_facts
from stilltrue.features.handoff import handoffs
from stilltrue.features.meter import meters
from stilltrue.features.meter.wording import details
from stilltrue.features.plan import plans
from stilltrue.features.review import proposals, reviews
from stilltrue.features.review.code.reviews import CodeReview, next_round
from stilltrue.mcp import settling
from stilltrue.mcp.roots import Projects
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import collecting, gap_lines

INSTRUCTIONS = (
    "Stilltrue reads this project's notes (DECISIONS.md, PLAN.md, HANDOFF.md, AGENTS.md, checkpoints) and checks them "
    "against each other and against the code. `decisions` and `canonical_name` tell what is already settled, before "
    "you choose a library, a pattern or a name. `record_decision` keeps what the user decides. `check` tells whether "
    "finished work agrees with the notes. `write_checkpoint` and `write_handoff` carry the work over to a new session."
)
# Claude Code cuts a tool's result at 25,000 of its own tokens.
REVIEW_TOKENS = 16_000
_REVIEWER = "agent"

_Path = Annotated[str, Field(description="A file or folder, from the project's root. It need not exist yet.")]
_Lines = Sequence[str]


class _Tools:
    def __init__(self, project: Project) -> None:
        self._project = project

    def brief(
        self,
        audience: Annotated[
            Literal["start", "compaction", "worker", "judge"],
            Field(description="worker: a subagent that carries out the plan. judge: one that reviews the change."),
        ] = "start",
        tokens: Annotated[
            int, Field(ge=50, le=REVIEW_TOKENS, description="The most that it may take.")
        ] = briefs.DEFAULT_TOKENS,
        chunk: Annotated[int, Field(ge=1, description="For a worker: which chunk of the plan.")] = 1,
    ) -> str:
        """What the project is, its commands, limits, live decisions, traps and next steps, the most needed first.
        Use it at the start of work, after a compaction, or to brief a subagent."""
        snapshot = self._snapshot()
        if not snapshot.notes:
            return answers.NO_NOTES
        return briefs.brief(snapshot, briefs.Audience(audience), tokens, chunk=chunk).text

    def decisions(
        self,
        path: _Path = "",
        topic: Annotated[str, Field(description='A few words, such as "date library" or "retries".')] = "",
    ) -> str:
        """The few live decisions that govern a path, or are about a topic; with neither, all of them.
        Use it before you add a dependency, choose a pattern, or work in a folder that is new to you."""
        return answers.decisions_about(self._snapshot(), self._relative(path), topic)

    def canonical_name(
        self, name: Annotated[str, Field(description="An identifier, or words for it. Empty lists all.")] = ""
    ) -> str:
        """The name that the notes have fixed for a thing, and where it is defined. It knows near misses and
        names that were given up. Use it before you define a function or type that may exist already."""
        return answers.canonical_name(self._snapshot(), name)

    def check(
        self,
        path: _Path = "",
        since: Annotated[
            str, Field(description="A git ref. Only what the change since then brought is reported.")
        ] = "",
    ) -> str:
        """Where the code breaks the notes, and where the notes are stale or contradict each other, each with its fix.
        Use it when a piece of work is finished, and after you edit a note."""
        return answers.findings_in(self._snapshot(since or None), self._relative(path), only_new=bool(since))

    def budget(self, plan: Annotated[str, Field(description="A plan's path, to get its cost instead.")] = "") -> str:
        """How full the context of this project's latest session is, its zone (green, amber or red), and signs that
        it is degrading. Amber calls for a checkpoint, and red for a handoff."""
        snapshot = self._snapshot()
        if plan:
            cost = plans.plan_cost(snapshot, self._relative(plan))
            return f"With its files it takes about {cost.total:,} of {cost.window:,} tokens. {cost.advice_text}"
        reading = meters.meter_for(snapshot).reading()
        signals = (*reading.signals[-5:], *reading.checkpoint_prompts)
        return "\n".join([*details(reading, snapshot.now), *(f"- {signal.message}" for signal in signals)])

    def record_decision(
        self,
        text: Annotated[str, Field(description='One plain sentence, such as "Use date-fns, not moment".')],
        because: Annotated[str, Field(description="The reason.")] = "",
        supersedes: Annotated[str, Field(description="The id or PATH:LINE of an entry that this replaces.")] = "",
        amends: Annotated[str, Field(description="The id or PATH:LINE of an entry that this changes in part.")] = "",
        series: Annotated[str, Field(description="An id's prefix, if the answer asks for one.")] = "",
    ) -> str:
        """Add a decision to the project's log, in the log's own shape. Record only what the user decided or agreed to.
        The answer lists related live entries. If it replaces one, repeat the call with `supersedes`."""
        self._snapshot()
        return answers.record(self._project, text, because, supersedes=supersedes, amends=amends, series=series)

    def confirm_entry(
        self,
        entry: Annotated[str, Field(description="The id or PATH:LINE of an entry in the notes.")],
        code: Annotated[str, Field(description="PATH:LINE of the code that bears it out, or a new file's path.")],
        model: Annotated[str, Field(description="Your model's name, which is kept with the verdict.")] = "",
    ) -> str:
        """Keep your verdict that an entry is still true of code that has changed, once you have read both.
        If it is no longer true, correct the note instead. This lifts no warning."""
        self._snapshot()
        reviews.on_disk(self._project)(lambda now: confirmation(now, entry, code, model or _REVIEWER))
        return "Confirmed, until the entry or that code changes."

    def write_checkpoint(
        self,
        name: Annotated[str, Field(description="By default, the branch's.")] = "",
        decisions: _Lines = (),
        names: Annotated[_Lines, Field(description="Canonical names, each as name or name=path.")] = (),
        out_of_scope: Annotated[_Lines, Field(description="Paths or topics to leave alone.")] = (),
        next_actions: _Lines = (),
        phase: str = "",
        summary: Annotated[str, Field(description="Where the work stands, in a sentence.")] = "",
        from_session: Annotated[
            Sequence[Literal["request", "tasks", "decisions", "files", "failure"]],
            Field(description="What to take from this session's transcript, masked. Only what the user agreed to."),
        ] = (),
    ) -> str:
        """Create or refresh a checkpoint: the ten or so facts that still govern the work. It is drafted from the notes
        and git, so give only what they lack, one short line an item. Use it at a milestone, or in the amber zone."""
        given = checkpoints.Given(decisions, names, out_of_scope, next_actions, phase, summary)
        snapshot = self._snapshot()
        said = [fact for fact in session_facts(snapshot).facts if fact.about in from_session] if from_session else []
        draft = checkpoints.checkpoint(self._project, name, given, turn=meters.current_turn(snapshot), approved=said)
        path = draft.document.path
        remarks = [f"Check this: {item.text} ({item.remark})" for item in draft.items if item.picked and item.remark]
        return "\n".join(
            [f"Wrote {path}.", checkpoints.checkpoint_text(self._snapshot(), path), *remarks, *draft.caveats]
        )

    def write_handoff(
        self,
        done: _Lines = (),
        in_progress: _Lines = (),
        untouched: Annotated[_Lines, Field(description="What is part of the task and not begun.")] = (),
        decisions: _Lines = (),
        files: Annotated[dict[str, str], Field(description="Why each changed file changed, by its path.")] = {},  # noqa: B006
        next_steps: _Lines = (),
        open_questions: _Lines = (),
        do_not_redo: Annotated[_Lines, Field(description="What was tried and failed, and why.")] = (),
        goal: Annotated[str, Field(description="What the user asked for.")] = "",
        limits: Annotated[_Lines, Field(description="What the user said must or must not be done.")] = (),
    ) -> str:
        """Write the handoff that the next session starts from. It is drafted from the notes and git, so give what only
        this conversation knows, one short line an item. Text that a person wrote in the file is kept."""
        self._snapshot()
        told = handoffs.Told(
            done, in_progress, untouched, decisions, files, next_steps, open_questions, do_not_redo, goal, limits
        )
        written = handoffs.handoff(self._project, told)
        return "\n\n".join([f"Wrote {written.document.path}.", written.text, *written.caveats])

    def fetch_review(
        self,
        code: Annotated[bool, Field(description="Verify the notes against the code.")] = False,
        since: Annotated[str, Field(description="Judge the change since this commit or branch.")] = "",
    ) -> str:
        """The next question of a deep review, for faults in the notes that rules cannot see. It takes up to 16,000
        tokens, so use it only when the user asks for a review. Answer it with submit_review."""
        if code or since:
            review: reviews.Review = CodeReview(self._snapshot(), _REVIEWER, REVIEW_TOKENS, since=since, resume=True)
        else:
            review = reviews.Review(self._snapshot(), _REVIEWER, REVIEW_TOKENS)
        questions = review.hand_out()
        return questions[0].text if questions else " ".join(review.description())

    def submit_review(
        self,
        answer: Annotated[str | dict[str, Any], Field(description="The JSON that the question asks for.")],
        model: Annotated[str, Field(description="Your model's name, which is kept with each verdict.")] = "",
    ) -> str:
        """Hand in the answer to fetch_review. Each quote is verified, and what holds up is stored in .stilltrue/ and
        reported by check. While entries are not yet reviewed, fetch_review has another question."""
        self._snapshot()
        outcome, text = reviews.Outcome(), answer if isinstance(answer, str) else json.dumps(answer)
        reviews.on_disk(self._project)(lambda now: reviews.take_answer(now, outcome, text, model or None))
        snapshot = self._snapshot()
        lines = [outcome.summary(snapshot), *map(finding_line, outcome.findings(snapshot))]
        lines += map(str, outcome.code.withdrawn if outcome.code else ())
        lines += (line for proposal in outcome.proposals for line in proposal.lines())
        return "\n".join([*lines, *(question.text for question in next_round(snapshot, outcome)[:1])])

    def accept_checks(self, ids: Annotated[_Lines, Field(description='Ids of proposed checks, or "all".')] = ()) -> str:
        """Add check comments that a review proposed to the notes, where they are enforced from then on. Add only those
        that the user has agreed to. With no ids this adds nothing, and lists what each would flag today."""
        snapshot = self._snapshot()
        if not (chosen := proposals.named(snapshot, ids)):
            lines = (line for proposal in proposals.waiting(snapshot) for line in proposal.lines())
            return "\n".join(lines) or proposals.NONE_WAITING
        reviews.on_disk(self._project)(lambda now: proposals.accept(now, chosen))
        return f"Added {', '.join(chosen)}."

    def settle(
        self,
        take: Annotated[
            _Lines, Field(description="Ids from the list, for the proposed fix; or ID:N for choice N.")
        ] = (),
        all: Annotated[bool, Field(description="Take every proposed fix.")] = False,
        confirm: Annotated[str, Field(description="The code under a preview that the user has agreed to.")] = "",
        path: _Path = "",
    ) -> str:
        """Mend the findings in the notes: the newer entry wins, or the words are corrected. With no argument it lists
        them. `take` or `all` gives a diff and writes nothing; the same call with `confirm` writes that diff."""
        return settling.settle(self._project, self._snapshot(), self._relative(path), take, all, confirm)

    def _snapshot(self, since: str | None = None) -> Snapshot:
        """Raises StilltrueError if the settings have a mistake."""
        self._project.refresh()
        snapshot = self._project.snapshot(since=since)
        require_usable(snapshot)
        return snapshot

    def _relative(self, path: str) -> str:
        try:
            return self._project.relative(self._project.root / path)
        except (OSError, ValueError):
            raise StilltrueError(f"{path!r} is not in the project, which is {self._project.root}.") from None


def serve(path: Path | None) -> None:
    projects, one_at_a_time = Projects(path), threading.Lock()
    server: MCPServer[None] = MCPServer("stilltrue", instructions=INSTRUCTIONS, version=__version__, log_level="ERROR")
    reading = (_Tools.brief, _Tools.decisions, _Tools.canonical_name, _Tools.check, _Tools.budget, _Tools.fetch_review)
    writing = (
        _Tools.record_decision,
        _Tools.confirm_entry,
        _Tools.write_checkpoint,
        _Tools.write_handoff,
        _Tools.submit_review,
        _Tools.settle,
        _Tools.accept_checks,
    )
    for tool in (*reading, *writing):
        server.add_tool(
            _served(tool, projects, one_at_a_time),
            description=" ".join((inspect.getdoc(tool) or "").split()),
            annotations=ToolAnnotations(read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False),
            structured_output=False,
        )
    server.run("stdio")


def _served(tool: Callable[..., str], projects: Projects, lock: threading.Lock) -> Callable[..., str]:
    """Every answer ends with what the tool could not see."""

    @wraps(tool)
    def run(roots: ListRootsResult, **arguments: Any) -> str:
        try:
            with lock, collecting() as gaps:
                answer = tool(_Tools(projects.chosen(roots)), **arguments)
            return "\n".join([answer, *gap_lines(gaps)]).encode("utf-8", "replace").decode()
        except StilltrueError as error:
            raise ToolError(str(error)) from None

    # In place of `self` stands a parameter that the SDK fills in, and hides from the model.
    signature, resolved = inspect.signature(tool), Annotated[ListRootsResult, Resolve(projects.ask)]
    own, *others = signature.parameters.values()
    parameters = [own.replace(name="roots", annotation=resolved), *others]
    vars(run)["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = tool.__annotations__ | {"roots": resolved}
    return run
