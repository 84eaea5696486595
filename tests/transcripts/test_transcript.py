import os
import tracemalloc

import pytest

from stilltrue.features.meter.session import Session
from stilltrue.features.meter.timeline import MOST_POINTS, Timeline
from stilltrue.text.errors import StilltrueError
from stilltrue.transcripts import transcript
from stilltrue.transcripts.events import Prompt, Usage
from stilltrue.transcripts.records import moment
from tests.support.transcripts import COUNTING, Claude, Copilot, figures, follow


def test_an_update_reads_only_what_is_new(chat, monkeypatch):
    session = follow(chat.turn(used=30_000))
    parsed, parse = [], transcript.parse
    monkeypatch.setattr(transcript, "parse", lambda line: parsed.append(line) or parse(line))
    assert not session.update()
    chat.turn(used=40_000)
    assert session.update()
    assert (figures(session), len(parsed)) == ((40_000, 2, 0), 2)


def test_unknown_and_damaged_records_are_passed_over(chat):
    chat.turn(used=30_000).add({"type": "from-the-future", "usage": 0})
    with chat.path.open("ab") as file:
        file.write(b'\n\r\n[1]\n{"type":\xff\xfe\n' + b"[" * 100_000 + b"\n")
    session = follow(chat.prompt("Next"))
    assert (figures(session), session.transcript.skipped) == ((30_000, 2, 0), 3)


def test_a_last_record_without_a_line_end_counts_once(chat):
    chat.turn(used=30_000).prompt("Next")
    chat.path.write_bytes(chat.path.read_bytes().rstrip())
    session = follow(chat)
    with chat.path.open("ab") as file:
        file.write(b"\n")
    session.update()
    assert figures(session) == (30_000, 2, 0)


@pytest.mark.parametrize("turns", [0, 1, 3, 9])
def test_a_truncated_or_rewritten_file_is_read_again(turns, home, root):
    chat = Claude(home, root).turn(used=90_000).turn().turn()
    session = follow(chat)
    chat = Claude(home, root)
    for _ in range(turns):
        chat.turn(used=40_000)
    os.utime(chat.path, (1, 1))
    session.update()
    assert figures(session) == (40_000 if turns else None, turns, 0)


@pytest.mark.parametrize("skim_above", [None, 0])
def test_a_50_mb_line(chat, skim_above):
    chat.turn(used=30_000).run("cat big.log", output="a" * 50_000_000)
    assert figures(follow(chat, skim_above=skim_above)) == (30_000, 1, 0)


def test_a_line_past_the_limit_is_skipped_and_counted(chat, monkeypatch):
    monkeypatch.setattr(transcript, "LONGEST_RECORD", 5000)
    session = follow(chat.turn().run("cat big.log", output="a" * 20_000).turn(used=40_000))
    assert (figures(session), session.transcript.skipped) == ((40_000, 2, 0), 1)


@pytest.mark.parametrize(
    "data", [b"", b"cut off\n", b'{"type":"user","mess', b'{"level":"info"}\n', b"\x89PNG\0\0\1\2" * 99]
)
def test_what_is_no_chat_gives_no_figure(data, tmp_path):
    (tmp_path / "x.jsonl").write_bytes(data)
    assert Session(tmp_path / "x.jsonl", tmp_path).gauge.used is None


def test_what_is_no_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(StilltrueError, match=path.name):
            Session(path, tmp_path)


@pytest.mark.parametrize("agent", COUNTING)
def test_skimming_gives_the_same_figures(agent, home, root):
    chat = agent(home, root)
    for turn in range(40):
        chat.prompt(f'Is "tool_result" a "user" record? {turn}').read("a.py", '"user" compact_boundary ' * 1500)
        chat.reply('The "user" is right', 20_000 + turn)
        if turn % 9 == 4:
            chat.compact()
    skimmed = follow(chat, skim_above=0)
    assert skimmed.skimmed_turns > 10
    assert figures(skimmed) == figures(follow(chat)) == (20_039, 40, 4)


def test_a_rewind_into_the_skimmed_part(home, root):
    chat = Copilot(home, root)
    for turn in range(30):
        chat.prompt("Go").read("a.py", "x" * 40_000).reply("Done.", 20_000 + turn)
    assert figures(follow(chat.prompt("Another way", i=5), skim_above=0)) == (20_004, 6, 0)


def test_memory_levels_off(chat):
    block = chat.prompt("We'll use Redis for job §.").edit("p§/a.py", "a §", "b §").path.read_text()

    def held_after(turns):
        chat.path.write_text("".join(block.replace("\\u00a7", str(turn)) for turn in range(turns)))
        tracemalloc.start()
        session = Session(chat.path, chat.folder)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert session.gauge.turns == turns
        return held

    assert held_after(5000) < held_after(2500) * 1.2


def test_a_long_timeline_is_thinned_and_keeps_its_end():
    timeline = Timeline()
    for turn in range(1, 5004):
        timeline.see(Prompt("Go"), turn)
        timeline.see(Usage(turn * 10), turn)
    assert MOST_POINTS // 2 <= len(timeline.points) <= MOST_POINTS
    assert timeline.points[0].turn < 10
    assert timeline.points[-1].turn == 5003
    assert all(point.used == point.turn * 10 for point in timeline.points)


@pytest.mark.parametrize("stamp", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"])
def test_a_time_beyond_the_calendar_is_no_time(stamp):
    assert moment(stamp) is None
