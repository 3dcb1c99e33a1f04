"""Says what went wrong with a run and which change would mend it. Remedies are chosen on the validation rows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np

from recsys_core.errors import DataError, Diverged, OverBudget, TrainingError, WrongAlgorithm
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.search import Tuner
from recsys_core.limits import app_limits
from recsys_core.models import FactorModel, NeighbourModel, rank_items

_CHECK_SECONDS = 8
_FIRST_TREND = 0.7


class Fault(Enum):
    DIVERGED = "Diverged"
    WRONG_ALGORITHM = "The wrong algorithm for this data"
    TOO_LARGE = "Too large for this server"
    REFUSED = "It cannot be trained like this"
    SHRUNK = "The factors shrank to nothing"
    OVERFITTING = "Overfitting"
    STILL_IMPROVING = "Still improving"
    BEHIND_THE_TIMES = "It does not know what sells now"
    SAME_LIST = "Everybody gets the same list"


_FAULT_OF_ERROR = {Diverged: Fault.DIVERGED, WrongAlgorithm: Fault.WRONG_ALGORITHM, OverBudget: Fault.TOO_LARGE}


@dataclass(frozen=True)
class Diagnosis:
    fault: Fault
    message: str
    remedy: dict[str, Any] = field(default_factory=dict)  # settings, or {"algorithm": name} for its defaults
    since_epoch: int | None = None

    @property
    def title(self) -> str:
        return f"{self.fault.value} since epoch {self.since_epoch}" if self.since_epoch else self.fault.value


def diagnose_failure(error: DataError | TrainingError) -> Diagnosis:
    if isinstance(error, DataError):
        return Diagnosis(Fault.REFUSED, str(error))
    return Diagnosis(_FAULT_OF_ERROR.get(type(error), Fault.REFUSED), str(error), error.remedy)


def diagnose(run: Run) -> Diagnosis | None:
    """The first fault found, causes before their symptoms. A healthy run has none."""
    if run.algorithm.is_yardstick:
        return None
    checks = (_wrong_algorithm, _shrunk, _overfitting, _still_improving, _same_list, _behind_the_times)
    found = filter(None, (check(run) for check in checks))
    return next((diagnosis for diagnosis in found if _helps(run, diagnosis)), None)


def _helps(run: Run, diagnosis: Diagnosis) -> bool:
    """A remedy is tried on the validation rows before it is offered, so following the coach cannot go in a circle."""
    if diagnosis.fault is Fault.WRONG_ALGORITHM:  # it leads to a ranking model, and nothing leads back
        return True
    remedy, trial = diagnosis.remedy, run.trial
    name = remedy.get("algorithm")
    mended = trial.goal.configure(name, trial.train) if name else replace(run.algorithm, **remedy)
    try:
        tuner = Tuner(
            trial.rehearsal.rounds, run.algorithm, run.seed, replace(app_limits(), job_seconds=_CHECK_SECONDS)
        )
    except DataError:  # nothing is held out, and only the defaults can be offered
        return diagnosis.fault is Fault.SHRUNK
    tuner.knows(run.rehearsed or run.model)
    before, after = tuner.attempt(run.algorithm), tuner.attempt(mended)
    if before.failure or after.failure:  # too slow to try: offer what cannot be undone by a later remedy
        return diagnosis.fault in (Fault.SHRUNK, Fault.OVERFITTING, Fault.BEHIND_THE_TIMES)
    return bool(MEASURES[tuner.measure].sign * (after.score - before.score) > 0)


def _defaults(run: Run) -> dict[str, Any]:
    return run.trial.goal.configure(run.algorithm.name, run.trial.train).settings


def _behind_the_times(run: Run) -> Diagnosis | None:
    yardstick, train = run.trial.yardstick("ndcg"), run.trial.train
    if "trend" not in run.algorithm.declared_for(train) or run.algorithm.settings["trend"]:
        return None
    if not (yardstick and yardstick.algorithm.needs_dates) or run.verdict.lists.outcome in (
        "better",
        "too little data",
    ):
        return None
    message = f"It weighs old {train.words.rows} like new ones, so it misses what is in demand now. A trend adds that."
    return Diagnosis(Fault.BEHIND_THE_TIMES, message, {"trend": _FIRST_TREND})


def _wrong_algorithm(run: Run) -> Diagnosis | None:
    model, train, asked = run.model, run.trial.train, run.trial.rehearsal.watched[1].to_rank
    if not model.predicts_ratings:
        return None
    reason = ""
    if (share := np.unique(train.value, return_counts=True)[1].max() / len(train)) >= 0.95:
        reason = f"{share:.0%} of the ratings are the same, so there is next to nothing in them to predict."
    elif isinstance(model, NeighbourModel) and len(asked) >= 20:
        scores = model.score_pairs(asked.user, asked.item)
        unmoved = np.isclose(scores, model.centring.biases.pairs(asked.user, asked.item), rtol=0, atol=1e-9).mean()
        if unmoved >= 0.8:
            reason = f"The data is so sparse that {unmoved:.0%} of predictions found no neighbour to ask."
    message = f"{reason} BPR learns from which {run.words.items} people chose, whatever they rated them."
    return Diagnosis(Fault.WRONG_ALGORITHM, message, {"algorithm": "bpr"}) if reason else None


def _shrunk(run: Run) -> Diagnosis | None:
    model, penalty = run.model, getattr(run.algorithm, "regularization", 0)
    if not isinstance(model, FactorModel) or not penalty:
        return None
    train = run.trial.train
    rows = np.random.default_rng(0).integers(len(train), size=2000)
    tastes = np.einsum("ij,ij->i", model.w[train.user[rows]], model.h[train.item[rows]]) * model.unit
    size = np.sqrt(np.square(tastes).mean()) / (train.value.std() if model.predicts_ratings else 1)
    default = _defaults(run)["regularization"]
    if size > 0.002 or penalty <= default:
        return None
    message = (
        f"A regularization of {penalty:g} pulls the factors towards zero harder than the data pulls them out, "
        "so nothing personal is left."
    )
    return Diagnosis(Fault.SHRUNK, message, {"regularization": default})


def _progress(run: Run) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Epochs with training and validation quality, higher being better, as AUC or as the logarithm of RMSE."""
    if len(run.curve) < 3 or len(run.trial.rehearsal.watched[1].to_rank) < 100:
        return None
    epochs, *sides = zip(*run.curve, strict=True)
    if run.model.predicts_ratings:
        training, validation = (-np.log([max(gauges.rmse, 1e-9) for gauges in side]) for side in sides)
    else:
        training, validation = (np.array([gauges.auc for gauges in side]) for side in sides)
    return np.array(epochs), training, validation


