import pytest

from stilltrue.agents.hooks.worker import dismiss_workers
from tests.agents.hooking import NOTES, Agent
from tests.support.repos import build


@pytest.fixture
def root(tmp_path, home):
    build(tmp_path / "shop", NOTES)
    yield (tmp_path / "shop").resolve()
    dismiss_workers()


@pytest.fixture
def agent(root):
    return Agent(root)
