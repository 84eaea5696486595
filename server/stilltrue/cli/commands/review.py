"""stilltrue review"""

import os
import sys
import threading
from typing import IO

import click

from stilltrue.cli.drafts import open_project, remark
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.reports.data import finding_json, place_json
from stilltrue.engine.project import Project
from stilltrue.features.review import reviews
from stilltrue.features.review.models import Model
from stilltrue.features.review.models.agents import AGENTS
from stilltrue.features.review.models.endpoint import KEY_VARIABLE, Endpoint
from stilltrue.features.review.proposals import Proposal
from stilltrue.features.review.reviews import Outcome, Review
from stilltrue.features.review.verifying import Drop
from stilltrue.text.decoding import decode
from stilltrue.text.errors import StilltrueError, UnreadableError
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable, printable_lines

PLACES_SHOWN = 5


@click.command(short_help="Ask your own large model for conflicts in the notes.")
@click.option("--with", "agent", type=click.Choice(list(AGENTS)), help="Ask through this agent's command line.")
@click.option(
    "--endpoint", metavar="URL", help=f"Ask an OpenAI-compatible server. Its key is read from {KEY_VARIABLE}."
)
@click.option("--prompt", is_flag=True, help="Print the question, for any chat.")
@click.option("--answer", type=click.File("rb"), help="Verify and store a chat's answer; - reads standard input.")
@click.option("--accept", metavar="ID", help="Add a check comment that a review proposed.")
@click.option("--model", metavar="NAME", help="The model to ask, or the name to store for a chat.")
@click.option("--all", "everything", is_flag=True, help="Also ask about what is reviewed already.")
@click.option("--include", multiple=True, metavar="NOTE", help="Also send this private note, which git ignores.")
@click.option("--tokens", type=click.IntRange(min=1), metavar="N", help="The most tokens in one question.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=reviews.SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for one answer.",
)
@click.option("--yes", "-y", is_flag=True, help="Send without asking first. This accepts no proposed check.")
@format_option()
def command(
    agent: str | None,
    endpoint: str | None,
    prompt: bool,
    answer: IO[bytes] | None,
    accept: str | None,
    model: str | None,
    everything: bool,
    include: tuple[str, ...],
    tokens: int | None,
    timeout: float,
    yes: bool,
    output_format: str,
) -> None:
    """Have your own large model find the conflicts in the notes that rules cannot.

    What it finds is verified, stored in .stilltrue/, and then reported by `check` and in the editor.
    With none of the first five options, this only says what a review would send.
    """
    if sum(map(bool, (agent, endpoint, prompt, answer, accept))) > 1:
        raise StilltrueError("Give only one of --with, --endpoint, --prompt, --answer and --accept.")
    if endpoint and not model:
        raise StilltrueError("--endpoint needs --model NAME.")
    project, as_json = open_project(), output_format == "json"
    snapshot, commit = project.snapshot(), reviews.on_disk(project)
    if accept:
        commit(lambda now: reviews.accept_check(now, accept))
        return echo_json({"accepted": accept}) if as_json else click.echo(f"Added check {accept}.")
    if answer:
        outcome, answer_text = Outcome(), _read(answer)
        commit(lambda now: reviews.take_answer(now, outcome, answer_text, model))
        return _report(project, outcome, as_json=as_json, interactive=_is_interactive() and not yes)

    asked: Model | None = AGENTS[agent](model, timeout) if agent else None
    if endpoint and model:
        asked = Endpoint(endpoint, model, os.environ.get(KEY_VARIABLE), timeout)
    limit = reviews.token_limit(tokens, endpoint=bool(endpoint))
    review = Review(snapshot, model or agent or reviews.CHAT, limit, everything=everything, include=include)
    if asked is None:
        return _describe(review, with_text=prompt, as_json=as_json)
    remark(*review.description())
    interactive = _is_interactive() and not yes
    destination = asked.address if isinstance(asked, Endpoint) else agent
    if review.questions and interactive and not click.confirm(f"Send it to {destination}?", default=True, err=True):
        return remark("Nothing was sent.")
    outcome = review.ask(asked, commit, lambda progress: remark(progress.message), threading.Event())
    return _report(project, outcome, as_json=as_json, interactive=interactive)


def _describe(review: Review, *, with_text: bool, as_json: bool) -> None:
    questions = review.hand_out() if with_text else review.questions
    if as_json:
        listed = [{"id": q.id, "tokens": q.tokens, **({"text": q.text} if with_text else {})} for q in questions]
        echo_json({"notes": review.notes, "tokens": review.tokens, "questions": listed, "caveats": review.caveats})
    elif not with_text:
        ways = ["Start it with --with AGENT, --endpoint URL --model NAME, or --prompt."] if questions else []
        ways += ["To send a private note too, name it with --include."] if review.withheld else []
        click.echo("\n".join(map(printable, review.description() + ways)))
    else:
        remark(*review.description())
        if questions:
            click.echo(printable_lines(questions[0].text))
            more = ", then --prompt again for the next question" if questions[1:] else ""
            remark(f"Save the chat's answer and run `stilltrue review --answer FILE`{more}.")


def _report(project: Project, outcome: Outcome, *, as_json: bool, interactive: bool) -> None:
    snapshot = project.snapshot()
    findings = outcome.findings(snapshot)
    if as_json:
        echo_json(
            {
                "model": outcome.model or None,
                "answers": outcome.answers,
                "findings": [finding_json(finding) for finding in findings],
                "confirmed": outcome.confirmed,
                "disputed": outcome.disputed,
                "dropped": {why.value: outcome.dropped[why] for why in Drop},
                "unreviewed": reviews.unreviewed(snapshot),
                "caveats": reviews.left_out(snapshot),
                "proposals": [_proposal_json(proposal) for proposal in outcome.proposals],
                "problems": outcome.problems,
                "cancelled": outcome.cancelled,
            }
        )
    else:
        for finding in findings:
            click.echo(printable(f"{finding.at}: {finding.severity}[{finding.rule}] {finding.message}"))
        click.echo(printable(outcome.summary(snapshot)))
        for proposal in outcome.proposals:
            _offer(project, proposal, interactive=interactive and not outcome.cancelled)
    if outcome.problems or outcome.cancelled:
        kept = f" {counted(outcome.answers, 'answer')} kept; run it again for the rest." if outcome.answers else ""
        raise StilltrueError(" ".join(outcome.problems or ["The review was cancelled."]) + kept)


def _offer(project: Project, proposal: Proposal, *, interactive: bool) -> None:
    flagged = proposal.would_flag
    lines = [
        "",
        f"Proposed check for “{proposal.decision}” ({proposal.at}):",
        f"  {proposal.comment}",
        f"  Today it would flag {counted(len(flagged), 'place')}{':' if flagged else '.'}",
        *(f"    {at}: {at.document.line_text(at.line).strip()[:80]}" for at in flagged[:PLACES_SHOWN]),
    ]
    click.echo("\n".join(map(printable, lines)))
    if not interactive:
        click.echo(f"  To add it: stilltrue review --accept {proposal.id}")
    elif click.confirm("  Add it?", default=False):
        reviews.on_disk(project)(lambda now: reviews.accept_check(now, proposal.id))


def _proposal_json(proposal: Proposal) -> dict[str, object]:
    would_flag = [place_json(at) for at in proposal.would_flag]
    return {"id": proposal.id, **place_json(proposal.at), "comment": proposal.comment, "would_flag": would_flag}


def _read(answer: IO[bytes]) -> str:
    try:
        return decode(answer.read())[0]
    except UnreadableError as error:
        raise StilltrueError(f"The answer {error}.") from None


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
