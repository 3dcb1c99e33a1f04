import streamlit as st

from recsys_core.explain import example_user, list_of, outranks
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.widgets.goal import show_goal
from recsys_core.ui.widgets.lists import list_filters, show_history, show_recommendations
from recsys_core.ui.widgets.why import show_reason, show_why

visit, run = enter_with_run("Rankings")
view, model, train, words = visit.view, run.model, run.trial.train, run.words

show_goal(visit, run)
with st.container(horizontal=True, vertical_alignment="bottom"):
    user = view.pick("user", words.user.title(), train.users, train.user_counts, example_user(run), width=260)
    with st.popover("List options", icon=":material/filter_list:"):
        length = view.slider("length", "Length", 1, 50, 10)
        categories, repeats = list_filters(view, train.items)
assert user is not None

table = list_of(run, user, length, train.items.in_categories(categories), repeats)
left, right = st.columns(2, gap="medium")
with left:
    show_history(train, user, words)
with right:
    item = show_recommendations(run, user, table, view)

if item is not None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Why this one?", anchor=False)
        show_why(model, user, item, words)
    with right:
        st.subheader("And why not another?", anchor=False)
        rival = view.pick(
            "rival", "Compare with", train.items, train.item_counts, placeholder=f"Search for any {words.item}",
            label_visibility="collapsed",
        )  # fmt: skip
        rival = int(table.index[-1]) if rival is None else rival
        if rival != item:
            show_reason(outranks(model, user, item, rival, words), "The gap", "gap")
