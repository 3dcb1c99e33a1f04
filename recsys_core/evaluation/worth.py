"""How much of the tested spend fell on the listed items. That is spend covered, and never extra sales."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from recsys_core.data import Dataset, Words, money, net_spend
from recsys_core.evaluation.bootstrap import Interval, mean_interval
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.evaluation.metrics import ListQuality
from recsys_core.evaluation.run import Run
from recsys_core.evaluation.verdicts import Outcome, outcome_of

_UNCAPPED_USERS = 0.99  # the share of users whose largest purchase is counted in full

NOT_EXTRA_SALES = (
    "This is spend covered, not extra sales: they bought these things without seeing any list. "
    "Only an experiment shows what a list adds, so the lists download can mark a control group."
)


@dataclass(frozen=True)
class Worth:
    """Sums over the tested users, net of returns, with no purchase counted above `ceiling`."""

    covered: Interval
    yardstick_covered: Interval
    gain: Interval
    within_reach: float  # their spend on all that a list could have held
    ceiling: float
    capped: int  # how many purchases lie above the ceiling
    in_full: tuple[float, float]  # `covered` and `yardstick_covered` with no ceiling
    users: int
    yardstick: str  # as a sentence names it
    is_the_yardstick: bool
    tested_on: str
    words: Words

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.gain)

    @property
    def sentence(self) -> str:
        words, covered = self.words, self.covered.estimate
        found = (
            f"In {self.tested_on}, {self.users:,} {words.users} spent {money(covered)} on {words.items} that were in "
            f"their top {LIST_LENGTH}"
        )
        if self.is_the_yardstick:
            return f"{found}."
        comparison = {"better": "clearly more than", "worse": "clearly less than"}.get(
            self.outcome, "not clearly more or less than"
        )
        return f"{found}: {comparison} the {money(self.yardstick_covered.estimate)} for {self.yardstick}."

    @property
    def method(self) -> str:
        words, (ours, theirs) = self.words, self.in_full
        text = (
            f"Amounts are in the file's currency, net of returns. These {words.users} spent "
            f"{money(self.within_reach)} on all the {words.items} that a list could have held. "
            f"The ranges (95%) come from resampling the {words.users}."
        )
        if self.capped:
            text += (
                f" So that no huge order decides it, what one {words.user} spent on one {words.item} counts up to "
                f"{money(self.ceiling)}, which trims {self.capped:,} of those sums. Untrimmed, the lists cover "
                f"{money(ours)} and the yardstick {money(theirs)}."
            )
        return text


def worth_of(run: Run) -> Worth | None:
    """None without money, or where the lists could not be judged."""
    trial, ours = run.trial, run.result.lists
    if ours is None or run.verdict.lists.outcome == "too little data":
        return None
    rows, yardstick = trial.test.to_rank, trial.yardstick("ndcg")
    spend = net_spend(rows)
    if spend is None or not spend.any() or yardstick is None or (theirs := yardstick.result.lists) is None:
        return None
    largest = np.maximum.reduceat(spend, rows.user_starts[ours.users])
    ceiling = float(np.quantile(largest[largest > 0], _UNCAPPED_USERS, method="lower"))
    listed, their_listed = _listed_spend(ours, rows, spend), _listed_spend(theirs, rows, spend)
    covered, their_covered = (np.minimum(one, ceiling).sum(1) for one in (listed, their_listed))
    return Worth(
        covered=_sum_interval(covered),
        yardstick_covered=_sum_interval(their_covered),
        gain=_sum_interval(covered - their_covered),
        within_reach=float(np.minimum(spend, ceiling).sum()),
        ceiling=ceiling,
        capped=int((spend > ceiling).sum()),
        in_full=(float(listed.sum()), float(their_listed.sum())),
        users=len(ours.users),
        yardstick=yardstick.algorithm.in_a_sentence,
        is_the_yardstick=run.verdict.lists.is_the_yardstick,
        tested_on=trial.split.tested_on if trial.looks_forward else f"the {run.words.rows} kept for the test",
        words=run.words,
    )


def _listed_spend(lists: ListQuality, rows: Dataset, spend: np.ndarray) -> np.ndarray:
    """Users × places."""
    return np.append(spend, 0)[rows.row_of(lists.users[:, None], lists.lists[:, :LIST_LENGTH])]


def _sum_interval(per_user: np.ndarray) -> Interval:
    return Interval(*(len(per_user) * bound for bound in mean_interval(per_user)))
