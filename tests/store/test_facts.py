import os

from stilltrue.store import facts
from stilltrue.store.cache import Cache
from stilltrue.store.facts import Facts


def saved(root, basis=""):
    kept = Facts(root)
    kept.table("words", basis).get("a", lambda: None)
    kept.save()
    return next(Cache(root).folder.iterdir())


def test_a_value_outlives_its_process_but_not_its_basis_or_its_build(tmp_path, monkeypatch):
    saved(tmp_path, "deep")
    assert Facts(tmp_path).table("words", "deep").get("a", lambda: "again") is None
    assert Facts(tmp_path).table("words", "deeper").get("a", lambda: "again") == "again"
    monkeypatch.setattr(facts, "build_id", lambda: "other")
    assert Facts(tmp_path).table("words", "deep").get("a", lambda: "again") == "again"


def test_a_full_table_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(facts, "MAX_ENTRIES", 4)
    table = Facts(tmp_path).table("words")
    for key in "abcdae":
        table.get(key, str)
    assert list(table.entries) == list("cdae")


def test_old_facts_make_room_and_nothing_else_does(tmp_path, monkeypatch):
    idle, older, newer = (saved(tmp_path / name) for name in "abc")
    Cache(tmp_path / "a").put("proposals", ["kept"])
    os.utime(idle, (0, 0))
    os.utime(older, (0, newer.stat().st_mtime - 60))
    saved(tmp_path / "d")
    assert [each.exists() for each in (idle, older, newer)] == [False, True, True]
    monkeypatch.setattr(facts, "MAX_BYTES", 3 * newer.stat().st_size)
    saved(tmp_path / "e")
    assert [each.exists() for each in (older.parent, newer)] == [False, True]
    assert Cache(tmp_path / "a").get("proposals") == ["kept"]
