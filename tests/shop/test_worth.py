import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data import gap_as_shown, money
from recsys_core.data.spending import net_spend
from recsys_core.evaluation.worth import worth_of
from tests.shop.sales import LINES, TEST_FROM, net_by_pair, orders, read, run_on


def covered_by_pandas(lines, model, ceiling=None, **goal):
    spend = net_by_pair(lines[lines["order_date"] >= TEST_FROM]).clip(upper=ceiling)
    lists = model.recommend(lines.loc[lines["order_date"] < TEST_FROM, "customer_id"].unique(), **goal)
    return spend.reindex(pd.MultiIndex.from_frame(lists[["user", "item"]])).sum()


@pytest.mark.parametrize("goal", [{}, {"repeats": True, "exclude": ["POST", "S101"]}])
def test_the_spend_covered_is_what_pandas_counts(goal):
    run = run_on(orders(), **goal)
    worth, rival = worth_of(run), run.trial.yardstick("ndcg").algorithm
    simple = rc.fit(rival.name, run.trial.train, **rival.settings)
    assert worth.in_full == pytest.approx([covered_by_pandas(LINES, one, **goal) for one in (run.model, simple)])
    assert worth.covered.estimate == pytest.approx(covered_by_pandas(LINES, run.model, worth.ceiling, **goal))
    assert worth.gain.estimate == pytest.approx(worth.covered.estimate - worth.yardstick_covered.estimate)
    assert worth.covered.low < worth.covered.estimate < worth.covered.high < worth.within_reach


@pytest.mark.parametrize("sent_back", [False, True])
def test_one_huge_order_does_not_decide_it(sent_back):
    run = run_on(orders())
    before, simple = worth_of(run), run.trial.yardstick("ndcg").result.lists
    row = np.argmin(
        [len(np.intersect1d(a[:10], b[:10])) for a, b in zip(simple.lists, run.result.lists.lists, strict=True)]
    )
    customer, skus = orders().users.ids[simple.users[row]], orders().items.ids[simple.lists[row, :10]]
    huge = pd.DataFrame({"order_id": 1, "order_date": "2025-12-20", "customer_id": customer, "sku": skus})
    lines = [huge.assign(quantity=pieces, unit_price=1.04) for pieces in ([74_215, -74_215] if sent_back else [74_215])]
    after = worth_of(run_on(read(pd.concat([LINES, *lines]))))
    assert before.outcome == after.outcome == "better"
    assert after.gain.estimate == pytest.approx(before.gain.estimate, rel=0.001 if sent_back else 0.15)
    assert (after.in_full[1] > 700_000) != sent_back


def test_a_return_with_no_price_is_refunded_at_the_price_paid():
    rows = [("a", "x", 4, 2.5), ("a", "x", -1, None), ("b", "x", 1, 3.0), ("b", "x", -2, 3.0), ("b", "y", 2, 1.0)]
    data = rc.read(pd.DataFrame(rows, columns=["customer", "sku", "quantity", "unit_price"]), price="unit_price")
    assert net_spend(data).tolist() == [7.5, 0, 2]


def test_without_money_nothing_is_claimed():
    assert worth_of(run_on(read(LINES.drop(columns="unit_price")))) is None


@pytest.mark.parametrize(
    ("amounts", "shown"),
    [((35_875.6, 23_003.4), ["35,876", "23,003", "+12,873"]), ((8.5, 20), ["8.50", "20.00", "−11.50"])],
)
def test_the_difference_on_the_page_is_that_of_the_amounts_beside_it(amounts, shown):
    assert [*map(money, amounts), money(gap_as_shown(*amounts), signed=True)] == shown
