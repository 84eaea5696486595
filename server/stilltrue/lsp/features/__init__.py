"""Each module here defines `register(server)`, and is found by itself."""
