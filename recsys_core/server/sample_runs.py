"""What visitors share: the splits and runs of the bundled samples. Nothing from an upload comes here."""

import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary

from recsys_core.algorithms import Algorithm
from recsys_core.data import load_sample
from recsys_core.evaluation import Recipe, Run, Training, Trial
from recsys_core.limits import app_limits

# Weak, so that they last exactly as long as some visitor keeps them.
_trials: WeakValueDictionary[Hashable, Trial] = WeakValueDictionary()
_runs: WeakValueDictionary[Hashable, Run] = WeakValueDictionary()
_first_runs: dict[str, Run] = {}
_trial_lock, _first_run_lock = threading.Lock(), threading.Lock()


def sample_trial(sample: str, recipe: Recipe) -> Trial:
    key = sample, recipe.ground
    with _trial_lock:
        return _trials.get(key) or _trials.setdefault(key, recipe.new_trial(load_sample(sample)))


def known_run(trial: Trial, algorithm: Algorithm, seed: int) -> Run | None:
    return _runs.get((id(trial), algorithm, seed))


def offer_run(run: Run) -> None:
    """For runs on a `sample_trial` only. A run keeps its trial alive, so the trial's id is not reused."""
    _runs[id(run.trial), run.algorithm, run.seed] = run


def has_first_run(sample: str) -> bool:
    return sample in _first_runs


def first_runs() -> list[Run]:
    return list(_first_runs.values())


def first_run(sample: str) -> Run:
    """Trained once for the life of the process, so that no page of a sample is ever empty."""
    if sample not in _first_runs:
        with _first_run_lock:
            if sample not in _first_runs:
                _first_runs[sample] = _train_first(sample)
    return _first_runs[sample]


def _train_first(sample: str) -> Run:
    recipe = Recipe.first(load_sample(sample))
    trial = sample_trial(sample, recipe)
    run = Training(trial, trial.settled(recipe.algorithm, {}, recipe.seed, app_limits()), recipe.seed).complete()
    offer_run(run)
    return run


def is_first_run(run: Run) -> bool:
    """Whether it is the run that any page trains unasked."""
    return run.choice is not None and not run.seed and run.trial.ground == Recipe.first(run.trial.split.data).ground
