import pytest

from stilltrue.engine.project import Project


@pytest.mark.parametrize(
    ("word", "paths"), [("LIMIT", ["a.py", "d.py"]), ("größe", ["b.py"]), ("é", ["b.py"]), ("MAX", [])]
)
def test_a_whole_word_is_found_in_saved_and_unsaved_text(tmp_path, word, paths):
    files = {"a.py": "LIMIT = 1", "b.py": "größe = é = MAX_LIMIT = 2", "c.py": "LIMIT = 3", "d.py": "print(LIMIT)"}
    for path, text in files.items():
        (tmp_path / path).write_text(text, encoding="utf-8")
    corpus = Project(tmp_path).snapshot({"c.py": "", "d.py": "LIMIT = 4"}).repo.code.corpus
    assert corpus.naming(word, " =") == paths
