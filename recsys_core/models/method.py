"""What a model needs to know of the algorithm that trained it."""

from typing import Any, ClassVar, Protocol

from recsys_core.data import Kind


class Method(Protocol):
    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    is_yardstick: ClassVar[bool]

    @property
    def settings(self) -> dict[str, Any]: ...

    @classmethod
    def predicts_ratings(cls, kind: Kind) -> bool: ...
