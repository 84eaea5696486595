"""What the server sends to our extension unasked. `scripts/generate.py` writes the extension's types from these."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class Notification(Generic[T]):
    """For `Server.notify`. T is its value."""

    method: str


@dataclass
class Question(Generic[T]):
    """For `Server.ask`. T is its value."""

    method: str
