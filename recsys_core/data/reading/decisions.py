"""The record of what was guessed, what the caller chose, and what is still in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from recsys_core.data.reading.keywords import KEYWORDS, UNRECORDED, checked, is_record
from recsys_core.data.reading.refusal import Refusal
from recsys_core.errors import DataError

_FIRST_OPTIONS, _LAST_OPTIONS = 500, 10
_ANSWERS_NAMED, _LONGEST_QUOTE = 5, 60


class Option(NamedTuple):
    value: Any
    label: str


YES_NO = (Option(True, "Yes"), Option(False, "No"))


@dataclass(frozen=True)
class Guess:
    keyword: str
    label: str
    value: Any
    options: tuple[Option, ...]  # where the keyword takes several, those to choose among; empty for a number
    given: bool  # the caller chose it
    examples: tuple[str, ...] = ()  # text from the file that shows whether the value is right


@dataclass(frozen=True)
class Doubt:
    keyword: str
    question: str
    options: tuple[Option, ...]
    suggested: Any
    quotes_file: bool = False  # the options' labels hold the file's text

    def __str__(self) -> str:
        others = [f"{self.keyword}={value!r}" for value, _ in self.options if value != self.suggested]
        choice = f"{self.keyword}={self.suggested!r} (suggested)"
        return f"{self.question} Settle it with {' or '.join([choice, *others[:_ANSWERS_NAMED]])}."


class Unparsed(DataError):
    """No table could be made. It carries what a page needs to offer another try."""

    def __init__(self, error: DataError, decisions: "Decisions") -> None:
        super().__init__("\n".join([*map(str, decisions.doubts), str(error)]))
        self.cause = error.cause if isinstance(error, Refusal) else str(error)
        self.keywords = error.keywords if isinstance(error, Refusal) else ()
        self.guesses, self.doubts = decisions.guesses, tuple(decisions.doubts)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return DataError, (str(self),)


class Decisions:
    def __init__(self, given: Mapping[str, Any] | None = None, replays: bool = False) -> None:
        self.given = checked(given or {})
        self.replays = replays or is_record(self.given)
        self.guesses: dict[str, Guess] = {}
        self.doubts: list[Doubt] = []
        self.notes: list[str] = []

    @property
    def settled(self) -> dict[str, Any]:
        """What is not to be guessed. A receipt's choices give its rows again, whatever the reader has learnt since."""
        return UNRECORDED | self.given if self.replays else self.given

    def chosen(self, keyword: str) -> Any:
        """None also where there was nothing to decide."""
        return self.guesses[keyword].value if keyword in self.guesses else None

    def decide(
        self,
        keyword: str,
        guess: Any,
        options: Sequence[Option] = (),
        question: str = "",
        answers: Sequence[Option] = (),
        *,
        quotes_file: bool = False,
        examples: Sequence[str] = (),
    ) -> Any:
        """The caller's choice, or else the guess. A question marks the guess as too unsure to train on.

        The question offers `answers`, or else the options.
        """
        given, value = keyword in self.given, self.settled.get(keyword, guess)
        if question and not given and not self.replays:
            self.doubts.append(Doubt(keyword, question, tuple(answers or options), guess, quotes_file))
        self.guesses[keyword] = Guess(keyword, KEYWORDS[keyword].label, value, tuple(options), given, tuple(examples))
        return value

    def pick(
        self,
        keyword: str,
        guess: str | None,
        names: Sequence[str],
        question: str = "",
        none: str = "",
        answers: Sequence[Option] = (),
    ) -> Any:
        """Decide on one of the names, or on None if `none` gives a label for that."""
        if self.given.get(keyword) is not None:
            self.given[keyword] = look_up(keyword, self.given[keyword], names)
        elif not none:
            self.given.pop(keyword, None)
        nothing = [Option(None, none)] if none else []
        options = as_options(names) + nothing
        return self.decide(keyword, guess, options, question, answers and [*answers, *nothing], quotes_file=True)


def as_options(names: Sequence[str]) -> list[Option]:
    """Of a sheet's thousands of columns, those at the two ends, where labels and totals stand."""
    return [Option(name, name) for name in (*names[:_FIRST_OPTIONS], *names[_FIRST_OPTIONS:][-_LAST_OPTIONS:])]


def look_up(keyword: str, wanted: str | int, names: Sequence[str]) -> str:
    """A name as given, in another letter case, or by its position from 0."""
    if str(wanted) in names:
        return str(wanted)
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return names[wanted]
    for name in names:
        if name.casefold() == str(wanted).strip().casefold():
            return name
    raise Refusal(f"{listed([wanted])} is not in the file, which has {listed(names, 12)}.", keyword)


def listed(texts: Sequence[Any], most: int = 3) -> str:
    """A few of the texts in quotes, each cut short, for a message."""
    shown = ", ".join(f"“{str(text)[:_LONGEST_QUOTE]}”" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
