"""Is this any good? The answer in a sentence, against the yardsticks on the same split."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from recsys_core.data import Split, Words
from recsys_core.errors import DataError
from recsys_core.evaluation.bootstrap import Interval, mean_interval, rmse_interval
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.evaluation.trial import Assessment, Trial
from recsys_core.models import Model

Outcome = Literal["better", "no clear difference", "worse", "too little data"]
FEWEST_USERS = 30
_FEWEST_HITS = 10  # users with a hit, in either list

_LIST_HEADLINES = {
    "better": "Its lists beat bestsellers",
    "no clear difference": "Its lists are not clearly better or worse than bestsellers",
    "worse": "Its lists are worse than bestsellers",
    "too little data": "There is too little data to judge its lists",
}
_RATING_HEADLINES = {
    "better": "It predicts ratings better than the baseline",
    "no clear difference": "It predicts ratings about as well as the baseline",
    "worse": "It predicts ratings worse than the baseline",
    "too little data": "There is too little data to judge its ratings",
}


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    sentence: str
    evidence: str = ""


@dataclass(frozen=True)
class Verdict:
    lists: Finding
    ratings: Finding | None = None

    @property
    def findings(self) -> list[Finding]:
        return [self.lists] if self.ratings is None else [self.ratings, self.lists]

    @property
    def headline(self) -> str:
        if all(finding.outcome == "too little data" for finding in self.findings):
            return "Too little data to judge"
        lists = _LIST_HEADLINES[self.lists.outcome]
        if self.ratings is None:
            return lists
        joint = "but" if (self.ratings.outcome == "better") != (self.lists.outcome == "better") else "and"
        return f"{_RATING_HEADLINES[self.ratings.outcome]}, {joint} {lists[0].lower()}{lists[1:]}"

    def __str__(self) -> str:
        return " ".join([f"{self.headline}.", *(finding.sentence for finding in self.findings)])


def verdict(model: Model, split: Split, liked: float | None = None) -> Verdict:
    """Judge a model that was fitted on `split.train` by the split's test rows."""
    if model.train is not split.train:
        raise DataError("A fair verdict needs a model that was fitted on this split's training rows.")
    trial = Trial(split, liked)
    return judge(trial, trial.test.assess(model))


def judge(trial: Trial, result: Assessment) -> Verdict:
    words = trial.train.words
    if trial.split.too_small:
        return Verdict(Finding("too little data", trial.split.describe()))
    return Verdict(_judge_lists(trial, result, words), _judge_ratings(trial, result, words))


def _outcome(gain: Interval) -> Outcome:
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "no clear difference"


def _too_few(count: int, words: Words, what: str) -> Finding:
    sentence = f"A verdict needs {FEWEST_USERS} {words.users} with {what}, and this split has {count}."
    return Finding("too little data", sentence)


def _judge_lists(trial: Trial, result: Assessment, words: Words) -> Finding:
    ours, theirs = result.lists, trial.bestsellers.lists
    if ours is None or theirs is None or len(ours.users) < FEWEST_USERS:
        return _too_few(len(ours.users) if ours else 0, words, f"both a history and a hidden {words.item}")
    hit, their_hit = ours.per_user("hit_rate"), theirs.per_user("hit_rate")
    verb = "like" if trial.liked is not None else "rate" if trial.train.kind == "ratings" else "choose"
    hidden = f"something they went on to {verb}"
    if trial.split.plan.method == "random":
        hidden = f"something they really did {verb}, hidden from the model,"
    out_of = 100 if max(hit.mean(), their_hit.mean()) >= 0.05 else 1000
    sentence = (
        f"For {hit.mean() * out_of:.0f} in {out_of:,} {words.users}, {hidden} was in their top {LIST_LENGTH}. "
        f"Bestsellers managed {their_hit.mean() * out_of:.0f}."
    )
    if np.maximum(hit, their_hit).sum() < _FEWEST_HITS:
        return Finding("too little data", f"{sentence} So few hits could all be luck.")
    gain = mean_interval(ours.per_user("ndcg") - theirs.per_user("ndcg"))
    outcome = _outcome(gain)
    evidence = (
        f"NDCG@{LIST_LENGTH}, which also counts how many hits there are and how high, is {ours.mean('ndcg'):.3f} "
        f"against {theirs.mean('ndcg'):.3f}. Resampling the {len(ours.users):,} {words.users} puts the difference "
        f"between {gain.low:+.3f} and {gain.high:+.3f} (95%)."
    )
    if gain.estimate * (hit.mean() - their_hit.mean()) < 0 and outcome != "no clear difference":
        return Finding("no clear difference", sentence, f"{evidence} The hit rate points the other way.")
    return Finding(outcome, sentence, evidence)


def _judge_ratings(trial: Trial, result: Assessment, words: Words) -> Finding | None:
    ours, theirs = result.errors, trial.baseline.errors if trial.baseline else None
    if ours is None or theirs is None:
        return None
    if (users := len(np.unique(ours.users))) < FEWEST_USERS:
        return _too_few(users, words, "a hidden rating")
    gain, rmse, their_rmse = rmse_interval(theirs, less=ours), ours.summary()["rmse"], theirs.summary()["rmse"]
    sentence = (
        f"Its predictions of hidden ratings are typically off by {rmse:.3f} (RMSE). "
        f"The baseline, which knows nothing of taste, is off by {their_rmse:.3f}."
    )
    evidence = (
        f"Resampling the {users:,} {words.users} puts the fall in RMSE between {gain.low:+.3f} and "
        f"{gain.high:+.3f} (95%)."
    )
    # Where both are nearly the same formula, a hair's difference can be certain and still mean nothing.
    negligible = abs(gain.estimate) <= 0.002 * their_rmse + 1e-9
    return Finding("no clear difference" if negligible else _outcome(gain), sentence, evidence)
