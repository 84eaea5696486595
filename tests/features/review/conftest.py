import pytest

from tests.support.code_reviews import SHOP
from tests.support.repos import build
from tests.support.reviews import NOTES


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty project, as the current folder."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def game(root):
    build(root, NOTES)
    return root


@pytest.fixture
def shop(root):
    build(root, SHOP)
    return root
