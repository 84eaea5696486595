"""A shop whose notes the code has left behind, and what a model might say about it."""

import json
import re

from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.project import Project
from tests.support.reviews import give, report

SHOP = """
=== commit 2026-03-02
--- .gitignore
local/
CLAUDE.local.md
--- CLAUDE.md
# Shop

- Uploads are kept on the **local disk**.
- Every route is rate limited.
- A basket holds `ten` items at most.
- Be kind in reviews.
--- src/uploads.py
def save(upload):
    # Since the move.
    return bucket.put(upload.name, upload.body, region="eu")


def size(upload):
    return len(upload.body)
--- src/routes/share.js
export function share(request) {
  return fetch(request.url, { mode: "cors" });
}
--- src/basket.py
MOST_ITEMS = 10
OTHER = 1
--- local/keys.py
HIDDEN = "only on this machine"
"""
UPLOADS = {
    "verdict": "false",
    "on": [["src/uploads.py", 3, "bucket.put(upload.name, upload.body"]],
    "wrong": "on the **local disk**",
    "reason": "Uploads go to a bucket.",
    "fix": "in a **bucket**",
    "sure": True,
}
ROUTES = {
    "verdict": "false",
    "on": [["src/routes/share.js", 1, "function share(request)"], {"absent": "limit", "in": "src/routes"}],
    "wrong": "Every route is rate limited",
    "reason": "The share route has no limiter.",
    "change": "code",
    "sure": True,
    "kind": "rule",
    "weight": 3,
    "paths": ["src/routes/**", "../elsewhere"],
}
BASKET = {"verdict": "holds", "on": [["src/basket.py", 1, "MOST_ITEMS = 10"]]}
BOTH = [("stale-claim", "CLAUDE.md"), ("decision-drift", "src/routes/share.js")]
ALL = {"Uploads": UPLOADS, "route": ROUTES, "basket": BASKET}


def reply(question, said, /, **more):
    """`said` maps a word of an entry to what is said of it. The others are skipped."""
    entries, skip = [], []
    for number, text in re.findall(r"^#(\d+) \d+\| (.*)", question, re.M):
        items = [{"id": int(number), **item} for word, item in said.items() if word in text]
        entries += items
        skip += [int(number)] * (not items)
    return json.dumps(
        {"question": re.search(r"^END (\w+)", question, re.M)[1], "entries": entries, "skip": skip} | more
    )


def questions(*args):
    return [each["text"] for each in report("review", *(args or ["--code"]), "--prompt")["questions"]]


def review(said=ALL, *args, **more):
    return give(reply(questions(*args)[0], said, **more))


def states(root):
    """By the first two words of each entry."""
    snapshot = Project.open(root).snapshot()
    verdicts = CodeVerdicts(snapshot)
    return {" ".join(entry.title.plain.split()[:2]): verdicts.state(entry) for entry in snapshot.ledger.live}


def warnings():
    return [(each["rule"], each["path"]) for each in report("check")["findings"] if each["severity"] == "warning"]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
