"""What one snapshot hands to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Memo:
    """Holds one value a slot, for as long as the inputs that it was computed from stay equal.

    Nothing is invalidated by hand, so a remembered answer equals a fresh one if `inputs` names all that it depends on.
    """

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}

    def get(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        held = self._slots.get(slot)
        if held is None or held[0] != inputs:
            held = self._slots[slot] = (inputs, compute())
        return cast(T, held[1])
