"""The facts of one run."""

from functools import cached_property

from stilltrue.repo.change import Change
from stilltrue.repo.code import Code
from stilltrue.repo.code.source import forget_trees
from stilltrue.repo.history import History
from stilltrue.repo.manifests import Manifests
from stilltrue.repo.moves import Moves
from stilltrue.repo.tree import Tree


class Repo:
    def __init__(self, tree: Tree, since: str | None = None) -> None:
        self.tree = tree
        self._since = since

    def require_since(self) -> None:
        """Raise StilltrueError for a `since` that names no commit, even if no rule asks about the change."""
        if self._since:
            _ = self.change.base

    def rest(self) -> None:
        """Let go of all that only a running check needs. What was found out stays."""
        self.history.rest()
        self.tree.searched.clear()
        forget_trees()

    @cached_property
    def history(self) -> History:
        return History(self.tree)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.tree, self.history)

    @cached_property
    def manifests(self) -> Manifests:
        return Manifests(self.tree)

    @cached_property
    def code(self) -> Code:
        return Code(self.tree)

    @cached_property
    def change(self) -> Change:
        return Change(self.tree, self._since)
