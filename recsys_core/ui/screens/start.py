"""The one-minute path through the product, on the selected run."""

import streamlit as st

from recsys_core.evaluation import Run
from recsys_core.explain import example_user, list_of, person
from recsys_core.figures import Spotlight, against_k, taste_map
from recsys_core.ui.frame.navigation import link_to
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.lists import show_history, show_recommendations
from recsys_core.ui.widgets.map import default_plane
from recsys_core.ui.widgets.text import lead
from recsys_core.ui.widgets.try_it import show_try_it, show_your_map
from recsys_core.ui.widgets.verdict import show_verdict
from recsys_core.ui.widgets.why import show_why


def _person(visit: Visit, run: Run, user: int) -> None:
    lead(
        f"Meet {person(run.model, user, run.words)}. From this history and everybody else's, "
        f"{run.algorithm.title} has just learnt what to offer them."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        show_history(run.trial.train, user, run.words)
    with right:
        show_recommendations(run, user, list_of(run, user, 10))


def _why(visit: Visit, run: Run, user: int) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        item = show_recommendations(run, user, list_of(run, user, 10).filter(["rank", "name", "fallback"]), visit.view)
    if item is not None:
        with right:
            show_why(run.model, user, item, run.words)


def _map(visit: Visit, run: Run, user: int) -> None:
    words, plane, name = run.words, default_plane(run), person(run.model, user, run.words)
    lead(
        f"{words.items.title()} chosen by the same people lie close. The star is {name}, and the rings are their list."
    )
    spotlight = Spotlight(list_of(run, user, 10).index.tolist(), [], plane.users[user], name)
    chart(taste_map(plane, run.trial.train, words, spotlight, show_users=False, height=430), "The taste map")


def _try(visit: Visit, run: Run, user: int) -> None:
    you, _ = show_try_it(visit, run)
    show_your_map(visit, run, you, height=240)


def _verdict(visit: Visit, run: Run, user: int) -> None:
    show_verdict(run)
    if run.result.lists:
        figure = against_k(run, "hit_rate").update_layout(height=260)
        chart(figure, "The share of users with a hit, by the length of the list")


def _own_file(visit: Visit, run: Run, user: int) -> None:
    lead(
        "Now do the same with your own data. A sales export, a survey or a MovieLens download will do as it is: "
        "all it needs is who, and what they chose."
    )
    link_to("data", "Upload a file")
    link_to("train", "Try another algorithm")
    link_to("lessons", "Learn how the methods work")


_STEPS = {
    "person": ("A person and their list", _person),
    "why": ("Why?", _why),
    "map": ("The map", _map),
    "try": ("Try it yourself", _try),
    "verdict": ("Is it any good?", _verdict),
    "file": ("Your own file", _own_file),
}


def show_tour(visit: Visit, run: Run) -> None:
    labels = {name: f"{number} · {title}" for number, (name, (title, _)) in enumerate(_STEPS.items(), 1)}
    bar = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    with bar:
        step = visit.view.choice("step", "Step", labels, st.pills, label_visibility="collapsed")
    for following in list(_STEPS)[list(_STEPS).index(step) + 1 :][:1]:
        bar.button(
            "Next",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=visit.view.set,
            args=("step", following),
        )
    _STEPS[step][1](visit, run, example_user(run))
