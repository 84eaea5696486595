"""A small project with a rulebook, a log, a plan and a branch, for the tests of this folder."""

import datetime as dt

from stilltrue.engine.project import Project
from tests.support.repos import build, git

NOW = dt.datetime(2026, 3, 9, 12, tzinfo=dt.UTC)
TRUNK = """\
=== commit 2026-03-02 Start
--- CLAUDE.md
# Shop

- We use Python 3.11 and FastAPI.
- Stay on pydantic 1.
- Indent with 4 spaces.
- Never push to the release branch.
- Do not use `requests`.
--- DECISIONS.md
# Decisions

## ADR-001: Prices are kept as floats

**Status:** Superseded by ADR-002
**Date:** 2026-01-05

## ADR-002: Prices are kept as whole cents

**Status:** Accepted
**Date:** 2026-02-10

**Reason:** Floats lost pennies.

**Alternatives:**
- Decimal strings, which sort badly
--- PLAN.md
## Goal
Let buyers get a refund.

## Files to touch
- `shop/refunds.py` (the refund rules)

## Tasks
- [x] Agree the refund window
- [~] Work out partial refunds
- [ ] Email the buyer
- [ ] Show refunds on the invoice
- [ ] Report refunds monthly

## Out of scope
- `shop/legacy/`

## Open questions
- Who pays the postage?
--- shop/legacy/till.py
--- shop/prices.py
def total(lines):
    return sum(lines)
"""
BRANCH = """\
=== commit 2026-03-08 Add the refund rules
--- shop/refunds.py
def refund_amount(order):
    return _cents(order)


def _cents(order):
    return order.cents
"""


def shop(root, more=""):
    build(root, TRUNK)
    git(root, "checkout", "-b", "feat/refunds")
    build(root, BRANCH)
    return now(root, more)


def now(root, more=""):
    build(root, more)
    return Project(root).snapshot(now=NOW)
