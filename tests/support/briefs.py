from stilltrue.features.brief.briefs import brief
from tests.support.shop import now


def brief_of(root, path, note):
    return brief(now(root, f"=== commit 2026-03-09\n--- {path}\n{note}")).text
