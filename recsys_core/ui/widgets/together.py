"""What shares an item's orders."""

import numpy as np
import streamlit as st

from recsys_core.data import PLAIN_WORDS
from recsys_core.evaluation import Run
from recsys_core.explain import FEWEST_ORDERS, baskets_of
from recsys_core.ui.widgets.rows import Row, show_rows
from recsys_core.ui.widgets.text import heading


def _allowed(run: Run) -> np.ndarray | None:
    return run.trial.goal.rules.allowed(run.trial.split.data)


def show_together(run: Run, item: int, length: int = 5) -> None:
    if (baskets := run.trial.derived(baskets_of)) is None:
        return
    found, words = baskets.partners(np.array([item]), length, run.derived(_allowed)), run.words
    title = "Found together" if words.acted == PLAIN_WORDS.acted else f"{words.acted.title()} together"
    heading(f"{title} with “{run.model.items.labels[item]}”")
    st.caption(f"It is in {baskets.order_counts[item]:,} of {len(baskets):,} orders.")
    if not len(found.partner):
        st.caption(f"No {words.item} shares {FEWEST_ORDERS} or more of them, and more than chance would explain.")
        return
    rows = [
        Row(label, f"In {orders:,} of them ({share:.0%})", figure=f"{lift:,.1f}×")
        for label, orders, share, lift in zip(
            run.model.items.labels[found.partner], found.orders, found.share, found.lift, strict=True
        )
    ]
    show_rows(rows)
    st.caption(
        f"The figure is the lift: the first is {found.lift[0]:,.1f} times as common in these orders as in all orders."
    )
