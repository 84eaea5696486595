"""stilltrue review"""

import os
import sys
import threading
from collections.abc import Sequence
from functools import partial
from typing import IO

import click

from stilltrue.cli.drafts import open_project, remark
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.reports.data import finding_json, place_json
from stilltrue.engine.code_verdicts import CANNOT_TELL, FALSE, HOLDS
from stilltrue.engine.project import Project
from stilltrue.features.review import proposals, reviews
from stilltrue.features.review.code.reviews import CodeReview, next_round
from stilltrue.features.review.code.taking import Tally
from stilltrue.features.review.models import Model
from stilltrue.features.review.models.agents import AGENTS
from stilltrue.features.review.models.endpoint import KEY_VARIABLE, Endpoint
from stilltrue.features.review.proposals import Proposal
from stilltrue.features.review.questions import Question
from stilltrue.features.review.reviews import Outcome, Review
from stilltrue.features.review.verifying import Drop
from stilltrue.text.decoding import decode
from stilltrue.text.errors import StilltrueError, UnreadableError
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable, printable_lines


@click.command(short_help="Have your own large model review the notes, or the code against them.")
@click.option("--with", "agent", type=click.Choice(list(AGENTS)), help="Ask through this agent's command line.")
@click.option(
    "--endpoint", metavar="URL", help=f"Ask an OpenAI-compatible server. Its key is read from {KEY_VARIABLE}."
)
@click.option("--prompt", is_flag=True, help="Print the question, for any chat.")
@click.option("--answer", type=click.File("rb"), help="Verify and store a chat's answer; - reads standard input.")
@click.option("--proposals", "listing", is_flag=True, help="List the proposed checks, and what each would flag.")
@click.option("--accept", metavar="ID", help="Add proposed check comments: ids with commas between, or `all`.")
@click.option("--code", is_flag=True, help="Verify the entries against the code, of which excerpts are sent.")
@click.option("--since", metavar="REF", help="Judge the change since this commit or branch, whose diff is sent.")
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
    listing: bool,
    accept: str | None,
    code: bool,
    since: str | None,
    model: str | None,
    everything: bool,
    include: tuple[str, ...],
    tokens: int | None,
    timeout: float,
    yes: bool,
    output_format: str,
) -> None:
    """Have your own large model find the conflicts in the notes that rules cannot.

    With --code or --since, it sets the notes against the code instead.

    What it finds is verified, stored in .stilltrue/, and then reported by `check` and in the editor.
    With none of the first six options, this only says what a review would send.
    """
    if sum(map(bool, (agent, endpoint, prompt, answer, listing, accept))) > 1:
        raise StilltrueError("Give only one of --with, --endpoint, --prompt, --answer, --proposals and --accept.")
    if since is not None and (code or not since):
        raise StilltrueError("Give only one of --code and --since." if code else "--since needs a commit or branch.")
    if endpoint and not model:
        raise StilltrueError("--endpoint needs --model NAME.")
    project, as_json = open_project(), output_format == "json"
    snapshot, commit = project.snapshot(), reviews.on_disk(project)
    if accept:
        ids = proposals.named(snapshot, accept.split(","))
        commit(lambda now: proposals.accept(now, ids))
        added = f"Added {'checks' if ids[1:] else 'check'} {', '.join(ids)}."
        return echo_json({"accepted": accept, "added": ids}) if as_json else click.echo(added)
    if listing:
        return _list_proposals(project, as_json=as_json)
    if answer:
        outcome, answer_text = Outcome(), _read(answer)
        commit(lambda now: reviews.take_answer(now, outcome, answer_text, model))
        later = next_round(project.snapshot(), outcome)
        return _report(project, outcome, as_json=as_json, interactive=_is_interactive() and not yes, later=later)

    asked: Model | None = AGENTS[agent](model, timeout) if agent else None
    if endpoint and model:
        asked = Endpoint(endpoint, model, os.environ.get(KEY_VARIABLE), timeout)
    limit = reviews.token_limit(tokens, endpoint=bool(endpoint))
    name = model or agent or reviews.CHAT
    if code or since is not None:
        review: Review = CodeReview(
            snapshot, name, limit, everything=everything, include=include, since=since, resume=asked is None
        )
    else:
        review = Review(snapshot, name, limit, everything=everything, include=include)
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
        sent = {"notes": review.notes, **({"files": review.files} if isinstance(review, CodeReview) else {})}
        echo_json({**sent, "tokens": review.tokens, "questions": listed, "caveats": review.caveats})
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


