from dataclasses import dataclass

from recsys_core.algorithms.training.knn import Knn


@dataclass(frozen=True, kw_only=True)
class UserKnn(Knn):
    name = "user_knn"
    title = "User neighbours"
    summary = "Finds the people most like you and asks what they thought. Also called user kNN."
    formula = r"\hat r_{ui} = c_{ui} + \frac{\sum_v s_{uv}\,(r_{vi} - c_{vi})}{\sum_v |s_{uv}| + d}"
    by_users = True
