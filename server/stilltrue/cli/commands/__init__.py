"""One file a command. Each defines `command`, and is imported only when it runs."""
