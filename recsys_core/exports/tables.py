"""A model's factors, a run's measures and a file's receipt, as tables."""

import numpy as np
import pandas as pd

from recsys_core.data import Receipt
from recsys_core.evaluation import MEASURES, MODEL, Run
from recsys_core.exports.lists import described
from recsys_core.models import FactorModel


def factor_table(model: FactorModel, side: str) -> pd.DataFrame:
    """`side` is "user" or "item". A score is the two biases plus the sum of the products of the factors."""
    if side == "user":
        ids, learnt, factors = model.users, model.informed_users, model.user_factors
        bias = model.biases.mean + model.biases.user
    else:
        ids, learnt, factors, bias = model.items, model.informed_items, model.item_factors, model.biases.item
    rows = np.flatnonzero(learnt)
    numbers = {"bias": bias} | {f"factor_{number}": column for number, column in enumerate(factors.T, 1)}
    rounded = {name: column[rows].astype(float).round(6) for name, column in numbers.items()}
    return pd.DataFrame(described(ids, rows, side) | rounded)


def measure_table(run: Run) -> pd.DataFrame:
    rows = []
    for name, measure in MEASURES.items():
        if name in run.result.summary:
            _, low, high = run.result.interval(name) or (np.nan,) * 3
            row = {"Measure": measure.label, MODEL: run.result.summary[name], "95% from": low, "95% to": high}
            row |= {one.title: one.result.summary.get(name, np.nan) for one in run.trial.yardsticks}
            rows.append(row | {"What it means": measure.defined(held_out=not run.trial.split.too_small)})
    return pd.DataFrame(rows).round(6)


def receipt_table(receipt: Receipt) -> pd.DataFrame:
    fates = [("Kept", receipt.kept, "")]
    if receipt.merged:
        fates.append(("Merged, as repeats of a user and an item that were kept", receipt.merged, ""))
    fates += [(f"Left out: {one.reason}", one.count, ", ".join(map(str, one.lines))) for one in receipt.left_out]
    rows = [(fate, f"{count:,}", lines) for fate, count, lines in fates]
    table = pd.DataFrame(rows, columns=["What became of them", receipt.unit.title(), "Such as line"])
    return table if receipt.left_out else table.iloc[:, :2]


def receipt_sentence(receipt: Receipt) -> str:
    if receipt.kept == receipt.read:
        return f"All {receipt.read:,} {receipt.unit} were kept."
    return f"{str(receipt).splitlines()[0]}."
