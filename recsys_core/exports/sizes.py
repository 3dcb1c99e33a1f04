"""What a download would take, so that one that is too large is refused before any work is done."""

from typing import Literal, NamedTuple

import numpy as np

from recsys_core.data import IdMap
from recsys_core.evaluation import Run
from recsys_core.explain import Baskets, grouping_cost
from recsys_core.exports.lists import ListOptions
from recsys_core.exports.workbook import EXCEL_ROWS
from recsys_core.limits import Cost, Limits
from recsys_core.models import FactorModel

Format = Literal["csv", "xlsx"]

_CELL = {"xlsx": Cost(6e-7, 40), "csv": Cost(1e-7, 30)}
_EXCEL_TEXT = Cost(5e-6, 600)  # for each text that differs from all the others
_FACTOR_REASON_SECONDS, _OTHER_REASON_SECONDS = 4e-4, 2e-3  # for each user
_REASON_BYTES = 250
_MEETING_SECONDS = 4e-8


class Size(NamedTuple):
    rows: int
    columns: int
    row_text: float  # characters in a row
    making: Cost  # of the table, before it is written
    texts: int = 0  # that all differ

    def cost(self, form: Format) -> Cost:
        cells, each = self.rows * self.columns, _CELL[form]
        if form == "csv":
            text = Cost(0, 1.5 * self.rows * self.row_text)
        else:
            text = Cost(self.texts * _EXCEL_TEXT.seconds, self.texts * _EXCEL_TEXT.bytes + self.rows * self.row_text)
        # What it takes to make the table is free again by the time of writing.
        seconds = self.making.seconds + cells * each.seconds + text.seconds
        return Cost(seconds, max(self.making.bytes, cells * each.bytes + text.bytes))

    def refusal(self, form: Format, limits: Limits) -> str | None:
        if form == "xlsx" and self.rows > EXCEL_ROWS:
            return f"An Excel sheet holds {EXCEL_ROWS:,} rows, and this would have {self.rows:,}."
        name = "Excel" if form == "xlsx" else "CSV"
        need = limits.excess(self.cost(form))
        return f"As {name}, these {self.rows:,} rows would need {need}." if need else None


def top_lists_size(run: Run, options: ListOptions) -> Size:
    data, refit = run.trial.split.data, _refit(run)
    users, items = data.shape
    length = min(options.length, items)
    each_user = _FACTOR_REASON_SECONDS if isinstance(run.model, FactorModel) else _OTHER_REASON_SECONDS
    making = Cost(refit.seconds + users * each_user, max(refit.bytes, users * length * _REASON_BYTES))
    user_text, item_text = run.derived(_text_lengths)
    text, texts = 3 * item_text + 30, users * (length + 1) // 2 + users
    if options.row_per_user:
        return Size(users, 2 + 3 * length, user_text + length * text, making, texts)
    return Size(users * length, 8, user_text + text, making, texts)


def related_lists_size(run: Run, options: ListOptions) -> Size:
    refit, items = _refit(run), len(run.model.items)
    comparing = items**2 * (5e-8 if options.categories or options.rules.sold_within else 8e-9)
    making = Cost(refit.seconds + comparing, refit.bytes)
    return Size(items * min(options.length, items - 1), 8, 2 * run.derived(_text_lengths)[1] + 20, making, 2 * items)


def factors_size(run: Run, side: str) -> Size:
    assert isinstance(run.model, FactorModel)
    rows, text = len(run.model.users if side == "user" else run.model.items), run.derived(_text_lengths)[side == "item"]
    return Size(rows, run.model.factor_count + 3, text, _refit(run), 2 * rows)


def audience_size(run: Run, length: int) -> Size:
    return Size(length, 7, sum(run.derived(_text_lengths)) + 20, _refit(run), length)


def together_size(run: Run, baskets: Baskets, length: int) -> Size:
    items, making = len(run.model.items), Cost(baskets.meetings * _MEETING_SECONDS, 50e6)
    return Size(items * min(length, items - 1), 9, 2 * run.derived(_text_lengths)[1] + 20, making, 2 * items)


def groups_size(run: Run) -> Size:
    users = len(run.model.users)
    return Size(users, 5, run.derived(_text_lengths)[0] + 60, grouping_cost(run.trial.split.data), users)


def _refit(run: Run) -> Cost:
    return run.algorithm.cost(run.trial.split.data)


def _text_lengths(run: Run) -> tuple[float, float]:
    data = run.trial.split.data
    # Lists are full of the best-known items, so a long name among those comes up in row after row.
    best_known, items = np.argsort(-data.item_counts)[:10], _lengths(data.items)
    return _lengths(data.users).mean(), max(items.mean(), items[best_known].mean())


def _lengths(ids: IdMap) -> np.ndarray:
    columns = [column for column in (ids.ids, ids.names, ids.categories) if column is not None]
    return np.sum([np.fromiter(map(len, column), int, len(ids)) for column in columns], axis=0)
