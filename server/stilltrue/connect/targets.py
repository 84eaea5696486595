"""Where each agent keeps its settings, and which of its events we want."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path


class Part(Enum):
    HOOKS = auto()
    MCP = auto()
    STATUS_LINE = auto()


@dataclass(frozen=True, kw_only=True)
class Target:
    title: str
    folder: str  # in the home folder
    folder_variable: str = ""  # names another place for it
    own_files: Mapping[Part, str]
    shared_files: Mapping[Part, str]  # from the project's root
    events: Mapping[str, str]  # each with the tools to match, or ""
    grouped: bool = True  # handlers stand in groups, under a matcher; or else straight under the event
    timeout: int = 10
    has_comments: bool = False
    left_to_do: tuple[str, ...]

    def files(self, root: Path | None) -> dict[Path, set[Part]]:
        files: dict[Path, set[Part]] = {}
        for part, name in (self.shared_files if root else self.own_files).items():
            files.setdefault(root / name if root else self._own(name), set()).add(part)
        return files

    def _own(self, name: str) -> Path:
        if self.folder_variable and (moved := os.environ.get(self.folder_variable)):
            return Path(moved).absolute() / name.removeprefix("~/")
        return Path(name).expanduser() if name.startswith("~/") else Path.home() / self.folder / name


_CLAUDE_EDITS = "Edit|Write|MultiEdit|NotebookEdit"
# Both of Copilot's harnesses read these spellings.
_COPILOT_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop")
_CURSOR_EVENTS = ("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "preCompact", "stop")

TARGETS = {
    "claude": Target(
        title="Claude Code",
        folder=".claude",
        folder_variable="CLAUDE_CONFIG_DIR",
        own_files={Part.HOOKS: "settings.json", Part.STATUS_LINE: "settings.json", Part.MCP: "~/.claude.json"},
        shared_files={
            Part.HOOKS: ".claude/settings.json",
            Part.STATUS_LINE: ".claude/settings.json",
            Part.MCP: ".mcp.json",
        },
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": _CLAUDE_EDITS,
            "PostToolUse": f"{_CLAUDE_EDITS}|Bash|PowerShell|Read|ExitPlanMode|mcp__.*",
            "PostToolUseFailure": "Bash|PowerShell",
            "SubagentStart": "",
            "PreCompact": "",
            "Stop": "",
        },
        left_to_do=("Start a new Claude Code session. It asks before it uses one of Stilltrue's tools.",),
    ),
    "codex": Target(
        title="Codex",
        folder=".codex",
        folder_variable="CODEX_HOME",
        own_files={Part.HOOKS: "hooks.json", Part.MCP: "config.toml"},
        shared_files={Part.HOOKS: ".codex/hooks.json", Part.MCP: ".codex/config.toml"},
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "apply_patch",
            "PostToolUse": "apply_patch|Bash|mcp__.*",
            "SubagentStart": "",
            "Stop": "",
        },
        left_to_do=("Start Codex, run /hooks, and trust Stilltrue's hooks. Until then Codex skips them silently.",),
    ),
    "gemini": Target(
        title="Gemini CLI",
        folder="",
        folder_variable="GEMINI_CLI_HOME",
        own_files={Part.HOOKS: ".gemini/settings.json", Part.MCP: ".gemini/settings.json"},
        shared_files={Part.HOOKS: ".gemini/settings.json", Part.MCP: ".gemini/settings.json"},
        events={
            "SessionStart": "",
            "BeforeAgent": "",
            "BeforeTool": "write_file|replace",
            "AfterTool": "write_file|replace|run_shell_command|read_file|exit_plan_mode|mcp_.*",
            "AfterAgent": "",
        },
        timeout=10_000,  # milliseconds
        has_comments=True,
        left_to_do=("Start a new Gemini CLI session, in a folder that you have told it to trust.",),
    ),
    "copilot": Target(
        title="Copilot",
        folder=".copilot",
        folder_variable="COPILOT_HOME",
        own_files={Part.HOOKS: "hooks/stilltrue.json", Part.MCP: "mcp-config.json"},
        shared_files={Part.HOOKS: ".github/hooks/stilltrue.json"},
        events=dict.fromkeys(_COPILOT_EVENTS, ""),
        grouped=False,
        left_to_do=("Start a new Copilot chat or session.",),
    ),
    "cursor": Target(
        title="Cursor",
        folder=".cursor",
        own_files={Part.HOOKS: "hooks.json", Part.MCP: "mcp.json"},
        shared_files={Part.HOOKS: ".cursor/hooks.json", Part.MCP: ".cursor/mcp.json"},
        events=dict.fromkeys(_CURSOR_EVENTS, ""),
        grouped=False,
        left_to_do=("Restart Cursor, and switch the stilltrue server on in its MCP settings.",),
    ),
}
