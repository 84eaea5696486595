"""The entry point. A hook goes round click, which is slow to import and answers a mistake with exit code 2."""

import gc
import sys

# Nearly all that we make lives to the end, and a collection stops every thread. The default is 700.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from stilltrue.hooks.main import run_hook

        run_hook(arguments[1:])
    else:
        from stilltrue.cli.group import run

        try:
            run()
        finally:
            gc.freeze()  # or the interpreter would go through every object before it exits
