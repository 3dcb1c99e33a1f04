from dataclasses import dataclass
from typing import Any

import numpy as np

from recsys_core.algorithms.popularity import Popularity
from recsys_core.algorithms.settings import setting
from recsys_core.data import Dataset
from recsys_core.models import recent_users


@dataclass(frozen=True, kw_only=True)
class Recent(Popularity):
    """score = the number of users who had the item in the last days"""

    name = "recent"
    title = "Recent bestsellers"
    summary = "A yardstick for lists: everybody gets the items that the most people chose lately."
    formula = r"x_{ui} = n_i^{\text{recent}}"
    needs_dates = True
    chosen_on_validation = ("days",)

    days: int = setting(
        30, "Days", "How far back to count. Left alone, the window that did best on the validation rows.", 1, 3650,
        search=(1, 3, 7, 14, 30, 90, 365), follows_data=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        return {"days": data.timeline.period} if data.timeline else {}

    @property
    def in_a_sentence(self) -> str:
        return "the last day's bestsellers" if self.days == 1 else f"the last {self.days} days' bestsellers"

    def item_scores(self, choices: Dataset) -> np.ndarray:
        return recent_users(choices, self.days)
