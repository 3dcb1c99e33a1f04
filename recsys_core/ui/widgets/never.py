"""What may never be recommended. A change trains the selected run's method again, so that the test follows it too."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from recsys_core.data import (
    LONGEST_PERIOD,
    NO_RULES,
    Dataset,
    Rules,
    fees_still_allowed,
    likely_fees,
    listed,
    quoted,
    rules_sentence,
)
from recsys_core.evaluation import Run
from recsys_core.ui.frame.visit import Visit
from recsys_core.ui.widgets import id_search
from recsys_core.ui.widgets.text import aside
from recsys_core.ui.widgets.view import View
from recsys_core.workspace import Workspace, tasks

_IS_OPEN = "never/open"


def _open_fees(run: Run) -> np.ndarray:
    return fees_still_allowed(run.trial.split.data, run.trial.goal.rules)


def _has_ruled_on_fees(run: Run) -> bool:
    data = run.trial.split.data
    return not set(run.trial.goal.rules.exclude).isdisjoint(data.items.ids[likely_fees(data)])


def _in_force(run: Run) -> str:
    return rules_sentence(run.trial.goal.rules, run.trial.split.data)


def show_rules(run: Run) -> None:
    if run.trial.goal.rules:
        aside(run.derived(_in_force))


def show_fee_suggestion(visit: Visit, run: Run) -> None:
    """Until the visitor has turned it down, or has ruled out some of the fees and so has seen the others."""
    fees, items, rules = run.derived(_open_fees), run.model.items, run.trial.goal.rules
    if not len(fees) or visit.view.get("fees_are_goods") or run.derived(_has_ruled_on_fees):
        return
    names = listed([f"“{label}”" for label in items.labels[fees]])
    look, them = ("looks like a fee", "it") if len(fees) == 1 else ("look like fees", "them")
    confirmed = replace(rules, exclude=(*rules.exclude, *items.ids[fees]))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.text(f"{names} {look}, and can turn up in lists.", width="stretch")
        with st.container(horizontal=True, width="content"):
            arguments, busy = (visit.workspace, confirmed), bool(visit.job)
            st.button(f"Never recommend {them}", type="primary", on_click=_train_with, args=arguments, disabled=busy)
            st.button(f"Keep {them}", on_click=visit.view.set, args=("fees_are_goods", True))


def never_recommend(visit: Visit, run: Run) -> None:
    view, label = visit.view, "Never recommend · on" if run.trial.goal.rules else "Never recommend"
    st.button(label, icon=":material/block:", on_click=view.set, args=(_IS_OPEN, True))
    if view.get(_IS_OPEN):  # a state of its own, so that a job which ends meanwhile does not close it
        st.dialog("Never recommend", on_dismiss=partial(view.forget, _IS_OPEN))(_show_form)(visit.workspace, view)


def _show_form(workspace: Workspace, view: View) -> None:
    """Streamlit keeps a dialog's arguments, so they hold no data and no model."""
    if not view.get(_IS_OPEN) or (run := workspace.project.run) is None:
        st.rerun()
    data, rules, words = run.trial.split.data, run.trial.goal.rules, run.words
    form = view.key(f"never/{hash(rules)}")  # it starts afresh from the rules of each run
    with st.form(form, border=False):
        show_rules(run)
        positions = data.items.positions(rules.exclude)
        chosen = data.items.labels[positions[positions >= 0]].tolist()
        fees = data.items.labels[run.derived(_open_fees)].tolist()
        options = list(dict.fromkeys([*fees, *id_search.options(data.items, data.item_counts, chosen)]))
        st.multiselect(f"These {words.items}", options, chosen, key=f"{form}/picked", select_all=False)
        st.text_area("These ids", key=f"{form}/ids", placeholder="Paste a column, or part them with commas", height=68)
        st.text_input(
            "Names with any of these words",
            ", ".join(rules.exclude_words),
            key=f"{form}/words",
            placeholder="christmas, gift card",
        )
        if data.timeline is not None:
            st.number_input(
                f"Anything that nobody {words.acted} in the last … days",
                1,
                LONGEST_PERIOD,
                rules.sold_within,
                key=f"{form}/days",
                placeholder="No limit",
            )
        with st.container(horizontal=True):
            submit = partial(st.form_submit_button, on_click=_close_after, disabled=bool(workspace.job))
            submit("Apply", type="primary", args=(view, partial(_apply, workspace, form)))
            if rules:
                submit("Remove all", args=(view, partial(_train_with, workspace, NO_RULES)))


def _close_after(view: View, action: Callable[[], None]) -> None:
    action()
    view.forget(_IS_OPEN)


def _apply(workspace: Workspace, form: str) -> None:
    data, state = workspace.project.data, st.session_state
    picked = data.items.ids[np.isin(data.items.labels, state.get(f"{form}/picked", []))]
    pasted, unknown = pasted_ids(data, state.get(f"{form}/ids", ""))
    if unknown:
        workspace.tell("Some ids are not in the data", f"No rule was made for {quoted(unknown)}.")
    phrases = [phrase.strip() for phrase in re.split("[,;]", state.get(f"{form}/words", ""))]
    _train_with(workspace, Rules((*picked, *pasted), tuple(phrases), state.get(f"{form}/days")))


def pasted_ids(data: Dataset, text: str) -> tuple[list[str], list[str]]:
    """The ids that the data has, and the rest. Only what is no id is cut further, as an id may hold a comma."""
    found, pieces = list[str](), [text]
    for separator in (r"[\r\n\t]", "[,;]", r"\s"):
        cut = [[part.strip() for part in re.split(separator, piece) if part.strip()] for piece in pieces]
        pieces = []
        for piece in (part for parts in cut for part in parts):
            spellings = [one for one in (piece, piece.strip("\"'")) if one in data.items.index]
            (found if spellings else pieces).append(spellings[0] if spellings else piece)
    return found, pieces


def _train_with(workspace: Workspace, rules: Rules) -> None:
    project = workspace.project
    if (allowed := rules.allowed(project.data)) is not None and not allowed.any():
        workspace.tell("These rules were not applied", f"They would leave no {project.words.item} to recommend.")
    elif rules != project.recipe.goal.rules:
        tasks.train_for(workspace, replace(project.recipe.goal, rules=rules))
