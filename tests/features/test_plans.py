import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import Audience, brief
from stilltrue.features.drafts.trial import save
from stilltrue.features.plan.plans import cost_labels, draft_chunks, draft_plan, plan_cost
from stilltrue.features.plan.text import chunk_text
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import count_tokens
from tests.support.repos import stilltrue
from tests.support.shop import now, shop

WINDOW = 4000
FILLER = "value = 12345\n" * 200  # 1,200 tokens


def planned(root, files, tasks=""):
    listed = "".join(f"- `{path}`\n" for path in files)
    plan = f"## Goal\nShip it.\n\n## Files to touch\n{listed}\n## Tasks\n{tasks}\n## Out of scope\n- Payments\n"
    sources = "".join(f"--- {path}\n{text}\n{FILLER}" for path, text in files.items())
    return now(root, f"--- stilltrue.toml\n[meter]\nwindow = {WINDOW}\n--- PLAN.md\n{plan}{sources}")


def chunked(snapshot):
    cost = plan_cost(snapshot)
    return cost.advice, [[str(piece) for piece in chunk.pieces] for chunk in cost.chunks]


def test_a_new_plan_has_every_section_with_decisions_filled_in(tmp_path):
    shop(tmp_path)
    (tmp_path / "PLAN.md").unlink()
    assert stilltrue(tmp_path, "plan", "Round prices to cents", "--touch", "shop/prices.py", "--yes").returncode == 0
    text = (tmp_path / "PLAN.md").read_text(encoding="utf-8")
    assert "## Decisions already made\n\n- Prices are kept as whole cents" in text
    assert "## Tasks\n" in text
    assert "CLAUDE.md" not in text
    assert [each.rule for each in check(now(tmp_path)).findings if each.at.path == "PLAN.md"] == []


def test_a_new_plan_never_replaces_one(tmp_path):
    snapshot = shop(tmp_path)
    assert draft_plan(snapshot, "Add vouchers").document.path == "docs/plans/add-vouchers/PLAN.md"
    with pytest.raises(StilltrueError, match="there already"):
        draft_plan(snapshot, "Add vouchers", path="PLAN.md")


def test_each_file_range_and_folder_shows_its_cost(tmp_path):
    listed = "- `a.py:1-10`\n- a.py (lines 6-20)\n- **lib/**\n- `lib/__init__.py`, e.g. for exports\n- new/b.py (new)\n"
    snapshot = now(
        tmp_path, f"--- PLAN.md\n## Files to touch\n{listed}--- a.py\n{FILLER}--- lib/__init__.py\nx\n--- lib/y.py\ny\n"
    )
    total, *labels = [label for _, label in cost_labels(snapshot, "PLAN.md")]
    assert labels == ["59 tokens", "89 tokens", "4 tokens in 2 files", "2 tokens", "new file"]
    assert total.startswith(f"{119 + 4 + count_tokens(snapshot.note('PLAN.md').document.text)} of 200,000 tokens")


@pytest.mark.parametrize(
    "files",
    [
        {"c.py": "from . import b", "b.py": "import a", "a.py": ""},
        {"x/c.ts": "import b from '@/x/b'", "x/b/index.ts": "import a from '../a.js'", "x/a.ts": ""},
        {"ui/page.tsx": "", "api/orders.ts": "", "db/schema.sql": ""},
    ],
    ids=["python imports", "typescript imports", "layers"],
)
def test_chunks_follow_their_dependencies(tmp_path, files):
    assert chunked(planned(tmp_path, files)) == ("sequence", [[path] for path in reversed(files)])


def test_unrelated_chunks_may_run_in_parallel_and_a_small_plan_is_one(tmp_path):
    snapshot = planned(tmp_path, {"a.py": "", "b.py": ""})
    assert chunked(snapshot) == ("parallel", [["a.py"], ["b.py"]])
    assert plan_cost(snapshot, window=10_000).advice == "one_session"


def test_a_file_too_large_for_a_chunk_is_cut_by_lines(tmp_path):
    assert chunked(planned(tmp_path, {"a.py": FILLER})) == ("sequence", [["a.py:1-201"], ["a.py:202-402"]])


def test_each_chunk_stands_alone_in_under_half_the_window(tmp_path):
    planned(tmp_path, {"a.py": "import b", "b.py": ""}, "- [ ] Tidy `b.py`\n- [ ] Tell Ana\n")
    before = (tmp_path / "PLAN.md").read_text()
    assert stilltrue(tmp_path, "plan", "--split", "--yes").returncode == 0
    first, second = ((tmp_path / f"PLAN.chunk-{number}.md").read_text() for number in (1, 2))
    assert all(part in first for part in ("Ship it.", "- `b.py`", "[ ] Tidy `b.py`", "Payments"))
    assert all(part in second for part in ("after chunk 1", "- `a.py`", "[ ] Tell Ana", "Payments"))
    assert count_tokens(second + (tmp_path / "a.py").read_text()) < WINDOW / 2
    assert (tmp_path / "PLAN.md").read_text() == before


