"""What the manifests said at earlier commits."""

from functools import partial

from stilltrue.repo.history import History
from stilltrue.repo.manifests import Ecosystem, Manifest, Manifests, is_manifest, parse_manifest
from stilltrue.repo.tree import Tree

# Enough for the notes of a young project, which is where they rot fastest, and still quick on an old one.
MAX_VERSIONS = 24


def past_packages(history: History, manifests: Manifests) -> list[tuple[Ecosystem, str]]:
    paths = [manifest.path for manifest in manifests.all if manifest.ecosystem][:MAX_VERSIONS]
    versions = [(commit.sha, path) for commit, changed in history.commits_touching(paths, 200) for path in changed]

    def read(commit: str, path: str) -> list[tuple[str, str]]:
        document = history.document_at(commit, path)
        listed = parse_manifest(document).dependencies if document else ()
        return [(each.ecosystem.value, each.name) for each in listed if not each.local]

    sampled = versions[:: max(1, -(-len(versions) // MAX_VERSIONS))]
    lists = (history.remembered(f"packages at {each}", partial(read, *each)) for each in sampled)
    return [(Ecosystem(kind), name) for kind, name in sorted({tuple(each) for listed in lists for each in listed})]


def manifests_at(tree: Tree, history: History, commit: str | None) -> list[Manifest]:
    def read() -> list[Manifest]:
        paths = sorted(filter(is_manifest, history.files_at(commit).files)) if commit else []
        return [parse_manifest(document) for document in history.documents_at([(commit or "", path) for path in paths])]

    return tree.memo.get(("manifests at", commit), history.depth, read)
