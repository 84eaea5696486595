from stilltrue.store.cache import Cache


def test_each_worktree_has_its_own_values(tmp_path):
    Cache(tmp_path / "a").put("../name", {"é": [1]})
    assert Cache(tmp_path / "a").get("../name") == {"é": [1]}
    assert Cache(tmp_path / "b").get("../name") is None


def test_a_damaged_value_is_absent(tmp_path):
    cache = Cache(tmp_path)
    cache.put("name", [100])
    (file,) = cache.folder.iterdir()
    file.write_text(file.read_text().replace("[100]", "[101]"))
    assert cache.get("name") is None


def test_a_folder_that_cannot_be_written_is_ignored(tmp_path):
    cache = Cache(tmp_path)
    cache.folder = tmp_path / "file" / "cache"
    (tmp_path / "file").touch()
    cache.put("name", 1)
    assert cache.get("name") is None
