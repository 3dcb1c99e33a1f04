"""Is this any good? The answer in a sentence, against the yardsticks on the same split."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from recsys_core.data import Split, Words, listed
from recsys_core.errors import DataError
from recsys_core.evaluation.bootstrap import Interval, error_interval, mean_interval
from recsys_core.evaluation.exam import Assessment
from recsys_core.evaluation.goal import USUAL, Goal, Liked
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.evaluation.trial import Trial
from recsys_core.models import Model

Outcome = Literal["better", "no clear difference", "worse", "too little data"]
FEWEST_USERS = 30
_FEWEST_HITS = 10  # users with a hit, in either list
# Where both are nearly the same formula, a hair's difference in RMSE can be certain and still mean nothing.
_NEGLIGIBLE = 0.002

_LIST_HEADLINES = {
    "better": "Its lists beat {}",
    "no clear difference": "Its lists are not clearly better or worse than {}",
    "worse": "Its lists are worse than {}",
    "too little data": "There is too little data to judge its lists",
}
_RATING_HEADLINES = {
    "better": "It predicts ratings better than simple averages",
    "no clear difference": "It predicts ratings about as well as simple averages",
    "worse": "It predicts ratings worse than simple averages",
    "too little data": "There is too little data to judge its ratings",
}


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    sentence: str
    evidence: str = ""
    against: str = ""  # the yardstick, as a sentence names it
    is_the_yardstick: bool = False


@dataclass(frozen=True)
class Verdict:
    lists: Finding
    ratings: Finding | None = None
    scope: str = ""  # what the test can and cannot show

    @property
    def findings(self) -> list[Finding]:
        return [self.lists] if self.ratings is None else [self.ratings, self.lists]

    @property
    def headline(self) -> str:
        if all(finding.outcome == "too little data" for finding in self.findings):
            return "Too little data to judge"
        lists = _LIST_HEADLINES[self.lists.outcome].format(self.lists.against)
        if self.lists.is_the_yardstick:
            lists = f"This is the best simple list here: {self.lists.against}"
        if self.ratings is None:
            return lists
        joint = "but" if (self.ratings.outcome == "better") != (self.lists.outcome == "better") else "and"
        return f"{_RATING_HEADLINES[self.ratings.outcome]}, {joint} {lists[0].lower()}{lists[1:]}"

    @property
    def sentences(self) -> list[str]:
        return list(filter(None, [*(finding.sentence for finding in self.findings), self.scope]))

    def __str__(self) -> str:
        return " ".join([f"{self.headline}.", *self.sentences])


def verdict(model: Model, split: Split, liked: Liked = USUAL, **goal: Any) -> Verdict:
    """Judge a model that was fitted on `split.train` by the split's test rows."""
    if not isinstance(model, Model) or not isinstance(split, Split):
        raise DataError("A verdict needs a model and the whole split, as in verdict(model, split).")
    if model.train is not split.train and model.train.fingerprint != split.train.fingerprint:
        raise DataError("A fair verdict needs a model that was fitted on this split's training rows.")
    trial = Trial(split, Goal.of(split.train, liked, **goal))
    return judge(trial, trial.test.assess(model), model.algorithm.is_yardstick)


def judge(trial: Trial, result: Assessment, is_simple: bool = False) -> Verdict:
    if trial.split.too_small:
        return Verdict(Finding("too little data", trial.split.describe()))
    return Verdict(_judge_lists(trial, result, is_simple), _judge_ratings(trial, result), _scope(trial))


def _scope(trial: Trial) -> str:
    line = (
        ""
        if trial.goal.liked is None or trial.train.kind == "clicks"
        else f" A like is a rating of {trial.goal.liked:g} or more."
    )
    if trial.looks_forward:
        return f"It was tested on {trial.split.tested_on}, which it had not seen.{line}"
    return f"It was tested on {trial.split.tested_on}. That tests filling in blanks, not the future.{line}"


def outcome_of(gain: Interval) -> Outcome:
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "no clear difference"


def _too_few(count: int, words: Words, what: str) -> Finding:
    sentence = f"A verdict needs {FEWEST_USERS} {words.users} with {what}, and this split has {count}."
    return Finding("too little data", sentence)


