"""Which project an MCP server is for. Some clients start it in a home folder, or in their own."""

from pathlib import Path

from mcp.server.mcpserver import Context, ListRoots
from mcp_types import ListRootsResult
from pygls.uris import to_fs_path

from stilltrue.engine.project import Project, find_root
from stilltrue.text.errors import StilltrueError

_ADVICE = "Give the project's folder in the client's settings: `stilltrue mcp PATH`."


class Projects:
    def __init__(self, path: Path | None) -> None:
        self._start = Project.open(path or Path())
        self._is_settled = path is not None or (find_root(self._start.root) is not None and not _is_home(self._start))
        self._opened = {self._start.root: self._start}

    def ask(self, context: Context) -> ListRootsResult | ListRoots:
        """Asked at each call, since the user may open another folder."""
        client = context.client_capabilities
        return ListRootsResult(roots=[]) if self._is_settled or not client or client.roots is None else ListRoots()

    def chosen(self, answer: ListRootsResult) -> Project:
        """Raises StilltrueError rather than guess."""
        if self._is_settled:
            return self._start
        folders = [Path(path).resolve() for root in answer.roots if (path := to_fs_path(str(root.uri)))]
        folders = [folder for folder in folders if Path.cwd().resolve().is_relative_to(folder)] or folders
        projects = [Project.open(folder) for folder in folders] if answer.roots else [self._start]
        by_root = {project.root: project for project in projects if not _is_home(project)}
        if not by_root:
            raise StilltrueError(f"No project is open: the server was started in {Path.cwd()}. {_ADVICE}")
        if len(by_root) > 1:
            raise StilltrueError(f"Several projects are open: {', '.join(map(str, by_root))}. {_ADVICE}")
        return self._opened.setdefault(*by_root.popitem())


def _is_home(project: Project) -> bool:
    """Or above it. A repository of dotfiles does not make it a project."""
    return Path.home().resolve().is_relative_to(project.root)
