import numpy as np
import pandas as pd
import pytest

from recsys_core.data.reading import read
from tests.reading.files import doubts, load, rows

SHEET = "user,Alien,Big,Heat,Up\nAnn,5,,2,1\nBob,,3,4,\nCy,1,2,,5\n"
LONG = [
    ("Ann", "Alien", 5), ("Ann", "Heat", 2), ("Ann", "Up", 1), ("Bob", "Big", 3),
    ("Bob", "Heat", 4), ("Cy", "Alien", 1), ("Cy", "Big", 2), ("Cy", "Up", 5),
]  # fmt: skip


def with_marker(marker):
    return SHEET.replace(",,", f",{marker},").replace(",\n", f",{marker}\n")


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "Film,Ann,Bob,Cy\nAlien,5,,1\nBig,,3,2\nHeat,2,4,\nUp,1,,5\n",
        "Film night\nDate:,2025-01-01\n\n" + SHEET,
        SHEET.replace(",\n", "\n"),
        SHEET + "Average,3,2.5,3,3\n",
        with_marker("n/a"),
        with_marker("?"),
        "Name,Age,Alien,Big,Heat,Up,Total\nAnn,31,5,,2,1,8\nBob,40,,3,4,,7\nCy,9,1,2,,5,8\n",
        SHEET.replace("Alien,Big,Heat,Up", "Rate [Alien],Rate [Big],Rate [Heat],Rate [Up]"),
    ],
)
def test_forms_of_one_sheet(text):
    assert rows(load(text)) == LONG


@pytest.mark.parametrize("marker", [0, -1, 99])
def test_a_numeric_marker_is_asked_about(marker):
    assert doubts(with_marker(marker)) == {"missing": marker}
    assert rows(load(with_marker(marker), missing=marker)) == LONG
    assert len(load(with_marker(marker), missing=None, scale=(-1, 99))) == 12


def test_an_empty_corner_leaves_the_direction_in_doubt():
    text = SHEET.removeprefix("user")
    assert doubts(text) == {"layout": "users_in_rows"}
    assert rows(load(text, layout="users_in_rows")) == LONG
    assert load(text, layout="items_in_rows").shape == (4, 3)


def test_ids_can_tell_the_direction():
    assert list(load(",u1,u2,u3\ni1,1,,3\ni2,4,5,\n").items.ids) == ["i1", "i2"]


def test_a_pivot_with_numbers_for_ids():
    long = pd.DataFrame([(u, i * 7, (u + i) % 5 + 1) for u in range(1, 9) for i in range(1, 7) if u != i])
    sheet = long.set_axis(["userId", "movieId", "rating"], axis=1).pivot(index="userId", columns="movieId")["rating"]
    assert rows(read(sheet)) == rows(load(sheet.to_csv())) == rows(load(sheet.T.to_csv())) == rows(read(long))


def test_two_respondents_with_one_name_are_two_users():
    data = load(
        "Timestamp,First Name,Alien,Big,Heat,Any comments?\n"
        "2/9/2025 18:32:23,Ann,1,3,,Fun\n2/9/2025 18:35:22,Ann,2,,5,\n2/9/2025 18:40:00,Bob,,,,\n"
    )
    assert (data.shape, len(data)) == ((2, 3), 4)
    assert str(data.time[0]) == "2025-02-09T18:32:23"


def test_a_bare_matrix_with_a_column_of_counts():
    rng = np.random.default_rng(0)
    ratings = np.where(rng.random((30, 50)) < 0.3, 99, rng.uniform(-10, 10, (30, 50)).round(2))
    text = pd.DataFrame(np.column_stack([(ratings != 99).sum(1), ratings])).to_csv(header=False, index=False)
    answers = doubts(text)
    assert answers == {"layout": "users_in_rows", "ignore": ["column 1"], "missing": 99}
    data = load(text, **answers)
    assert (data.shape, data.scale) == ((30, 50), (-10, 10))
    assert np.array_equal(data.value, ratings[ratings != 99])


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("x", ""), ("TRUE", "FALSE")])
def test_a_sheet_of_ticks_is_clicks(yes, no):
    data = load(f"customer,Tea,Jam,Egg\nAnn,{yes},{no},{yes}\nBob,{no},{yes},{no}\n")
    assert (data.kind, rows(data)) == ("clicks", [("Ann", "Egg", 1), ("Ann", "Tea", 1), ("Bob", "Jam", 1)])


def test_films_may_be_called_like_columns():
    assert load("Name,Alien,The Game,Time,Big,Story,Up\nAnn,1,2,3,4,5,1\nBob,5,4,,2,1,3\n").shape == (2, 6)


def test_cells_left_out_can_be_downloaded():
    left_out = load(SHEET.replace("Bob,,3", "Bob,,good")).receipt.left_out_rows()
    assert left_out.to_numpy().tolist() == [[3, "with a value that is not a number", "Bob", "Big", "good"]]


def test_a_phrase_for_not_seen_may_fill_most_of_a_survey():
    body = "".join(f"p{n},{n % 5 + 1},Not seen,Not seen\nq{n},Not seen,Not seen,{n % 5 + 1}\n" for n in range(9))
    data = load("Name,Alien,Big,Heat\n" + body + "r,Not seen,3,Not seen\n")
    assert (data.shape, len(data), data.receipt.left_out_count) == ((19, 3), 19, 38)


def test_anonymous_respondents_are_not_one_user():
    assert list(load("ID,Email,Alien,Big\n1,anonymous,1,2\n2,anonymous,4,\n").users.ids) == ["1", "2"]


def test_a_narrow_sheet_with_no_labels_is_not_taken_for_a_long_table():
    assert doubts("Alien,Big,Heat\n1,2,3\n4,,3\n2,2,\n1,5,5\n") == {"layout": "users_in_rows"}
