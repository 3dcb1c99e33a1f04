"""A reason not to read a file that some choice can lift."""

from recsys_core.errors import DataError


class Refusal(DataError):
    """Its message ends with the keywords to give. A page shows `cause`, beside the controls for those keywords."""

    def __init__(self, cause: str, *keywords: str) -> None:
        hint = f" Settle it with {' or '.join(f'{keyword}=' for keyword in keywords)}." if keywords else ""
        super().__init__(cause + hint)
        self.cause, self.keywords = cause, keywords

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return type(self), (self.cause, *self.keywords)


class TitlesFile(Refusal):
    """The file names items, and says nothing of who chose them."""
