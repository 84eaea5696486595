"""Starts the server on standard input and output."""

import asyncio
import gc
import importlib
import logging
import os
import pkgutil
import sys
import threading
from contextlib import suppress
from weakref import WeakSet

from pygls.io_ import StdoutWriter, run_async

from stilltrue.lsp import features
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Event, Server
from stilltrue.store.heap import share_heap, trim_heap

# A hover waits this long for the interpreter each time that a running check holds it. The default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.0001
_SECONDS_BEFORE_COLLECTING = 0.05
_CHECKS_BETWEEN_FULL_COLLECTIONS = 40


def _collect_garbage(server: Server) -> None:
    checked: WeakSet[Folder] = WeakSet()

    @server.on(Event.CHECKED)
    async def collect(folder: Folder) -> None:
        """Soon after a check, once the editor has asked what it asks then, so that none falls into the next check."""
        await asyncio.sleep(_SECONDS_BEFORE_COLLECTING)
        gc.collect(2 if gc.get_count()[2] >= _CHECKS_BETWEEN_FULL_COLLECTIONS else 1)
        if folder not in checked:
            checked.add(folder)
            gc.freeze()  # what a first check read stays, and going through it would hold up typing
            gc.enable()
        trim_heap()

    @server.on(Event.CLOSED)
    async def release(_folder: Folder) -> None:
        gc.unfreeze()


async def _listen(server: Server, descriptor: int) -> None:
    """pygls would hand each line of a message to a thread and back, and each time wait for a running check."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

    def feed() -> None:
        with suppress(OSError, RuntimeError):  # the latter, once the loop has closed
            try:
                while data := os.read(descriptor, 1 << 20):
                    loop.call_soon_threadsafe(reader.feed_data, data)
            finally:
                loop.call_soon_threadsafe(reader.feed_eof)

    threading.Thread(target=feed, name="stilltrue-input", daemon=True).start()
    await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)


def with_features() -> Server:
    server = Server()
    for module in pkgutil.iter_modules(features.__path__):
        importlib.import_module(f"{features.__name__}.{module.name}").register(server)
    return server


def serve() -> None:
    # The wire gets descriptors of its own, so that a stray print lands in the log, and no child can read from it.
    incoming, outgoing = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("stilltrue").setLevel(logging.INFO)
    logging.getLogger("pygls").setLevel(logging.ERROR)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)

    share_heap()
    server = with_features()
    gc.freeze()
    _collect_garbage(server)
    server.protocol.set_writer(StdoutWriter(outgoing))
    code = 0
    try:
        with suppress(KeyboardInterrupt, BrokenPipeError, asyncio.IncompleteReadError):
            asyncio.run(_listen(server, incoming))
    except SystemExit as asked:
        code = int(bool(asked.code))  # 1 for an `exit` with no `shutdown` before it
    # An ordinary exit would wait for a check that nobody wants any more. Writes are atomic.
    os._exit(code)
