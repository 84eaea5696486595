"""Which format a JSON or YAML checkpoint is in. Apart from the schema, so that asking needs no pydantic."""

from stilltrue.text.structured import Node

OUR_KEY = "stilltrue"
FORMAT = 1


def is_opchain(tree: Node) -> bool:
    """True for the full protocol, false for the short form."""
    return isinstance(tree.value, dict) and "protocol_version" in tree.value


def is_newer(tree: Node) -> bool:
    """True if a later release wrote it, which makes it read-only."""
    version = tree.get(OUR_KEY, "format")
    return version is not None and isinstance(version.value, int) and version.value > FORMAT


def standard_key(key: str) -> str:
    """One that is written by hand may be spelt "Decisions" or "Next actions"."""
    return key.lower().replace(" ", "_").replace("-", "_")
