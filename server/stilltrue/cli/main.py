"""The entry point. A hook goes round click, which is slow to import and answers a mistake with exit code 2."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from stilltrue.agents.hooks.main import run_hook

        run_hook(arguments[1:])
    else:
        from stilltrue.cli.group import run

        run()
