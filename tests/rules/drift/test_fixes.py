"""Each fix is applied, and has to leave the text shown and clear its finding."""

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from tests.support.checking import snapshot_of

NAMES = """=== commit 2026-01-01
--- CHECKPOINT.md
Status as of turn 3:

- Names: formatCurrency (src/lib/money.ts), load_sheet (pay/sheets.py)
--- src/lib/money.ts
export const formatCurrency = (pence: number) => pence;
export const round = Math.round;
--- pay/__init__.py
--- pay/sheets.py
def load_sheet(path):
    return path
=== uncommitted
"""


def drift_in(root):
    return [finding for finding in check(Project(root).snapshot()).findings if finding.rule.endswith("-drift")]


def fixed(root, case, title, path):
    snapshot_of(root, case)
    before = drift_in(root)
    fix = next(fix for finding in before for fix in finding.fixes() if fix.title.startswith(title))
    write(root, by_file(fix.edits))
    assert len(drift_in(root)) < len(before)
    return (root / path).read_bytes().decode()


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "src/a.ts",
            "import { formatMoney } from './lib/money'\nformatMoney(1) // formatMoney\n",
            "import { formatCurrency } from './lib/money'\nformatCurrency(1) // formatMoney\n",
        ),
        (
            "src/a.ts",
            "import { formatMoney, x } from './util.js';\r\nformatMoney(x);\r\n",
            "import { x } from './util.js';\r\nimport { formatCurrency } from './lib/money.js';\r\n"
            "formatCurrency(x);\r\n",
        ),
        (
            "src/a.ts",
            "import { formatMoney } from './util'\nformatMoney(1)\n",
            "import { formatCurrency } from './lib/money'\nformatCurrency(1)\n",
        ),
        (
            "src/a.ts",
            'import { round } from "@/lib/money";\nfmtCurrency(round(1));\n',
            'import { formatCurrency, round } from "@/lib/money";\nformatCurrency(round(1));\n',
        ),
        (
            "src/ui/a.tsx",
            '"use client";\nexport const A = () => <p>é {formatMoney(1)}</p>;\n',
            '"use client";\nimport { formatCurrency } from "../lib/money";\n\n'
            "export const A = () => <p>é {formatCurrency(1)}</p>;\n",
        ),
        (
            "src/a.ts",
            "export const formatMoney = (pence: number) => pence;\n\nexport const a = formatMoney(1);\n",
            'import { formatCurrency } from "./lib/money";\n\nexport const a = formatCurrency(1);\n',
        ),
        (
            "pay/run.py",
            '"""Runs."""\n\nimport os\n\nsheet_load(os.name)\n',
            '"""Runs."""\n\nimport os\nfrom pay.sheets import load_sheet\n\nload_sheet(os.name)\n',
        ),
        (
            "pay/run.py",
            "from pay import sheets\n\nsheets.read_sheet(1)\n",
            "from pay import sheets\n\nsheets.load_sheet(1)\n",
        ),
    ],
)
def test_the_canonical_name_comes_with_its_import(tmp_path, path, before, after):
    assert fixed(tmp_path, f"{NAMES}--- {path}\n{before}", "Use ", path) == after


def code_fixes(root, case):
    """The titles of the fixes that change code, by more than a comment."""
    snapshot_of(root, case)
    found = drift_in(root)
    assert found
    fixes = (fix for finding in found for fix in finding.fixes() if not fix.title.startswith("Ignore"))
    return {fix.title for fix in fixes if fix.edits[0].document.path.startswith(("src/", "pay/"))}


def twins(original, copy, more=""):
    names = "Status as of turn 3:\n\n- Names: formatPrice (src/money.ts)\n"
    caller = "import { formatMoney } from './a'\nformatMoney(1)\n"
    return (
        f"=== commit 2026-01-01\n--- CHECKPOINT.md\n{names}--- src/money.ts\n{original}\n"
        f"=== uncommitted\n--- src/a.ts\n{copy}\n--- src/b.ts\n{caller}{more}"
    )


