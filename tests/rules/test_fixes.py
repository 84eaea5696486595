"""Properties of every fix that the note rules offer, on every case, in every form that a file may be saved in."""

import codecs
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.engine.check import check, fingerprint
from stilltrue.engine.finding import Group, Severity
from stilltrue.engine.project import Project
from stilltrue.engine.registry import group_of, rule_names
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from tests.support.checking import snapshot_of
from tests.support.repos import build

CASES = [
    case
    for folder in ("notes", "stale")
    for case in sorted((Path(__file__).parents[1] / "cases" / folder).glob("*.case"))
    if not case.name.startswith("quiet")
]
RULES = [name for name in rule_names() if group_of(name) in (Group.NOTES, Group.REPO)]
FORMS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]


def warnings(snapshot):
    return {fingerprint(each): each for each in check(snapshot, RULES).findings if each.severity is Severity.WARNING}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_fix_clears_its_finding_and_adds_none(case, tmp_path):
    snapshot = snapshot_of(tmp_path, case.read_text(encoding="utf-8"))
    before = warnings(snapshot)
    for name, finding in before.items():
        fixes = list(finding.fixes())
        assert fixes
        for fix in fixes:
            changed = snapshot.with_unsaved({each.before.path: each.after.text for each in by_file(fix.edits)})
            assert warnings(changed).keys() <= before.keys() - {name}, fix.title
            assert not any(note.problems for note in changed.notes), fix.title


@settings(max_examples=30)
@given(st.sampled_from(CASES), st.sampled_from(FORMS), st.sampled_from(["\n", "\r\n", "\r"]), st.randoms())
def test_a_fix_changes_no_byte_outside_its_edits(tmp_path_factory, case, form, newline, random):
    root = tmp_path_factory.mktemp("fix")
    build(root, case.read_text(encoding="utf-8"))
    bom, codec = form
    clean = warnings(Project(root).snapshot())
    for path in root.rglob("*.md"):
        path.write_bytes(bom + path.read_text(encoding="utf-8").replace("\n", newline).encode(codec))
    found = warnings(Project(root).snapshot())
    assert {name: each.at.start for name, each in found.items()} == {
        name: each.at.start for name, each in clean.items()
    }
    fixes = [fix for finding in found.values() for fix in finding.fixes()]
    for change in by_file(random.choice(fixes).edits) if fixes else ():
        path, text = root / change.before.path, change.before.text
        old, used = path.read_bytes() if path.exists() else b"", change.before.encoding
        write(root, [change])
        head = used.bom + text[: change.edits[0].span.start].encode(used.codec)
        tail = text[change.edits[-1].span.end :].encode(used.codec)
        assert all(data.startswith(head) and data.endswith(tail) for data in (old, path.read_bytes()))


def fixed(root, case, title):
    finding, *_ = warnings(snapshot_of(root, case)).values()
    fix = next(fix for fix in finding.fixes() if title in fix.title)
    return {change.before.path: change.after.text for change in by_file(fix.edits)}


def test_superseding_links_both_ways_in_the_logs_style(tmp_path):
    log = "## D-1: Use Jest for tests\n**Status:** Accepted\n\n## D-2: Use Vitest for tests\n**Status:** Accepted\n"
    assert fixed(tmp_path, f"--- DECISIONS.md\n{log}", "Keep “Vitest”")["DECISIONS.md"] == (
        "## D-1: Use Jest for tests\n**Status:** Superseded by D-2\n\n"
        "## D-2: Use Vitest for tests\nSupersedes D-1.\n\n**Status:** Accepted\n"
    )


def test_only_the_disputed_words_of_a_list_are_struck(tmp_path):
    case = "--- CLAUDE.md\nStack: Fastify, SQLite.\n--- AGENTS.md\nDatabase: PostgreSQL\n"
    assert fixed(tmp_path, case, "Keep “PostgreSQL”") == {"CLAUDE.md": "Stack: Fastify, ~~SQLite~~.\n"}


def test_a_link_follows_a_file_through_two_renames(tmp_path):
    case = """
        === commit 2026-01-01
        --- docs/HANDOFF.md
        Read [the guide](../guide/start.md#top).
        --- guide/start.md
        Some text that git can follow.
        === commit 2026-01-02
        --- guide/start.md -> guide/begin.md
        === commit 2026-01-03
        --- guide/begin.md -> docs/begin.md
    """
    assert fixed(tmp_path, case, "Change to") == {"docs/HANDOFF.md": "Read [the guide](begin.md#top).\n"}
