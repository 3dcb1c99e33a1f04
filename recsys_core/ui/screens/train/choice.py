"""What "Best for this data" chose, and what else it tried."""

import pandas as pd
import streamlit as st

from recsys_core.algorithms import Algorithm
from recsys_core.evaluation import MEASURES, Choice, declared_text


def show_choice(choice: Choice) -> None:
    chosen, measure = choice.algorithm, MEASURES[choice.measure]
    if not choice.tried:
        st.caption(f"With no rows to spare for choosing, it took {chosen.title} with its defaults.")
        return
    with st.expander(f"It chose {chosen.title}, of {len(choice.tried)} tried", type="compact"):
        first = choice.tried[0].algorithm
        rows = [
            {
                "": "✓" if one.algorithm == chosen else "",
                "Method": one.algorithm.title,
                "Changed": _changes(one.algorithm, first),
                f"Validation {measure.label}": measure.show(one.score),
            }
            for one in choice.tried
        ]
        st.table(pd.DataFrame(rows), hide_index=True, border="horizontal")
        st.caption(
            "It starts from the first row, and moves only to what is clearly ahead on the validation rows: a small "
            "lead there is mostly luck. The test rows take no part."
        )


def _changes(algorithm: Algorithm, first: Algorithm) -> str:
    declared = algorithm.declared()
    if algorithm.name == first.name:
        names = [name for name, value in algorithm.settings.items() if value != first.settings[name]]
    else:
        names = list(algorithm.chosen_on_validation)
    return ", ".join(f"{declared[name].label.lower()} {declared_text(algorithm.settings[name])}" for name in names)
