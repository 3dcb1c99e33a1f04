"""Measures, the verdict, tuning and diagnosis."""

from recsys_core.evaluation.bootstrap import Interval, error_interval
from recsys_core.evaluation.choosing import (
    AUTO,
    AUTO_SUMMARY,
    AUTO_TITLE,
    Choice,
    choosing_cost,
    favourite,
    is_open,
    yardstick_names,
)
from recsys_core.evaluation.coach import Diagnosis, Fault, diagnose, diagnose_failure
from recsys_core.evaluation.comparison import (
    MODEL,
    beside_yardsticks,
    by_activity,
    declared_text,
    differing_settings,
    leaderboard,
    winner_sentence,
    with_interval,
)
from recsys_core.evaluation.cross_validation import USUAL_FOLDS, cross_validate, cross_validated
from recsys_core.evaluation.evaluating import evaluate
from recsys_core.evaluation.exam import LONGEST_LIST
from recsys_core.evaluation.fitting import fit
from recsys_core.evaluation.goal import MANY_REPEATS, Goal
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES, Subject
from recsys_core.evaluation.metrics import ListQuality, RatingErrors, list_quality
from recsys_core.evaluation.pair_files import prediction_table, predictions_for, read_pairs
from recsys_core.evaluation.periods import PERIODS, Period, by_period, newcomers
from recsys_core.evaluation.recipe import Recipe, declared_settings, from_format_1
from recsys_core.evaluation.rehearsal import WATCHED_CHOICES, WATCHED_RATINGS
from recsys_core.evaluation.run import CurvePoint, Run, Training, training_cost
from recsys_core.evaluation.search import Candidate, Tuner, combinations, deciding_measure, search_space
from recsys_core.evaluation.submissions import Submission, largest_differences
from recsys_core.evaluation.trial import Trial
from recsys_core.evaluation.tuning import DEFAULT_SECONDS, Judge, Tuning, TuningPlan, tune, typed_values
from recsys_core.evaluation.verdicts import Verdict, sought, verdict
from recsys_core.evaluation.worth import NOT_EXTRA_SALES, worth_of

__all__ = [
    "AUTO",
    "AUTO_SUMMARY",
    "AUTO_TITLE",
    "DEFAULT_SECONDS",
    "LIST_LENGTH",
    "LONGEST_LIST",
    "MANY_REPEATS",
    "MEASURES",
    "MODEL",
    "NOT_EXTRA_SALES",
    "PERIODS",
    "USUAL_FOLDS",
    "WATCHED_CHOICES",
    "WATCHED_RATINGS",
    "Candidate",
    "Choice",
    "CurvePoint",
    "Diagnosis",
    "Fault",
    "Goal",
    "Interval",
    "Judge",
    "ListQuality",
    "Period",
    "RatingErrors",
    "Recipe",
    "Run",
    "Subject",
    "Submission",
    "Training",
    "Trial",
    "Tuner",
    "Tuning",
    "TuningPlan",
    "Verdict",
    "beside_yardsticks",
    "by_activity",
    "by_period",
    "choosing_cost",
    "combinations",
    "cross_validate",
    "cross_validated",
    "deciding_measure",
    "declared_settings",
    "declared_text",
    "diagnose",
    "diagnose_failure",
    "differing_settings",
    "error_interval",
    "evaluate",
    "favourite",
    "fit",
    "from_format_1",
    "is_open",
    "largest_differences",
    "leaderboard",
    "list_quality",
    "newcomers",
    "prediction_table",
    "predictions_for",
    "read_pairs",
    "search_space",
    "sought",
    "training_cost",
    "tune",
    "typed_values",
    "verdict",
    "winner_sentence",
    "with_interval",
    "worth_of",
    "yardstick_names",
]
