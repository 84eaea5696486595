import math

import pytest

from stilltrue.agents.hooks import memory
from stilltrue.agents.hooks.worker import dismiss_workers
from tests.agents.hooking import NOTES, Agent
from tests.support.repos import build


@pytest.fixture(autouse=True)
def _an_echo_may_come_late(monkeypatch):
    monkeypatch.setattr(memory, "_ECHO_SECONDS", math.inf)


@pytest.fixture
def root(tmp_path, home):
    build(tmp_path / "shop", NOTES)
    yield (tmp_path / "shop").resolve()
    dismiss_workers()


@pytest.fixture
def agent(root):
    return Agent(root)
