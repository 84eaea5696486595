"""What one snapshot hands to the next."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from stilltrue.text.gaps import Gap, collecting, record
from stilltrue.text.stopping import stop_if_asked

T = TypeVar("T")
Slots = dict[Hashable, tuple[object, Any, tuple[Gap, ...]]]


class Memo:
    """Holds one value a slot, for as long as the inputs that it was computed from stay equal.

    Nothing is invalidated by hand, so a remembered answer equals a fresh one if `inputs` names all that it depends on.
    """

    def __init__(self, shared: "Memo | None" = None) -> None:
        """With `shared`, it holds the same values as that one, and only its `gaps` are its own."""
        self.gaps: set[Gap] = set()  # of all the values that it has handed out
        self._slots: Slots = shared._slots if shared else {}
        self._idle: Slots = shared._idle if shared else {}  # not asked for since `forget_idle`
        self._storing: threading.Lock = shared._storing if shared else threading.Lock()

    def get(
        self, slot: Hashable, inputs: object, compute: Callable[[], T], still_holds: Callable[[T], bool] | None = None
    ) -> T:
        """When the inputs have changed, `still_holds` may vouch for the old value."""
        if (held := self._slots.get(slot)) is None and (held := self._idle.pop(slot, None)):
            held = self._slots.setdefault(slot, held)
        if held is None or (held[0] is not inputs and held[0] != inputs):
            stop_if_asked()
            with collecting() as gaps:
                if held and still_holds and still_holds(held[1]):
                    value = held[1]
                    gaps.update(held[2])
                else:
                    value = compute()
            # Values are compared by identity, so two threads that both computed one must end with the same.
            with self._storing:
                latest = self._slots.get(slot)
                is_beaten = latest is not held and latest is not None and latest[0] == inputs
                held = self._slots[slot] = latest if latest and is_beaten else (inputs, value, tuple(gaps))
        if held[2]:
            self.record(*held[2])
        return cast(T, held[1])

    def same(self, slot: Hashable, value: T) -> T:
        """The last value if this one equals it, so that comparing it with what was computed from it costs nothing."""
        return self.get(slot, value, lambda: value)

    def forget_idle(self) -> None:
        """Drop what nobody has asked for since the last call, such as old versions and files that are gone."""
        with self._storing:
            self._idle.clear()
            self._idle.update(self._slots)
            self._slots.clear()

    def record(self, *gaps: Gap) -> None:
        """For a gap in something that the run keeps by itself, and so computes only once."""
        self.gaps.update(gaps)
        record(*gaps)
