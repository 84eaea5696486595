import pytest

from stilltrue.claims import ledger
from stilltrue.engine.check import check
from stilltrue.engine.project import Project


@pytest.mark.parametrize("line", ["Split On ` ` And The Comma In `a.py`.", "The from *a"])
def test_a_blank_code_span_or_a_phrase_with_no_noun_is_read(tmp_path, line):
    (tmp_path / "CLAUDE.md").write_text(f"- {line}\n")
    report = check(Project(tmp_path).snapshot())
    assert (report.failures, [gap for gap in report.gaps if gap.path]) == ({}, [])


def test_an_entry_that_breaks_a_reader_is_a_gap_and_the_rest_is_checked(tmp_path, monkeypatch):
    def fragile(entry, _vocabulary):
        return [][0] if "Odd" in entry.title.text else []

    readers = ledger._readers
    monkeypatch.setattr(ledger, "_readers", lambda reach: [fragile, *readers(reach)])
    monkeypatch.delenv("STILLTRUE_DEBUG", raising=False)
    (tmp_path / "CLAUDE.md").write_text("- Odd words.\n- Use axios.\n")
    (tmp_path / "AGENTS.md").write_text("- Never use axios.\n")
    report = check(Project(tmp_path).snapshot())
    assert [each.rule for each in report.findings] == ["contradiction"]
    assert [(gap.path, gap.line) for gap in report.gaps if gap.path] == [("CLAUDE.md", 1)]
