from stilltrue.engine.project import Project
from tests.support.repos import build

MOVES = """
=== commit 2026-02-18
--- specs/changes/.gitkeep
--- jobs/__init__.py
--- jobs/mail.py
SUBJECT = "Hello"
=== commit 2026-06-09
--- specs/changes/.gitkeep -> public/uploads/.gitkeep
--- jobs/__init__.py -> workers/__init__.py
--- jobs/mail.py -> workers/mail.py
"""


def test_a_folder_follows_its_files_but_for_the_empty_ones(tmp_path):
    build(tmp_path, MOVES)
    history = Project(tmp_path).snapshot().repo.history
    assert (history.successor("jobs"), history.successor("specs/changes")) == ("workers", None)