def sought(trial: Trial) -> str:
    """What a list is meant to hold, in words that follow "filled with"."""
    words, liking = trial.train.words, trial.goal.liked is not None and trial.train.kind == "ratings"
    act, acted = ("like", "liked") if liking else (words.act, words.acted)
    if not trial.looks_forward:
        return f"{words.items} that the {words.user} really {acted}"
    novelty = (
        ", new to them or not" if trial.goal.repeats else " for the first time" if trial.train.repeat_share else ""
    )
    return f"{words.items} that the {words.user} went on to {act}{novelty}"


def _judge_lists(trial: Trial, result: Assessment, is_simple: bool) -> Finding:
    ours, yardstick, words = result.lists, trial.yardstick("ndcg"), trial.train.words
    theirs = yardstick.result.lists if yardstick else None
    if ours is None or yardstick is None or theirs is None or len(ours.users) < FEWEST_USERS:
        return _too_few(len(ours.users) if ours else 0, words, f"both a history and {words.an_item} left to find")
    rival, gain = yardstick.algorithm.in_a_sentence, mean_interval(ours.per_user("ndcg") - theirs.per_user("ndcg"))
    hit, their_hit = ours.per_user("hit_rate"), theirs.per_user("hit_rate")
    digits = 1 if max(ours.mean("ndcg"), theirs.mean("ndcg")) >= 0.02 else 2
    score, their_score, margin = (
        f"{100 * one:.{digits}f}" for one in (ours.mean("ndcg"), theirs.mean("ndcg"), gain.margin)
    )
    perfect = f"A list scores 100 when it is filled with {sought(trial)}."
    if np.array_equal(ours.lists, theirs.lists) and is_simple:
        sentence = f"Its top-{LIST_LENGTH} lists score {score} out of 100. {perfect}"
        return Finding("no clear difference", sentence, "", rival, is_the_yardstick=True)
    sentence = f"Its top-{LIST_LENGTH} lists score {score} out of 100, against {their_score} for {rival}"
    if np.maximum(hit, their_hit).sum() < _FEWEST_HITS:
        return Finding(
            "too little data", f"{sentence}. So few lists found anything that it could all be luck.", "", rival
        )
    others = [
        one.algorithm.in_a_sentence for one in trial.yardsticks if one is not yardstick and not one.algorithm.rates
    ]
    evidence = (
        f"The score is NDCG@{LIST_LENGTH} times 100, which gives more credit to a find near the top. Resampling the "
        f"{len(ours.users):,} {words.users} puts the difference between {100 * gain.low:+.{digits}f} and "
        f"{100 * gain.high:+.{digits}f} (95%). Its list held at least one find for {hit.mean():.0%} of them, and the "
        f"yardstick's for {their_hit.mean():.0%}."
    )
    if others:
        evidence += f" The yardstick is the strongest simple list: {listed(others)} did no better."
    return Finding(
        outcome_of(gain), f"{sentence}; luck could explain a gap of up to {margin}. {perfect}", evidence, rival
    )


def _judge_ratings(trial: Trial, result: Assessment) -> Finding | None:
    yardstick, words = trial.yardstick("rmse"), trial.train.words
    ours, theirs = result.errors, yardstick.result.errors if yardstick else None
    if ours is None or theirs is None:
        return None
    if (users := len(np.unique(ours.users))) < FEWEST_USERS:
        return _too_few(users, words, "a rating left to predict")
    gain, rmse, their_rmse = error_interval(theirs, less=ours), ours.summary()["rmse"], theirs.summary()["rmse"]
    sentence = (
        f"Its predicted ratings are typically off by {rmse:.3f} (RMSE). "
        f"Simple averages, which know nothing of taste, are off by {their_rmse:.3f}."
    )
    evidence = (
        f"Resampling the {users:,} {words.users} puts the fall in RMSE between {gain.low:+.3f} and "
        f"{gain.high:+.3f} (95%)."
    )
    negligible = abs(gain.estimate) <= _NEGLIGIBLE * their_rmse + 1e-9
    return Finding("no clear difference" if negligible else outcome_of(gain), sentence, evidence, "simple averages")
