"""Why one item outranks another."""

from dataclasses import replace

import pandas as pd

from recsys_core.evaluation import Run
from recsys_core.explain import list_of, outranks
from recsys_core.ui.widgets.lists import Filters
from recsys_core.ui.widgets.view import View
from recsys_core.ui.widgets.why import show_reason


def show_rival(view: View, run: Run, user: int, item: int, table: pd.DataFrame, filters: Filters) -> None:
    train = run.trial.train
    rival = view.pick(
        "rival", "Compare with", train.items, train.item_counts, placeholder=f"Search for any {run.words.item}",
        label_visibility="collapsed",
    )  # fmt: skip
    if rival is None or rival == item:
        rival = _usual_rival(run, user, item, table, filters)
    if rival is not None:
        reason = outranks(run.model, user, item, rival, run.trial.goal)
        notes = [] if rival in table.index else _why_barred(run, user, rival, filters)
        show_reason(replace(reason, notes=notes), key="gap")


def _usual_rival(run: Run, user: int, item: int, table: pd.DataFrame, filters: Filters) -> int | None:
    """The last on the list. The last one's rival is the first that missed it, or else the one before."""
    if item == table.index[-1]:
        table = list_of(run, user, len(table) + 1, run.model.items.in_categories(filters.categories), filters.repeats)
    others = table.index.drop(item)
    return int(others[-1]) if len(others) else None


def _why_barred(run: Run, user: int, item: int, filters: Filters) -> list[str]:
    train, exam = run.trial.train, run.trial.test
    wanted = train.items.in_categories(filters.categories)
    causes = {
        "they have it already": not (exam.repeats or filters.repeats) and item in train.item[train.rows_of(user)],
        "a rule keeps it off every list": exam.allowed is not None and not exam.allowed[item],
        "the filter leaves it out": wanted is not None and not wanted[item],
    }
    return [f"“{train.items.labels[item]}” is not offered: {cause}." for cause, holds in causes.items() if holds][:1]
