"""The simulated orders, as the app reads them and as plain pandas does."""

import pandas as pd

import recsys_core as rc
from recsys_core.data import SplitPlan
from recsys_core.evaluation import Goal, Recipe
from recsys_core.paths import APP_ROOT
from tests.exports.files import as_csv, run_of

_FOLDER = APP_ROOT / "sample_data"
LINES = pd.read_csv(_FOLDER / "orders.csv.gz").eval("amount = quantity * unit_price")
PRODUCTS = pd.read_csv(_FOLDER / "order_products.csv", index_col="sku")
SKU = dict(zip(PRODUCTS["name"], PRODUCTS.index, strict=True))
BOUGHT = LINES.query("quantity > 0")
TEST_FROM = "2025-12-02"


def read(lines):
    return rc.read(as_csv(lines.drop(columns="amount")), names=_FOLDER / "order_products.csv")


def run_on(data, algorithm="item_knn", **goal):
    plan = SplitPlan("period", start=TEST_FROM, days=30)
    goal = Goal.of(data, **goal)
    return run_of(Recipe(algorithm, goal.configure(algorithm, data).settings, plan=plan, goal=goal), data)


def orders():
    return rc.load_sample("orders")


def net_by_pair(lines):
    return lines.groupby(["customer_id", "sku"])["amount"].sum().clip(lower=0)
