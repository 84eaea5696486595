"""What the manifests said at earlier commits."""

from stilltrue.repo.history import History
from stilltrue.repo.manifests import Ecosystem, Manifest, Manifests, is_manifest, parse_manifest
from stilltrue.repo.tree import Tree

# Enough for the notes of a young project, which is where they rot fastest, and still quick on an old one.
MAX_VERSIONS = 24


def past_packages(history: History, manifests: Manifests) -> list[tuple[Ecosystem, str]]:
    def read() -> list[tuple[str, str]]:
        paths = [manifest.path for manifest in manifests.all if manifest.ecosystem][:MAX_VERSIONS]
        versions = [(commit, path) for commit, changed in history.commits_touching(paths, 200) for path in changed]
        sampled = versions[:: max(1, -(-len(versions) // MAX_VERSIONS))]
        documents = history.documents_at([(commit.sha, path) for commit, path in sampled])
        listed = (each for document in documents for each in parse_manifest(document).dependencies if not each.local)
        return sorted({(each.ecosystem.value, each.name) for each in listed})

    return [(Ecosystem(ecosystem), name) for ecosystem, name in history.remembered("past packages", read)]


def manifests_at(tree: Tree, history: History, commit: str | None) -> list[Manifest]:
    def read() -> list[Manifest]:
        paths = sorted(filter(is_manifest, history.files_at(commit).files)) if commit else []
        return [parse_manifest(document) for document in history.documents_at([(commit or "", path) for path in paths])]

    return tree.memo.get(("manifests at", commit), history.state, read)
