"""A note says that the linter enforces a rule, and the linter's settings turn it off for all files."""

from collections.abc import Iterator

from stilltrue.claims.readers.lint_rules import Enforced
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.stale.place import Stale
from stilltrue.text.document import Document, Location
from stilltrue.text.structured import StructureError, parse
from stilltrue.text.toml_tree import read_toml

# A script such as eslint.config.js would have to be run to tell which files a setting is for.
_SETTINGS = ("ruff.toml", ".ruff.toml", "pyproject.toml", ".eslintrc.json", ".oxlintrc.json")


def rules_turned_off(snapshot: Snapshot) -> Iterator[Stale]:
    tree = snapshot.tree
    paths = [path for name in _SETTINGS for path in tree.listing.named(name)]
    for claim in snapshot.ledger.claims(Enforced):
        folder = claim.entry.note.folder
        documents = filter(None, (tree.read(path) for path in paths if path.startswith(folder)))
        naming = [each for each in documents if f'"{claim.name}"' in each.text]
        # Another package may turn it on for itself.
        if len(naming) != 1 or "/" in naming[0].path.removeprefix(folder):
            continue
        if at := _turned_off(naming[0], claim.name):
            message = f"`{claim.name}` is not enforced: {at.file_name} turns it off for all files."
            yield Stale(claim, f"lint rule {claim.name}", message, evidence=(Related(at, "It is turned off here."),))


def _turned_off(settings: Document, rule: str) -> Location | None:
    is_ruff = settings.path.endswith(".toml")
    try:
        root = read_toml(settings) if is_ruff else parse(settings)
    except StructureError:  # the linter says so itself
        return None
    if not is_ruff:
        level = root.under("rules", rule)
        is_overridden = any(each.get("rules", rule) for each in root.under("overrides").items)
        return level.key_at if level.value in ("off", 0) and not is_overridden else None
    ruff = root.under("tool", "ruff") if settings.path.endswith("pyproject.toml") else root
    lists = (table.under(key) for table in (ruff, ruff.under("lint")) for key in ("ignore", "extend-ignore"))
    return next((at for each in lists for at in each.strings if at.text == rule), None)
