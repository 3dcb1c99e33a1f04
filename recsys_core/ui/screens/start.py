"""The product at a glance: one person on the map, their list with its reasons, and the verdict."""

import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.explain import example_user, list_of, map_of, person, typical_users, why
from recsys_core.figures import Spotlight, against_k, taste_map
from recsys_core.ui.frame.navigation import link_to, page
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.lists import show_nothing_left, tested_rows
from recsys_core.ui.widgets.map import has_few_users, person_spotlight
from recsys_core.ui.widgets.never import show_fee_suggestion
from recsys_core.ui.widgets.rows import choose_row, show_rows, style_rows
from recsys_core.ui.widgets.text import heading
from recsys_core.ui.widgets.try_it import meet_you, show_picks, show_questions, show_your_list
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.ui.widgets.view import View
from recsys_core.ui.widgets.why import show_reason

_STEPS = {"person": "Their list", "why": "Why?", "try": "Try it", "verdict": "Is it any good?"}
_ALWAYS_SHOWN = ("map", "file")  # steps that links of format 1 may name
_LISTED, _PEOPLE = 5, 31
_VERDICT_LOOKS = {"better": ":green[:material/check_circle:]", "worse": ":orange[:material/trending_down:]"}


def show_start(visit: Visit, run: Run) -> None:
    view, words = visit.view, run.words
    style_rows()
    claim, way_in = st.columns([4, 1], vertical_alignment="center")
    icon = _VERDICT_LOOKS.get(run.verdict.lists.outcome, ":gray[:material/help:]")
    claim.markdown(
        f"Tastemap learns each {words.user}'s taste, suggests {words.items} to match, and says why.  \n"
        f"{icon} **{_verdict_sentence(run)}**"
    )
    if way_in.button("Use your own file", type="primary", icon=":material/upload:", width="stretch"):
        st.switch_page(page("data"))

    picture, panel = st.columns([60, 40], gap="medium")
    with panel:
        if view.linked("step") in _ALWAYS_SHOWN:
            view.take("step")
        step = view.choice("step", "Show", _STEPS, label_visibility="collapsed", width="stretch")
        spotlight = _try(visit, run) if step == "try" else _person(view, run, step)
    with picture:
        plane = map_of(run)
        figure = taste_map(plane, run.trial.train, words, spotlight, show_users=has_few_users(run), height=500)
        chart(figure, "The taste map", "start_map")
        st.caption(f"Each dot is {words.an_item}. Those that appeal to the same {words.users} lie close.")
    show_fee_suggestion(visit, run)
    with st.container(horizontal=True):
        link_to("map", "Explore the map")
        link_to("rankings", f"Look up any {words.user}")
        link_to("train", "Try another method")
        link_to("lessons", "Learn how it works")


def _verdict_sentence(run: Run) -> str:
    verdict, split = run.verdict, run.trial.split
    if split.too_small or (verdict.lists.outcome == "too little data" and verdict.ratings is None):
        return "There is too little data here to judge whether its lists are any good."
    test = split.tested_on if run.trial.looks_forward else f"{run.words.rows} that it was not shown"
    return f"Tested on {test}: {verdict.headline[0].lower()}{verdict.headline[1:]}."


def _chosen_user(view: View, run: Run) -> tuple[int, int]:
    """The user to show, and the one after them."""
    ids, usual = run.trial.train.users, example_user(run)
    view.tie("who", None, ids.index.get_loc)
    user = usual if view.get("who") is None else view.get("who")
    view.carry("who", "" if user == usual else ids.ids[user])
    people = list(dict.fromkeys([usual, *typical_users(run.trial.split, _PEOPLE).tolist(), user]))
    return user, people[(people.index(user) + 1) % len(people)]


def _person(view: View, run: Run, step: str) -> Spotlight:
    model, words, (user, following) = run.model, run.words, _chosen_user(view, run)
    table = list_of(run, user, _LISTED)
    if step == "verdict":
        _show_evidence(run)
        return person_spotlight(run, map_of(run), user, table)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        heading(f"What next for {person(model, user, words)}?")
        st.button(
            "Somebody else", on_click=view.set, args=("who", following), type="tertiary", icon=":material/shuffle:"
        )
    if table.empty:
        show_nothing_left(run)
    elif step == "why":
        rows = [row._replace(under="") for row in tested_rows(run, user, table)]
        item = choose_row(rows, table.index.tolist(), view, "place", owner=user)
        show_reason(why(model, user, item, run.trial.goal))
    else:
        show_rows(tested_rows(run, user, table))
    return person_spotlight(run, map_of(run), user, table)


def _try(visit: Visit, run: Run) -> Spotlight:
    with st.container():
        you = meet_you(visit, run, _LISTED)
    with st.container(gap="xsmall"):
        heading(f"{'Rate' if you.model.predicts_ratings else 'Like'} a few {run.words.items}")
        show_questions(visit, run, you, 3)
        heading("Your list")
        show_your_list(run, you)
    show_picks(you)
    return person_spotlight(run, map_of(run), 0, you.table, you.model)


def _show_evidence(run: Run) -> None:
    show_verdict(run)
    if run.result.lists and not run.trial.split.too_small:
        figure = against_k(run, "hit_rate").update_layout(height=240)
        chart(figure, f"The share of {run.words.users} with a find, by the length of the list")
