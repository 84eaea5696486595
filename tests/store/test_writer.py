import codecs
import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from stilltrue.store.writer import ConflictError, write
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links or limits")

APPEND = """
import os, sys
from pathlib import Path
from stilltrue.store.writer import ConflictError, write
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit, by_file

def append(text):
    document = Document.from_bytes("log.md", Path("log.md").read_bytes())
    write(Path.cwd(), by_file([Edit.insert(document, len(document.text), text)]))
"""


def appending(root, *names, text="new\n"):
    documents = [
        Document.from_bytes(name, (root / name).read_bytes()) if (root / name).exists() else Document.absent(name)
        for name in names
    ]
    return by_file(Edit.insert(document, len(document.text), text) for document in documents)


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.md").write_bytes(b"old\n")
    return tmp_path / "log.md"


@pytest.mark.parametrize(
    ("bom", "codec"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "cp1252")],
)
def test_encoding_and_line_ends_are_kept(tmp_path, log, bom, codec):
    log.write_bytes(bom + "café\r\n".encode(codec))
    write(tmp_path, appending(tmp_path, "log.md", text="thé\n"))
    assert log.read_bytes() == bom + "café\r\nthé\r\n".encode(codec)


@posix
def test_mode_and_links_are_kept(tmp_path, log):
    log.chmod(0o640)
    (tmp_path / "link.md").symlink_to("log.md")
    write(tmp_path, appending(tmp_path, "link.md"))
    assert (tmp_path / "link.md").is_symlink()
    assert (log.read_text(), log.stat().st_mode & 0o777) == ("old\nnew\n", 0o640)


@posix
@pytest.mark.parametrize("name", ["../outside.md", "away/outside.md", ".git/config"])
def test_nothing_is_written_outside_the_projects_files(tmp_path, name):
    root = tmp_path / "root"
    root.mkdir()
    (root / "away").symlink_to(tmp_path)
    with pytest.raises(StilltrueError, match="leads out"):
        write(root, appending(root, name))
    assert not (root / name).exists()


@pytest.mark.parametrize("touched", ["log.md", "new.md"])
def test_a_concurrent_edit_stops_every_change(tmp_path, log, touched):
    changes = appending(tmp_path, "log.md", "new.md")
    (tmp_path / touched).write_text("theirs")
    with pytest.raises(ConflictError, match=touched):
        write(tmp_path, changes)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"log.md": "old\n", touched: "theirs"}


def test_a_read_only_file_is_refused(tmp_path, log):
    log.chmod(0o444)
    with pytest.raises(StilltrueError, match="read-only"):
        write(tmp_path, appending(tmp_path, "log.md"))
    assert log.read_text() == "old\n"


def test_a_full_disk_leaves_the_original_and_nothing_else(tmp_path, log, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StilltrueError, match="No space left"):
        write(tmp_path, appending(tmp_path, "log.md"))
    assert (list(tmp_path.iterdir()), log.read_text()) == ([log], "old\n")


def test_a_failure_on_the_second_file_takes_back_the_first(tmp_path, log, monkeypatch):
    replace = Path.replace

    def failing(self, target):
        if target.name == "new.md":
            raise OSError(errno.EIO, "Input/output error")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(StilltrueError, match="Cannot write new"):
        write(tmp_path, appending(tmp_path, "log.md", "new.md"))
    assert (list(tmp_path.iterdir()), log.read_text()) == ([log], "old\n")


@posix
@pytest.mark.parametrize(
    "death",
    [
        # The system kills it with half of the new bytes on the disk.
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))",
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
        "Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)",
    ],
)
def test_a_writer_killed_in_mid_write_tears_nothing_and_blocks_nobody(tmp_path, log, death):
    no_core = "import resource, signal; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
    script = f"{APPEND}\n{no_core}\n{death}\nappend('x' * 10000)"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode < 0
    assert log.read_text() == "old\n"
    write(tmp_path, appending(tmp_path, "log.md"))
    assert (list(tmp_path.iterdir()), log.read_text()) == ([log], "old\nnew\n")


def test_twenty_racing_writers_lose_nothing(tmp_path, log):
    script = f"""{APPEND}
print(flush=True)
sys.stdin.read()
while True:
    try:
        append(sys.argv[1] * 500 + "\\n")
        break
    except ConflictError:
        pass
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, f"{n},"], cwd=tmp_path, **pipes) for n in range(20)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
        writer.stdout.close()
    assert [writer.wait() for writer in writers] == [0] * 20
    assert sorted(log.read_text().split()) == sorted(["old", *(f"{n}," * 500 for n in range(20))])
