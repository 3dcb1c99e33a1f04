import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data import Rules
from recsys_core.explain import baskets
from recsys_core.explain.baskets import Baskets, together
from recsys_core.exports.lists import ListOptions
from recsys_core.exports.shop_tables import together_table
from sample_data.make_orders import COMPANIONS
from tests.shop.sales import BOUGHT, SKU, orders, read

ORDERS_OF = BOUGHT.groupby("sku")["order_id"].agg(set)


@pytest.mark.parametrize("columns", [[], ["customer_id"]], ids=["customers", "no customers"])
def test_the_planted_companions_come_first(columns):
    data = read(BOUGHT.drop(columns=columns))
    assert {name: together(data, SKU[name])["item"][0] for name in COMPANIONS} == {
        name: SKU[companion] for name, companion in COMPANIONS.items()
    }


def test_the_download_has_the_counts_of_pandas_and_agrees_with_the_call(monkeypatch):
    monkeypatch.setattr(baskets, "_BLOCK_CELLS", 1000)
    table, total = together_table(orders(), Baskets.of(orders()), ListOptions(3)), BOUGHT["order_id"].nunique()
    assert table["item_id"].nunique() > 100
    for row in table.itertuples():
        own, other = ORDERS_OF[row.item_id], ORDERS_OF[row.partner_id]
        share = len(own & other) / len(own)
        assert (row.orders, row.share) == (len(own & other), pytest.approx(share, abs=1e-4))
        assert row.lift == pytest.approx(share * total / len(other), abs=0.01)
    assert table.query("item_id == 'S105'")["partner_id"].tolist() == together(orders(), "S105", 3)["item"].tolist()


def test_coincidences_are_not_reported():
    rng = np.random.default_rng(0)
    order, item = np.nonzero(rng.random((6000, 200)) < 0.2 / np.arange(1, 201) ** 0.5)
    lines = pd.DataFrame({"order_id": [*order, 0, 0, 1, 1], "product": [*item, "rare", "odd", "rare", "odd"]})
    data = rc.read(lines.astype(str))
    assert together(data, "rare").empty
    assert len(together_table(data, Baskets.of(data), ListOptions())) <= 4  # of 40,000 pairs


def test_orders_numbered_for_each_customer_stay_apart():
    numbered = BOUGHT.assign(order_id=BOUGHT.groupby("customer_id")["order_id"].rank(method="dense").astype(int))
    data = rc.read(numbered, user="customer_id", item="sku", order="order_id")
    pd.testing.assert_frame_equal(together(data, "S105"), together(orders(), "S105"))


def test_rules_take_a_partner_out_and_the_next_moves_up():
    first, *rest = together(orders(), "S101", 4)["item"]
    assert together(orders(), "S101", 3, exclude=first)["item"].tolist() == rest
    table = together_table(orders(), Baskets.of(orders()), ListOptions(rules=Rules((first,))))
    assert first not in set(table["partner_id"])


def test_what_cannot_be_answered_is_refused_with_the_cause():
    with pytest.raises(rc.DataError, match="no order column"):
        together(rc.load_sample("albums"), "x")
    with pytest.raises(rc.DataError, match="not in the data"):
        together(orders(), "x")