PRICE = "export function formatPrice(pence) { return pence / 100 }"
MONEY = PRICE.replace("Price", "Money")


def test_a_copy_goes_with_all_its_uses(tmp_path):
    after = fixed(tmp_path, twins(PRICE, MONEY), "Use formatPrice and remove", "src/b.ts")
    assert after == "import { formatPrice } from './money'\nformatPrice(1)\n"
    assert drift_in(tmp_path) == []


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (PRICE, MONEY.replace("(pence)", "(currency, pence)")),
        (PRICE, MONEY.replace("100", "10")),
        (PRICE, MONEY.replace("function", "async function")),
        (PRICE.removeprefix("export "), MONEY),
        (f"const UNIT = 100\n{PRICE.replace('100', 'UNIT')}", f"const UNIT = 10\n{MONEY.replace('100', 'UNIT')}"),
        (PRICE.replace("100", "UNIT"), f"import {{ UNIT }} from './yen'\n{MONEY.replace('100', 'UNIT')}"),
    ],
)
def test_another_function_never_takes_its_place(tmp_path, original, copy):
    assert code_fixes(tmp_path, twins(original, copy)) == set()


@pytest.mark.parametrize("original", [PRICE, ""])
@pytest.mark.parametrize(
    "use", ["--- src/c.ts\nimport * as a from './a'\na['formatMoney'](1)\n", "--- src/c.ts\nformatMoney(1) )(\n"]
)
def test_a_definition_stays_while_a_use_would_be_left_behind(tmp_path, original, use):
    assert code_fixes(tmp_path, twins(original, MONEY, use)) <= ({"Use formatPrice"} if original else set())


def test_a_rename_is_the_same_from_a_use_as_from_the_definition(tmp_path):
    assert code_fixes(tmp_path, twins("", MONEY)) == {"Rename formatMoney to formatPrice"}


@pytest.mark.parametrize(
    ("path", "code"),
    [("src/a.js", 'import http from "axios";\nhttp.get(a);\n'), ("pay/a.py", "import requests\nrequests.get(a)\n")],
)
def test_an_import_that_is_in_use_is_not_removed(tmp_path, path, code):
    assert code_fixes(tmp_path, rulebook("Don't use axios or `requests`.", path, "", code)) == set()


@pytest.mark.parametrize(
    ("rule", "code", "after"),
    [
        ("no semicolons, tabs", "a();\n", "~~no semicolons, tabs~~"),
        ("no semicolons, double quotes", "a();\n", "~~no semicolons,~~ double quotes"),
        ("Style: tabs, no semicolons.", "a();\n", "Style: tabs, ~~no semicolons~~."),
        (
            "Never use axios, and don't touch `old/`.",
            "import 'axios'\n",
            "~~Never use axios,~~ and don't touch `old/`.",
        ),
        ("Never use axios, lodash or moment.", "import 'axios'\n", "Never use ~~axios,~~ lodash or moment."),
        ("Never use lodash or axios.", "import 'axios'\n", "Never use lodash or ~~axios~~."),
    ],
)
def test_a_strike_takes_the_whole_rule_and_leaves_its_neighbours(tmp_path, rule, code, after):
    assert fixed(tmp_path, rulebook(rule, "src/a.js", "", code), "Supersede", "CLAUDE.md") == f"- {after}\n"


def test_keeping_a_name_where_it_is_defined_keeps_its_uses(tmp_path):
    case = "--- src/a.ts\nexport const formatMoney = () => 1\n--- src/b.ts\nimport { formatMoney } from './a'\n"
    fixed(tmp_path, NAMES + case, "Keep both", "src/a.ts")
    assert drift_in(tmp_path) == []


