from functools import partial

import streamlit as st

from recsys_core.explain import list_of, most_active, person, similar_items, similar_users
from recsys_core.figures import MOST_ITEMS, Spotlight, taste_map
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.widgets.charts import clickable_chart
from recsys_core.ui.widgets.lists import item_table, similarity_table
from recsys_core.ui.widgets.map import choose_plane, select_point, show_axis_ends
from recsys_core.ui.widgets.text import lead

visit, run = enter_with_run("Taste map")
view, model, train, words = visit.view, run.model, run.trial.train, run.words

with st.container(horizontal=True, vertical_alignment="bottom"):
    item = view.pick(
        "item", f"Find {words.an_item}", train.items, train.item_counts, on_change=view.set, args=("person", None)
    )
    user = view.pick(
        "person",
        f"Find a {words.user}",
        train.users,
        train.user_counts,
        width=200,
        on_change=view.set,
        args=("item", None),
    )
    with st.popover("Map options", icon=":material/filter_list:"):
        plane = choose_plane(run, view)
        show_users = view.toggle("show_users", f"Show {words.users}", True)
        by_category = bool(train.items.members) and view.toggle("colour", "Colour by category", True)

left, right = st.columns([7, 3])
with right:
    if user is not None:
        name, (others, similarities) = person(model, user, words), similar_users(model, user, 6)
        listed = list_of(run, user, 6)
        lead(f"Nearest in taste to {name}")
        similarity_table(train.users, others, similarities, words.user)
        st.markdown("**Their list**")
        item_table(listed.filter(["rank", "name", "fallback"]), words.item)
        spotlight = Spotlight(listed.index.tolist(), others.tolist(), plane.users[user], name)
    else:
        item = int(most_active(train.item_counts, 1)[0]) if item is None else item
        others, similarities = similar_items(model, item, 10)
        lead(f"Nearest to “{train.items.labels[item]}”")
        similarity_table(train.items, others, similarities, words.item, categories=False)
        spotlight = Spotlight(others.tolist(), [], plane.items[item], train.items.labels[item])
    st.caption(
        "Click any point to see its neighbours, ringed on the map. They are measured with all that the model knows, "
        "so on a flat map some look far away."
        + f" The map shows the {MOST_ITEMS} best-known {words.items}; search finds the rest."
        * (len(train.items) > MOST_ITEMS)
    )
with left:
    figure = taste_map(plane, train, words, spotlight, show_users=show_users, by_category=by_category)
    clickable_chart(figure, "Items and users placed by taste", "map", partial(select_point, view, visit.workspace))
show_axis_ends(run, plane)
