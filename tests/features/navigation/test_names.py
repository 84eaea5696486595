import pytest

from stilltrue.claims.check_comments import KEYS
from stilltrue.claims.conventions import Name
from stilltrue.features.navigation import names
from tests.support.checking import snapshot_of

CASE = """=== commit 2026-03-01
--- .checkpoints/shop.checkpoint.yaml
skill: shop
phase: build
decisions: []
next_actions: [ship]
names:
  formatCurrency: src/money.ts
  SeatMap: src/money.ts
--- DECISIONS.md
# Decisions

## D-1: Use Zod for validation
Date: 2026-02-01

## D-2: Never call `eval()`
<!-- check: {forbid: alert, in: "*.tsx"} -->

## D-3: Call it `Borrower`, not `Patron`

## D-4: Don't touch `src/admin/`
--- NOTES.md
Prices come from `formatCurrency`. The screens are in `src/admin/`.
--- src/money.ts
export const formatCurrency = (pence: number) => pence;
export class SeatMap {}
--- src/admin/panel.ts
--- package.json
{"dependencies": {"zod": "3"}}
=== uncommitted
--- src/a.ts
import { object } from "yup";
import { formatAmount } from "chart-kit";
import { panel } from "./admin/panel";
export function total(price: number, who: Patron) {
  const seatMap = eval(formatCurrency(price));
  return eval(formatMoney(formatAmount(seatMap)));
}
--- app.php
<?php formatCurrency(1);
"""


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return snapshot_of(tmp_path_factory.mktemp("names"), CASE)


def at(snapshot, path, text):
    return snapshot, path, snapshot.tree.document(path).text.index(text) + 1


@pytest.mark.parametrize(
    ("path", "word", "detail"),
    [
        ("src/a.ts", "formatCurrency", ""),
        ("app.php", "formatCurrency", ""),
        ("NOTES.md", "formatCurrency", ""),
        ("src/a.ts", "formatMoney", "formatMoney is a synonym of this name."),
    ],
)
def test_hover_gives_the_name_its_file_and_its_checkpoint(snapshot, path, word, detail):
    hover = names.hover(*at(snapshot, path, word))
    assert (hover.code, hover.detail, str(hover.defined_at)) == ("formatCurrency", detail, "src/money.ts:1")
    assert [source.label for source in hover.sources] == [".checkpoints/shop.checkpoint.yaml, 2026-03-01"]


@pytest.mark.parametrize(
    ("path", "word", "code", "label"),
    [
        ("src/a.ts", "Patron", "Borrower", "D-3, 2026-03-01"),
        ("src/a.ts", "yup", "yup", "D-1, 2026-02-01"),
        ("package.json", "zod", "zod", "D-1, 2026-02-01"),
        ("src/a.ts", "./admin", "./admin/panel", "D-4, 2026-03-01"),
        ("NOTES.md", "src/admin", "src/admin/", "D-4, 2026-03-01"),
    ],
)
def test_hover_cites_the_decision(snapshot, path, word, code, label):
    hover = names.hover(*at(snapshot, path, word))
    assert (hover.code, [source.label for source in hover.sources]) == (code, [label])


@pytest.mark.parametrize("word", ["seatMap", "formatAmount", "total", "chart-kit"])
def test_other_words_have_no_hover(snapshot, word):
    assert names.hover(*at(snapshot, "src/a.ts", word)) is None


def test_a_name_leads_from_a_note_to_the_code_and_back(snapshot):
    assert list(map(str, names.definition(*at(snapshot, "NOTES.md", "formatCurrency")))) == ["src/money.ts:1"]
    assert [each.line for each in names.declaration(*at(snapshot, "src/a.ts", "formatCurrency"))] == [6]
    assert "src/a.ts:5" in map(str, names.references(*at(snapshot, "NOTES.md", "formatCurrency")))


def test_references_on_a_decision_list_the_code_that_breaks_it(snapshot):
    assert list(map(str, names.references(*at(snapshot, "DECISIONS.md", "D-2")))) == ["src/a.ts:5", "src/a.ts:6"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Use `form", ["Borrower", "SeatMap", "formatCurrency"]),
        ("<!-- ch", ['check: {forbid: "", in: "src/**"}']),
        ('<!-- check: {forbid: "a, b", only_in: x, ', [f"{key}: " for key in KEYS if key not in ("forbid", "only_in")]),
        ('<!-- check: {forbid: "a, ', None),
    ],
)
def test_completions(snapshot, typed, offered):
    found = names.completions(snapshot.with_unsaved({"NOTES.md": typed}), "NOTES.md", len(typed))
    assert (found and [text for text, _ in found.items]) == offered


@pytest.mark.parametrize(
    ("word", "symbol"),
    [
        ("total", ("total", "src/a.ts", "function", False)),
        ("formatCurrency", ("formatCurrency", "src/money.ts", "function", True)),
        ("price", None),
        ("formatAmount", None),
    ],
)
def test_the_symbol_to_checkpoint(snapshot, word, symbol):
    assert names.symbol_at(*at(snapshot, "src/a.ts", word)) == symbol


def test_references_list_the_files_of_a_decision_that_is_reported_on_itself(tmp_path):
    files = "".join(f'--- src/{number}.ts\nimport axios from "axios";\n' for number in range(12))
    snapshot = snapshot_of(tmp_path, f"=== commit 2026-03-01\n{files}--- DECISIONS.md\n## D-1: Never use axios\n")
    assert "src/0.ts:1" in map(str, names.references(*at(snapshot, "DECISIONS.md", "Never")))


MONEY = "--- src/money.ts\nexport function formatPrice(pence: number) { return pence; }\nexport const vatRate = 0.2;\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CHECKPOINT.md", "Status as of turn 4:\n\n- Helper: `formatPrice` in `src/money.ts`\n"),
        ("CHECKPOINT.md", "Status as of turn 4:\n\n- Key functions: `quoteFare`, `formatPrice`\n"),
        ("CLAUDE.md", "# Shop\n\nPrices are formatted with `formatPrice`.\n"),
        (".checkpoints/till.checkpoint.yaml", "phase: build\nhelpers:\n  formatPrice: src/money.ts\n"),
    ],
)
def test_a_name_is_fixed_in_ordinary_words(tmp_path, path, text):
    fixed = snapshot_of(tmp_path, f"{MONEY}--- {path}\n{text}").ledger.claims(Name)
    assert "formatPrice" in [claim.name for claim in fixed]


@pytest.mark.parametrize(("path", "has_hover"), [("DECISIONS.md", True), ("CLAUDE.md", False)])
def test_a_symbol_that_a_decision_only_names_has_a_hover(tmp_path, path, has_hover):
    snapshot = snapshot_of(tmp_path, f"{MONEY}--- {path}\n# Notes\n\n- Receipts show `vatRate` as a percentage.\n")
    found = names.hover(snapshot, "src/money.ts", snapshot.tree.read("src/money.ts").text.index("vatRate") + 1)
    assert (found and (found.code, found.sources[0].at.path)) == (("vatRate", path) if has_hover else None)
