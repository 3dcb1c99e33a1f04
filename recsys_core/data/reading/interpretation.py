"""The second step: what a table's cells mean, given the choices made so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from recsys_core.data.dataset import Dataset
from recsys_core.data.ids import IdMap
from recsys_core.data.nouns import PLAIN_WORDS, Words
from recsys_core.data.reading.cells import release_memory
from recsys_core.data.reading.columns.layout import decide_layout
from recsys_core.data.reading.columns.lists import with_numbered_baskets
from recsys_core.data.reading.columns.long import long_entries
from recsys_core.data.reading.columns.misfits import refuse_titles
from recsys_core.data.reading.columns.names import name_items
from recsys_core.data.reading.columns.profiles import profile
from recsys_core.data.reading.columns.wide import wide_entries
from recsys_core.data.reading.columns.wording import choose_words
from recsys_core.data.reading.decisions import Decisions, Doubt, Guess, Unparsed
from recsys_core.data.reading.keywords import checked, is_record
from recsys_core.data.reading.refusal import Refusal, TitlesFile
from recsys_core.data.reading.rows.entries import Entries
from recsys_core.data.reading.rows.merging import apply_filters, merge_repeats
from recsys_core.data.reading.rows.sales import add_amounts, attach_returns
from recsys_core.data.reading.rows.strays import leave_out_strays
from recsys_core.data.reading.sentences import read_back
from recsys_core.data.reading.size import check_ids
from recsys_core.data.reading.table import Table
from recsys_core.data.reading.values.dates import read_times
from recsys_core.data.reading.values.event_words import keep_chosen_events, leave_out_void
from recsys_core.data.reading.values.meaning import decide_meaning
from recsys_core.data.receipt import Receipt
from recsys_core.errors import DataError

_PREVIEW_ROWS = 20


@dataclass(frozen=True, eq=False)
class Reading:
    """While a doubt is open, the preview and the receipt show what its suggested answer would give."""

    guesses: dict[str, Guess]  # by keyword, in the order in which they were made
    doubts: tuple[Doubt, ...]
    problem: str | None = None  # why these choices give no data at all; it names no keyword
    preview: pd.DataFrame | None = None
    receipt: Receipt | None = None
    dataset: Dataset | None = None  # None while there is a doubt or a problem
    remedies: tuple[str, ...] = ()  # the keywords that may solve the problem
    holds_titles: bool = False  # the problem is that the file names items, and belongs in `names`
    sentences: tuple[str, ...] = ()  # a few rows, read back; they quote the file
    words: Words = PLAIN_WORDS

    @classmethod
    def refused(cls, error: DataError) -> "Reading":
        """For a file of which `parse` made no table."""
        if isinstance(error, Unparsed):
            return cls(error.guesses, error.doubts, error.cause, remedies=error.keywords)
        return cls({}, (), str(error))

    @property
    def swap(self) -> dict[str, Any]:
        """The choices that make the users the items, and the items the users."""
        layout = self.guesses["layout"].value
        if layout == "long":
            return {"user": self.guesses["item"].value, "item": self.guesses["user"].value}
        return {"layout": "items_in_rows" if layout == "users_in_rows" else "users_in_rows"}


def interpret(table: Table, choices: Mapping[str, Any] | None = None, *, names: Table | None = None) -> Reading:
    """Never raises DataError, so that a page can still offer the guesses that led to a problem."""
    decisions = Decisions(replays=is_record(choices or {}))
    decisions.guesses |= table.decisions.guesses
    decisions.doubts += table.decisions.doubts
    decisions.notes += table.decisions.notes
    try:
        decisions.given = checked(choices or {})
        data = _dataset(table, table.names if names is None else names, decisions)
    except Refusal as refusal:
        titles = isinstance(refusal, TitlesFile)
        doubts = () if titles else tuple(decisions.doubts)
        return Reading(decisions.guesses, doubts, refusal.cause, remedies=refusal.keywords, holds_titles=titles)
    except DataError as error:
        return Reading(decisions.guesses, tuple(decisions.doubts), str(error))
    finally:
        release_memory()
    doubts = tuple(decisions.doubts)
    dataset, sentences = None if doubts else data, read_back(data)
    return Reading(
        decisions.guesses, doubts, None, _preview(data), data.receipt, dataset, sentences=sentences, words=data.words
    )


def _dataset(table: Table, names: Table | None, decisions: Decisions) -> Dataset:
    table = with_numbered_baskets(table)
    columns = profile(table)
    layout = decide_layout(columns, decisions)
    refuse_titles(columns, decisions)
    if layout == "long":
        entries = long_entries(table, columns, decisions)
        columns = columns if entries.table is table else profile(entries.table)
    else:
        entries = wide_entries(table, columns, decisions, layout == "users_in_rows")
    release_memory()
    leave_out_strays(entries, decisions)
    keep_chosen_events(entries, decisions)
    leave_out_void(entries, decisions)
    meaning = decide_meaning(entries, decisions)
    add_amounts(entries, meaning, decisions)
    _check_some_left(entries)
    _add_times(entries, decisions)
    release_memory()
    pairs = apply_filters(merge_repeats(entries, meaning), entries, decisions)
    _check_some_left(entries)

    user, user_ids = _renumbered(pairs.user, entries.user.texts)
    item, item_ids = _renumbered(pairs.item, entries.item.texts)
    check_ids(len(user_ids) + len(item_ids), user_ids.nbytes + item_ids.nbytes, table.limits)
    users = IdMap(user_ids.to_numpy(zero_copy_only=False))
    items = name_items(item_ids, entries, columns, names, decisions)
    receipt = Receipt(
        read=len(entries.fate),
        kept=len(user),
        merged=int(entries.kept.sum()) - len(user),
        left_out=entries.left_out(),
        unit=entries.table.unit if layout == "long" else "cells",
        notes=tuple(decisions.notes),
        choices={keyword: guess.value for keyword, guess in decisions.guesses.items()},
        packed_rows=entries.packed_left_out(),
    )
    returns, words = attach_returns(entries, meaning, pairs), choose_words(entries, decisions)
    return Dataset(
        users,
        items,
        user,
        item,
        pairs.value,
        meaning.kind,
        meaning.scale,
        pairs.time,
        receipt,
        pairs.log,
        returns,
        words,
    )


def _check_some_left(entries: Entries) -> None:
    if not entries.kept.any():
        reasons = "; ".join(f"{group.count:,} {group.reason}" for group in entries.left_out())
        raise DataError(f"No usable rows are left. Left out: {reasons or 'every cell, as empty'}.")


def _add_times(entries: Entries, decisions: Decisions) -> None:
    if (name := decisions.guesses["time"].value) is None:
        return
    times = read_times(entries.cells.get("time", entries.table.cells[name]), decisions)
    times = times if entries.row is None else times[entries.row]
    undated = np.isnat(times) & entries.kept
    if undated.any():
        decisions.notes.append(
            f"“{name}” has no readable date for {undated.sum():,} of the rows kept, "
            f"such as line {entries.lines(undated)[0]:,}."
        )
    if entries.table.verbatim or undated.sum() < entries.kept.sum():
        entries.time = times


def _renumbered(codes: np.ndarray, texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Without the ids that have no row left."""
    used = np.zeros(len(texts), bool)
    used[codes] = True
    if used.all():
        return codes, texts
    return (np.cumsum(used, dtype=np.int32) - 1)[codes], texts.filter(used)


def _preview(data: Dataset) -> pd.DataFrame:
    """Rows from all through the data set, since the first ones are all of one user."""
    shown = np.zeros(len(data), bool)
    shown[:: -(-len(data) // _PREVIEW_ROWS)] = True
    part = data.subset(shown)
    frame = part.to_frame()
    for heading, texts in (("name", data.items.names), ("category", data.items.categories)):
        if texts is not None:
            frame[heading] = texts[part.item]
    return frame
