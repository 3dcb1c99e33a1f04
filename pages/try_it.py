import streamlit as st

from recsys_core.explain import map_of, why
from recsys_core.figures import taste_map
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.lists import list_filters, show_filters
from recsys_core.ui.widgets.map import has_few_users, person_spotlight
from recsys_core.ui.widgets.rows import style_rows
from recsys_core.ui.widgets.try_it import meet_you, show_picks, show_questions, show_your_list, start_from_user
from recsys_core.ui.widgets.why import show_reason

visit, run = enter_with_run("Try it")
view, train, words = visit.view, run.trial.train, run.words
style_rows()

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("Your list and your star on the map follow each answer at once. Nothing is retrained.", width="stretch")
    with st.popover("Be somebody else", icon=":material/person:"):
        start_from_user(visit, run)
    with st.popover("List options", icon=":material/filter_list:"):
        filters = list_filters(view, train.items)

with st.container():
    you = meet_you(visit, run, 8, filters)
asking, answer, picture = st.columns([27, 33, 40])
with asking:
    st.markdown(f"**{'Rate' if you.model.predicts_ratings else 'Like'} a few {words.items}**")
    show_questions(visit, run, you, 6)
    show_picks(you)
with answer:
    st.markdown("**Your list**")
    show_filters(view, filters)
    show_your_list(run, you)
with picture:
    plane = map_of(run)
    spotlight = person_spotlight(run, plane, 0, you.table, you.model)
    figure = taste_map(plane, train, words, spotlight, show_users=has_few_users(run), height=480, width=400)
    chart(figure, "You on the taste map", "your_map")
    if len(you.table) and you.model.informed_users[0]:
        places = {place: str(place) for place in you.table["rank"].tolist()}
        item = you.table.index[view.choice("why", "Why is it on your list? Pick a number", places) - 1]
        show_reason(why(you.model, 0, item, run.trial.goal), train.items.labels[item])
