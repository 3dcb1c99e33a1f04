"""The choice of an algorithm and its settings, generated from their declarations."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.algorithms import ALGORITHMS, Algorithm, Setting
from recsys_core.data import Dataset
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import AUTO, AUTO_SUMMARY, AUTO_TITLE, Recipe
from recsys_core.ui.screens.train.split_form import choose_ground
from recsys_core.ui.widgets.binding import Binding, Tie
from recsys_core.workspace import Project

_IN_FRONT = 5
_PRESETS = {"default": "Accurate", "textbook": "Textbook"}


class SettingsForm:
    """Its controls start from the project's draft, and start afresh whenever that is replaced.

    Number boxes have no bounds: the browser would keep a refused number on screen, and send the last good one.
    """

    def __init__(self, project: Project) -> None:
        self._project, self._draft = project, project.draft or project.recipe
        if (run := project.run) and run.choice and self._draft == Recipe.of(run):
            self._draft = replace(self._draft, algorithm=AUTO, settings={})
        self._controls = Binding(f"{project.key}/form{project.draft_version}")

    def choose_algorithm(self) -> str:
        data = self._project.data
        self._controls.tie("algorithm", self._draft.algorithm)
        chosen, algorithms = self._controls.get("algorithm"), list(ALGORITHMS.values())
        others = [
            one for one in algorithms[_IN_FRONT:] if one.name == chosen or one.suits(data) or not one.is_yardstick
        ]
        with st.grid(_IN_FRONT + 1, min_column_width=140, gap="xsmall"):
            self._card(AUTO, AUTO_TITLE, AUTO_SUMMARY, chosen)
            self._cards(algorithms[:_IN_FRONT], chosen, data)
        with st.expander("More algorithms", any(one.name == chosen for one in others), type="compact").grid(
            _IN_FRONT + 1, min_column_width=140, gap="xsmall"
        ):
            self._cards(others, chosen, data)
        return chosen

    def _cards(self, algorithms: list[type[Algorithm]], chosen: str, data: Dataset) -> None:
        for one in algorithms:
            suits = one.accepts(data.kind)
            summary = one.summary if suits else f"Predicts ratings, and this data has only {data.words.rows}."
            self._card(one.name, one.title, summary, chosen, suits)

    def _card(self, name: str, title: str, summary: str, chosen: str, suits: bool = True) -> None:
        with st.container(border=True, height="stretch", gap="xsmall"):
            st.button(
                title,
                key=f"choose/{name}",
                type="primary" if name == chosen else "secondary",
                width="stretch",
                disabled=not suits,
                on_click=self._controls.set,
                args=("algorithm", name),
                wrap=True,
            )
            st.caption(summary)

    def fill_in(self, name: str) -> Recipe | None:
        """None while a number is out of range, which the form then says."""
        draft, data, complaint = self._draft, self._project.data, st.container()
        presets, common, more = st.container(), st.grid(2, min_column_width=140), st.expander("More settings")
        rare = more.grid(2, min_column_width=140)
        try:
            plan, goal = choose_ground(self._controls, data, draft.plan, draft.goal)
        except DataError as error:
            complaint.error(str(error), icon=":material/error:")
            return None
        settings: dict[str, Any] = {}
        if name != AUTO:
            with presets:
                scope, settings = self._starting_values(Recipe(name, {}, 0, plan, goal))
            for key, one in ALGORITHMS[name].declared_for(data).items():
                with rare if one.rare else common:
                    settings[key] = _control(one, settings[key], self._controls.tie(f"{scope}/{key}", settings[key]))
        help = "The same seed gives the same result."
        seed = rare.number_input("Seed", step=1, help=help, **self._controls.tie("seed", draft.seed))
        try:
            return Recipe.checked(name, settings, seed, plan, goal)
        except TrainingError as error:
            complaint.error(str(error), icon=":material/error:")
            return None

    def _starting_values(self, recipe: Recipe) -> tuple[str, dict[str, Any]]:
        """The scope of the controls, and their values. Those left alone follow the split and the goal."""
        name, controls = recipe.algorithm, self._controls
        drafted = self._draft.settings if name == self._draft.algorithm and not controls.get(f"{name}/resets") else {}
        preset = self._choose_preset(recipe, drafted)
        scope = f"{name}/{controls.get(f'{name}/resets', 0)}"
        ground, earlier = controls.get(f"{scope}/start", (None, {}))
        if ground == recipe.ground:
            return scope, dict(earlier)
        drafted_defaults = (
            self._defaults(Recipe(name, {}, 0, self._draft.plan, self._draft.goal), None) if drafted else {}
        )
        own = {key: value for key, value in drafted.items() if value != drafted_defaults[key]}
        start = self._defaults(recipe, preset) | own
        for key, value in earlier.items():
            if controls.get(f"{scope}/{key}") == value:
                controls.set(f"{scope}/{key}", start[key])
        controls.set(f"{scope}/start", (recipe.ground, start))
        return scope, dict(start)

    def _choose_preset(self, recipe: Recipe, drafted: dict[str, Any]) -> str | None:
        """Neither is lit for settings that came from a run or a remedy, so that either can be pressed."""
        name, controls = recipe.algorithm, self._controls
        if not ALGORITHMS[name].textbook_for(self._project.data):
            return None

        def reset() -> None:
            controls.set(f"{name}/resets", controls.get(f"{name}/resets", 0) + 1)
            controls.set(f"{name}/preset", controls.get(f"{name}/preset") or controls.get(f"{name}/last", "default"))

        is_default = not drafted or drafted.items() <= self._defaults(recipe, None).items()
        help = "Textbook is the method exactly as it is taught. Accurate adds what makes it work well on real data."
        tie = controls.tie(f"{name}/preset", "default" if is_default else None)
        preset = st.segmented_control(
            "Start from", list(_PRESETS), format_func=_PRESETS.__getitem__, help=help, on_change=reset, **tie
        )
        controls.set(f"{name}/last", preset or "default")
        return preset

    def _defaults(self, recipe: Recipe, preset: str | None) -> dict[str, Any]:
        try:
            trial = self._project.trial_for(recipe)
            if ALGORITHMS[recipe.algorithm].chosen_on_validation:
                return trial.settled(recipe.algorithm, {}).settings
            return trial.goal.configure(recipe.algorithm, trial.train, preset).settings
        except (DataError, TrainingError):  # training will say what is wrong
            return ALGORITHMS[recipe.algorithm]().settings


def _control(declared: Setting, start: Any, tie: Tie) -> Any:
    label, help = declared.label, declared.help
    if declared.choices:
        return st.selectbox(label, list(declared.choices), format_func=declared.choices.__getitem__, help=help, **tie)
    if declared.form == "flag":
        return st.toggle(label, help=help, **tie)
    if declared.form == "integer":
        return st.number_input(label, step=1, help=help, **tie)
    if declared.form == "optional number":
        return st.number_input(label, value=None, step=0.5, format="%g", placeholder="any", help=help, **tie)
    step = 10 ** np.floor(np.log10(abs(start))) / 2 if start else (declared.search or (0, 0.01))[1] or 0.01
    return st.number_input(label, step=float(step), format="%g", help=help, **tie)
