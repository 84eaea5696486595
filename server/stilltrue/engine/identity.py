"""What makes a finding the same one tomorrow: its rule, its path and its source text."""

import hashlib
import json
import re
from typing import Any

from stilltrue.engine.finding import Finding

# Stored records depend on this, so it must not change: markup, case and wrapping do not count.
_DECORATION = re.compile(r"[\s*`]+")


def normalised(text: str) -> str:
    return _DECORATION.sub(" ", text).strip().lower()


def record_of(finding: Finding) -> dict[str, Any]:
    """The same whichever side of a pair the finding is reported on."""
    path = min([finding.at.path, *(related.at.path for related in finding.related if related.other_side)])
    return {"rule": finding.rule, "path": path, "text": [normalised(text) for text in finding.key]}


def fingerprint(finding: Finding) -> str:
    return hashlib.sha256(json.dumps(record_of(finding), sort_keys=True).encode()).hexdigest()[:16]
