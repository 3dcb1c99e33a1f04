import pandas as pd
import pytest

from recsys_core import DataError
from recsys_core.data.reading import read
from tests.reading.files import CLEAN, doubts, lines, load, rows


def with_values(values, heading="value", gap=","):
    table = [("user", "item", heading), *((n % 7, n, value) for n, value in enumerate(values))]
    return "\n".join(gap.join(map(str, row)) for row in table)


def dates(*written, **choices):
    return load(with_values([f'"{one}"' for one in written], "date"), **choices).time.astype(str).tolist()


@pytest.mark.parametrize(
    ("heading", "values", "kind", "scale"),
    [
        ("value", [1, 3, 4, 5, 4], "ratings", (1, 5)),
        ("value", [0, 1, 0], "ratings", (0, 1)),
        ("value", [-1, 1, 1], "ratings", (-1, 1)),
        ("value", [1, 1, 1], "clicks", None),
        ("value", [0.3, 2, 5, 14.9, 273] * 5, "clicks", None),
        ("value", [1] * 20 + [2] * 6 + [3, 40], "clicks", None),
        ("quantity", [1, 3, 4, 5, 4], "clicks", None),
        ("rating", [0, *range(1, 11), *range(5, 10)], "ratings", (0, 10)),
        ("rating", [20, 55, 80, 99, 100], "ratings", (0, 100)),
    ],
)
def test_kind_and_scale(heading, values, kind, scale):
    data = load(with_values(values, heading))
    assert (data.kind, data.scale, sorted(data.value)) == (kind, scale, sorted(values))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (with_values([0] * 20 + [1, 5, 7, 8, 10], "rating"), {"missing": 0}),
        (with_values([-1, 6, 7, 8, 10], "rating"), {"missing": -1}),
        (with_values([1, 2, 3, 4, 5, 44], "rating"), {"scale": [1, 5]}),
        (with_values([1] * 20 + [2] * 6 + [3]), {"kind": "clicks"}),
        (with_values(["1.234", "7"], "plays", ";"), {"decimal": ","}),
        (with_values(['"1,234"', "7"], "plays"), {"decimal": "."}),
        (with_values(["01/02/2025", "02/01/2025"], "date"), {"day_first": False}),
    ],
    ids=["zeros", "minus one", "slip", "small counts", "point", "comma", "day or month"],
)
def test_doubts_about_values(text, expected):
    assert doubts(text) == expected
    assert doubts(text, **expected) == {}


@pytest.mark.parametrize("written", ["1234.5", "1,234.5", "1.234,5", "1 234,5", "1'234.5", "1.2345e3", "１２３４.５"])
def test_spellings_of_a_number(written):
    assert list(load(with_values([written, 2], "hours", ";")).value) == [1234.5, 2]


def test_words_for_ratings_are_named():
    with pytest.raises(DataError, match=r"line 2 has “yum”.*levels="):
        load(with_values(["yum", "yuck"], "rating"))
    assert list(load(with_values(["yum", "yuck"], "rating"), levels=["Yuck", "Yum"]).value) == [1, 0]


def test_ratings_read_as_clicks_keep_every_row():
    assert list(load(with_values([0, -2, 5], "rating"), kind="clicks").value) == [1, 1, 1]
    frame = pd.DataFrame({"user": ["u1", "u2", "u2"], "item": ["i1", "i1", "i2"], "value": [0, 1, 0]})
    assert (read(frame).kind, list(read(frame).value)) == ("ratings", [0, 1, 0])
    assert list(read(frame, kind="clicks").value) == [1, 1, 1]


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-14T15:09:00", "2025-03-14 15:09", "2025-03-14T15:09:00.250Z", "2025-03-14 16:09:00+01:00",
        "2025-03-14 10:09:00 -0500", "2025-03-14 15:09:00 UTC", "2025/03/14 3:09:00 PM GMT+0", "14/03/2025 15:09",
        "3/14/25 3:09 PM", "14.03.2025 15:09", "14 Mar 2025 15:09", "March 14, 2025 at 3:09pm", "14-Mar-25 15:09",
        "Fri Mar 14 15:09:00 +0000 2025", "Fri, 14 Mar 2025 15:09:00 GMT", "1741964940", "1741964940123",
        "1741964940.5", "45730.63125", "20250314150900",
    ],
)  # fmt: skip
def test_spellings_of_a_date(written):
    assert dates(written) == ["2025-03-14T15:09:00"]


def test_one_clear_date_settles_the_others():
    assert dates("01/02/2025", "13/01/2025") == ["2025-02-01T00:00:00", "2025-01-13T00:00:00"]
    assert dates("01/02/2025", day_first=True) == ["2025-02-01T00:00:00"]


def test_a_row_with_a_bad_date_is_kept_with_a_note():
    data = load(with_values(["2025-01-02", "soon", "2025-01-03"], "date"))
    assert str(data.time[1]) == "NaT"
    assert "line 3" in data.receipt.notes[0]


def test_the_latest_rating_stands():
    assert rows(load("user,item,rating,date\na,x,5,2025-02-01\na,x,1,2025-01-01\na,x,2,\n")) == [("a", "x", 5)]
    assert rows(load("user,item,rating\na,x,5\na,x,1\n")) == [("a", "x", 1)]


def test_the_receipt_of_a_shop_export():
    data = load("customer,sku,quantity\na,x,2\na,x,3\n,x,-1\nb,y,-4\nb,,1\nb,x,0\nb,z,1\n")
    receipt = data.receipt
    assert rows(data) == [("a", "x", 5), ("b", "z", 1)]
    assert (receipt.read, receipt.kept, receipt.merged) == (7, 2, 1)
    assert [group.lines for group in receipt.left_out] == [(4,), (6,), (5,), (7,)]
    assert receipt.left_out_rows().iloc[1].tolist() == [5, "with a negative count, as for a return", "b", "y", "-4"]


def test_events_are_chosen():
    text = "user,item,event\na,x,view\na,x,Purchase\nb,x,view\nb,y,remove_from_cart\nc,y,purchase\n"
    assert rows(load(text)) == [("a", "x", 2), ("b", "x", 1), ("c", "y", 1)]
    assert rows(load(text, events="purchase")) == [("a", "x", 1), ("c", "y", 1)]
    with pytest.raises(DataError, match="No row has the event “buy”"):
        load(text, events=["buy"])


def test_minimum_activity_holds_for_users_and_items_at_once():
    data = load("user,item\na,x\na,y\nb,x\nb,y\nc,y\nc,z\nc,z\n", min_per_user=2, min_per_item=2)
    assert (data.shape, data.receipt.merged, data.receipt.left_out_count) == ((2, 2), 0, 3)


def test_a_sample_of_users_follows_its_seed():
    first, again, other = (load(lines("user,item", "{u},{i}"), sample_users=5, seed=seed) for seed in (1, 1, 2))
    assert (len(first.users), len(first)) == (5, 25)
    assert first.fingerprint == again.fingerprint != other.fingerprint


def test_a_scale_leaves_out_what_lies_outside_it():
    assert sorted(load(CLEAN, scale=(1, 4)).value) == [2, 3]
