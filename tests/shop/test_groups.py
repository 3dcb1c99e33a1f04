import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data import Rules
from recsys_core.explain.user_groups import find_groups, firmness, groups
from recsys_core.exports.shop_tables import group_table
from sample_data.make_orders import DEPARTMENTS, department_of
from tests.exports.files import ratings_data
from tests.shop.sales import LINES, net_by_pair, orders


@pytest.mark.parametrize("seed", range(3))
def test_the_planted_groups_are_found_and_named(seed):
    table = groups(rc.fit("popularity", orders()), seed)
    assert table["user"].tolist() == orders().users.ids.tolist()
    assert set(table["group"]) == set(DEPARTMENTS)
    assert (table["group"] == table["user"].map(department_of)).mean() > 0.97


def test_sizes_spend_and_typical_items_are_what_pandas_counts():
    found, net = find_groups(orders()), net_by_pair(LINES)
    table = group_table(orders(), found).set_index("user_id")
    assert table["net_spend"].to_dict() == pytest.approx(net.groupby("customer_id").sum().to_dict())
    assert firmness(found) == "The same groups come out under other seeds."
    for group in found:
        inside = (table["group"] == group.name)[net.index.get_level_values(0)].to_numpy()
        size, sku = (table["group"] == group.name).sum(), orders().items.ids[group.items[0]]
        assert (len(group.users), group.spend) == (size, pytest.approx(net[inside].sum()))
        assert group.inside[0] == pytest.approx((net[inside][:, sku] > 0.001).sum() / size)
        assert group.outside[0] == pytest.approx((net[~inside][:, sku] > 0.001).sum() / (len(table) - size))


def test_a_rule_keeps_an_item_from_standing_for_a_group():
    before = find_groups(orders())[0]
    after = find_groups(orders(), Rules(tuple(orders().items.ids[before.items[:2]])))[0]
    assert np.array_equal(before.users, after.users)
    assert after.items[:5].tolist() == before.items[2:7].tolist()


def test_groups_in_noise_are_said_not_to_hold_up():
    user, item = np.nonzero(np.random.default_rng(0).random((600, 100)) < 0.1)
    found = find_groups(rc.read(pd.DataFrame({"user": user, "item": item}), kind="clicks"))
    assert firmness(found).startswith("These groups do not hold up")
    assert len({group.name for group in found}) == len(found)


def test_no_group_of_raters_mixes_the_two_camps():
    table = groups(rc.fit("baseline", ratings_data()))
    assert (table["user"].astype(int) % 2).groupby(table["group"]).nunique().max() == 1


@pytest.mark.parametrize("users", [10, 100], ids=["too few", "all alike"])
def test_data_with_no_groups_is_refused(users):
    rows = pd.DataFrame(
        [(f"u{user}", f"i{item}") for user in range(users) for item in range(8)], columns=["user", "item"]
    )
    with pytest.raises(rc.DataError, match="Groups need"):
        groups(rc.fit("popularity", rc.read(rows)))
