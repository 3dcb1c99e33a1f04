import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data import Rules
from recsys_core.data.fees import likely_fees
from recsys_core.exports.control import ControlGroup
from recsys_core.exports.lists import ListOptions, audience_list, related_lists, top_lists
from recsys_core.ui.widgets.never import pasted_ids
from sample_data.make_orders import DISCONTINUED
from tests.shop.sales import BOUGHT, LINES, SKU, orders
from tests.test_docs import run_example

RULES = Rules(("POST",), ("dog",), 60)
BARRED = {"POST", *(sku for name, sku in SKU.items() if name in DISCONTINUED or "Dog" in name.split())}
SUITED = [name for name, algorithm in rc.ALGORITHMS.items() if algorithm.accepts("clicks")]


def named(*names, ids=None):
    ids = ids or [f"{1000 + number}" for number in range(len(names))]
    rows = pd.DataFrame({"customer": "a", "sku": ids, "name": names, "price": 2.5})
    return rc.read(rows, user="customer", item="sku", name="name", price="price")


def test_fees_are_suggested_and_goods_with_the_same_words_are_not():
    fees = ["POSTAGE", "Next Day Carriage", "Manual", "Bank Charges", "Shipping (UK)", "Versandkosten", "P&P"]
    goods = ["Carriage Clock", "Postcard", "Manual Grinder", "Zinc Charger", "Coffee", "Start Post", "Delivery Van Toy"]
    data = named(*fees, *goods)
    assert set(data.items.names[likely_fees(data)]) == set(fees)
    assert orders().items.ids[likely_fees(orders())].tolist() == ["POST"]
    assert not len(likely_fees(rc.load_sample("shop")))


def test_an_id_without_the_usual_serial_number_is_suggested_in_any_language():
    data = named(*(f"Tuote {n}" for n in range(200)), "Toimitus", ids=[*(f"T{1000 + n}" for n in range(200)), "TOIM"])
    assert data.items.ids[likely_fees(data)].tolist() == ["TOIM"]


def test_a_word_is_matched_whole_and_also_where_a_script_has_no_spaces():
    data = named("Post (UK)", "Poster", "GIFT-CARD 10", "国内送料", "料理本")
    allowed = Rules(exclude_words=("post", "gift card", "送料")).allowed(data)
    assert data.items.names[allowed].tolist() == ["Poster", "料理本"]


def test_ids_may_be_pasted_in_any_way():
    data = named(*"abcde", ids=["BANK CHARGES", "a,b", "007", "7", "C2"])
    found, unknown = pasted_ids(data, 'BANK CHARGES\r\na,b\n\n"007"; nope\tC2 7 ')
    assert (sorted(found), unknown) == (sorted(data.items.ids), ["nope"])


@pytest.mark.parametrize("name", SUITED)
def test_rules_hold_in_the_downloads_and_lists_stay_full(name):
    model, options = rc.fit(name, orders()), ListOptions(5, repeats=True, rules=RULES)
    lists, related = top_lists(model, options), related_lists(model, options)
    assert set(orders().items.ids[~RULES.allowed(orders())]) == BARRED
    assert not BARRED & {*lists["item_id"], *related["related_id"]}
    assert len(lists) == 5 * len(orders().users)
    assert not lists["supporting_reason"].str.contains("“Postage”|“Dog ").any()
    unruled = related_lists(model, ListOptions(200)).query("related_id not in @BARRED")
    assert related["similarity"].tolist() == unruled.groupby("item_id", sort=False).head(5)["similarity"].tolist()


@pytest.mark.parametrize("name", ["again", "ials", "item_knn"])
def test_what_was_sent_back_in_full_is_no_reason_and_is_not_offered_again(name):
    kept = LINES.groupby(["customer_id", "sku"])["quantity"].sum()
    returned = set(kept.index[kept <= 0])
    lists = top_lists(rc.fit(name, orders()), ListOptions(repeats=True))
    assert len(returned) > 100
    for user, item, reason in lists[["user_id", "item_id", "supporting_reason"]].to_numpy():
        quoted = [SKU[part.split("”")[0]] for part in reason.split("“")[1:]]
        assert not returned & {(user, one) for one in [item, *quoted]}


def test_a_row_for_each_customer_holds_the_same_lists():
    model, options = rc.fit("item_knn", orders()), {"length": 18, "categories": ("Bath",)}
    long, wide = (top_lists(model, ListOptions(**options, row_per_user=one)) for one in (False, True))
    assert wide["user_id"].is_unique and wide["item_18_id"].isna().any()
    assert wide.columns[:4].tolist() == ["user_id", "item_1_id", "item_1_name", "item_1_reason"]
    for rank, rows in long.groupby("rank"):
        cells = wide[["user_id", f"item_{rank}_id", f"item_{rank}_name", f"item_{rank}_reason"]].dropna().to_numpy()
        assert cells.tolist() == rows[["user_id", "item_id", "item_name", "supporting_reason"]].to_numpy().tolist()


def test_the_control_group_is_random_and_keeps_its_members_when_the_file_grows():
    ids = np.arange(20_000).astype(str).astype(object)
    held, other = ControlGroup(0.1).holds(ids), ControlGroup(0.1, seed=1).holds(ids)
    assert (held.mean(), held[other].mean()) == (pytest.approx(0.1, abs=0.01), pytest.approx(0.1, abs=0.03))
    assert np.array_equal(ControlGroup(0.1).holds(ids[::-3]), held[::-3])
    table = top_lists(rc.fit("popularity", orders()), ListOptions(control=ControlGroup(0.1)))
    everybody = orders().users.ids
    assert set(table.query("experiment == 'control'")["user_id"]) == set(everybody[ControlGroup(0.1).holds(everybody)])


def test_an_audience_of_any_length_holds_no_owner():
    model, owners = rc.fit("ials", orders()), set(BOUGHT.query("sku == 'S105'")["customer_id"])
    table = audience_list(model, orders().items.index.get_loc("S105"), 10_000)
    assert set(table["user_id"]) == set(orders().users.ids) - owners
    assert table["score"].is_monotonic_decreasing


def test_the_manuals_example_runs():
    assert run_example("docs/shop.md")["data"] is orders()
