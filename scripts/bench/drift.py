"""CPU time of the rules about code on a made-up project: from cold, after a keystroke, and for a hover."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from stilltrue.project import names
from stilltrue.project.checking import check
from stilltrue.project.project import Project
from stilltrue.rules.registry import rule_names

FILES = 1000
FUNCTIONS = 20
NOTES = """# Rules

- We use Zod for validation. Don't use axios. No new dependencies.
- Never use `any`. No `console.log`. Named exports only.
- Stay on Node 20. Indent with 2 spaces. Don't touch `legacy/`.
- Names: formatCurrency (src/money.ts), loadBasket, OrderSummary
"""
TYPED = 'import axios from "axios";\n\nexport const total = formatMoney(1);\n'


def build(root: Path) -> None:
    (root / "src").mkdir()
    (root / "CLAUDE.md").write_text(NOTES)
    (root / "src/money.ts").write_text("export const formatCurrency = (pence: number) => pence;\n")
    for number in range(FILES):
        body = "".join(
            f"export function step{number}x{each}(size: number) {{\n  return formatCurrency(size * {each});\n}}\n"
            for each in range(FUNCTIONS)
        )
        (root / f"src/part{number}.ts").write_text(f'import {{ formatCurrency }} from "./money";\n\n{body}')
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.invalid")
    for command in (("init",), ("add", "-A"), (*identity, "commit", "-m", "Start")):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)


def timed(label: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{label}: {(time.process_time() - start) * 1000:.0f} ms")


def main() -> None:
    rules = [name for name in rule_names() if name.endswith("-drift")]
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        project = Project(Path(folder).resolve())
        timed(f"first check of {FILES} files", lambda: check(project.snapshot(), rules))
        check(project.snapshot(unsaved={"src/total.ts": TYPED}), rules)
        typed = {"src/total.ts": f"{TYPED}// more\n"}
        timed("check after a keystroke", lambda: check(project.snapshot(unsaved=typed), rules))
        offset = TYPED.index("formatMoney")
        timed("hover on a near miss", lambda: names.hover(project.snapshot(unsaved=typed), "src/total.ts", offset))


if __name__ == "__main__":
    main()
