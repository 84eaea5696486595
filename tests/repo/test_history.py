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
    moves = Project(tmp_path).snapshot().repo.moves
    assert (moves.successor("jobs"), moves.successor("specs/changes")) == ("workers", None)


WORDS = """
=== commit 2026-02-18
--- a.py
run("--env-file", env)
--- b c.py
environment = my_env + $HOME
--- d.py
x = "é env-files"
=== commit 2026-06-09
--- d.py
x = 1
"""


def test_words_that_are_searched_together_are_found_where_each_is_alone(tmp_path):
    build(tmp_path, WORDS)
    expected = {"env-file": ["a.py"], "env": ["a.py", "d.py"], "$HOME": ["b c.py"], "file": ["a.py"], "my": []}
    for along in ((), expected):
        snapshot = Project(tmp_path).snapshot()
        history, first = snapshot.repo.history, snapshot.tree.git.commit_of("HEAD^")
        history.expect(along)
        assert {word: history.files_with(word, first) for word in expected} == expected


def test_a_file_that_did_not_change_is_one_document(tmp_path):
    build(tmp_path, WORDS)
    snapshot = Project(tmp_path).snapshot()
    commits = [snapshot.tree.git.commit_of(ref) for ref in ("HEAD^", "HEAD")]
    versions = [(commit, path) for path in ("a.py", "absent.py", "d.py") for commit in commits]
    before, after, old, new = snapshot.repo.history.documents_at(versions)
    assert before is after
    assert ("env" in old.text, "env" in new.text) == (True, False)
