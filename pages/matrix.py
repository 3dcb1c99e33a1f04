from functools import partial

import numpy as np
import streamlit as st

from recsys_core.explain import cross_section, filled_up, why_cell, window
from recsys_core.figures import known_matrix, predicted_matrix
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.matrix import show_insides, window_csv
from recsys_core.ui.widgets.charts import clickable_chart
from recsys_core.ui.widgets.map import widest_plane
from recsys_core.ui.widgets.offer import offer
from recsys_core.ui.widgets.rows import style_rows
from recsys_core.ui.widgets.why import show_reason

visit, run = enter_with_run("Predicted matrix")
view, model, train, words = visit.view, run.model, run.trial.train, run.words
style_rows()

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(
        "The model fills in every blank. Like tastes sit together. **Click a cell to see why.**", width="stretch"
    )
    with st.popover("Window", icon=":material/filter_list:"):
        size = view.slider("size", "Rows and columns", 3, 40, 10)
        fill = view.choice("fill", "Show", {"varied": "A cross-section", "active": "The most active"})
        users = view.pick_several("users", f"Include {words.users}", train.users, train.user_counts, max_selections=40)
        items = view.pick_several("items", f"Include {words.items}", train.items, train.item_counts, max_selections=40)
    if fill == "varied":
        varied_users, varied_items = cross_section(widest_plane(run), train, size)
        users, items = filled_up(users, varied_users, size), filled_up(items, varied_items, size)
    shown = window(run, size, users, items)
    offer(visit, run, "CSV", "predicted_matrix.csv", partial(window_csv, size, users, items))

cell = view.cell("cell", train)
if cell is None or cell[0] not in shown.users or cell[1] not in shown.items:
    blank = np.where(
        shown.offered & np.isnan(shown.known), -shown.predicted if shown.is_rank else shown.predicted, -np.inf
    )
    row, column = np.unravel_index(blank.argmax(), blank.shape)
    cell = int(shown.users[row]), int(shown.items[column])

choose = partial(view.set, "cell")
grid = st.grid(2, min_column_width=380)
with grid.container(gap="xsmall"):
    st.markdown(f"**Known {words.rows}** · {len(shown.users)} of {len(train.users):,} {words.users}")
    st.caption(
        ("An empty cell has no data." if run.trial.split.too_small else ":orange[▢] was hidden from the model.")
        + ("" if train.kind == "ratings" else " Each number is a count.")
    )
    clickable_chart(known_matrix(shown), "The known values", "known", choose)
with grid.container(gap="xsmall"):
    st.markdown("**Place on each list**" if shown.is_rank else "**Predicted ratings**")
    st.caption(
        ":green[●] was seen in training."
        + (" Places are as on Rankings; what is not offered has none." if shown.is_rank else "")
    )
    clickable_chart(predicted_matrix(shown, cell), "The predicted values", "predicted", choose)

grid = st.grid(2, min_column_width=380, gap="medium")
with grid.container():
    st.subheader("Why this cell?", anchor=False)
    show_reason(why_cell(model, *cell, shown.place_of(*cell), run.trial.goal))
with grid.container():
    show_insides(model, shown, words)
