"""Expected failures. Their messages are plain text, fit to show to a visitor."""

from collections.abc import Mapping


class DataError(ValueError):
    """The data cannot be used as it is."""


class TrainingError(ValueError):
    """A model cannot be trained. `remedy` holds the settings to try instead, if any are known."""

    def __init__(self, message: str, remedy: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.remedy = dict(remedy or {})


class Diverged(TrainingError):
    """The learnt numbers blew up."""


class WrongAlgorithm(TrainingError):
    """The algorithm cannot learn from this kind of data."""


class OverBudget(TrainingError):
    """The work would take more memory or time than a job may."""


class PastDeadline(TrainingError):
    """A job ran out of time. That says nothing about the settings that it was trying."""


class FallbackWarning(UserWarning):
    """An id was not in the training data, so its score is a stand-in."""
