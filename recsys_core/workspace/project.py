"""One data set as one visitor works on it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from recsys_core.data import SAMPLES, Dataset, Words, load_sample
from recsys_core.evaluation import Diagnosis, Recipe, Run, Submission, Trial, Tuning
from recsys_core.server import footprint, sample_runs
from recsys_core.workspace.arrivals import Outcome

_RUN_BYTES_PER_ROW = 50


@dataclass(eq=False)
class Project:
    key: str  # a sample's key, or an upload's fingerprint
    title: str  # an upload's is its file name, which is the visitor's text
    data: Dataset
    sample: str | None = None
    # Workers replace `runs` rather than change it, so that a page can read it at any time.
    runs: dict[str, Run] = field(default_factory=dict)
    selected: str | None = None
    failure: tuple[Recipe, Diagnosis] | None = None  # of the last training
    draft: Recipe | None = None  # what the Train page starts from
    draft_version: int = 0
    first_run_tried: bool = False
    tuning: Tuning | None = None  # what the last tuning found
    # Why an experiment's doomed run failed, by experiment and seed.
    refusals: dict[str, str] = field(default_factory=dict)
    submissions: dict[str, Submission] = field(default_factory=dict)  # the visitor's own predictions, by name
    outcome: Outcome | None = None  # an upload's file, and how it was read
    _trial: Trial | None = None

    @classmethod
    def of_sample(cls, key: str) -> Project:
        return cls(key, SAMPLES[key].title, load_sample(key), key)

    @property
    def words(self) -> Words:
        return self.data.words

    @property
    def run(self) -> Run | None:
        return self.runs.get(self.selected or "")

    @property
    def recipe(self) -> Recipe:
        """The selected run's, or else the one to begin with."""
        return Recipe.of(run) if (run := self.run) else Recipe.first(self.data)

    @property
    def recipes(self) -> dict[str, Recipe]:
        """Of all the runs, the selected one first."""
        runs = sorted(self.runs.items(), key=lambda named: named[0] != self.selected)
        return {name: Recipe.of(run) for name, run in runs}

    def shares_file_with(self, other: Project) -> bool:
        """True of two readings of one upload."""
        if other is self or not (self.outcome and other.outcome):
            return False
        return self.outcome.request.file.digest == other.outcome.request.file.digest

    def trial_for(self, recipe: Recipe) -> Trial:
        """Runs on equal splits use one object, to save memory."""
        if self.sample:
            self._trial = sample_runs.sample_trial(self.sample, recipe)
            return self._trial
        for trial in (self._trial, *(run.trial for run in self.runs.values())):
            if trial and trial.ground == recipe.ground:
                return trial
        self._trial = recipe.new_trial(self.data)
        return self._trial

    def name_of(self, recipe: Recipe) -> str | None:
        return next((name for name, run in self.runs.items() if Recipe.of(run) == recipe), None)

    def keep(self, run: Run, name: str = "", select: bool = True) -> None:
        """A run that is already here is not kept twice; given a name, it takes it."""
        twin = self.name_of(Recipe.of(run))
        if name or not twin:
            others = {taken: other for taken, other in self.runs.items() if taken != twin}
            name = free_name(name[:60] or run.algorithm.title, others)
            self.runs = {**others, name: run}
        if select or not self.run:
            self.selected = name or twin

    def select(self, name: str) -> None:
        if run := self.runs.get(name):
            self.selected, self.failure = name, None
            self.set_draft(Recipe.of(run))

    def set_draft(self, recipe: Recipe) -> None:
        self.draft, self.draft_version = recipe, self.draft_version + 1

    def drop(self, name: str) -> Recipe:
        recipe = Recipe.of(self.runs[name])
        self.runs, self._trial = {other: run for other, run in self.runs.items() if other != name}, None
        if self.selected == name:
            self.selected, self.first_run_tried = next(reversed(self.runs), None), False
        return recipe


def bytes_needed(data: Dataset, outcome: Outcome | None, run: Run | None = None) -> int:
    """For an upload with one run. Until that is trained, it is reckoned at what one usually takes."""
    return footprint([data, outcome, run]) + (0 if run else _RUN_BYTES_PER_ROW * len(data))


def free_name(stem: str, taken: Collection[str], numbered: str = "{} {}") -> str:
    names = (numbered.format(stem, number) if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def mended(recipe: Recipe, remedy: dict[str, Any]) -> Recipe:
    if "algorithm" in remedy:
        return replace(recipe, algorithm=remedy["algorithm"], settings={})
    return replace(recipe, settings=recipe.settings | remedy)