def _report(
    project: Project, outcome: Outcome, *, as_json: bool, interactive: bool, later: Sequence[Question] = ()
) -> None:
    """With `later` questions for a chat, the first of those is all that goes to standard output."""
    snapshot = project.snapshot()
    findings, of_code = outcome.findings(snapshot), bool(outcome.code)
    if as_json:
        echo_json(
            {
                "model": outcome.model or None,
                "answers": outcome.answers,
                "findings": [finding_json(finding) for finding in findings],
                "confirmed": outcome.confirmed,
                "disputed": outcome.disputed,
                "dropped": {why.value: outcome.dropped[why] for why in Drop},
                "unreviewed": reviews.unreviewed(snapshot, code=of_code),
                "caveats": reviews.left_out(snapshot, code=of_code),
                "proposals": [_proposal_json(proposal) for proposal in outcome.proposals],
                "problems": outcome.problems,
                "cancelled": outcome.cancelled,
                **(_code_json(outcome.code, later) if outcome.code else {}),
            }
        )
    else:
        lines = [f"{finding.at}: {finding.severity}[{finding.rule}] {finding.in_full}" for finding in findings]
        lines += map(str, outcome.code.withdrawn if outcome.code else ())
        click.echo("\n".join(map(printable, [*lines, outcome.summary(snapshot)])), err=bool(later))
        if later:
            click.echo(printable_lines(later[0].text))
            remark("That is the next question. Save the chat's answer and run `stilltrue review --answer FILE`.")
        _offer(project, outcome.proposals, interactive=interactive and not outcome.cancelled)
    if outcome.problems or outcome.cancelled:
        kept = f" {counted(outcome.answers, 'answer')} kept; run it again for the rest." if outcome.answers else ""
        raise StilltrueError(" ".join(outcome.problems or ["The review was cancelled."]) + kept)


def _code_json(tally: Tally, later: Sequence[Question]) -> dict[str, object]:
    verdicts = list(tally.judged.values())
    return {
        "verdicts": {name.replace(" ", "_"): verdicts.count(name) for name in (HOLDS, FALSE, CANNOT_TELL)},
        "rules_changed": [each.model_dump() for each in tally.withdrawn],
        "questions": [{"id": each.id, "tokens": each.tokens, "text": each.text} for each in later],
    }


def _list_proposals(project: Project, *, as_json: bool) -> None:
    waiting = proposals.waiting(project.snapshot())
    if as_json:
        echo_json({"proposals": list(map(_proposal_json, waiting))})
    elif waiting:
        _offer(project, waiting, interactive=_is_interactive())
    else:
        click.echo(proposals.NONE_WAITING)


def _offer(project: Project, offered: Sequence[Proposal], *, interactive: bool) -> None:
    """All are shown before the first is asked about, so that "all" is never for one unseen."""
    for proposal in offered:
        click.echo("\n".join(map(printable, ["", *proposal.lines()])))
    ids = [proposal.id for proposal in offered]
    if ids and not interactive:
        click.echo(f"\nTo add {'them, or any of them' if ids[1:] else 'it'}: stilltrue review --accept {','.join(ids)}")
    elif ids[1:] and click.confirm(f"\nAdd all {len(ids)}?", default=False):
        reviews.on_disk(project)(partial(proposals.accept, ids=ids))
    else:
        for id_ in ids:
            if click.confirm(f"Add check {id_}?", default=False):
                reviews.on_disk(project)(partial(proposals.accept, ids=[id_]))
            else:
                proposals.decline(project.snapshot(), id_)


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
