"""The benchmarks. Each prints a table in Markdown. They need Linux, and change nothing in the projects given."""

import argparse
import logging
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from scripts.bench import check, editor, everything, hooks, meter, scaling, writing


def targets(options: argparse.Namespace) -> None:
    print("| work | target | measured | met |\n|---|---|---|---|")
    parts = {
        "commands": check.rows(options.large, options.peer),
        "editor": editor.rows(options.large, options.log),
        "scaling": scaling.rows(),
    }
    for row in (row for name in options.only or parts for row in parts[name]):
        print(f"| {row.work} | {row.target} | {row.measured} | {row.verdict} |", flush=True)


def parse() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser("python scripts/bench", description=__doc__)
    parts = parser.add_subparsers(required=True)
    part = parts.add_parser("targets", help="the check, the editor and scaling, against their targets")
    part.add_argument("large", type=path, help="a large repository with an AGENTS.md or CLAUDE.md")
    part.add_argument("--log", type=path, required=True, help="a long decision log, in any repository")
    part.add_argument("--peer", default="agnix .", help="the command that the check is compared with")
    part.add_argument("--only", action="append", choices=["commands", "editor", "scaling"])
    part.set_defaults(run=targets)
    part = parts.add_parser("everything", help="each command, hook, MCP tool and editor request, slowest first")
    part.add_argument("repositories", type=path, nargs="+", help="each with an AGENTS.md or CLAUDE.md")
    part.add_argument("--processor", action="store_true", help="give processor time, which a busy machine changes less")
    part.set_defaults(run=lambda options: everything.main(options.repositories, processor=options.processor))
    part = parts.add_parser("hooks", help="`stilltrue hook`, as an agent runs it")
    part.add_argument("repository", type=path)
    part.add_argument("--program", type=path, default=Path(sys.executable).with_name("stilltrue"))
    part.set_defaults(run=lambda options: hooks.main(options.repository, options.program))
    parts.add_parser("meter", help="the meter, on generated transcripts").set_defaults(run=lambda _: meter.main())
    part = parts.add_parser("writing", help="the commands that write, on a copy of each repository in a folder")
    part.add_argument("clones", type=path)
    part.add_argument("--keep", type=path, help="leave the changed copies here")
    part.set_defaults(run=lambda options: writing.main(options.clones, options.keep))
    return parser.parse_args()


if __name__ == "__main__":
    chosen = parse()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as home:
        # An empty cache, and no real agent's sessions.
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "TMPDIR") if name in os.environ}
        os.environ.clear()
        os.environ.update(kept, HOME=home)
        print(f"Load at the start: {os.getloadavg()[0]:.1f}\n")
        chosen.run(chosen)
