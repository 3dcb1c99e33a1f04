"""What is bought together, and who is in which group, as tables."""

import numpy as np
import pandas as pd

from recsys_core.data import Dataset, net_spend
from recsys_core.errors import DataError
from recsys_core.explain import Baskets, Group, group_members
from recsys_core.exports.lists import ListOptions, described


def together_table(data: Dataset, baskets: Baskets, options: ListOptions) -> pd.DataFrame:
    found = baskets.partners(np.arange(len(data.items)), options.length, options.allowed(data))
    table = described(data.items, found.item, "item", categories=False) | {"rank": found.rank}
    table |= described(data.items, found.partner, "partner")
    return pd.DataFrame(table | {"orders": found.orders, "share": found.share.round(4), "lift": found.lift.round(2)})


def group_table(data: Dataset, groups: list[Group]) -> pd.DataFrame:
    if not groups:
        raise DataError(f"These {data.words.users} are too much alike to be sorted into groups.")
    user, number = group_members(groups)
    table = described(data.users, user, "user") | {
        "group": pd.Categorical.from_codes(number, [group.name for group in groups]),
        "group_holds_up": np.array(["yes" if group.holds else "no" for group in groups])[number],
        "distinct_items": data.user_counts[user],
    }
    if (spend := net_spend(data)) is not None:
        table["net_spend"] = np.bincount(data.user, spend, len(data.users))[user].round(2)
    return pd.DataFrame(table)
