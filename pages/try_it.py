import streamlit as st

from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.widgets.lists import list_filters
from recsys_core.ui.widgets.try_it import show_try_it, show_your_map, start_from_user
from recsys_core.ui.widgets.why import show_why

visit, run = enter_with_run("Try it")

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("The list and your star on the map follow each answer at once. Nothing is retrained.", width="stretch")
    with st.popover("Be somebody else", icon=":material/person:"):
        start_from_user(visit, run)
    with st.popover("List options", icon=":material/filter_list:"):
        categories, repeats = list_filters(visit.view, run.trial.train.items)

you, listed = show_try_it(visit, run, run.model.items.in_categories(categories), repeats)
left, right = st.columns(2, gap="medium")
with left:
    show_your_map(visit, run, you, height=340)
if listed and you.informed_users[0]:
    with right:
        places = {place: str(place) for place in range(1, len(listed) + 1)}
        place = visit.view.choice("why", "Why is it on your list? Pick a place", places)
        show_why(you, 0, listed[place - 1], run.words)
