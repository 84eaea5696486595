"""Two decisions in the project's own words, which answer one question differently or can both hold."""

import pytest

from stilltrue.claims.answers import Answer
from stilltrue.engine.check import check
from stilltrue.engine.finding import Severity
from stilltrue.engine.project import Project

CLASHES = """
Locker codes expire after ten minutes. | Locker codes expire after 5 min.
Rinse the tank before filling it. | Fill the tank before rinsing it.
A screenshot is mandatory for every PR. | A screenshot is optional for PRs.
Compress the nightly dumps. | Do not compress the nightly dumps.
The importer skips blank rows. | Blank rows are never skipped by the importer.
Crash reports are enabled. | Crash reports: off
A coupon code is mandatory. | A coupon code is optional.
Clerks must countersign refunds. | Clerks don't have to countersign refunds.
Invitations never expire. | Invitations expire after 14 days.
The toolbar sits at the top. | The toolbar sits at the bottom.
Tag names are case-sensitive. | Tag names are case-insensitive.
Thumbnails are generated lazily. | Generate thumbnails eagerly.
Back up the ledger daily. | The ledger is backed up weekly.
The kiosk locks after 90 seconds. | The kiosk locks after two minutes.
Maximum basket size: 40 | The maximum basket size is 25.
A shelf holds at most 20 crates. | A shelf holds at least 30 crates.
The admin panel listens on port 9000. | The admin panel listens on port 9443.
Receipts go through Postmark. | We send receipts through Mailgun.
The survey is hosted on Typeform. | Host the survey on Tally.
Paper size: A4 | Paper size: Letter
Weights are stored as grams. | Store weights as ounces.
The scanner connects over USB only. | The scanner connects over Bluetooth.
We chose Leaflet over MapLibre for the route map. | Use MapLibre for the route map.
Gate timeout: 20 s | The gate timeout is two minutes.
queue depth = 16 | queue depth = 64
Rosters are kept in Airtable. | Migrated the rosters from Airtable to Baserow.
The ward's start hour is inclusive. | The ward's start hour is exclusive.
Guest links never expire. | Guest links expire after 3 days.
Old coupons redirect with a 307. | Old coupons redirect with a 308.
Flags override the profile. | The profile overrides flags.
Receipts are delivered by Postmark. | Mailgun delivers receipts.
The fee column is visible to guests. | Hide the fee column from guests.
The opening scene is the harbour. | The opening scene is the market.
Leases carry a fixed rent. | Leases carry a variable rent.
The basket limit is 40. | There is no basket limit.
Only wardens may open the vault. | Night porters open the vault.
Stamps get added after folding. | Add stamps before folding.
Closed rooms are hidden in the project list. | Closed rooms are visible in the project list.
"""
BOTH_HOLD = """
The till cookie is `Partitioned`. | The till cookie is `Secure`.
The till cookie is `Path=/`. | The till cookie is `SameSite=Strict`.
The yard is closed on Monday. | The yard is closed on Tuesday.
Never resize photos on the main thread. | Photos are resized off the main thread.
The quiz is turn-based. | The quiz is text-based.
Feature flags: Unleash | Feature flags use Unleash, not LaunchDarkly.
The kiosk app runs on Android. | The kiosk app runs on Sunmi.
The ledger is deployed on Azure. | The ledger is deployed on AKS.
Switch the fan on above 30 °C. | Switch the fan off below 25 °C.
A deposit is required for rentals over $900. | A deposit is not required for rentals under $90.
Rinse the tank before filling it. | Fill the tank after rinsing it.
Sessions are stored in Redis. | Migrate the invoices from Redis to Postgres.
Weigh the crate before shipping. | Weigh the crate again after shipping.
The index is a copy of Postgres, never truth. | Postgres stays truth.
The till accepts Visa. | The till accepts Mastercard.
Reports are exported as CSV. | Reports are exported as PDF.
Drafts are private. | Drafts are searchable.
Locker codes expire after 120 seconds. | Locker codes expire after two minutes.
Locker codes expire after 2 minutes. | Gate codes expire after 5 minutes.
A crate weighs at least 2 kg. | A crate weighs at most 30 kg.
Crash reports are disabled. | Crash reports are not enabled.
Crash reports are enabled on desktops. | Crash reports are disabled on kiosks.
The till calls the ledger. | The ledger never calls the till.
Never merge from `release`. | Merge into `release`.
Weights are stored as grams. | Weights are shown as ounces.
Couriers are paid on Fridays. | Couriers are paid at 17:00.
Cache public pages. | Cache private pages.
Parcels need a signature unless the sender waives it. | Waived parcels need no signature.
Never print receipts. Exception: card payments. | Print receipts.
The shop uses React. | The shop uses PostgreSQL.
Hourly snapshots are kept on disk. | Daily snapshots are kept on disk.
Seat limit: 5 (trial) | Seat limit: 50 (paid)
We could compress the nightly dumps. | Do not compress the nightly dumps.
We used to compress the nightly dumps. | Do not compress the nightly dumps.
"""
SHAPES = [
    {"DECISIONS.md": "# Decisions\n\n- {0}\n- {1}\n"},
    {"DECISIONS.md": "# Decisions\n\n## 2026-02-02: Kick-off\n\n{0}\n\n## 2026-05-05: After the pilot\n\n{1}\n"},
    {"DECISIONS.md": "# Decisions\n\n| ID | Decision |\n|---|---|\n| D-1 | {0} |\n| D-2 | {1} |\n"},
    {"CLAUDE.md": "# Rules\n\n- {0}\n", "AGENTS.md": "# Rules\n\n- {1}\n"},
]


def pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def findings(root, shape, pair):
    snapshot = Project(root).snapshot(unsaved={path: text.format(*pair) for path, text in shape.items()})
    return check(snapshot, {"contradiction", "unmarked-reversal"}).findings


@pytest.mark.parametrize("pair", pairs(CLASHES), ids=" | ".join)
def test_a_clash_is_one_warning_in_every_shape(tmp_path, pair):
    found = [[each.severity for each in findings(tmp_path, shape, pair)] for shape in SHAPES]
    assert found == [[Severity.WARNING]] * len(SHAPES)


@pytest.mark.parametrize("pair", pairs(BOTH_HOLD), ids=" | ".join)
def test_what_can_both_hold_is_left_alone(tmp_path, pair):
    assert [each.message for shape in SHAPES for each in findings(tmp_path, shape, pair)] == []


def test_a_later_answer_in_a_log_reverses_the_earlier(tmp_path):
    (finding,) = findings(tmp_path, SHAPES[1], pairs(CLASHES)[0])
    assert (finding.rule, finding.at.line) == ("unmarked-reversal", 5)


def test_a_pair_that_was_accepted_as_a_contradiction_stays_accepted(tmp_path):
    log = "# Decisions\n\n<!-- stilltrue: ignore[contradiction] -->\n- 2026-02-02: {0}\n- 2026-05-05: {1}\n"
    assert findings(tmp_path, {"DECISIONS.md": log}, pairs(CLASHES)[0]) == []


def test_a_key_that_every_section_has_is_no_contradiction(tmp_path):
    sections = "".join(f"## Locker {name}\n\nDoor colour: {name}\n\n" for name in ("Red", "Green", "Blue"))
    assert findings(tmp_path, {"CLAUDE.md": f"# Lockers\n\n{sections}"}, ()) == []


def test_lines_about_many_things_are_not_compared_with_each_other(tmp_path, monkeypatch):
    compared, clash = [], Answer.clash
    monkeypatch.setattr(Answer, "clash", lambda *given: compared.append(given) or clash(*given))
    log = "".join(f"- Queue {number} keeps the jobs in Redis.\n" for number in range(100))
    (finding,) = findings(
        tmp_path, {"DECISIONS.md": f"# Decisions\n\n{log}- {{0}}\n"}, ["Queue 7 keeps the jobs in Postgres."]
    )
    assert ({finding.at.line, finding.related[0].at.line}, len(compared)) == ({10, 103}, 1)
