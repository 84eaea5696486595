"""The door for coding agents: hooks, the MCP server, and the settings that connect them."""

AGENTS = ("claude", "codex", "gemini", "copilot", "cursor")
