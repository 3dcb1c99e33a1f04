import numpy as np
import streamlit as st

from recsys_core.explain import most_active, prospects, similar_items
from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.widgets.lists import choose_categories, clickable_item_table, similarity_table
from recsys_core.ui.widgets.why import show_why

visit, run = enter_with_run("Similar items")
view, model, train, words = visit.view, run.model, run.trial.train, run.words

with st.container(horizontal=True, vertical_alignment="bottom"):
    best_known = int(most_active(train.item_counts, 1)[0])
    item = view.pick("subject", words.item.title(), train.items, train.item_counts, best_known)
    allowed = train.items.in_categories(choose_categories(view, train.items))
assert item is not None

if not model.informed_items[item]:
    st.info(f"Every row of this {words.item} was hidden for testing, so this model knows nothing about it.")
else:
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**{words.items.title()} like it**")
        others, similarities = similar_items(model, item, 10 if allowed is None else len(train.items))
        kept = np.flatnonzero(np.ones(len(others), bool) if allowed is None else allowed[others])[:10]
        similarity_table(train.items, others[kept], similarities[kept], words.item)
    with right:
        st.markdown("**Who would like it?** · click one to see why")
        table = prospects(model, run.trial.split.data, item, 10)
        if table.empty:
            st.caption(f"Every {words.user} has it already.")
        else:
            user = clickable_item_table(table, words.user, view, "prospect")
            st.caption(f"Only {words.users} who do not have it anywhere in the data.")
    if not table.empty:
        show_why(model, user, item, words)
