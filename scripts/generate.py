"""Writes the JSON Schemas, the rules' pages and the extension's message types. With --check, fails if any is stale."""

import json
import sys
from pathlib import Path

from message_types import typescript

from stilltrue.engine.registry import rule_names
from stilltrue.notes import checkpoint_schema
from stilltrue.rules.pages import pages
from stilltrue.settings import loading

ROOT = Path(__file__).resolve().parent.parent


def generated() -> dict[Path, str]:
    schemas = {"checkpoint": checkpoint_schema.json_schema(), "settings": loading.json_schema(rule_names())}
    return {
        **{ROOT / f"schemas/{name}.schema.json": json.dumps(each, indent=2) + "\n" for name, each in schemas.items()},
        **{ROOT / "docs/rules" / name: text for name, text in pages().items()},
        ROOT / "extension/src/generated/messages.ts": typescript(),
    }


def main(*, check: bool) -> None:
    wanted = generated()
    present = {path for folder in {path.parent for path in wanted} for path in folder.glob("*")}
    texts = {path: path.read_text(encoding="utf-8") for path in present}
    stale = sorted(path for path in present | wanted.keys() if texts.get(path) != wanted.get(path))
    if check and stale:
        names = ", ".join(path.relative_to(ROOT).as_posix() for path in stale)
        sys.exit(f"Not current: {names}. Run scripts/generate.py with the Python in .venv.")
    for path in stale:
        if path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path], encoding="utf-8", newline="\n")
        else:
            path.unlink()


if __name__ == "__main__":
    main(check="--check" in sys.argv)
