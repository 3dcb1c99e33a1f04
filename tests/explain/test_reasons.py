"""Every reason is checked against the rows themselves."""

import re

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.data.rules import Rules
from recsys_core.evaluation.goal import Goal
from recsys_core.explain.grounds import short_reasons
from recsys_core.explain.people import top_list
from recsys_core.explain.reasons import outranks, why, why_cell
from recsys_core.models import rank_items

FILMS, SHOP = rc.load_sample("films"), rc.load_sample("shop")


def quoted(text):
    return re.findall("“(.*?)”", text)


def labelled_rows(data):
    return pd.DataFrame({"user": data.user, "name": data.items.labels[data.item], "value": data.value})


def all_reasons(model, repeats=False, liked=None):
    ranking = rank_items(model, np.arange(len(model.users)), 5, repeats=repeats)
    user, place = np.nonzero(ranking.items >= 0)
    item = ranking.items[user, place]
    lines = short_reasons(model, user, item, ranking.scores[user, place], liked)
    return pd.DataFrame({"user": user, "item": item, "line": np.array(lines)})


@pytest.mark.parametrize(("name", "liked"), [("ials", None), ("bpr", None), ("biased_mf", 4)])
def test_no_viewer_is_given_a_film_they_did_not_like_as_a_reason(name, liked):
    reasons = all_reasons(rc.fit(name, FILMS), liked=liked)
    named = reasons.assign(name=reasons["line"].map(quoted)).explode("name").dropna()
    assert named["user"].nunique() > 0.9 * len(FILMS.users)
    assert (named.merge(labelled_rows(FILMS), how="left")["value"] >= (liked or 3)).all()
    assert (named["name"] != FILMS.items.labels[named["item"]]).all()


@pytest.mark.parametrize("name", ["ials", "item_knn", "user_knn"])
def test_a_line_names_the_first_items_of_because(name):
    model = rc.fit(name, SHOP)
    for user in range(0, 200, 20):
        for item, line in top_list(model, user, 3)["reason"].items():
            strongest = model.because(SHOP.users.ids[user], SHOP.items.ids[item])["item"][:2]
            assert quoted(line) == list(SHOP.items.labels[SHOP.items.positions(strongest)])[: len(quoted(line))] != []


@pytest.mark.parametrize("name", ["ials", "item_knn", "user_knn", "bpr"])
def test_what_you_dismissed_is_no_reason(name):
    you = rc.fit(name, SHOP).for_newcomer(["P001"], dismissed=["P002", "P003"])
    for item in top_list(you, 0, 20).index:
        reason = why(you, 0, item)
        assert {*quoted(reason.sentence), *reason.sources.get("name", [])} <= {SHOP.items.labels[0]}


def test_an_item_that_a_rule_shuts_out_is_no_reason():
    model, goal = rc.fit("ials", SHOP), Goal(rules=Rules(exclude_words=("classic",)))
    lines = [" ".join(top_list(model, user, 10, goal=goal)["reason"]) for user in range(20)]
    assert "Everyday" in " ".join(lines) and "Classic" not in " ".join(lines)


def sales():
    """Ann buys tea on three days, twice on one of them, and sends her kettle back."""
    ann = [("tea", 1, 1), ("tea", 1, 1), ("tea", 9, 1), ("tea", 20, 1), ("kettle", 2, 1), ("kettle", 3, -1)]
    rows = [("Ann", *row) for row in ann]
    rows += [(f"c{n}", item, 1 + n, 1) for n in range(12) for item in ("kettle", "cups", "tea" if n % 2 else "jam")]
    frame = pd.DataFrame(rows, columns=["customer", "product", "date", "quantity"])
    return rc.read(frame.assign(date=pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["date"], "D")))


@pytest.mark.parametrize("name", ["item_knn", "ials"])
def test_repeats_are_counted_in_days_and_a_return_is_no_reason(name):
    data = sales()
    table = top_list(rc.fit(name, data, repeat_weight=1), data.users.positions("Ann")[0], 4, repeats=True)
    lines = dict(zip(table["name"], table["reason"], strict=True))
    assert lines["tea"] == "Because they bought it on 3 days before"
    assert lines["cups"] == "Because they bought “tea”"


def test_demand_is_named_only_where_it_has_risen_and_raises_the_score():
    model, plain = rc.fit("ials", SHOP, trend=1), rc.fit("ials", SHOP)
    reasons = all_reasons(model)
    said = reasons["line"].str.contains("in demand now")
    pairs = reasons["user"].to_numpy(), reasons["item"].to_numpy()
    gain = model.score_pairs(*pairs) / plain.score_pairs(*pairs)
    assert said.any() and (gain[said] > 1.24).all() and (gain[~said] < 1.26).all()
    assert not all_reasons(plain)["line"].str.contains("demand").any()


def test_a_simple_list_gives_counts_that_can_be_checked():
    rows, item = FILMS.to_frame(), top_list(rc.fit("popularity", FILMS), 0, 1)
    fans = ((rows["item"] == FILMS.items.ids[item.index[0]]) & (rows["value"] >= 3)).sum()
    assert item["reason"].item() == f"{fans} of 671 viewers liked it"
    events, item = SHOP.events, top_list(rc.fit("recent", SHOP, days=7), 0, 1)
    days = events.time.astype("datetime64[D]")
    pairs = np.unique(events.pair[days > days.max() - np.timedelta64(7, "D")])
    assert re.fullmatch(
        rf"{(SHOP.item[pairs] == item.index[0]).sum()} customers \w+ it in the last 7 days", item["reason"].item()
    )


@pytest.mark.parametrize("name", ["bpr", "item_knn"])
def test_an_item_that_training_never_saw_gets_no_reason_from_taste(name):
    model = rc.fit(name, SHOP.subset(SHOP.item != 5))
    for reason in (why(model, 0, 5), why_cell(model, 0, 5, None), outranks(model, 0, 9, 5)):
        assert "never seen" in reason.sentence and reason.sources.empty
