import numpy as np
import pytest

import recsys_core as rc
from recsys_core.lessons import editable
from recsys_core.lessons.editable import album_table, as_matrix, read_clicks, read_ratings, tutorial_table
from tests.lessons.editing import edited


@pytest.mark.parametrize(
    ("table", "read", "sample"), [(tutorial_table, read_ratings, "tutorial"), (album_table, read_clicks, "albums")]
)
def test_the_starting_tables_are_the_samples(table, read, sample):
    data, remarks = read(table())
    assert not remarks
    named = zip(data.users.labels[data.user], data.items.labels[data.item], data.value, strict=True)
    assert set(named) == set(rc.load_sample(sample).to_frame().itertuples(False))


@pytest.mark.parametrize("typed", ["great", "1e99", "-1", "6", "nan", "inf", "4 5", "9" * 500])
def test_what_is_no_rating_counts_as_blank_and_is_named(typed):
    data, (remark,) = read_ratings(edited(tutorial_table(), {(0, "Titanic"): typed}))
    assert np.isnan(as_matrix(data)[0, 0]) and len(data) == 14
    assert remark.startswith(f"Joe, Titanic: “{typed[:20]}") and "from 0 to 5" in remark


@pytest.mark.parametrize(("typed", "value"), [("3,5", 3.5), (" 2 ", 2), ("0", 0), ("4.25", 4.25)])
def test_ratings_are_read_as_people_type_them(typed, value):
    data, remarks = read_ratings(edited(tutorial_table(), {(0, "Titanic"): typed}))
    assert as_matrix(data)[0, 0] == value and not remarks


def test_every_row_gets_a_name_of_its_own():
    names = {(0, "Name"): "Ann (3)", (2, "Name"): "Ann", (3, "Name"): None}
    data, remarks = read_ratings(edited(tutorial_table(), names))
    assert list(data.users.labels) == ["Ann (3)", "Ann", "Ann (3) (3)", "Row 4"]
    assert len(remarks) == 2


def test_rows_and_columns_with_nothing_in_them_are_left_out_and_named():
    unrated = {(1, "Forrest Gump"): "", (2, "Forrest Gump"): None}
    data, remarks = read_ratings(edited(tutorial_table(), unrated, [{}, {"Name": "Zoe"}]))
    assert data.shape == (4, 4)
    assert all(part in remark for part, remark in zip(["Row 5", "Zoe", "Forrest Gump"], remarks, strict=True))


def test_a_long_table_is_cut():
    rows = [{"Name": f"P{n}", "Titanic": "1", "Iron Man": "2"} for n in range(500)]
    data, remarks = read_ratings(edited(tutorial_table(), rows=rows))
    assert len(data.users) == editable.MOST_ROWS and len(remarks) == 1
    assert "first 8 rows are used, which leaves out “P4”, “P5”" in remarks[0] and "488 more" in remarks[0]


def test_a_long_name_is_cut_between_words_and_says_where():
    data, (remark,) = read_ratings(edited(tutorial_table(), {(0, "Name"): "Joseph Maximilian Featherstone"}))
    assert data.users.labels[0] == "Joseph Maximilian" and "“Featherstone” is left out" in remark


def test_a_table_of_ratings_out_of_range_is_refused_for_that_reason():
    with pytest.raises(rc.DataError, match="“9” is not a number from 0 to 5"):
        read_ratings(tutorial_table().assign(**dict.fromkeys(editable.FILMS, "9")))
