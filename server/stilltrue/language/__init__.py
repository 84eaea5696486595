"""Sentences into clauses. This is the only reader of English, and `grammar.toml` is all that it knows."""
