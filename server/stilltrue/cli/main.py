"""The entry point. A hook goes round click, which is slow to import and answers a mistake with exit code 2."""

import gc
import io
import os
import sys

# Nearly all that we make lives to the end, and a collection stops every thread. The default is 700.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# A thread that reads from git waits this long for the interpreter after each read. The default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.0005


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from stilltrue.hooks.main import run_hook

        run_hook(arguments[1:])
    elif arguments[:1] == ["--worker"] and arguments[1:]:
        from stilltrue.cli.worker import CommandWorker
        from stilltrue.hooks.worker import serve

        serve(CommandWorker(), arguments[1])
        os._exit(0)
    else:
        sys.exit(_run_command(arguments))


def _run_command(arguments: list[str]) -> int:
    from stilltrue.cli.client import run_in_worker

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise get the system's code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        if (code := run_in_worker(arguments)) is not None:
            return code
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
    except BrokenPipeError:
        os._exit(1)  # an ordinary exit would try to write the rest
    if arguments[:1] != ["mcp"]:
        gc.disable()  # a command ends before its garbage matters, and the language server enables it after a check
    from stilltrue.cli.group import run

    try:
        return run(None)
    finally:
        gc.freeze()  # or the interpreter would go through every object before it exits
