"""Results that follow from a run or a trial, worked out once and kept with it."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Self, TypeVar, TypeVarTuple, cast

Made = TypeVar("Made")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, eq=False)
class Deriving:
    _derived: dict[Hashable, object] = field(default_factory=dict, init=False)
    _making: dict[Hashable, threading.Lock] = field(default_factory=dict, init=False)

    def derived(self, make: Callable[[Self, *Arguments], Made], *arguments: *Arguments) -> Made:
        """`make(self, *arguments)`: a map, a refit or the like. `make` is a module's function."""
        key = (make, *arguments)
        with self._making.setdefault(key, threading.Lock()):  # whoever comes meanwhile waits, and does not make it too
            kept = self._derived
            return cast(Made, kept[key] if key in kept else kept.setdefault(key, make(self, *arguments)))

    def has_derived(self, make: Callable[[Self, *Arguments], object], *arguments: *Arguments) -> bool:
        return (make, *arguments) in self._derived

    def forget_what_can_be_remade(self, is_heavy: Callable[[object], bool]) -> None:
        """Frees memory and changes no result. What is light stays, since it takes more time than room."""
        light = {key: value for key, value in list(self._derived.items()) if not is_heavy(value)}
        object.__setattr__(self, "_derived", light)
