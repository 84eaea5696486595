"""Starts the server on standard input and output."""

import gc
import importlib
import logging
import os
import pkgutil
import sys

from stilltrue.lsp import features
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Event, Server

# A hover waits this long for the interpreter each time that a running check holds it. The default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.0001
_CHECKS_BETWEEN_FULL_COLLECTIONS = 40


async def _collect_garbage(_folder: Folder) -> None:
    """Right after a check, so that no collection falls into the next one."""
    gc.collect(2 if gc.get_count()[2] >= _CHECKS_BETWEEN_FULL_COLLECTIONS else 1)


def serve() -> None:
    # The wire gets descriptors of its own, so that a stray print lands in the log, and no child can read from it.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("stilltrue").setLevel(logging.INFO)
    logging.getLogger("pygls").setLevel(logging.ERROR)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)

    server = Server()
    for module in pkgutil.iter_modules(features.__path__):
        importlib.import_module(f"{features.__name__}.{module.name}").register(server)
    gc.freeze()
    server.on(Event.CHECKED)(_collect_garbage)
    server.start_io(incoming, outgoing)
    # An ordinary exit would wait for a check that nobody wants any more. Writes are atomic.
    os._exit(0)
