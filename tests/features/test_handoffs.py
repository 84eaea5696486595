import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.cli.commands.handoff import command
from stilltrue.engine.project import Project
from stilltrue.features.drafts.trial import save
from stilltrue.features.handoff.handoffs import Told, draft_handoff, handoff, handoff_edits, section_in
from stilltrue.features.handoff.points import NOTES, Point
from stilltrue.features.handoff.redraft import Redraft
from stilltrue.store.writer import ConflictError
from stilltrue.text.document import Document
from tests.support.checking import warnings_in
from tests.support.commands import in_process
from tests.support.repos import git, stilltrue
from tests.support.shop import now, shop
from tests.support.transcripts import Claude

# As release 0.1 wrote it for the shop, given a question and something not to redo.
RELEASED = """\
<!-- stilltrue:handoff -->
## Handoff (2027-01-02, feat/refunds at e8f15ef)

### State

- Done: Add the refund rules
- Done: Agree the refund window
- In progress: Work out partial refunds
- Untouched: Report refunds monthly

### Decisions made

- Prices are kept as whole cents — why: Floats lost pennies (from ADR-002)

### Files changed

- `shop/refunds.py`: Add the refund rules

### Next steps

- Work out partial refunds
- Email the buyer
- Show refunds on the invoice

### Open questions

- Is tea taxed?
- Who pays the postage?

### Do not redo

- Vouchers confuse people
- Superseded: Prices are kept as floats (from ADR-001)
- Turned down: Decimal strings, which sort badly (from ADR-002)

<!-- /stilltrue:handoff drafted:\
780485934970800210111487101479573687869997264011461368669802090745396991175223519497441414 -->
"""
THEIRS = "# Handoff\r\n\r\nAsk Ana about the tax rules.  \r\n\r\n## Next steps\r\n- Call the bank"


