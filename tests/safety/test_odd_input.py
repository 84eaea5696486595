"""Input of odd shapes gives an ordinary result."""

from pathlib import Path

from stilltrue.claims.answers import Answer
from stilltrue.claims.scope import Scope
from stilltrue.features.brief.briefs import brief
from stilltrue.repo.git import is_top
from stilltrue.text.prose import Prose
from tests.support.checking import snapshot_of
from tests.support.repos import build, stilltrue


def test_a_glob_with_a_backward_range_matches_nothing():
    assert not Scope(paths=("src/[z-a].py",)).holds_for("src/b.py")


def test_a_folder_whose_name_holds_a_nul_is_no_repository():
    assert not is_top(Path("a\0b"))


def test_a_list_under_an_empty_item_has_no_lead_in(tmp_path):
    note = "--- CLAUDE.md\n- Never use tabs.\n\n## Billing for members\n\n-\n  - Prices are whole cents.\n"
    assert "Never use tabs" in brief(snapshot_of(tmp_path, note)).text


def test_hundreds_of_words_without_blanks_answer_no_question(tmp_path):
    note = "--- CLAUDE.md\n- The limits are " + ",".join(map("w{}".format, range(300))) + ".\n"
    assert snapshot_of(tmp_path, note).ledger.claims(Answer) == []


def test_a_checkpoint_with_text_for_a_map_is_refused_and_left_alone(tmp_path):
    text = '{"protocol_version": "1.1", "skill": "main", "context_primer": "see above"}\n'
    build(tmp_path, f"--- .checkpoints/main.checkpoint.json\n{text}")
    done = stilltrue(tmp_path, "checkpoint", "--name", "main", "--decision", "Prices are whole cents", "--yes")
    assert (done.returncode, "internal" in done.stderr.lower(), "Traceback" in done.stderr) == (2, False, False)
    assert (tmp_path / ".checkpoints/main.checkpoint.json").read_text() == text


def test_a_code_span_of_one_line_break_has_a_place():
    prose = Prose("Run `\n`")
    assert prose.inner_span(prose.tokens[-1]) == (5, 6)
