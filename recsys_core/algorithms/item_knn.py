from dataclasses import dataclass

from recsys_core.algorithms.training.knn import Knn


@dataclass(frozen=True, kw_only=True)
class ItemKnn(Knn):
    name = "item_knn"
    title = "Item neighbours"
    summary = "Suggests items that go with the ones you already chose. Also called item kNN."
    formula = r"\hat r_{ui} = c_{ui} + \frac{\sum_j s_{ij}\,(r_{uj} - c_{uj})}{\sum_j |s_{ij}| + d}"
    by_users = False
