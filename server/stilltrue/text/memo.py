"""What one snapshot hands to the next."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from stilltrue.text.stopping import stop_if_asked

T = TypeVar("T")


class Memo:
    """Holds one value a slot, for as long as the inputs that it was computed from stay equal.

    Nothing is invalidated by hand, so a remembered answer equals a fresh one if `inputs` names all that it depends on.
    """

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}
        self._storing = threading.Lock()

    def get(self, slot: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        held = self._slots.get(slot)
        if held is None or (held[0] is not inputs and held[0] != inputs):
            stop_if_asked()
            value = compute()
            # Values are compared by identity, so two threads that both computed one must end with the same.
            with self._storing:
                latest = self._slots.get(slot)
                is_beaten = latest is not held and latest is not None and latest[0] == inputs
                held = self._slots[slot] = latest if latest and is_beaten else (inputs, value)
        return cast(T, held[1])
