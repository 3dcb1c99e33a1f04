"""What stands between a file and training: a doubt to settle, or a problem."""

import streamlit as st

from recsys_core.data.reading import Doubt
from recsys_core.ui.screens.data.guesses import by_label, show_controls, shown_above
from recsys_core.ui.widgets.text import aside, lead, problem
from recsys_core.workspace import Intake, Outcome

_MOST_ANSWERS = 300


def show_obstacle(intake: Intake, outcome: Outcome) -> None:
    reading = outcome.reading
    with st.container(border=True):
        if reading.doubts:
            _ask(intake, reading.doubts, reading.sentences)
        else:
            _explain(intake, outcome)
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(
                f"File: {outcome.request.file.name}. Your earlier work is safe, and the other pages still show "
                f"{intake.workspace.project.title}."
            )
            st.button("Cancel", size="small", on_click=intake.put_aside)


def _ask(intake: Intake, doubts: tuple[Doubt, ...], sentences: tuple[str, ...]) -> None:
    """One at a time, since an answer often settles the next question or changes it."""
    doubt = doubts[0]
    count = "One question" if len(doubts) == 1 else f"{len(doubts)} questions"
    st.warning(f"**{count} before you can train**", icon=":material/help:")
    lead(doubt.question)
    answers = by_label(doubt.options[:_MOST_ANSWERS])
    suggested = next((place for place, value in enumerate(answers.values()) if value == doubt.suggested), 0)
    # Radio buttons read their labels as Markdown, so names from the file go in a select box.
    key, keyword = f"answer_{hash(doubt.question)}", doubt.keyword
    if doubt.quotes_file:
        st.selectbox("Your answer", list(answers), suggested, key=key, label_visibility="collapsed", width=560)
    else:
        st.radio("Your answer", list(answers), suggested, key=key, label_visibility="collapsed")
    if sentences:
        aside(f"With the suggested answer, rows read like this: {' '.join(sentences[:2])}")
    st.button("Confirm", type="primary", on_click=lambda: intake.choose({keyword: answers[st.session_state[key]]}))


def _explain(intake: Intake, outcome: Outcome) -> None:
    problem("This file cannot be used as it is", outcome.reading.problem or "")
    show_controls(intake, shown_above(outcome.reading), columns=2)
