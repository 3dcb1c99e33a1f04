"""The reason for one score: a sentence, then a chart, then the arithmetic."""

import streamlit as st

from recsys_core.data import Words
from recsys_core.explain import Reason, why
from recsys_core.figures import waterfall
from recsys_core.models import Model
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.text import aside, lead


def show_why(model: Model, user: int, item: int, words: Words) -> None:
    total_label = "Predicted rating" if model.predicts_ratings else "Score (only its order counts)"
    show_reason(why(model, user, item, words), total_label, "why")


def show_reason(reason: Reason, total_label: str, key: str) -> None:
    lead(reason.sentence)
    chart(waterfall(reason.steps, total_label), "The terms that add up to the score", f"{key}/chart")
    if reason.evidence:
        aside(f"Supporting evidence, not part of the calculation: {reason.evidence}")
    details = st.expander("The formula, with every term", key=f"{key}/details", on_change="rerun")
    if details.open:
        details.latex(reason.formula)
        numbers = {
            name: st.column_config.NumberColumn(format="%.3f") for name in reason.details.select_dtypes("number")
        }
        numbers["Overlap"] = st.column_config.NumberColumn(format="%d", help="Ratings or clicks that the two share")
        details.dataframe(reason.details, hide_index=True, column_config=numbers, placeholder="", height=280)
