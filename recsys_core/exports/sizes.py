"""What a download would take, so that one that is too large is refused before any work is done."""

from typing import Literal, NamedTuple

import numpy as np

from recsys_core.data import IdMap
from recsys_core.evaluation import Run
from recsys_core.exports.lists import ListOptions
from recsys_core.exports.spreadsheets import EXCEL_ROWS
from recsys_core.limits import Cost, Limits
from recsys_core.models import FactorModel

Format = Literal["csv", "xlsx"]

_CELL = {"xlsx": Cost(5e-6, 250), "csv": Cost(1e-7, 30)}
_REASON_SECONDS = 1e-4  # for each user
_EVIDENCE_BYTES = 8000  # for each listed item, where the model has no factors


class Size(NamedTuple):
    rows: int
    columns: int
    row_text: float  # characters in a row
    making: Cost  # of the table, before it is written

    def cost(self, form: Format) -> Cost:
        cells, each = self.rows * self.columns, _CELL[form]
        # An Excel file holds each text once. What it takes to make the table is free again by the time of writing.
        writing = cells * each.bytes + (1.5 * self.rows * self.row_text if form == "csv" else 0)
        return Cost(self.making.seconds + cells * each.seconds, max(self.making.bytes, writing))

    def refusal(self, form: Format, limits: Limits) -> str | None:
        if form == "xlsx" and self.rows > EXCEL_ROWS:
            return f"An Excel sheet holds {EXCEL_ROWS:,} rows, and this would have {self.rows:,}."
        name = "Excel" if form == "xlsx" else "CSV"
        need = limits.excess(self.cost(form))
        return f"As {name}, these {self.rows:,} rows would need {need}." if need else None


def top_lists_size(run: Run, options: ListOptions) -> Size:
    data, refit = run.trial.split.data, _refit(run)
    users, items = data.shape
    rows = users * min(options.length, items)
    evidence = 0 if isinstance(run.model, FactorModel) else min(rows, items) * _EVIDENCE_BYTES
    making = Cost(refit.seconds + users * _REASON_SECONDS, max(refit.bytes, evidence))
    user_text, item_text = run.derived(_text_lengths)
    return Size(rows, 7, user_text + 2 * item_text + 30, making)


def related_lists_size(run: Run, options: ListOptions) -> Size:
    refit, items = _refit(run), len(run.model.items)
    comparing = items**2 * (5e-8 if options.categories else 8e-9)
    making = Cost(refit.seconds + comparing, refit.bytes)
    return Size(items * min(options.length, items - 1), 8, 2 * run.derived(_text_lengths)[1] + 20, making)


def factors_size(run: Run, side: str) -> Size:
    assert isinstance(run.model, FactorModel)
    rows, text = len(run.model.users if side == "user" else run.model.items), run.derived(_text_lengths)[side == "item"]
    return Size(rows, run.model.factor_count + 3, text, _refit(run))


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
