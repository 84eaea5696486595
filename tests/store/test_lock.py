from concurrent.futures import ThreadPoolExecutor

import pytest

from stilltrue.store.lock import locked
from stilltrue.text.errors import StilltrueError


def test_a_second_writer_is_refused_until_the_first_is_done(tmp_path, monkeypatch):
    def enter():
        with locked(tmp_path):
            return list(tmp_path.iterdir())

    monkeypatch.setattr("stilltrue.store.lock.WAIT_SECONDS", 0)
    with ThreadPoolExecutor() as other:
        with locked(tmp_path):
            assert enter() == []  # its holder may take it again, and it adds no file
            with pytest.raises(StilltrueError, match="Another Stilltrue process"):
                other.submit(enter).result()
        assert other.submit(enter).result() == []
