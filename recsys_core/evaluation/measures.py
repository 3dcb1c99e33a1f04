"""The name and definition of each measure."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    definition: str
    lower_is_better: bool = False
    is_share: bool = False  # shown as a percentage

    def show(self, value: float) -> str:
        return "–" if value != value else f"{value:.1%}" if self.is_share else f"{value:.3f}"


LIST_LENGTH = 10

MEASURES = {
    "hit_rate": Measure("Hit rate", "The share of users with at least one hidden item in their list.", is_share=True),
    "ndcg": Measure(
        "NDCG",
        "Credit for hidden items in the list, 1 / log₂(place + 1) each, divided by the most that the user "
        "could have got. 1 is a perfect list.",
    ),
    "auc": Measure(
        "AUC",
        "The chance that a user's hidden item scores above an item that they never chose. A tie counts half, "
        "so guessing gets 0.5.",
    ),
    "precision": Measure("Precision", "The share of the list that is hidden items.", is_share=True),
    "recall": Measure("Recall", "The share of a user's hidden items that made the list.", is_share=True),
    "map": Measure(
        "MAP",
        "Mean average precision: the precision at each place that holds a hidden item, summed and divided by "
        "the most hits that the list could hold.",
    ),
    "coverage": Measure("Coverage", "The share of the catalogue that is in somebody's list.", is_share=True),
    "bestseller_overlap": Measure(
        "Bestseller overlap",
        "The share of a user's list that bestsellers would have shown them too.",
        is_share=True,
    ),
    "rmse": Measure("RMSE", "The root of the mean squared error of predicted ratings. Large misses weigh most.", True),
    "mae": Measure("MAE", "How far a predicted rating is from the real one, on average.", True),
}
