"""stilltrue brief"""

import click

from stilltrue.cli.drafts import open_project, remark, show
from stilltrue.cli.output import echo_json, format_option
from stilltrue.features.brief.briefs import DEFAULT_TOKENS, Audience, brief


@click.command()
@click.option(
    "--tokens",
    type=click.IntRange(1),
    metavar="N",
    default=DEFAULT_TOKENS,
    show_default=True,
    help="The most it may take.",
)
@click.option(
    "--for", "audience", type=click.Choice([each.value for each in Audience]), default="start", help="Its reader."
)
@click.option("--plan", default="", metavar="FILE", help="For a worker: the plan, from the project's root.")
@click.option("--chunk", type=click.IntRange(1), metavar="N", default=1, help="For a worker: which chunk of the plan.")
@click.option("--since", metavar="REF", help="For a judge: where the change starts.")
@click.option("--window", type=click.IntRange(1), metavar="N", help="The agent's context window, in tokens.")
@format_option()
def command(
    tokens: int, audience: str, plan: str, chunk: int, since: str | None, window: int | None, output_format: str
) -> None:
    """Print the text that an agent should read."""
    snapshot = open_project().snapshot(since=since)
    made = brief(snapshot, Audience(audience), tokens, plan=plan, chunk=chunk, since=since, window=window)
    if output_format == "json":
        echo_json({"for": audience, **made._asdict()})
        return
    if made.text:
        show(made.text)
    remark(*(caveat for caveat in made.caveats if caveat not in made.text))
