"""Measures, the verdict, tuning and diagnosis."""

from recsys_core.evaluation.bootstrap import Interval, rmse_interval
from recsys_core.evaluation.coach import Diagnosis, Fault, diagnose, diagnose_failure
from recsys_core.evaluation.comparison import (
    BASELINE,
    BESTSELLERS,
    MODEL,
    beside_yardsticks,
    by_activity,
    declared_text,
    differing_settings,
    leaderboard,
    with_interval,
    yardsticks,
)
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES
from recsys_core.evaluation.metrics import ListQuality, RatingErrors, evaluate, list_quality
from recsys_core.evaluation.recipe import Recipe
from recsys_core.evaluation.run import CurvePoint, Run, Training
from recsys_core.evaluation.search import DEFAULT_SECONDS, Candidate, Tuner, Tuning, combinations, search_space, tune
from recsys_core.evaluation.trial import LONGEST_LIST, WATCHED_RATINGS, Trial
from recsys_core.evaluation.verdicts import Verdict, verdict

__all__ = [
    "BASELINE",
    "BESTSELLERS",
    "DEFAULT_SECONDS",
    "LIST_LENGTH",
    "LONGEST_LIST",
    "MEASURES",
    "MODEL",
    "WATCHED_RATINGS",
    "Candidate",
    "CurvePoint",
    "Diagnosis",
    "Fault",
    "Interval",
    "ListQuality",
    "RatingErrors",
    "Recipe",
    "Run",
    "Training",
    "Trial",
    "Tuner",
    "Tuning",
    "Verdict",
    "beside_yardsticks",
    "by_activity",
    "combinations",
    "declared_text",
    "diagnose",
    "diagnose_failure",
    "differing_settings",
    "evaluate",
    "leaderboard",
    "list_quality",
    "rmse_interval",
    "search_space",
    "tune",
    "verdict",
    "with_interval",
    "yardsticks",
]
