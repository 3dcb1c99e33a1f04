"""What a model needs to know of the algorithm that trained it."""

from typing import Any, ClassVar, Protocol

from recsys_core.data import Dataset, Kind


class Method(Protocol):
    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    is_yardstick: ClassVar[bool]
    log_scores: ClassVar[bool]

    def choices(self, data: Dataset) -> Dataset: ...

    @property
    def settings(self) -> dict[str, Any]: ...

    @classmethod
    def predicts_ratings(cls, kind: Kind) -> bool: ...
