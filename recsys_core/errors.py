"""Expected failures. Their messages are plain text, fit to show to a visitor."""

from collections.abc import Mapping


class DataError(ValueError):
    """The data cannot be used as it is."""


class TrainingError(ValueError):
    """A model cannot be trained. `remedy` holds the settings to try instead, if any are known."""

    def __init__(self, message: str, remedy: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.remedy = dict(remedy or {})


class FallbackWarning(UserWarning):
    """An id was not in the training data, so its score is a stand-in."""
