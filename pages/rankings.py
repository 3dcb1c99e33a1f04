import streamlit as st

from recsys_core.explain import example_user, list_of, why
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.rankings import show_rival
from recsys_core.ui.widgets.goal import show_goal
from recsys_core.ui.widgets.lists import (
    list_filters,
    show_filters,
    show_finds,
    show_history,
    show_nothing_left,
    tested_rows,
)
from recsys_core.ui.widgets.never import never_recommend, show_fee_suggestion, show_rules
from recsys_core.ui.widgets.rows import choose_row, style_rows
from recsys_core.ui.widgets.why import show_reason

visit, run = enter_with_run("Rankings")
view, train, words = visit.view, run.trial.train, run.words
style_rows()

show_fee_suggestion(visit, run)
show_goal(visit, run)
with st.container(horizontal=True, vertical_alignment="bottom"):
    user = view.pick("user", words.user.title(), train.users, train.user_counts, example_user(run), width=260)
    with st.popover("List options", icon=":material/filter_list:"):
        length = view.slider("length", "Length", 1, 50, 10)
        filters = list_filters(view, train.items)
    never_recommend(visit, run)
assert user is not None

table = list_of(run, user, length, train.items.in_categories(filters.categories), filters.repeats)
past, offer, reason = st.columns([25, 41, 34], gap="medium")
with past:
    show_history(train, user)
with offer:
    st.markdown(f"**Their top {len(table)}** · click one to see why" if len(table) else "**Their list**")
    show_filters(view, filters)
    show_rules(run)
    if table.empty:
        show_nothing_left(run)
    else:
        item = choose_row(tested_rows(run, user, table), table.index.tolist(), view, "place", owner=user)
        show_finds(run, user, table)
if len(table):
    with reason:
        st.markdown("**Why this one?**")
        show_reason(why(run.model, user, item, run.trial.goal), train.items.labels[item])
        st.markdown("**And why not another?**")
        show_rival(view, run, user, item, table, filters)
