"""Decisions, checkpoints, handoffs, briefs and plans, as edits or as text. Nothing here touches the disk."""
