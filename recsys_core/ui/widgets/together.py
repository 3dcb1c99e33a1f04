"""What shares an item's orders."""

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.explain import FEWEST_ORDERS, baskets_of

_ROW_HEIGHT = 32


def _allowed(run: Run) -> np.ndarray | None:
    return run.trial.goal.rules.allowed(run.trial.split.data)


def show_together(run: Run, item: int, length: int = 5) -> None:
    if (baskets := run.derived(baskets_of)) is None:
        return
    found, words = baskets.partners(np.array([item]), length, run.derived(_allowed)), run.words
    title = "Bought together" if words.act == "buy" else "In the same orders"
    st.markdown(f"**{title}** · it is in {baskets.order_counts[item]:,} of {len(baskets):,} orders")
    if not len(found.partner):
        st.caption(f"No {words.item} shares {FEWEST_ORDERS} or more of them, and more than chance would explain.")
        return
    labels, column = run.model.items.labels[found.partner], st.column_config
    st.dataframe(
        pd.DataFrame({"name": labels, "orders": found.orders, "share": 100 * found.share, "lift": found.lift}),
        hide_index=True,
        row_height=_ROW_HEIGHT,
        height=38 + _ROW_HEIGHT * len(labels),
        column_config={
            "name": column.TextColumn(words.item.title(), width=140),
            "orders": column.NumberColumn("Orders", format="localized", width=56),
            "share": column.NumberColumn("Share", format="%.0f%%", width=50),
            "lift": column.NumberColumn("Lift", format="%.1f×", width=50),
        },
    )
    st.caption(
        f"The first is in {found.share[0]:.0%} of its orders, {found.lift[0]:.1f} times as often as in orders at large."
    )
