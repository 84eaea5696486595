"""Following a rename changes the path and no other character, however Markdown spells the link."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.features.settle.settlement import fix_safely
from stilltrue.text.edits import by_file
from tests.support.repos import build

OLD, NEW = "src/cart.ts", "src/basket.ts"
# @ stands for the path that has to change, and # at the start of a key for a number of the link's own.
LINKS = [
    ("[the cart](@)", ""),
    ("[the cart](@#total)", ""),
    ("[the cart](./@?plain=1)", ""),
    ("[the cart]( <@> )", ""),
    (f'[the cart](@ "{OLD}")', ""),
    ("[the *cart* (all of it)](@ 'a ](b)')", ""),
    ("[`@`](@)", ""),
    ("![a drawing](@)", ""),
    ("[![a drawing](@)](@)", ""),
    ("[the cart module][k#]", "[k#]: @"),
    ("[the cart module][K#  é]", f'[k# É]: <@#total> "{OLD}"'),
    ("[k#]", "[k#]:\n  @"),
    ("[k#][]", "> [k#]: ./@"),
    ("![a drawing][k#]", "[k#]: @"),
    ("![k#]", "[k#]: @"),
    ("[`@`][k#]", "[k#]: @"),
    (f"[{OLD}]", f"[{OLD}]: @"),
    (f"[the cart][{OLD}]", f"[{OLD}]: @"),
]
PLACES = [
    "See % for totals.",
    "- Totals — é 😀 — are in **%**, and nowhere else.",
    "> Read %.",
    "| what | where |\n|---|---|\n| a \\| b | % |",
    "## Totals are in %",
]


def note(uses, *, defined_first=False):
    texts = [place.replace("%", link.replace("#]", f"{n}]").replace("# ", f"{n} ")) for n, (place, (link, _)) in uses]
    defined = [each.replace("#]", f"{n}]").replace("# ", f"{n} ") for n, (_, (_, each)) in uses if each]
    defined = list(dict.fromkeys(defined))
    return "\n\n".join(["# Shop", *(defined + texts if defined_first else texts + defined)]) + "\n"


def renamed(root, text):
    case = f"=== commit 2026-01-01\n--- CLAUDE.md\n{text.replace('@', OLD)}--- {OLD}\nexport const cart = 1;\n"
    build(root, f"{case}=== commit 2026-01-02\n--- {OLD} -> {NEW}\n")
    return Project(root)


def assert_follows(root, text):
    fix_safely(renamed(root, text))
    assert (root / "CLAUDE.md").read_text("utf-8") == text.replace("@", NEW)


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[0])
def test_only_the_target_changes(tmp_path, link):
    assert_follows(tmp_path, note([(0, (PLACES[0], link))]))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(LINKS)), min_size=1, max_size=5), st.booleans())
def test_only_the_targets_change_wherever_links_stand(tmp_path_factory, uses, defined_first):
    assert_follows(tmp_path_factory.mktemp("links"), note(list(enumerate(uses)), defined_first=defined_first))


def stale_paths(snapshot):
    return check(snapshot, ["stale-path"]).findings


def test_the_definition_is_found_again_after_typing_between_it_and_its_link(tmp_path):
    text = "See [the cart][c].\n\nOther words.\n\n[c]: @\n"
    project = renamed(tmp_path, text)
    assert stale_paths(project.snapshot())
    typed = text.replace("Other words.", "Many other words, typed since.")
    [finding] = stale_paths(project.snapshot({"CLAUDE.md": typed.replace("@", OLD)}))
    [change] = by_file(next(iter(finding.fixes())).edits)
    assert change.after.text == typed.replace("@", NEW)


def test_a_strike_takes_in_the_whole_link(tmp_path):
    project = renamed(tmp_path, "Totals matter. Read [cart][]\n\n[cart]: @\n")
    [finding] = stale_paths(project.snapshot())
    [change] = by_file(next(fix for fix in finding.fixes() if fix.title.startswith("Strike")).edits)
    assert change.after.text.startswith("Totals matter. ~~Read [cart][]~~\n")


def fixed(project, rule, title):
    [finding] = check(project.snapshot(), [rule]).findings
    [change] = by_file(next(fix for fix in finding.fixes() if fix.title.startswith(title)).edits)
    return change.after.text


@pytest.mark.parametrize("ending", ["", "[]"])
@pytest.mark.parametrize(
    ("rule", "line", "old", "new"),
    [
        ("stale-symbol", "Every price goes through %.", "`apply_fee()`", "`add_fee()`"),
        ("stale-value", "The limit is %.", "`MAX_TRIES = 3`", "`MAX_TRIES = 8`"),
    ],
)
def test_a_link_that_is_keyed_by_its_text_keeps_its_key(tmp_path, rule, line, old, new, ending):
    text = f"{line}\n\n[{old}]: https://example.com/fees\n"
    code = "--- fees.py\nMAX_TRIES = {}\n\ndef {}(price):\n    return price\n"
    first = f"--- CLAUDE.md\n{text.replace('%', f'[{old}]{ending}')}{code.format(3, 'apply_fee')}"
    build(tmp_path, f"=== commit 2026-01-01\n{first}=== commit 2026-01-02\n{code.format(8, 'add_fee')}")
    assert fixed(Project(tmp_path), rule, "Change to") == text.replace("%", f"[{new}][{old}]")


def test_every_item_that_uses_a_definition_is_removed(tmp_path):
    project = renamed(tmp_path, "- Read [the cart][c]\n- Be brief\n- Totals are in [c]\n\n[c]: @\n")
    assert fixed(project, "stale-path", "Remove the item") == f"- Be brief\n\n[c]: {OLD}\n"


def test_a_definition_that_another_item_uses_is_not_removed(tmp_path):
    text = "- Totals are in `@`\n\n  [g]: https://example.com/guide\n- Read [the guide][g]\n"
    [finding] = stale_paths(renamed(tmp_path, text).snapshot())
    for fix in finding.fixes():
        assert all("[g]: https" in change.after.text for change in by_file(fix.edits))
