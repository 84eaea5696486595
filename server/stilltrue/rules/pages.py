"""The rules' pages in the docs, made from their own files. `python -m stilltrue.rules.pages DIR` writes them."""

import sys
from pathlib import Path

from stilltrue.engine.finding import Group
from stilltrue.engine.registry import group_of, rule_module, rule_named, rule_names


def page(name: str) -> str:
    rule = rule_named(name)
    source = f"server/{rule_module(name).__name__.replace('.', '/')}.py"
    return (
        f"<!-- Generated from {source}. -->\n# {name}\n\n"
        f"{group_of(name)} · {rule.severity} · [all rules](README.md)\n\n{(rule_module(name).__doc__ or '').strip()}\n"
    )


def index() -> str:
    lines = [
        "<!-- Generated from server/stilltrue/rules. -->",
        "# Rules",
        "",
        "A warning carries its evidence. A finding [in doubt](../sentences.md#confidence) is a hint at most.",
        "[Settings](../settings.md) says how to change a level, ignore a finding or accept a baseline.",
    ]
    for group in Group:
        rules = [rule for rule in map(rule_named, rule_names()) if group_of(rule.name) is group]
        lines += ["", f"## {group}", "", "| rule | level | reports |", "|---|---|---|"]
        lines += [f"| [{rule.name}]({rule.name}.md) | {rule.severity} | {rule.summary} |" for rule in rules]
    return "\n".join(lines) + "\n"


def pages() -> dict[str, str]:
    return {"README.md": index()} | {f"{name}.md": page(name) for name in rule_names()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in pages().items():
        (folder / file).write_text(text, encoding="utf-8", newline="\n")
