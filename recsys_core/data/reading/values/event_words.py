"""Event words such as view, cart and purchase, and which of them count."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsys_core.data.reading.cells import Column, as_text, encode, folded, tidy
from recsys_core.data.reading.decisions import Decisions, Option, listed
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.errors import DataError

EVENT_WORDS = (
    r"(page|product|item)?[-_ ]?(view|click|visit|play|watch|listen|like|purchase|order|share|download)(e?d|s)?"
    r"|pv|buy|fav|cart|basket|add(ed)?[-_ ]?to[-_ ]?\w+|remove\w*|checkout|transaction|wishlist|return|refund"
)
# These show no interest, or take it back.
_AGAINST = re.compile(r"remov|return|refund|cancel|dislik|unlik|unfollow|unsub|skip|delet|impression|thumbs.?down")
_MOST_EVENTS = 200


def keep_chosen_events(entries: Entries, column: Column, decisions: Decisions) -> None:
    codes, distinct = encode(column)
    if len(distinct) > _MOST_EVENTS:
        raise DataError(f"The event column has {len(distinct):,} different values, too many to be event words.")
    words = _words(as_text(distinct))
    totals = dict.fromkeys(sorted(words), 0)
    for word, count in zip(words, np.bincount(codes, minlength=len(words)).tolist(), strict=True):
        totals[word] += count
    if "events" in decisions.given:
        decisions.given["events"] = _words(pa.array(map(str, decisions.given["events"]), pa.string()))
        if unknown := [word for word in decisions.given["events"] if word not in totals]:
            raise DataError(f"No row has the event {listed(unknown)}. The events are {listed(list(totals), 12)}.")
    options = [Option(word, f"{word or '(blank)'} ({count:,} rows)") for word, count in totals.items()]
    guess = [word for word in totals if not _AGAINST.search(word)]
    chosen = decisions.decide("events", guess, options)
    others = [word for word in totals if word not in chosen]
    entries.leave_out(np.isin(words, others)[codes], f"with an event that does not count ({listed(others)})")


def _words(texts: pa.Array) -> list[str]:
    return pc.utf8_rtrim(folded(tidy(texts)), ".").to_pylist()
