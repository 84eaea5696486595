"""What `connect` and `disconnect` share: they show a diff, and write only on a yes."""

import click

from stilltrue.cli.drafts import confirmed, remark
from stilltrue.cli.output import echo_json
from stilltrue.cli.reports.text import coloured_diff
from stilltrue.connect import Plan
from stilltrue.hooks import AGENTS

agent_argument = click.argument("agent", type=click.Choice(AGENTS))
project_option = click.option(
    "--project", "shared", is_flag=True, help="Change this project's settings, which the team shares, and not your own."
)


def offer(plan: Plan, agent: str, state: str, *, shared: bool, yes: bool, output_format: str) -> None:
    """`state` is what the agent is once the plan is carried out."""
    if output_format == "text":
        for change in plan.changes:
            click.echo(coloured_diff(change.diff) + "\n")
    writes = bool(plan.changes) and (yes or confirmed("these changes", output_format))
    if writes:
        plan.carry_out()
    if output_format == "json":
        files = [{"path": each.name, "action": each.action, "diff": each.diff} for each in plan.changes]
        echo_json({"agent": agent, "files": files, "written": writes, "left_to_do": plan.left_to_do})
    elif writes or not plan.changes:
        whose = "this project's" if shared else "your own"
        remark(f"{plan.title} is {state}{'' if writes else ' already'} in {whose} settings.")
        for step in plan.left_to_do:
            remark(f"- {step}")