def test_a_worker_is_briefed_from_the_root_plan_and_edited_chunks_are_kept(tmp_path):
    planned(tmp_path, {"a.py": "", "b.py": ""})
    snapshot = now(tmp_path, "--- PLAN.chunk-2.md\nNever mind the tests.\n--- CLAUDE.md\nNever use axios.\n")
    text = brief(snapshot, Audience.WORKER, chunk=2).text
    assert [part in text for part in ("b.py", "axios", "Payments", "a.py", "mind")] == [True, True, True, False, False]
    with pytest.raises(StilltrueError, match="may hold your notes"):
        draft_chunks(snapshot, plan_cost(snapshot))


def split(root):
    snapshot = now(root)
    save(Project(root), draft_chunks(snapshot, plan_cost(snapshot)))
    return [path.read_text() for path in sorted(root.glob("PLAN.chunk-*.md"))]


def test_tasks_keep_their_order_and_all_that_is_written_under_them(tmp_path):
    long = "- [ ] Rework `a.py`" + ", slowly" * 30 + "\n  - and log it\n\n  Mind the cache.\n"
    tasks = f"- [ ] Back up before anything else\n{long}- [ ] Tidy `b.py`\n\n## Approach\nSmall steps.\n"
    planned(tmp_path, {"b.py": "", "a.py": ""}, tasks)
    first, second = split(tmp_path)
    assert f"## Tasks\n- [ ] Back up before anything else\n{long}\n## Approach\nSmall steps.\n" in first
    assert "## Tasks\n- [ ] Tidy `b.py`\n\n## Approach\nSmall steps.\n" in second
    assert ("b.py" in first, "a.py" in second, "after chunk 1" in second) == (False, False, True)


def test_a_plan_is_split_again_over_untouched_chunks(tmp_path):
    files = {"a.py": "", "b.py": "", "c.py": ""}
    planned(tmp_path, files, "- [ ] Mend `a.py`\n")
    split(tmp_path)
    (tmp_path / "PLAN.chunk-1.md").write_text(ticked := split(tmp_path)[0].replace("[ ]", "[x]"))
    assert split(tmp_path)[0] == ticked
    planned(tmp_path, {"b.py": "", "c.py": ""}, "- [ ] Mend `b.py`\n")
    with pytest.raises(StilltrueError, match="has been edited"):
        split(tmp_path)
    (tmp_path / "PLAN.chunk-1.md").unlink()
    first, second, third = split(tmp_path)
    assert ("Mend `b.py`" in first, "Chunk 2 of 2" in second, "can be deleted" in third) == (True, True, True)


PARTS = (
    *("- [ ] W F", "- [ ] W", "- [x] W F", "1. W F and F", "  - W", "  - [ ] W F", "- W", "- F W", "  - F W", "W F"),
    *("", "\n  W", "> W", "<!-- W -->", "```\n# W\n- [ ] W\n```", "\n| W | Status |\n|-|-|\n| W F | todo |\n"),
    *("## W", "### Phase 1: W", "### Step 2: W F (not started)", "## Tasks", "## Acceptance", "## Files", "[W]: a.py"),
)  # fmt: skip


@settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from(PARTS), max_size=25), st.randoms())
def test_splitting_loses_no_word_and_keeps_the_order(tmp_path, parts, random):
    if not (tmp_path / "a.py").exists():
        planned(tmp_path, dict.fromkeys(("a.py", "b.py", "c.py"), ""))
    numbers = iter(range(1000))
    text = "## Files to touch\n- `a.py` W\n- `b.py`\n- `c.py`\n\n## Tasks\n" + "\n".join(parts) + "\n- [ ] W\n"
    text = re.sub(r"\bW\b", lambda _: f"word{next(numbers):03}", text)
    text = re.sub(r"\bF\b", lambda _: f"`{random.choice('abc')}.py`", text)
    cost = plan_cost(Project(tmp_path).snapshot({"PLAN.md": text}), "PLAN.md")
    chunks = [chunk_text(cost, number + 1) for number in range(len(cost.chunks))]
    assert len(chunks) > 1
    assert set(text.split()) <= set(" ".join(chunks).split())
    assert all(words == sorted(words) for words in (re.findall(r"word\d+", chunk) for chunk in chunks))
    starts = list(dict.fromkeys(step.span.start for chunk in cost.chunks for step in chunk.steps))
    assert starts == sorted(starts)
