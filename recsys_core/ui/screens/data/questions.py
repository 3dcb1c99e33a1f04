"""What stands between a file and training: a doubt to settle, or a problem."""

import re

import streamlit as st

from recsys_core.data.reading import ENCODINGS, KEYWORDS, Doubt, Guess, Option
from recsys_core.ui.screens.data.guesses import show_controls
from recsys_core.ui.screens.data.intake import Intake
from recsys_core.ui.screens.data.outcome import Outcome
from recsys_core.ui.widgets.text import aside, lead, problem

_KEYWORD_HINT = re.compile(rf"\bwith ({'|'.join(KEYWORDS)})=(?=\.)")


def show_obstacle(intake: Intake, outcome: Outcome) -> None:
    reading = outcome.reading
    with st.container(border=True):
        if reading.doubts:
            _ask(intake, reading.doubts)
        else:
            _explain(intake, outcome)
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(
                f"File: {outcome.request.file.name}. Your earlier work is safe, and the other pages still show "
                f"{intake.workspace.project.title}."
            )
            st.button("Cancel", size="small", on_click=intake.put_aside)


def _ask(intake: Intake, doubts: tuple[Doubt, ...]) -> None:
    """One at a time, since an answer often settles the next question or changes it."""
    doubt = doubts[0]
    count = "One question" if len(doubts) == 1 else f"{len(doubts)} questions"
    st.warning(f"**{count} before you can train**", icon=":material/help:")
    lead(doubt.question)
    answers = {label: value for value, label in doubt.options}
    suggested = next((place for place, value in enumerate(answers.values()) if value == doubt.suggested), 0)
    # Radio buttons read their labels as Markdown, so names from the file go in a select box.
    from_file = any(value == label for value, label in doubt.options)
    key, keyword = f"answer_{hash(doubt.question)}", doubt.keyword
    if from_file:
        st.selectbox("Your answer", list(answers), suggested, key=key, label_visibility="collapsed", width=400)
    else:
        st.radio("Your answer", list(answers), suggested, key=key, label_visibility="collapsed")
    st.button("Confirm", type="primary", on_click=lambda: intake.choose({keyword: answers[st.session_state[key]]}))


def _explain(intake: Intake, outcome: Outcome) -> None:
    message = outcome.reading.problem or ""
    # The reader's messages name Python keywords, which are controls here.
    problem("This file cannot be used as it is", _KEYWORD_HINT.sub(_as_control, message))
    if not outcome.reading.guesses and "encoding" in message:
        options = tuple(Option(*pair) for pair in ENCODINGS.items())
        encoding = outcome.request.choices.get("encoding")
        show_controls(intake, [Guess("encoding", KEYWORDS["encoding"].label, encoding, options, False)])


def _as_control(hint: re.Match[str]) -> str:
    return f"under “{KEYWORDS[hint[1]].label}”"
