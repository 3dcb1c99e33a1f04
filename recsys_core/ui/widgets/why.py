"""The reason for one score: a sentence and the user's own items, with the arithmetic one click below."""

import streamlit as st

from recsys_core.explain import Arithmetic, Reason
from recsys_core.figures import waterfall
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.rows import Row, show_rows
from recsys_core.ui.widgets.text import aside, heading, lead


def show_reason(reason: Reason, title: str = "", key: str = "why") -> None:
    """`title` may be a visitor's text."""
    with st.container(border=True, gap="xsmall", key=f"reason-{key}"):
        if title:
            heading(title)
        lead(reason.sentence)
        if len(sources := reason.sources):
            _show_sources(reason, sources["weight"].max())
        if reason.notes:
            aside(" ".join(reason.notes))
        details = st.expander("The arithmetic", key=f"{key}/details", on_change="rerun", type="compact")
        if details.open:
            with details:
                _show_arithmetic(reason.arithmetic, key)


def _show_sources(reason: Reason, longest: float) -> None:
    rows = [
        Row(
            source["name"], figure=f"★ {source['value']:g}" if "value" in source else "", bar=source["weight"] / longest
        )
        for source in reason.sources.to_dict("records")
    ]
    aside(reason.about_sources)
    show_rows(rows)


def _show_arithmetic(arithmetic: Arithmetic, key: str) -> None:
    score = "Predicted rating" if arithmetic.model.predicts_ratings else "Score"
    figure = waterfall(arithmetic.steps, "The gap" if arithmetic.is_gap else score)
    chart(figure, "The terms that add up to the score", f"{key}/chart")
    notes = arithmetic.factor_notes + (
        [] if arithmetic.model.predicts_ratings else ["Only the order of scores counts."]
    )
    if notes:
        aside(" ".join(notes))
    st.latex(arithmetic.formula)
    table = arithmetic.details
    numbers = {name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes("number")}
    numbers["Overlap"] = st.column_config.NumberColumn(format="%d", help="Ratings or clicks that the two share")
    st.dataframe(table, hide_index=True, column_config=numbers, placeholder="", height=280)
