"""Times the meter on large generated transcripts, and measures its memory."""

import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from tests.support.transcripts import Chat, Claude, Codex, Copilot, Gemini, figures, follow

MEGABYTE = 1_000_000
RUNS = 5
SOURCE = "".join(f'{n}\tdef price_{n}(order):  # "rounded"\n\t    return order.total * {n}\n' for n in range(60))


def one_turn(chat: Chat, mark: str) -> None:
    chat.prompt(f"Add the discount to order {mark}, and keep the totals right.")
    for file in range(3):
        chat.read(f"src/orders/m{mark}_{file}.py", SOURCE)
    chat.edit(f"src/orders/m{mark}_0.py", "return order.total", "return order.total - order.discount")
    chat.run("pytest -q", output="." * 500).reply("The discount is applied. " * 10, 120_000)


def generated(agent: type[Chat], folder: Path, megabytes: int) -> Chat:
    chat, turn = agent(folder, folder / "shop"), 0
    while chat.path.stat().st_size < megabytes * MEGABYTE:
        turn += 1
        if turn % 40 == 0:
            chat.compact()
        one_turn(chat, str(turn))
    return chat


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def held_megabytes(chat: Chat) -> float:
    tracemalloc.start()
    follow(chat)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / MEGABYTE


def measure(agent: type[Chat], megabytes: int, folder: Path) -> str:
    chat = generated(agent, folder, megabytes)
    session = follow(chat, skim_above=0)
    first = statistics.median(milliseconds(lambda: follow(chat, skim_above=0)) for _ in range(RUNS))
    in_full = milliseconds(lambda: follow(chat))
    updates = []
    for run in range(RUNS):
        one_turn(chat, f"new{run}")
        updates.append(milliseconds(session.update))
    if figures(session) != figures(follow(chat)):
        raise SystemExit(f"{agent.__name__}: the skimmed reading differs from the full one")
    times = f"{first:.0f} ms | {statistics.median(updates):.1f} ms | {in_full / 1000:.1f} s"
    return f"| {session.title} | {megabytes} MB | {session.gauge.turns} | {times} | {held_megabytes(chat):.1f} MB |"


def main() -> None:
    print(
        "| agent | size | turns | first reading | update | every signal | peak memory |\n|---|---|---|---|---|---|---|"
    )
    for agent, megabytes in ((Claude, 50), (Claude, 100), (Claude, 200), (Codex, 100), (Gemini, 100), (Copilot, 100)):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(agent, megabytes, Path(folder)), flush=True)