def test_the_draft_comes_from_the_notes_and_git(tmp_path):
    snapshot = shop(tmp_path, "--- shop/mail.py\n")
    text = draft_handoff(snapshot, Told(do_not_redo=["Stripe's own emails"], files={"shop/mail.py": "a start"})).text
    assert [line for line in text.splitlines()[2:-1] if line] == [
        "### Goal",
        "- From `PLAN.md`: Let buyers get a refund.",
        "### State",
        "- Done: Add the refund rules",
        "- Done: Agree the refund window",
        "- In progress: Work out partial refunds",
        "- In progress: uncommitted edits to 1 file",
        "- Untouched: Report refunds monthly",
        "### Next steps",
        "- Work out partial refunds",
        "- Email the buyer",
        "- Show refunds on the invoice",
        "### Limits",
        "- Out of scope: `shop/legacy/`",
        "### Decisions made",
        "- Prices are kept as whole cents — why: Floats lost pennies (from ADR-002)",
        "### Files changed",
        "- `shop/mail.py`: a start",
        "- `shop/refunds.py`: Add the refund rules",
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
    for _ in range(2):
        document = now(tmp_path).tree.document_or_absent("HANDOFF.md")
        save(Project(tmp_path), handoff_edits(now(tmp_path), text, [], section_in(document)))
    assert (tmp_path / "HANDOFF.md").read_text().count("A last thought.") == 1


def test_a_draft_does_not_replace_a_handoff_that_came_after_it(tmp_path):
    draft = draft_handoff(now(tmp_path))
    handoff(Project(tmp_path), Told(done=["Theirs"]))
    with pytest.raises(ConflictError):
        handoff_edits(now(tmp_path), draft.text, draft.records, section_in(draft.document))


def test_the_command_writes_only_on_yes(tmp_path):
    shop(tmp_path)
    answer = json.loads(in_process(tmp_path, "handoff", "--format", "json").stdout)
    assert (answer["written"], git(tmp_path, "status", "--porcelain")) == (False, "")
    assert f"{answer['tokens']} tokens" in in_process(tmp_path, "handoff", "--yes").stderr
    assert (tmp_path / "HANDOFF.md").read_text(encoding="utf-8") == answer["text"] + "\n"


def test_a_read_only_handoff_is_one_clear_error(tmp_path):
    now(tmp_path, "--- HANDOFF.md\nMine.\n")
    (tmp_path / "HANDOFF.md").chmod(0o444)
    done = in_process(tmp_path, "handoff", "--yes")
    assert (done.returncode, done.stderr) == (2, "stilltrue: HANDOFF.md is read-only. Nothing was written.\n")


def test_on_the_trunk_the_last_commits_are_told_even_beside_uncommitted_work(tmp_path):
    case = "=== commit 2026-03-02 Add the till\n--- till.py\n=== uncommitted\n--- tax.py\n"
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


def edit(root, *changes):
    path = root / "HANDOFF.md"
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8")


STEPS = "- Work out partial refunds\n- Email the buyer\n- Show refunds on the invoice\n"
REORDERED = "- Show refunds on the invoice\n  - in red\n- Email the buyer, by Postmark\n- Work out partial refunds\n"


@pytest.mark.parametrize("released", [False, True])
def test_corrections_deletions_order_and_nesting_are_kept(tmp_path, released):
    shop(tmp_path)
    told = Told(do_not_redo=["Vouchers confuse people"], open_questions=["Is tea taxed?"])
    now(tmp_path, f"--- HANDOFF.md\n{RELEASED}") if released else handoff(Project(tmp_path), told)
    edit(tmp_path, (STEPS, REORDERED), ("- Done: Agree the refund window\n", ""))
    now(tmp_path, "=== commit 2026-03-09 Add the mailer\n--- shop/mail.py\n")
    for _ in range(2):
        text = handoff(Project(tmp_path)).text
        assert f"### Next steps\n\n{REORDERED}\n" in text
        words = ("Agree the refund", "Done: Add the mailer", "Vouchers", "tea taxed", "Let buyers", "Nothing is")
        assert [text.count(each) for each in words] == [0, 1, 1, 1, 1, 0]
        assert text.endswith("\n<!-- /stilltrue:handoff -->")


def test_a_handoff_that_git_puts_back_was_not_edited(tmp_path):
    shop(tmp_path)
    first = handoff(Project(tmp_path)).text
    now(tmp_path, "=== commit 2026-03-09 Add the mailer\n--- shop/mail.py\n")
    handoff(Project(tmp_path))
    (tmp_path / "HANDOFF.md").write_text(first, "utf-8")
    assert "Done: Add the mailer" in handoff(Project(tmp_path)).text


def test_a_step_is_whole_and_one_that_is_done_is_no_step(tmp_path):
    long = "Check each column" + ", and the next" * 20
    plan = f"--- PLAN.md\n- [ ] Email the buyer\n- [ ] Migrate\n  - [ ] {long}\n"
    text = draft_handoff(now(tmp_path, plan), Told(done=["Emailed the buyer"])).text
    assert f"### Next steps\n\n- Migrate: {long}\n\n" in text


def test_it_follows_the_plan_that_is_open(tmp_path):
    plans = "--- PLAN.md\n## Goal\nSell tea.\n--- docs/PLAN.md\n## Goal\nSell buns.\n## Tasks\n- [ ] Buy flour\n"
    snapshot = now(tmp_path, f"=== commit 2026-03-02\n{plans}")
    texts = [draft_handoff(snapshot, plan=plan).text for plan in ("", "PLAN.md")]
    assert [("buns" in text, "flour" in text, "tea" in text) for text in texts] == [
        (True, True, False),
        (False, False, True),
    ]


def test_the_session_enters_only_when_it_is_asked_for(tmp_path, home):
    (root := tmp_path / "shop").mkdir()
    shop(root)
    chat = Claude(home, root).prompt("Speed up the nightly export. Don't touch the schema.")
    chat.tool("TodoWrite", {"todos": [{"content": "Batch the rows", "status": "in_progress"}]}, "")
    chat.run("DB_PASS=hunter22 pytest", failed=True)
    assert "`--from-session all`" in in_process(root, "handoff", "--yes").stderr
    assert "nightly" not in (root / "HANDOFF.md").read_text("utf-8")
    in_process(root, "handoff", "--yes", "--from-session", "all")
    text = handoff(Project(root)).text
    words = (
        "- Asked: Speed up the nightly export.",
        "steps\n\n- Batch the rows\n\n",
        "the schema",
        "[secret] pytest` failed",
    )
    assert [each in text for each in (*words, "hunter22", "Let buyers")] == [True] * 4 + [False] * 2
    chat.run("pytest").tool("TodoWrite", {"todos": [{"content": "Batch the rows", "status": "completed"}]}, "")
    text = stilltrue(root, "handoff", "--yes", "--from-session", "tasks").stdout
    assert (text.count("Batch the rows"), text.count("nightly"), text.count("the schema"), text.count("failed")) == (
        1,
        1,
        1,
        0,
    )


@pytest.mark.parametrize("opening", ["## Goal\nSell buns.", "**Goal:** Sell buns.", "## 1. Overview\nSell buns."])
def test_the_goal_is_the_plans_until_another_is_given(tmp_path, opening):
    now(tmp_path, f"--- PLAN.md\n# Plan\n\n{opening}\n\n## Tasks\n- [ ] Buy flour\n")
    assert "- From `PLAN.md`: Sell buns.\n" in handoff(Project(tmp_path)).text
    edit(tmp_path, ("From `PLAN.md`: Sell buns.", "Make money"))
    assert "Buy flour" in handoff(Project(tmp_path)).text
    for told in (Told(goal="Mend the oven"), Told(goal="Paint the door"), None):
        text = handoff(Project(tmp_path), told).text
    assert "### Goal\n\n- Asked: Paint the door\n- Make money\n\n" in text


def test_a_terminal_asks_about_each_line_of_the_session(tmp_path, home, monkeypatch):
    Claude(home, tmp_path).prompt("Speed up the nightly export. Don't touch the schema.")
    monkeypatch.chdir(tmp_path)
    for module in ("drafts", "commands.handoff"):
        monkeypatch.setattr(f"stilltrue.cli.{module}.can_ask", lambda _: True)
    CliRunner().invoke(command, input="\ny\nn\ny\n", catch_exceptions=False)
    text = (tmp_path / "HANDOFF.md").read_text("utf-8")
    assert ("nightly" in text, "the schema" in text) == (False, True)


POINTS = [
    *(
        Point(name, f"{label}{word}")
        for word in ("Sweep", "Paint", "Dig")
        for name, label in (("State", "Done: "), ("Next steps", ""))
    ),
    *(Point("Open questions", f"{word}?") for word in ("Who", "When", "Where")),
    *(Point("Files changed", f"`{name}.py`: about {name}") for name in "abc"),
]
OFFERS = st.lists(st.sampled_from(POINTS), unique=True)
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["delete", "correct", "nest", "under", "move", "type"]), st.integers(0, 99), st.integers(0, 99)
    )
)


