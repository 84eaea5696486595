import pytest

from stilltrue.repo.code.authorship import is_own_path


@pytest.mark.parametrize(
    ("path", "is_own"),
    [
        ("site/chunk-6CSNLJN4.js", False),
        ("site/main.3fa9c1d2.css", False),
        ("src/chart-settings.js", True),
        ("migrations/add-users-20260301.js", True),
    ],
)
def test_a_bundlers_chunk_is_nobodys_source(path, is_own):
    assert is_own_path(path) is is_own
