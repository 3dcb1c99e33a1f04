from dataclasses import replace

import numpy as np
import pytest

from recsys_core.data import Words
from recsys_core.data.health import check_health
from recsys_core.data.samples import load_sample
from tests.reading.files import lines, load


@pytest.mark.parametrize(
    ("key", "kind", "shape", "level"),
    [
        ("films", "ratings", (671, 9066), "good"),
        ("shop", "clicks", (1500, 300), "good"),
        ("tutorial", "ratings", (4, 5), "warning"),
        ("albums", "clicks", (7, 5), "warning"),
    ],
)
def test_each_sample_loads_whole(key, kind, shape, level):
    data = load_sample(key)
    assert (data.kind, data.shape, data.receipt.left_out) == (kind, shape, ())
    assert [finding.level for finding in check_health(data)] == [level]


@pytest.mark.parametrize(("key", "label"), [("films", "Toy Story (1995)"), ("shop", "Everyday Tent")])
def test_the_large_samples_have_names_categories_and_times(key, label):
    data = load_sample(key)
    assert data.items.labels[0] == label
    assert len(data.items.members) >= 10
    assert not np.isnat(data.time).any()


@pytest.mark.parametrize(
    ("pattern", "level", "words"),
    [
        ("me,{n}", "problem", "one customer's history"),
        ("{n},tea", "problem", "only one product"),
        ("{n},{i}", "problem", "Every customer has only one"),
        ("{u},{n}", "problem", "No two customers"),
        ("{u},{i}", "warning", "already has every product"),
    ],
)
def test_health_names_what_stands_in_the_way(pattern, level, words):
    data = replace(load(lines("user,item", pattern, 200)), words=Words("customer", "product"))
    finding = check_health(data)[-1]
    assert finding.level == level
    assert words in finding.text


def test_the_remedy_for_one_time_customers_works():
    text = lines("user,item", "{u}-{r},{i}", 400) + lines("", "once{n},{i}", 300)
    (finding,) = check_health(load(text))
    assert "83% of the users have only one item" in finding.text
    assert len(load(text, **finding.remedy).users) == 60
