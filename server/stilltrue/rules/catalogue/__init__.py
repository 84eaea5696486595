"""The rules. Each module defines `RULE`, and its docstring is its page in the docs."""
