"""The choice of an algorithm, its settings and the split, generated from their declarations."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.algorithms import ALGORITHMS, LARGEST_SEED, Algorithm, Setting, configure
from recsys_core.data import FEWEST_ROWS, METHODS, Dataset, SplitPlan
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import Recipe
from recsys_core.workspace import Project

_IN_FRONT = 5


class SettingsForm:
    """Its controls start from the project's draft, and start afresh whenever that is replaced."""

    def __init__(self, project: Project) -> None:
        self._project, self._draft = project, project.draft or project.recipe
        self._prefix = f"{project.key}/form{project.draft_version}"

    def _tie(self, name: str, start: Any) -> Any:
        st.session_state.setdefault(f"{self._prefix}/{name}", start)
        return {"key": f"{self._prefix}/{name}", "persist_state": "session"}

    def choose_algorithm(self) -> str:
        key = self._tie("algorithm", self._draft.algorithm)["key"]
        chosen, algorithms = st.session_state[key], list(ALGORITHMS.values())

        def choose(name: str) -> None:
            st.session_state[key] = name

        _cards(algorithms[:_IN_FRONT], chosen, self._project.data, choose)
        with st.expander("More algorithms", ALGORITHMS[chosen] in algorithms[_IN_FRONT:], type="compact"):
            _cards(algorithms[_IN_FRONT:], chosen, self._project.data, choose)
        return chosen

    def fill_in(self, name: str) -> Recipe:
        project, draft = self._project, self._draft
        presets = {"default": "Accurate", "textbook": "Textbook"}
        preset = "default"
        if ALGORITHMS[name].textbook_for(project.data):
            help = "Textbook is the method exactly as it is taught. Accurate adds what makes it work well on real data."
            tie = self._tie(f"{name}/preset", preset)
            preset = st.segmented_control(
                "Start from", list(presets), format_func=presets.__getitem__, required=True, help=help, **tie
            )
        common, rare = st.grid(2, min_column_width=140), st.expander("More settings").grid(2, min_column_width=140)
        recipe = Recipe(name, {}, draft.seed, *self._split())
        start, settings = self._starting_values(recipe, preset), {}
        for key, one in ALGORITHMS[name].declared(project.data.kind).items():
            with rare if one.rare else common:
                settings[key] = _control(one, start[key], self._tie(f"{name}/{preset}/{key}", start[key]))
        help = "The same seed gives the same result."
        seed = rare.number_input("Seed", 0, LARGEST_SEED, help=help, **self._tie("seed", draft.seed))
        return replace(recipe, settings=start | settings, seed=seed)

    def _starting_values(self, recipe: Recipe, preset: str) -> dict[str, Any]:
        """Some defaults follow the training rows, so a control that was left alone follows the split."""
        name, state, prefix = recipe.algorithm, st.session_state, f"{self._prefix}/{recipe.algorithm}/{preset}"
        plan, earlier = state.get(f"{prefix}/start", (None, {}))
        if plan == recipe.plan:
            return earlier
        given = self._draft.settings if (name, preset) == (self._draft.algorithm, "default") else {}
        try:
            start = configure(name, self._project.trial_for(recipe).train, preset, **given).settings
        except (DataError, TrainingError):  # training will say what is wrong
            start = earlier or ALGORITHMS[name]().settings
        for key, value in earlier.items():
            if state.get(f"{prefix}/{key}") == value:
                state[f"{prefix}/{key}"] = start[key]
        state[f"{prefix}/start"] = recipe.plan, start
        return start

    def _split(self) -> tuple[SplitPlan, float | None]:
        data, plan, liked = self._project.data, self._draft.plan, self._draft.liked
        if len(data) < FEWEST_ROWS:
            return plan, liked
        with st.expander("What to hide for testing"):
            methods = list(METHODS) if data.time is not None or plan.method != "random" else ["random"]
            help = "A split by date is the hardest and the most like real use: the model never sees the future."
            method = st.radio(
                "Hide", methods, format_func=METHODS.__getitem__, help=help, **self._tie("split", plan.method)
            )
            grid = st.grid(2, min_column_width=140)
            test = grid.number_input(
                "Test share", 0.01, 0.5, step=0.05, help="For the final figures.", **self._tie("test", plan.test)
            )
            help = "For the curves and for tuning."
            validation = grid.number_input(
                "Validation share", 0.01, 0.3, step=0.05, help=help, **self._tie("validation", plan.validation)
            )
            seed = grid.number_input("Split seed", 0, LARGEST_SEED, **self._tie("split_seed", plan.seed))
            if data.scale:
                help = "Only hidden ratings of at least this count as a hit. Left empty, all do."
                liked = grid.number_input(
                    "A hit is rated",
                    value=None,
                    step=0.5,
                    format="%g",
                    placeholder="anything",
                    help=help,
                    **self._tie("hit_from", liked),
                )
        return SplitPlan(method, round(test, 6), round(validation, 6), seed), liked


def _cards(algorithms: list[type[Algorithm]], chosen: str, data: Dataset, choose: Callable[[str], None]) -> None:
    grid = st.grid(_IN_FRONT, min_column_width=150, gap="xsmall")
    for algorithm in algorithms:
        suits = algorithm.accepts(data.kind)
        with grid.container(border=True, height="stretch", gap="xsmall"):
            st.button(
                algorithm.title,
                key=f"choose/{algorithm.name}",
                type="primary" if algorithm.name == chosen else "secondary",
                width="stretch",
                disabled=not suits,
                on_click=choose,
                args=(algorithm.name,),
                wrap=True,
            )
            st.caption(algorithm.summary if suits else "Predicts ratings, and this data has only clicks. Use BPR.")


def _control(declared: Setting, start: Any, tie: dict[str, Any]) -> Any:
    label, common = declared.label, {"help": declared.help, **tie}
    if declared.choices:
        return st.selectbox(label, list(declared.choices), format_func=declared.choices.__getitem__, **common)
    if declared.form == "flag":
        return st.toggle(label, **common)
    if declared.form == "integer":
        return st.number_input(label, int(declared.low), int(declared.high), **common)
    optional: dict[str, Any] = {"value": None, "placeholder": "any"} if declared.form == "optional number" else {}
    step = 10 ** np.floor(np.log10(abs(start))) / 2 if start else 0.5 if optional else 0.01
    return st.number_input(
        label, float(declared.low), float(declared.high), step=float(step), format="%g", **optional, **common
    )
