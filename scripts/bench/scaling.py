"""Time and memory on made-up projects, with ten times as much of one thing."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scripts.bench import meter
from scripts.bench.measuring import STILLTRUE, Cost, Row, cost, empty_home
from tests.support.transcripts import Claude

LIMIT = 12
RULES = """# Rules

- We use Zod for validation. Don't use axios. No new dependencies.
- Never use `any`. No `console.log`. Named exports only.
- Stay on Node 20. Indent with 2 spaces. Don't touch `legacy/`.
- Names: formatCurrency (src/money.ts), loadBasket, OrderSummary
- Totals go through `sumBasket()` in `src/old0.ts`.
"""


class Size(NamedTuple):
    entries: int = 20
    files: int = 20
    commits: int = 20
    stale_names: int = 0
    rules: str = RULES


def rows() -> Iterator[Row]:
    seconds = checking(Size(entries=0, files=5000, stale_names=1000, rules="")).seconds
    yield Row("1,000 stale names in 5,000 files", f"{seconds:.1f} s", "3 s", seconds <= 3)
    for what, amount in (("entries", 500), ("files", 1000), ("commits", 500)):
        yield compared(f"{amount:,} {what}", *(checking(Size(**{what: amount * times})) for times in (1, 10)))
    yield compared("10 MB of transcript", metering(10), metering(100))


def compared(amount: str, small: Cost, large: Cost) -> Row:
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    measured = f"{time:.1f} times the time ({large.seconds:.1f} s), {memory:.1f} the memory ({large.megabytes:.0f} MB)"
    return Row(f"ten times {amount}", measured, f"{LIMIT} times", max(time, memory) <= LIMIT)


def checking(size: Size) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), size)
        return from_cold(("check",), Path(folder))


def generate(folder: Path, size: Size) -> None:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=folder, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=history(size).encode(), check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)


def metering(megabytes: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        chat = meter.generated(Claude, Path(folder), megabytes)
        return from_cold(("budget", "--transcript", str(chat.path)), Path(folder))


def from_cold(arguments: tuple[str, ...], folder: Path) -> Cost:
    """With no worker, whose memory would not be counted."""
    with empty_home() as home:
        return cost((*STILLTRUE, *arguments), folder, home, STILLTRUE_NO_WORKER="1")


def history(size: Size) -> str:
    """For git fast-import. Each commit after the first moves a file and edits the rules, and the last renames."""
    files = {f"src/{number % 50}/part{number}.ts": source(number) for number in range(size.files)}
    files["src/money.ts"] = "export const formatCurrency = (pence: number) => pence;\n"
    files["src/old0.ts"] = "export function sumBasket() {}\n"
    files["DECISIONS.md"] = "# Decisions\n" + "".join(decision(number, size) for number in range(1, size.entries + 1))
    gone = {f"src/{number % 50}/part{number}.ts": number for number in range(size.stale_names)}
    files["AGENTS.md"] = "".join(
        f"- Every job of queue {each} goes through `step{each}x7()`.\n" for each in gone.values()
    )
    commits = [commit(0, files | {"CLAUDE.md": size.rules})]
    for number in range(1, size.commits):
        changed = {f"src/old{number}.ts": source(number), "CLAUDE.md": f"{size.rules}- Ship on day {number}.\n"}
        commits.append(f"{commit(number, changed)}D src/old{number - 1}.ts\n")
    renamed = {path: files[path].replace(f"step{number}x7(", f"drain{number}(") for path, number in gone.items()}
    return "".join([*commits, commit(size.commits, renamed)])


def commit(number: int, files: dict[str, str]) -> str:
    head = f"commit refs/heads/main\ncommitter dev <dev@example.invalid> {1_760_000_000 + number * 60} +0000\n"
    written = (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return f"{head}data 4\nWork\n{''.join(written)}"


def source(number: int) -> str:
    body = "export function step{0}x{1}(size: number) {{\n  return formatCurrency(size * {1});\n}}\n"
    return 'import { formatCurrency } from "../money";\n\n' + "".join(body.format(number, each) for each in range(20))


def decision(number: int, size: Size) -> str:
    part = number % size.files
    return (
        f"\n## D-{number}: Queue {number} keeps its jobs in Redis\n\nDate: 2026-01-{number % 28 + 1:02}\n\n"
        f"Queue {number} holds at most {number + 5} jobs. `step{part}x1()` in `src/{part % 50}/part{part}.ts` "
        f"drains it, because polling was too slow. See D-{max(1, number - 1)}.\n"
    )
