import math

import pytest

from stilltrue.hooks import memory
from stilltrue.hooks.worker import dismiss_workers
from tests.support.hooking import NOTES, Agent
from tests.support.repos import build


@pytest.fixture(autouse=True)
def late_echoes(monkeypatch):
    monkeypatch.setattr(memory, "_ECHO_SECONDS", math.inf)


@pytest.fixture
def root(tmp_path, home):
    build(tmp_path / "shop", NOTES)
    yield (tmp_path / "shop").resolve()
    dismiss_workers()


@pytest.fixture
def agent(root):
    return Agent(root)
