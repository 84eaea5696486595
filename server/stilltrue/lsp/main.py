"""Starts the server on standard input and output."""

import gc
import importlib
import logging
import os
import pkgutil
import sys

from stilltrue.lsp import features
from stilltrue.lsp.server import Server

# A hover waits this long for the interpreter each time that a running check holds it. The default is 5 ms.
_THREAD_SWITCH_SECONDS = 0.0005
# A collection stops every thread. The default, 700, makes hundreds of them in one check.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def serve() -> None:
    # Standard output is the wire, so a stray print, here or in a library, must land in the log.
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("stilltrue").setLevel(logging.INFO)
    logging.getLogger("pygls").setLevel(logging.ERROR)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)

    server = Server()
    for module in pkgutil.iter_modules(features.__path__):
        importlib.import_module(f"{features.__name__}.{module.name}").register(server)
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    server.start_io(sys.stdin.buffer, wire)
    # An ordinary exit would wait for a check that nobody wants any more. Writes are atomic.
    os._exit(0)
