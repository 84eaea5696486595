"""Plans and their chunks."""