def test_the_checkpoint_follows_a_rename_and_a_move(tmp_path):
    renamed = "--- src/lib/money.ts\nexport const formatMoney = (pence: number) => pence;\n"
    assert "formatMoney (src/lib/money.ts)" in fixed(tmp_path / "a", NAMES + renamed, "Update", "CHECKPOINT.md")
    moved = "--- pay/sheets.py\n--- pay/files.py\ndef load_sheet(path):\n    return path\n"
    assert "load_sheet (pay/files.py)" in fixed(tmp_path / "b", NAMES + moved, "Change the path", "CHECKPOINT.md")


def rulebook(rule, path, old, new):
    return f"=== commit 2026-01-01\n--- CLAUDE.md\n- {rule}\n--- {path}\n{old}=== uncommitted\n--- {path}\n{new}"


@pytest.mark.parametrize(
    ("rule", "title", "path", "old", "new", "after"),
    [
        ("Don't use axios.", "Remove the import", "a.js", "", 'const a = require("axios");\nb();\n', "b();\n"),
        (
            "Don't use axios.",
            "Remove axios",
            "package.json",
            "{}\n",
            '{"dependencies": {\n  "zod": "3",\n  "axios": "1"\n}}\n',
            '{"dependencies": {\n  "zod": "3"\n}}\n',
        ),
        ("No new dependencies.", "Remove tqdm", "requirements.txt", "six\n", "six\ntqdm==4\n", "six\n"),
        ("Stay on Django 4.", "Go back", "requirements.txt", "django==4.2\n", "django==5.1\n", "django==4.2\n"),
        (
            "Indent with tabs.",
            "Re-indent",
            "a.py",
            "",
            'def a():\n    if b:\n        return """\n    kept"""\n',
            'def a():\n\tif b:\n\t\treturn """\n    kept"""\n',
        ),
        ("Indent with 2 spaces.", "Re-indent", "a.js", "", "if (a) {\n\tb()\n}\n", "if (a) {\n  b()\n}\n"),
        (
            "Use double quotes.",
            "Use double",
            "a.py",
            "a = 'old'\n",
            "a = 'old'\nb = f'{a}'\n",
            "a = 'old'\nb = f\"{a}\"\n",
        ),
        ("No semicolons.", "Drop", "a.js", "", "a();\n[1].map(b);\n", "a();\n[1].map(b)\n"),
        ("Always use semicolons.", "Add", "a.js", "", "a() // b\n", "a(); // b\n"),
        ("Don't touch `admin/`.", "Undo", "admin/a.txt", "old\n", "new\n", "old\n"),
    ],
)
def test_the_code_gives_way(tmp_path, rule, title, path, old, new, after):
    assert fixed(tmp_path, rulebook(rule, path, old, new), title, path) == after


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("Don't use axios.", "import 'axios'\n"),
        ("Never call `eval()`.", "eval(a)\n"),
        ("No semicolons.", "a();\n"),
        ("Don't touch `src/`.", "a\n"),
        ("Stay on Node 16.", "import 'node:sqlite'\n"),
        ('Quiet.\n  <!-- check: {forbid: "alert"} -->', "alert(1)\n"),
    ],
)
def test_the_decision_gives_way(tmp_path, rule, code):
    assert "~~" in fixed(tmp_path, rulebook(rule, "src/a.js", "", code), "Supersede", "CLAUDE.md")


@pytest.mark.parametrize(
    ("listed", "after"),
    [
        ("## Files to touch\n- `a.py` (new)\n", "## Files to touch\n- `a.py` (new)\n- `b.py`\n"),
        ("Files to touch: `a.py`\n", "Files to touch: `b.py`, `a.py`\n"),
    ],
)
def test_a_file_joins_the_plan(tmp_path, listed, after):
    case = f"=== commit 2026-01-01\n--- PLAN.md\n{listed}=== uncommitted\n--- a.py\n--- b.py\nb = 1\n"
    assert fixed(tmp_path, case, "Add b.py", "PLAN.md") == after
