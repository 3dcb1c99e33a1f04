"""A few rows of a data set as sentences, in which a misreading is plain to see."""

import math

import numpy as np
import pandas as pd

from recsys_core.data.dataset import Dataset

_SENTENCES, _LONGEST_LABEL = 3, 60


def read_back(data: Dataset) -> tuple[str, ...]:
    """Each is one row of the file, or the sum of a pair's rows where they have no dates to tell them apart."""
    log, sentences = data.log, []
    count = len(data) if log is None else len(log)
    for row in np.unique((np.arange(_SENTENCES) * 2 + 1) * count // (2 * _SENTENCES)):
        pair, events = (row, data) if log is None else (log.pair[row], log)
        sentence = _sentence(data, pair, float(events.value[row]))
        if events.time is not None and not np.isnat(events.time[row]):
            day = pd.Timestamp(events.time[row])
            sentence += f" on {day.day} {day.month_name()} {day.year}"
        sentences.append(f"{sentence}.")
    return tuple(sentences)


def _sentence(data: Dataset, pair: int, value: float) -> str:
    words, names, position = data.words, data.items.names, data.item[pair]
    user = _called(words.user.capitalize(), data.users.ids[data.user[pair]])
    item = _called(words.item, (names is not None and names[position]) or data.items.ids[position])
    if data.kind == "ratings":
        return f"{user} rated {item}: {rating_as_written(data, value)}"
    verb = "has" if words.user in ("order", "basket", "session", "playlist") else words.acted
    return f"{user} {verb} {item}" + ("" if value == 1 else f" × {value:,.0f}" if value % 1 == 0 else f" ({value:,g})")


def rating_as_written(data: Dataset, value: float) -> str:
    """Where the file rates in words, the lowest word that reaches the value."""
    words = (data.receipt.choices.get("levels") if data.receipt else None) or ()
    place = math.ceil(value) - (len(words) != 2)
    return f"“{words[place]}”" if len(words) > 1 and 0 <= place < len(words) else f"{value:g}"


def _called(noun: str, label: str) -> str:
    """A name speaks for itself, and a code needs its noun."""
    is_name = "@" in label or (
        any(map(str.isalpha, label)) and (" " in label or not label.isascii() or not any(map(str.isdigit, label)))
    )
    label = label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}…"
    return label if is_name else f"{noun} {label}"
