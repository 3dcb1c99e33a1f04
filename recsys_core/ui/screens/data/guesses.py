"""A control for each thing that the reader guessed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from recsys_core.data.reading import ROLE_KEYWORDS, Guess
from recsys_core.limits import app_limits
from recsys_core.ui.screens.data.intake import Intake
from recsys_core.ui.screens.data.outcome import Outcome
from recsys_core.ui.screens.data.preview import show_preview
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import FILTERS, File

COMMON = ("member", "sheet", *ROLE_KEYWORDS, "name", "category", "kind", "events")
_SEVERAL = ("events", "ignore")
_WIDE_CONTROLS = (*_SEVERAL, "member", "layout", "kind", "missing", "scale", "blank_ids")
_LEAST = {"skip_lines": 0, "seed": 0}
_MOST_OPTIONS = 500  # a wide sheet may have 50,000 columns


def show_guesses(intake: Intake, outcome: Outcome) -> None:
    guesses = {keyword: guess for keyword, guess in outcome.reading.guesses.items() if keyword not in FILTERS}
    is_wide = "layout" in guesses and guesses["layout"].value != "long"
    common = ("layout", *COMMON, "ignore", "missing") if is_wide else COMMON
    if outcome.reading.problem:
        common = ("encoding", "separator", "layout", *COMMON)
    if intake.workspace.job:
        st.caption("These can be changed again when the running job has ended.")
    controls, preview = st.columns([2, 3], gap="medium")
    with controls:
        show_controls(intake, [guesses.pop(keyword) for keyword in common if keyword in guesses], columns=2)
        if outcome.request.choices:
            st.button("Undo my choices", icon=":material/undo:", type="tertiary", on_click=intake.start_over)
    with preview:
        show_preview(outcome)
    if guesses:
        with st.expander("More guesses", icon=":material/tune:", key="more_guesses"):
            show_controls(intake, sorted(guesses.values(), key=lambda guess: guess.keyword in _WIDE_CONTROLS))
    if outcome.head is not None:
        _show_names_file(intake, outcome)


def _show_names_file(intake: Intake, outcome: Outcome) -> None:
    busy = bool(intake.workspace.job)
    if names := outcome.request.names:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            aside(f"Names come from {names.name}.")
            st.button("Remove", size="small", on_click=intake.name_items, args=(None,), disabled=busy)
        return
    with st.expander("Add item names from a second file", icon=":material/label:"):
        take_upload(
            "A table of item ids with their names, and categories if you have them",
            "names",
            lambda name, content: intake.name_items(File.of(name, content)),
            max_upload_size=app_limits().file_mb,
            disabled=busy,
        )


def show_controls(intake: Intake, guesses: list[Guess], columns: int = 4) -> None:
    grid = None
    for guess in guesses:
        if guess.keyword in _WIDE_CONTROLS:
            grid, place = None, st.container()
        else:
            grid = grid or st.grid(columns, min_column_width=150, vertical_alignment="bottom")
            place = grid.container()
        with place:
            _show_control(intake, guess)


def _show_control(intake: Intake, guess: Guess) -> None:
    keyword, label, value = guess.keyword, guess.label, guess.value
    options = _options(guess)
    if keyword == "scale":
        _show_scale(intake, value)
    elif keyword in _SEVERAL:
        chosen = [text for text, one in options.items() if one in value]
        tie = _tie(intake, keyword, chosen, lambda texts: {keyword: [options[text] for text in texts]})
        st.multiselect(label, list(options), select_all=False, placeholder="None", wrap=True, **tie)
    elif guess.options:
        chosen_text = next((text for text, one in options.items() if one == value), None)
        st.selectbox(label, list(options), **_tie(intake, keyword, chosen_text, lambda text: {keyword: options[text]}))
    else:
        tie = _tie(intake, keyword, value, lambda number: {keyword: number})
        empty: dict[str, Any] = {"value": None, "placeholder": "All"} if keyword == "sample_users" else {}
        st.number_input(label, _LEAST.get(keyword, 1), 10**9, step=1, **empty, **tie)


def _options(guess: Guess) -> dict[str, Any]:
    """By label. What is chosen is always among them."""
    chosen = guess.value if guess.keyword in _SEVERAL else [guess.value]
    last = len(guess.options) - 10
    options = {
        label: value
        for place, (value, label) in enumerate(guess.options)
        if place < _MOST_OPTIONS or place >= last or value in chosen
    }
    return options | {str(value): value for value in chosen if value is not None and value not in options.values()}


def _show_scale(intake: Intake, scale: list[float]) -> None:
    low, high = map(float, scale)
    grid = st.grid(2, min_column_width=120)
    grid.number_input(
        "Lowest rating", step=1.0, format="%g", **_tie(intake, "lowest", low, lambda new: {"scale": [new, high]})
    )
    grid.number_input(
        "Highest rating", step=1.0, format="%g", **_tie(intake, "highest", high, lambda new: {"scale": [low, new]})
    )


def _tie(intake: Intake, name: str, value: Any, as_changes: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    """The keywords that make a widget show the reading's value, and ask for a new reading when it is changed."""
    key = f"guess_{name}"
    st.session_state[key] = value
    # A running job would put its run into a reading that has been replaced by then.
    busy = bool(intake.workspace.job)
    return {"key": key, "on_change": lambda: intake.choose(as_changes(st.session_state[key])), "disabled": busy}