def _overfitting(run: Run) -> Diagnosis | None:
    if (progress := _progress(run)) is None:
        return None
    epochs, training, validation = progress
    best = int(np.argmax(validation))
    # AUC can slip while the top of the lists, which is what people see, still gains.
    lists_gained = not run.model.predicts_ratings and run.curve[-1].validation.ndcg > run.curve[best].validation.ndcg
    if validation[best] - validation[-1] < 0.015 or training[-1] <= training[best] or lists_gained:
        return None
    message = (
        "It kept getting better on the rows it trains on, but worse on held-out ones: it is memorising. "
        "Stop earlier, or raise the regularization."
    )
    return Diagnosis(Fault.OVERFITTING, message, {"epochs": int(epochs[best])}, int(epochs[best]))


def _still_improving(run: Run) -> Diagnosis | None:
    if (progress := _progress(run)) is None:
        return None
    epochs, _, validation = progress
    late_gain = validation[-1] - np.interp(0.8 * epochs[-1], epochs, validation)
    defaults, settings = _defaults(run), run.algorithm.settings
    more = min(max(3 * int(epochs[-1]), defaults["epochs"]), int(run.algorithm.declared()["epochs"].high))
    # At the default length and pace, a curve that still creeps is noise or not worth the wait.
    cut_short = any(settings[name] < defaults[name] for name in ("epochs", "learning_rate") if name in settings)
    if late_gain < (0.003 if cut_short else 0.015) or more == epochs[-1]:
        return None
    message = "The held-out curve was still getting better when training ended. More epochs should help."
    return Diagnosis(Fault.STILL_IMPROVING, message, {"epochs": more})


def _same_list(run: Run) -> Diagnosis | None:
    train = run.trial.train
    users = np.flatnonzero(train.user_counts)
    if len(users) < 20 or np.count_nonzero(train.item_counts) < 3 * LIST_LENGTH:
        return None
    # Known items are let in, or the lists would differ merely by what each user has already.
    lists = rank_items(run.model, users[:: -(-len(users) // 60)], LIST_LENGTH, repeats=True).items
    common = np.sort(np.unique(lists, return_counts=True)[1])[-LIST_LENGTH:].sum() / lists.size
    if common < 0.95:
        return None
    changed = {name: value for name, value in _defaults(run).items() if value != getattr(run.algorithm, name)}
    message = f"The same {LIST_LENGTH} {run.words.items} fill {common:.0%} of all lists: nothing personal was learnt."
    other = "item_knn" if run.algorithm.name == "ials" else "ials"
    return Diagnosis(Fault.SAME_LIST, message, changed or {"algorithm": other})
