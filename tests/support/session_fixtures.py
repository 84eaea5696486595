import pytest

from tests.support.transcripts import Claude


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "shop"
    folder.mkdir()
    return folder


@pytest.fixture
def chat(home, root):
    return Claude(home, root)
