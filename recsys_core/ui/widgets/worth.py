"""What the lists cover in money."""

import streamlit as st

from recsys_core.data import gap_as_shown, money
from recsys_core.evaluation import NOT_EXTRA_SALES, Interval, Run, worth_of


def show_worth(run: Run) -> None:
    if (worth := run.derived(worth_of)) is None:
        return
    st.subheader("What is it worth?", anchor=False)
    st.markdown(worth.sentence)
    grid, yardstick = st.grid(4, min_column_width=140), run.trial.yardstick("ndcg")

    def show(label: str, amount: Interval, signed: bool = False) -> None:
        span = f"{money(amount.low, signed)} to {money(amount.high, signed)}"
        grid.metric(label, money(amount.estimate, signed), span, delta_color="off", delta_arrow="off")

    show("Spend on its lists", worth.covered)
    if yardstick and not worth.is_the_yardstick:
        show(yardstick.title, worth.yardstick_covered)
        gap = gap_as_shown(worth.covered.estimate, worth.yardstick_covered.estimate)
        show("Difference", worth.gain._replace(estimate=gap), signed=True)
    grid.metric(
        "Share of spend covered",
        f"{worth.covered.estimate / worth.within_reach:.1%}",
        f"of {money(worth.within_reach)}",
        help=f"Of what these {run.words.users} spent on all the {run.words.items} that a list could have held.",
        delta_color="off",
        delta_arrow="off",
    )
    st.caption(NOT_EXTRA_SALES)
    with st.expander("How this was counted", type="compact"):
        st.markdown(worth.method)
