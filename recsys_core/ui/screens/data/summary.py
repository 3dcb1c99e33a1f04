"""What the current data amounts to, and whether it can support recommendations."""

import streamlit as st

from recsys_core.data import SAMPLES, check_health
from recsys_core.data.reading import FILTERS, rating_as_written
from recsys_core.evaluation import MANY_REPEATS
from recsys_core.figures import activity_histogram, long_tail, long_tail_sentence, value_histogram
from recsys_core.ui.frame.navigation import page
from recsys_core.ui.screens.data.guesses import ADD_NAMES, show_controls
from recsys_core.ui.widgets.charts import chart
from recsys_core.ui.widgets.goal import repeats_sentence
from recsys_core.ui.widgets.text import aside, lead
from recsys_core.workspace import Intake, Outcome, Project

_LOOKS = {
    "good": (st.success, ":material/check_circle:"),
    "warning": (st.warning, ":material/info:"),
    "problem": (st.error, ":material/error:"),
}


def show_headline(project: Project) -> None:
    data, words = project.data, project.words
    finding, step = st.columns([3, 1], vertical_alignment="center")
    with finding, st.container(gap="xxsmall"):
        if project.sample:
            lead(SAMPLES[project.sample].description)
            aside(SAMPLES[project.sample].credit)
        else:
            lead(f"{project.title} is loaded, and every page now uses it.")
    with step:
        if st.button("Next: train a model", type="primary", icon=":material/arrow_forward:", width="stretch"):
            st.switch_page(page("train"))
    grid = st.grid(4, min_column_width=130)
    grid.metric(words.users.title(), f"{len(data.users):,}")
    grid.metric(words.items.title(), f"{len(data.items):,}")
    grid.metric(words.rows.title(), f"{len(data):,}", help=f"Each pair of {words.user} and {words.item} counts once.")
    grid.metric(
        "Density",
        f"{data.density * 100:.3g}%",
        help=f"The share of all pairs of {words.user} and {words.item} that the data has. A model guesses the rest.",
    )


def show_habits(project: Project) -> None:
    data, words = project.data, project.words
    if data.repeat_share >= MANY_REPEATS:
        aside(
            f"{repeats_sentence(data)} Lists can hold only what is new to them, or anything "
            f"they will {words.act}: choose on Evaluation."
        )
    takes_names = project.outcome and not project.outcome.request.names
    if takes_names and data.items.names is None and data.items.index.str.isdecimal().all():
        aside(f"Its {words.items} are known only by number. To see names, choose “{ADD_NAMES}” below.")
    if data.liked_from is not None and data.value.min() < data.liked_from:
        aside(f"Ratings below {rating_as_written(data, data.liked_from)} count as dislikes: no list is built on them.")


def show_health(intake: Intake, project: Project) -> None:
    words = project.words
    for number, finding in enumerate(check_health(project.data)):
        alert, icon = _LOOKS[finding.level]
        with st.container(horizontal=True, vertical_alignment="center"):
            alert(finding.text, icon=icon)
            if finding.remedy and intake.shown:
                ((keyword, least),) = finding.remedy.items()
                kept = (words.users, words.items) if keyword == "min_per_user" else (words.items, words.users)
                st.button(
                    f"Keep {kept[0]} with {least}+ {kept[1]}",
                    key=f"remedy_{number}",
                    on_click=intake.choose,
                    args=(finding.remedy,),
                    disabled=bool(intake.workspace.job),
                )


def show_filters(intake: Intake, outcome: Outcome, wanted: bool = False) -> None:
    guesses = [outcome.reading.guesses[keyword] for keyword in FILTERS if keyword in outcome.reading.guesses]
    if guesses:
        in_use = any(guess.value not in (None, 0, 1) for guess in guesses)
        with st.expander("Use part of the data", wanted or in_use, icon=":material/filter_list:"):
            users, items = outcome.reading.words.users, outcome.reading.words.items
            st.caption(
                f"Leave out {users} and {items} with little history, or keep a sample of {users} to train faster."
            )
            show_controls(intake, guesses)


def show_charts(project: Project) -> None:
    data, words = project.data, project.words
    grid = st.grid(3, min_column_width=260, gap="medium")
    with grid.card("The ratings given" if data.kind == "ratings" else f"Count per {words.user} and {words.item}"):
        chart(value_histogram(data), "How often each value occurs")
    with grid.card(f"{words.items.title()} per {words.user}"):
        chart(activity_histogram(data, words), "How many items the users have")
    with grid.card("The long tail"):
        chart(long_tail(data, words), "The number of users of each item, from the best known to the least")
        st.caption(long_tail_sentence(data, words))