def redrafted(text, records, offered):
    return Redraft(Document("HANDOFF.md", text), records).update("## Handoff (2026-03-09)", offered, {NOTES})


def edited(text, edits):
    lines = text.split("\n")
    for serial, (how, one, other) in enumerate(edits):
        if not (items := [index for index, line in enumerate(lines) if line.lstrip().startswith("- ")]):
            break
        at, to = items[one % len(items)], items[other % len(items)]
        line = lines[at]
        if how == "move":
            lines.insert(to, lines.pop(at))
        else:
            lines[at : at + 1] = {
                "delete": [],
                "correct": [f"{line}, mine {serial}"],
                "nest": [f"  {line}"],
                "under": [line, f"  - mine {serial}"],
                "type": [line, "", f"A thought, mine {serial}.", ""],
            }[how]
    return "\n".join(lines)


def outline(text):
    """Each line with its heading and, if it is indented, the outer line above it."""
    heading = outer = ""
    for line in filter(str.strip, text.split("\n")):
        heading, outer = (line, "") if line[0] == "#" else (heading, outer if line[0] == " " else line)
        if line != "- None recorded.":
            yield heading, outer, line


@settings(max_examples=300, derandomize=True, deadline=None)
@given(OFFERS, EDITS, st.lists(OFFERS, max_size=3))
def test_redrafting_undoes_no_edit(first, edits, later):
    drafted, records = redrafted("", [], first)
    text = edited(drafted, edits)
    theirs = list(outline(text))
    untouched = {(f"### {point.section}", f"- {point.text}", f"- {point.text}") for point in first}
    removed = untouched & set(outline(drafted)) - set(theirs)
    assert list(outline(redrafted(text, records, first)[0])) == theirs
    for offered in later:
        before = list(outline(text))
        text, records = redrafted(text, records, offered)
        after = list(outline(text))
        assert [each for each in after if each in before] == [each for each in before if each in after]
        assert set(theirs) - untouched <= set(after)
        # A file is news again once it has been out of the change.
        assert {each for each in removed if "Files" not in each[0]}.isdisjoint(after)


def test_without_a_task_list_the_agents_last_words_give_the_next_step(tmp_path, home):
    (root := tmp_path / "shop").mkdir()
    now(root, "=== commit 2026-03-09\n--- DECISIONS.md\n## D1: Print receipts on paper\nStatus: rejected\n")
    Claude(home, root).prompt("Add coupons to the cart").reply("Coupons work. Still to do: show them on the invoice.")
    text = in_process(root, "handoff", "--yes", "--from-session", "all").stdout
    assert "### Next steps\n\n- Still to do: show them on the invoice.\n" in text
    assert "paper" not in text
