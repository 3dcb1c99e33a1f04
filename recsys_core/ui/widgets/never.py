"""What may never be recommended. A change trains the selected run's method again, so that the test follows it too."""

import re
from dataclasses import replace
from typing import Any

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
from recsys_core.workspace import Workspace, tasks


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
    data, rules, words = run.trial.split.data, run.trial.goal.rules, run.words
    # The form starts afresh from the rules of each run.
    form = visit.view.key(f"never/{hash(rules)}")
    label = "Never recommend · on" if rules else "Never recommend"
    # It names every item, so it is sent only to those who open it. From then on it stays, with what they typed.
    opening: dict[str, Any] = {
        "key": visit.view.key("never"),
        "on_change": visit.view.set,
        "args": ("never/opened", True),
    }
    popover = st.popover(label, icon=":material/block:", **opening)
    if not visit.view.get("never/opened"):
        popover.caption("One moment…")
        return
    with popover, st.form(form, border=False, width=420):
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
            busy, workspace = bool(visit.job), visit.workspace
            st.form_submit_button("Apply", type="primary", on_click=_apply, args=(workspace, form), disabled=busy)
            if rules:
                st.form_submit_button("Remove all", on_click=_train_with, args=(workspace, NO_RULES), disabled=busy)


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
