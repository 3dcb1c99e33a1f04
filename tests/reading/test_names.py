import pandas as pd
import pytest

from recsys_core import DataError
from recsys_core.data.reading import read
from tests.reading.files import lines, load

RATINGS = "user,item,rating\na,1,5\na,2,3\nb,3,4\n"


@pytest.mark.parametrize(
    "names",
    [
        b"movieId,title,genres\n1,Up,Comedy|Drama\n2,Heat,Crime\n9,Big,Comedy\n",
        b"1::Up::Comedy|Drama\n2::Heat::Crime\n",
        b"1|Up|01-Jan-1995||http://a|0|0|0|0|0|1|0|0|1|0|0|0|0|0|0|0|0|0|0\n"
        b"2|Heat|01-Jan-1995||http://b|0|0|0|0|0|0|1|0|0|0|0|0|0|0|0|0|0|0|0\n",
        b"id,name,Comedy,Crime,Drama\n1,Up,1,0,1\n2,Heat,0,1,0\n",
        b'anime_id,name,genre\n1,Up,"Comedy, Drama"\n2,Heat,Crime\n',
        pd.DataFrame({"category": ["Comedy|Drama", "Crime"], "name": ["Up", "Heat"], "sku": [1.0, 2.0]}),
    ],
    ids=["movies.csv", "movies.dat", "u.item", "flags", "genre list", "frame"],
)
def test_a_second_file_names_the_items(names):
    data = load(RATINGS, names=names)
    assert list(data.items.labels) == ["Up", "Heat", "3"]
    assert list(data.items.categories) == ["Comedy|Drama", "Crime", ""]
    assert "1 of the 3 items" in data.receipt.notes[0]


def test_the_commonest_name_in_the_same_file_wins_and_namesakes_stay_apart():
    text = "customer,sku,description,category\n" + "a,1,Mug,Home\n" * 5 + "b,1,damaged,\nb,2,Mug,Gifts\n"
    items = load(text).items
    assert (list(items.labels), list(items.categories)) == (["Mug [1]", "Mug [2]"], ["Home", "Gifts"])


def test_the_title_of_a_review_is_not_the_name_of_its_item():
    assert load(lines("user_id,asin,rating,title", "{u},{i},{r},Review {n}")).items.names is None


def test_names_of_other_items_are_refused():
    with pytest.raises(DataError, match="none of the items"):
        load(RATINGS, names=b"id,title\n7,Up\n8,Heat\n")


def test_the_choices_remember_the_path_of_the_names(tmp_path):
    (tmp_path / "names.csv").write_text("id,title\n1,Up\n2,Heat\n3,Big\n")
    choices = load(RATINGS, names=tmp_path / "names.csv").receipt.choices
    assert list(read(RATINGS.encode(), **choices).items.names) == ["Up", "Heat", "Big"]
