"""The record of what was guessed, what the caller chose, and what is still in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from recsys_core.data.reading.keywords import KEYWORDS, checked
from recsys_core.errors import DataError


class Option(NamedTuple):
    value: Any
    label: str


YES_NO = (Option(True, "Yes"), Option(False, "No"))


@dataclass(frozen=True)
class Guess:
    keyword: str
    label: str
    value: Any
    options: tuple[Option, ...]  # empty where any number will do
    given: bool  # the caller chose it


@dataclass(frozen=True)
class Doubt:
    keyword: str
    question: str
    options: tuple[Option, ...]
    suggested: Any

    def __str__(self) -> str:
        others = [f"{self.keyword}={value!r}" for value, _ in self.options if value != self.suggested]
        choice = f"{self.keyword}={self.suggested!r} (suggested)"
        return f"{self.question} Settle it with {' or '.join([choice, *others[:5]])}."


class Decisions:
    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self.given = checked(given or {})
        self.guesses: dict[str, Guess] = {}
        self.doubts: list[Doubt] = []
        self.notes: list[str] = []

    def decide(self, keyword: str, guess: Any, options: Sequence[Option] = (), question: str = "") -> Any:
        """The caller's choice, or else the guess. A question marks the guess as too unsure to train on."""
        given = keyword in self.given
        value = self.given.get(keyword, guess)
        if question and not given:
            self.doubts.append(Doubt(keyword, question, tuple(options), guess))
        self.guesses[keyword] = Guess(keyword, KEYWORDS[keyword].label, value, tuple(options), given)
        return value

    def pick(self, keyword: str, guess: str | None, names: Sequence[str], question: str = "", none: str = "") -> Any:
        """Decide on one of the names, or on None if `none` gives a label for that."""
        if self.given.get(keyword) is not None:
            self.given[keyword] = look_up(keyword, self.given[keyword], names)
        elif not none:
            self.given.pop(keyword, None)
        options = [Option(name, name) for name in names] + ([Option(None, none)] if none else [])
        return self.decide(keyword, guess, options, question)


def look_up(keyword: str, wanted: str | int, names: Sequence[str]) -> str:
    """A name as given, in another letter case, or by its position from 0."""
    if str(wanted) in names:
        return str(wanted)
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return names[wanted]
    for name in names:
        if name.casefold() == str(wanted).strip().casefold():
            return name
    raise DataError(f"{keyword}={wanted!r} is not in the file, which has {listed(names, 12)}.")


def listed(texts: Sequence[Any], most: int = 3) -> str:
    """A few of the texts in quotes, each cut short, for a message."""
    shown = ", ".join(f"“{str(text)[:60]}”" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
