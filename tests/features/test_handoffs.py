import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.handoff.draft import handoff_edit
from stilltrue.features.handoff.handoffs import Told, corrected, draft_handoff, handoff, section_in
from stilltrue.store.writer import ConflictError
from stilltrue.text.document import Document
from stilltrue.text.edits import by_file
from tests.support.checking import warnings_in
from tests.support.repos import git, stilltrue
from tests.support.shop import now, shop

THEIRS = "# Handoff\r\n\r\nAsk Ana about the tax rules.  \r\n\r\n## Next steps\r\n- Call the bank"


def test_the_draft_comes_from_the_notes_and_git(tmp_path):
    snapshot = shop(tmp_path, "--- shop/mail.py\n")
    text = draft_handoff(snapshot, Told(do_not_redo=["Stripe's own emails"], files={"shop/mail.py": "a start"})).text
    assert [line for line in text.splitlines()[2:-1] if line] == [
        "### State",
        "- Done: Add the refund rules",
        "- Done: Agree the refund window",
        "- In progress: Work out partial refunds",
        "- In progress: uncommitted edits to 1 file",
        "- Untouched: Report refunds monthly",
        "### Decisions made",
        "- Prices are kept as whole cents — why: Floats lost pennies (from ADR-002)",
        "### Files changed",
        "- `shop/mail.py`: a start",
        "- `shop/refunds.py`: Add the refund rules",
        "### Next steps",
        "- Work out partial refunds",
        "- Email the buyer",
        "- Show refunds on the invoice",
        "### Open questions",
        "- Who pays the postage?",
        "### Do not redo",
        "- Stripe's own emails",
        "- Superseded: Prices are kept as floats (from ADR-001)",
        "- Turned down: Decimal strings, which sort badly (from ADR-002)",
    ]


def test_somebody_elses_handoff_keeps_every_byte(tmp_path):
    shop(tmp_path)
    path = tmp_path / "HANDOFF.md"
    path.write_bytes(THEIRS.encode())
    handoff(Project(tmp_path))
    path.write_bytes(path.read_bytes() + b"\r\n\r\nA line below.\r\n")
    handoff(Project(tmp_path))
    text = path.read_bytes().decode()
    assert text.startswith(THEIRS + "\r\n")
    assert text.endswith("-->\r\n\r\nA line below.\r\n")
    assert (text.count("### State"), text.count("\n")) == (1, text.count("\r\n"))
    assert warnings_in(now(tmp_path)) == []


def test_corrections_outlive_the_next_handoff(tmp_path):
    shop(tmp_path)
    handoff(Project(tmp_path), Told(in_progress=["Reading the tax rules"]))
    path = tmp_path / "HANDOFF.md"
    text = path.read_text(encoding="utf-8").replace("`: Add the refund rules", "`: only full refunds so far")
    path.write_text(
        text.replace("### Do not redo\n", "### Do not redo\n\nVouchers:\n\n  they confuse people.\n"), "utf-8"
    )
    handoff(Project(tmp_path))
    text = handoff(Project(tmp_path)).text
    assert text.count("Reading the tax rules") == text.count("Done: Add the refund rules") == 1
    assert [line for line in text.splitlines() if "refunds.py" in line] == [
        "- `shop/refunds.py`: only full refunds so far"
    ]
    assert "Vouchers:\n\n  they confuse people.\n" in text.partition("### Do not redo")[2]


def test_a_marker_that_lost_its_partner_takes_no_text_with_it(tmp_path):
    now(tmp_path, "--- HANDOFF.md\n<!-- stilltrue:handoff -->\nMine now.\n")
    for _ in range(2):
        handoff(Project(tmp_path))
    assert (tmp_path / "HANDOFF.md").read_text().startswith("<!-- stilltrue:handoff -->\nMine now.\n")


def test_saving_a_draft_twice_adds_nothing_twice(tmp_path):
    text = draft_handoff(now(tmp_path)).text + "\nA last thought.\n"
    document = Document.absent("HANDOFF.md")
    for _ in range(2):
        document = by_file([handoff_edit(document, text)])[0].after
    assert document.text.count("A last thought.") == 1


def test_a_draft_does_not_replace_a_handoff_that_came_after_it(tmp_path):
    draft = draft_handoff(now(tmp_path))
    handoff(Project(tmp_path), Told(done=["Theirs"]))
    with pytest.raises(ConflictError):
        corrected(now(tmp_path), draft.text, section_in(draft.document))


def test_the_command_writes_only_on_yes(tmp_path):
    shop(tmp_path)
    answer = json.loads(stilltrue(tmp_path, "handoff", "--format", "json").stdout)
    assert (answer["written"], git(tmp_path, "status", "--porcelain")) == (False, "")
    assert f"{answer['tokens']} tokens" in stilltrue(tmp_path, "handoff", "--yes").stderr
    assert (tmp_path / "HANDOFF.md").read_text(encoding="utf-8") == answer["text"] + "\n"


def test_a_read_only_handoff_is_one_clear_error(tmp_path):
    now(tmp_path, "--- HANDOFF.md\nMine.\n")
    (tmp_path / "HANDOFF.md").chmod(0o444)
    done = stilltrue(tmp_path, "handoff", "--yes")
    assert (done.returncode, done.stderr) == (2, "stilltrue: HANDOFF.md is read-only. Nothing was written.\n")


def test_on_the_trunk_the_last_commits_are_told_even_after_a_note_was_edited(tmp_path):
    case = "=== commit 2026-03-02 Add the till\n--- till.py\n=== uncommitted\n--- DECISIONS.md\n## D1: Ship weekly\n"
    assert "- Done: Add the till\n" in draft_handoff(now(tmp_path, case)).text


def test_what_was_told_outlives_the_next_handoffs_once(tmp_path):
    shop(tmp_path)
    words = ["Tax table", "Vat report", "Label printer", "Never round twice", "Ring the bank", "Is tea taxed?", "Coins"]
    done, started, untouched, decision, step, question, settled = ([word] for word in words)
    told = Told(done, started, untouched, decision, {"shop/refunds.py": "halves too"}, step, question, settled)
    first = handoff(Project(tmp_path), told).text
    handoff(Project(tmp_path))
    assert handoff(Project(tmp_path), told).text.count("Coins") == 1
    text = handoff(Project(tmp_path)).text
    assert [text.count(word) for word in (*words, "halves too")] == [1] * 8
    assert text.partition("### Next steps")[2].split("\n")[2] == "- Ring the bank"
    assert first.count("Coins") == 1


def test_a_task_that_is_told_in_a_new_state_moves(tmp_path):
    now(tmp_path)
    handoff(Project(tmp_path), Told(in_progress=["Tax table"], next_steps=["Ring the bank"]))
    handoff(Project(tmp_path), Told(done=["Tax table", "Ring the bank."]))
    text = handoff(Project(tmp_path)).text
    assert [line for line in text.splitlines() if "Tax" in line or "Ring" in line or "as done" in line] == [
        "- Done: Tax table",
        "- Done: Ring the bank.",
    ]


def test_handoffs_at_once_all_count(tmp_path):
    shop(tmp_path)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: stilltrue(tmp_path, "handoff", "--yes", "--done", f"Part {n}"), range(6)))
    text = (tmp_path / "HANDOFF.md").read_text(encoding="utf-8")
    assert [text.count(f"- Done: Part {n}\n") for n in range(6)] == [1] * 6
