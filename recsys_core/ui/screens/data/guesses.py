"""A control for each thing that the reader guessed."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from recsys_core.data.reading import FILTERS, KEYWORDS, ROLE_KEYWORDS, Guess, Option, Reading
from recsys_core.ui.screens.data.preview import show_preview
from recsys_core.ui.widgets.mirror import mirror
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.uploader import take_upload
from recsys_core.workspace import File, Intake, Outcome

COMMON = ("member", "sheet", *ROLE_KEYWORDS, "name", "category", "kind", "events", "void", "levels", "missing")
ADD_NAMES = "Add item names from a second file"
_COMMON_IN_SHEETS = ("layout", *COMMON, "ignore")
_FOR_PROBLEMS = ("encoding", "separator", "shape", "layout", *COMMON)
_ALWAYS_SHOWN = ("user", "item", "value", "time")  # the other columns fold away while there is none
_OPEN_ENDED = ("guests", "missing", "blank_ids")  # the visitor may type a value of their own
_WIDE_CONTROLS = ("member", "layout", "shape", "kind", "scale")
_LEAST = {"skip_lines": 0, "seed": 0}
_LONGEST_LABEL = 200


def shown_above(reading: Reading) -> list[Guess]:
    """The controls that stand beside a problem's message, or beside the rows read back."""
    if reading.problem and not reading.doubts:
        return [reading.guesses[one] for one in reading.remedies if one in reading.guesses and one not in FILTERS]
    return [guess for guess in reading.guesses.values() if guess.examples and not reading.doubts]


def show_guesses(intake: Intake, outcome: Outcome) -> None:
    elsewhere = {*FILTERS, *(guess.keyword for guess in shown_above(outcome.reading))}
    guesses = {keyword: guess for keyword, guess in outcome.reading.guesses.items() if keyword not in elsewhere}
    is_wide = "layout" in guesses and guesses["layout"].value != "long"
    common = _FOR_PROBLEMS if outcome.reading.problem else _COMMON_IN_SHEETS if is_wide else COMMON
    if intake.workspace.job:
        st.caption("These can be changed again when the running job has ended.")
    controls, preview = st.columns([2, 3], gap="medium")
    with controls:
        first = [
            guesses.pop(keyword) for keyword in common if keyword in guesses and _is_in_use(guesses[keyword], is_wide)
        ]
        show_controls(intake, first, columns=2)
        if outcome.request.choices:
            st.button("Undo my choices", icon=":material/undo:", type="tertiary", on_click=intake.start_over)
    with preview:
        show_preview(outcome)
    if guesses:
        with st.expander("More guesses", icon=":material/tune:", key="more_guesses"):
            show_controls(intake, sorted(guesses.values(), key=_is_wide_control))
    if outcome.head is not None:
        _show_names_file(intake, outcome)
        _show_test_file(intake, outcome)


def _is_in_use(guess: Guess, is_wide: bool) -> bool:
    if guess.keyword == "missing":
        return is_wide or guess.value is not None
    return (
        guess.keyword not in ROLE_KEYWORDS or guess.keyword in _ALWAYS_SHOWN or guess.value is not None or guess.given
    )


def _takes_several(guess: Guess) -> bool:
    return KEYWORDS[guess.keyword].takes_several or guess.keyword in _OPEN_ENDED


def _is_wide_control(guess: Guess) -> bool:
    return guess.keyword in _WIDE_CONTROLS or _takes_several(guess)


def _show_names_file(intake: Intake, outcome: Outcome) -> None:
    busy = bool(intake.workspace.job)
    if names := outcome.request.names:
        _show_attached("names", f"Names come from {names.name}.", intake.name_items, busy)
        return
    with st.expander(ADD_NAMES, icon=":material/label:"):
        label = "A table of item ids with their names, and categories if you have them"
        _ask_for("names", label, intake.name_items, busy)


def _show_test_file(intake: Intake, outcome: Outcome) -> None:
    busy = bool(intake.workspace.job)
    if test := outcome.request.test:
        note = f"Runs learn from all of {outcome.request.file.name}, and are tested on {test.name}."
        _show_attached("test", note, intake.test_on, busy)
        return
    with st.expander("Add a test file", icon=":material/fact_check:"):
        label = "A ready-made test set with the same columns, such as u1.test beside u1.base"
        _ask_for("test", label, intake.test_on, busy)


def _show_attached(role: str, note: str, attach: Callable[[File | None], None], busy: bool) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        aside(note)
        st.button("Remove", key=f"no_{role}", size="small", on_click=attach, args=(None,), disabled=busy)


def _ask_for(role: str, label: str, attach: Callable[[File], None], busy: bool) -> None:
    take_upload(label, role, lambda name, content: attach(File.of(name, content)), disabled=busy)


def show_controls(intake: Intake, guesses: list[Guess], columns: int = 4) -> None:
    grid = None
    for guess in guesses:
        if _is_wide_control(guess):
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
    elif _takes_several(guess):
        # In the order chosen, which for rating words is their meaning.
        chosen = [next(text for text, one in options.items() if one == wanted) for wanted in _chosen(guess)]
        tie = _tie(intake, keyword, chosen, lambda texts: {keyword: [options.get(text, text) for text in texts]})
        more: dict[str, Any] = (
            {"placeholder": "Choose or type", "accept_new_options": True}
            if keyword in _OPEN_ENDED
            else {"placeholder": "None"}
        )
        st.multiselect(label, list(options), select_all=False, wrap=True, **more, **tie)
    elif guess.options:
        chosen_text = next((text for text, one in options.items() if one == value), None)
        st.selectbox(label, list(options), **_tie(intake, keyword, chosen_text, lambda text: {keyword: options[text]}))
    else:
        tie = _tie(intake, keyword, value, lambda number: {keyword: number})
        empty: dict[str, Any] = {"value": None, "placeholder": "All"} if keyword == "sample_users" else {}
        st.number_input(label, _LEAST.get(keyword, 1), 10**9, step=1, **empty, **tie)


def _chosen(guess: Guess) -> list[Any]:
    if not _takes_several(guess) or isinstance(guess.value, list):
        return guess.value if isinstance(guess.value, list) else [guess.value]
    return [] if guess.value is None else [guess.value]


def _options(guess: Guess) -> dict[str, Any]:
    """By label. What is chosen is always among them."""
    chosen, offered = _chosen(guess), list(guess.options)
    values = [option.value for option in offered]
    return by_label(
        offered + [Option(value, str(value)) for value in chosen if value is not None and value not in values]
    )


def by_label(options: Sequence[Option]) -> dict[str, Any]:
    """Long labels are cut short, and stay distinct."""
    values: dict[str, Any] = {}
    for place, (value, label) in enumerate(options, 1):
        label = label[:_LONGEST_LABEL]
        values[f"{label} ({place})" if label in values else label] = value
    return values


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
    # A running job would put its run into a reading that has been replaced by then.
    busy = bool(intake.workspace.job)
    return mirror(f"guess_{name}", value, lambda picked: intake.choose(as_changes(picked))) | {"disabled": busy}
