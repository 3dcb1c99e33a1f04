"""Whether a verdict holds from one period to the next."""

from typing import NamedTuple

import numpy as np

from recsys_core.algorithms import trained
from recsys_core.data import Split
from recsys_core.errors import DataError, PastDeadline, TrainingError
from recsys_core.evaluation.exam import Assessment
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.search import deciding_measure
from recsys_core.evaluation.trial import Trial
from recsys_core.evaluation.verdicts import Outcome, judge

PERIODS = 3


class Period(NamedTuple):
    start: str
    score: float
    yardstick: str
    yardstick_score: float
    outcome: Outcome
    users: int  # who acted in it
    new_users: int  # of those, for the first time


def by_period(run: Run) -> list[Period]:
    """The run's settings, trained anew before each of the last periods. The earliest comes first."""
    periods = [_period(run, run.trial, run.result)]
    for split in filter(None, map(run.trial.split.earlier, range(1, PERIODS))):
        trial = Trial(split, run.trial.goal)
        try:
            periods.append(_period(run, trial, trial.test.assess(trained(run.algorithm, trial.train, run.seed))))
        except PastDeadline:
            raise
        except (DataError, TrainingError):  # the data does not reach back so far
            break
    return periods[::-1]


def _period(run: Run, trial: Trial, result: Assessment) -> Period:
    measure, verdict = deciding_measure(run.algorithm, trial.train), judge(trial, result, run.is_yardstick)
    yardstick, finding = trial.yardstick(measure), verdict.findings[0]
    rival = (yardstick.title, yardstick.result.value(measure)) if yardstick else ("", np.nan)
    return Period(str(trial.split.plan.start), result.value(measure), *rival, finding.outcome, *newcomers(trial.split))


def newcomers(split: Split) -> tuple[int, int]:
    """How many users act in the test rows, and how many of them training never met."""
    acting = split.test.user_counts > 0
    return int(acting.sum()), int((acting & (split.train.user_counts == 0)).sum())
