"""`stilltrue hook`. main, payloads and channel run on every call and import little. The worker runs the rest."""

AGENTS = ("claude", "codex", "gemini", "copilot", "cursor")
