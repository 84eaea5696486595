"""What an agent starts. Whatever happens, it exits 0 in time: another code would block the agent or alarm its user."""

import os
import sys
import threading

from stilltrue.hooks import AGENTS, channel

# With the start of the interpreter, this stays under 2 s.
TIME_LIMIT_SECONDS = 1.5
# A larger payload is passed over, because parsing it could not be interrupted.
MOST_BYTES = 8 << 20


def run_hook(arguments: list[str]) -> None:
    if arguments == ["--worker"]:
        from stilltrue.hooks.worker import serve

        serve()
    else:
        thread = threading.Thread(target=_guarded, args=(arguments,), daemon=True)
        thread.start()
        thread.join(TIME_LIMIT_SECONDS)
    os._exit(0)  # a thread may still be waiting for input


def _guarded(arguments: list[str]) -> None:
    try:
        _answer(next((word for word in arguments if word in AGENTS), ""))
    except Exception:
        if os.environ.get("STILLTRUE_DEBUG"):
            import traceback

            traceback.print_exc()


def _answer(agent: str) -> None:
    data = sys.stdin.buffer.read(MOST_BYTES) if agent else b""
    while len(data) == MOST_BYTES and sys.stdin.buffer.read(MOST_BYTES):
        pass  # or the agent's write would fail
    if not 0 < len(data) < MOST_BYTES:
        return
    request = b"\0".join([agent.encode(), os.getcwdb(), data])  # noqa: PTH109 (pathlib is slow to import)
    is_alone = bool(os.environ.get("STILLTRUE_NO_WORKER"))
    # Asking a worker that is there costs less than importing a parser for JSON.
    worker = channel.reach() if channel.published() and not is_alone else None
    if worker is None:
        from stilltrue.hooks.payloads import moment_of, read_payload

        if moment_of(read_payload(data)) is None:
            return
        worker = None if is_alone else channel.reach()
    if worker is None:
        from stilltrue.hooks.answering import Answerer

        Answerer().answer(request, _print)
        return
    worker.send_bytes(request)
    _print(worker.recv_bytes())
    worker.send_bytes(b"")  # only now does the worker count it as told


def _print(reply: bytes) -> None:
    sys.stdout.buffer.write(reply)
    sys.stdout.buffer.flush()
