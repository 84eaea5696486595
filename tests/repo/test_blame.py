"""Blame that is led past other commits gives the answer of a blame that looks at all."""

import pytest

from stilltrue.engine.project import Project
from stilltrue.repo import blame
from stilltrue.repo.git import Git
from tests.support.repos import git

LINES = [f"Line {number} of the notes says enough to be followed.\n" for number in range(12)]


class Past:
    def __init__(self, root):
        self.root, self.others = root, 0
        git(root, "init", "-q", "-b", "main")
        self.write("a.md", *LINES)

    def write(self, path, *lines):
        (self.root / path).write_text("".join(lines))
        for _ in range(2):
            git(self.root, "add", "-A")
            git(self.root, "commit", "-qm", "Work")
            self.others += 1
            (self.root / f"{self.others}.txt").write_text(str(self.others))
        (self.root / f"{self.others}.txt").unlink()


def edited(past):
    past.write("a.md", "First.\n", *LINES)
    past.write("a.md", "First.\n", *LINES[6:], *LINES[:6], "Last.\n")


def reverted(past):
    past.write("a.md", *LINES[1:])
    past.write("a.md", *LINES)
    past.write("a.md", *LINES, "Last.\n")


def moved(past, *more):
    past.write("a.md", "First.\n", *LINES)
    (past.root / "a.md").unlink()
    past.write("b.md", "First.\n", *LINES, *more)


def moved_and_edited(past):
    moved(past, "Last.\n")


def moved_onto_an_old_name(past):
    past.write("b.md", "Another file.\n")
    past.write("a.md", "Gone.\n", *LINES)
    git(past.root, "rm", "-q", "b.md")
    moved(past)


def merged(past):
    git(past.root, "checkout", "-qb", "side")
    past.write("a.md", "First.\n", *LINES)
    git(past.root, "checkout", "-q", "main")
    past.write("a.md", *LINES, "Last.\n")
    git(past.root, "merge", "-q", "--no-edit", "side")
    past.write("a.md", "First.\n", *LINES, "Last.\n", "Later.\n")


@pytest.mark.parametrize(
    ("story", "grafts"),
    [(edited, 3), (reverted, 1), (moved, 3), (moved_and_edited, 1), (moved_onto_an_old_name, 4), (merged, 1)],
)
def test_shortcuts_change_no_answer(tmp_path, monkeypatch, story, grafts):
    story(Past(tmp_path))
    (path,) = (each.name for each in tmp_path.glob("*.md"))
    given, run = [], Git.run

    def watched(self, *arguments, **options):
        if "-S" in arguments:
            given.extend((tmp_path / arguments[arguments.index("-S") + 1]).read_text().splitlines())
        return run(self, *arguments, **options)

    def authors():
        snapshot = Project(tmp_path).snapshot()
        snapshot.repo.history.ask_ahead_about(list)
        document = snapshot.tree.document(path)
        lines = range(1, document.text.count("\n") + 1)
        return [snapshot.repo.history.written_in(document.at(document.line_span(line))) for line in lines]

    monkeypatch.setattr(Git, "run", watched)
    plain = authors()
    assert (all(plain), len(set(plain)) > 1, given) == (True, True, [])
    monkeypatch.setattr(blame, "MIN_COMMITS_FOR_SHORTCUTS", 0)
    assert (authors(), len(given)) == (plain, grafts)
