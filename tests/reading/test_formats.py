import gzip
import pickle
from dataclasses import replace
from datetime import datetime

import pandas as pd
import pytest

from recsys_core import DataError
from recsys_core.data.reading import read
from recsys_core.limits import python_limits
from tests.reading.files import CLEAN, CLEAN_ROWS, doubts, lines, load, rows, workbook, zipped

HEADER, BODY = CLEAN.split("\n", 1)
SHEET = [HEADER.split(","), *CLEAN_ROWS]
SAME = {
    **{f"separator {gap!r}": CLEAN.replace(",", gap) for gap in (";", "\t", "|", " ", "   ", "::", ", ")},
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n  \n", "\n,,\n")},
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "no header": BODY,
    "no last line end": CLEAN.strip(),
    "title": "Ratings, spring 2025\n\n" + CLEAN,
    "padded title": "Ratings,,\nExported by:,Dee,\n,,\n" + CLEAN,
    "title and no header": "Ratings\n\n" + BODY,
    "comments": "# made by a script, in 2025, by Dee\n" + CLEAN,
    "graph comments": "% bip weighted\n% 4 3 2\n" + BODY.replace(",", " "),
    "long cell": CLEAN.replace("rating", "rating,review").replace("4.5", "4.5," + "x" * 200_000),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "Who,What,\n" + CLEAN,
    "units": f"{HEADER}\n,,stars\n{BODY}",
    "totals": CLEAN + "Total,,14.5\n",
    "two exports joined": CLEAN + CLEAN,
    "capitals": HEADER.upper() + "\n" + BODY,
    "separate accent": CLEAN.replace("é", "e\u0301", 1),
    "words after ratings": CLEAN.replace("4.5", "4.5 stars").replace(",2", ",2/5").replace(",3", ",3 - Fair"),
    "markdown": "| user | item | rating |\n|---|---|---|\n"
    + "".join(f"| {u} | {i} | {r} |\n" for u, i, r in CLEAN_ROWS),
    "R row names": HEADER + "\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split(), 1)),
    "pandas index": pd.DataFrame(CLEAN_ROWS, columns=SHEET[0]).to_csv(),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"export/a.csv": CLEAN, "README.txt": "Hello", "__MACOSX/._a.csv": "x"}),
    "parquet": pd.DataFrame(CLEAN_ROWS, columns=SHEET[0]).astype({"item": "category"}).to_parquet(),
    "workbook": workbook(Notes=[["Made by", "Dee"], ["Year", 2025]], Data=[["Ratings"], [], *SHEET]),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert rows(load(SAME[form])) == CLEAN_ROWS


def test_another_encoding_is_a_choice():
    assert rows(load("user,item\nИван,Чай\n".encode("cp1251"), encoding="cp1251")) == [("Иван", "Чай", 1)]


def test_an_accent_late_in_a_long_file():
    text = lines("user,item,rating", "{u},{i},{r}", 20_000) + "1,Café,3\n"
    assert "Café" in load(text.encode("cp1252")).items.ids


@pytest.mark.parametrize(
    ("line", "item"),
    [
        ('Dee,"say ""hi"", Bob",1', 'say "hi", Bob'),
        ('Dee,"\\"Heroes\\"",1', '"Heroes"'),
        ('Dee,12" single,1', '12" single'),
        ('Dee,"C:\\",1', "C:\\"),
    ],
)
def test_quotes_inside_cells(line, item):
    assert rows(load(CLEAN + line))[-1] == ("Dee", item, 1)


def test_an_unclosed_quote_is_named_and_swallows_nothing():
    text = CLEAN.replace("Ann,Tea", 'Ann,"Tea')
    with pytest.raises(DataError, match=r"line 3 .*quotes=False"):
        load(text)
    assert len(load(text, quotes=False)) == 4


def test_line_numbers_count_titles_empty_lines_and_breaks_in_cells():
    data = load('Title\n\nuser,item,rating,review\nAnn,Tea,4,"Good,\nreally"\n\nBob,Tea\nCy,Tea,1,a,b\nDee,Tea,2,\n')
    assert {group.reason: group.lines for group in data.receipt.left_out} == {
        "with no rating": (7,),
        "with more cells than there are columns": (8,),
    }


def test_workbook_ids_dates_and_row_numbers():
    table = [[], [], [None, "CustomerID", "SKU", "Date"], [None, 17850.0, "007", datetime(2025, 3, 4, 5, 6)]]
    data = load(workbook(Data=[*table, [None, None, "7"], [None, 12, "NA", datetime(2025, 3, 5)]]))
    assert rows(data) == [("12", "NA", 1), ("17850", "007", 1)]
    assert str(data.time[1]) == "2025-03-04T05:06:00"
    assert data.receipt.left_out[0].lines == (5,)


def test_two_tables_in_one_file_are_asked_about():
    book = workbook(Old=SHEET[:3], New=SHEET)
    assert doubts(book) == {"sheet": "New"}
    assert len(load(book, sheet="old")) == 2
    assert doubts(zipped({"a.csv": CLEAN, "b.csv": BODY})) == {"member": "a.csv"}


def test_a_movielens_download_brings_its_titles():
    members = {
        "ml/ratings.csv": "userId,movieId,rating,timestamp\n1,1,4.0,964982703\n2,3,4.5,964981247\n",
        "ml/movies.csv": 'movieId,title,genres\n1,"Up, Up (1995)",Comedy|Drama\n3,Heat,(no genres listed)\n',
        "ml/tags.csv": lines("userId,movieId,tag", "{u},{i},funny"),
        "ml/links.csv": "movieId,imdbId\n1,0114709\n",
    }
    items = load(zipped(members)).items
    assert (list(items.names), list(items.categories)) == (["Up, Up (1995)", "Heat"], ["Comedy|Drama", ""])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"user,item\n", "no rows"),
        (b"apples\npears\n", "one column"),
        (b'{"Ann": {"Tea": 1}, "Bob": {"Tea": 2}}', "not a list of records"),
        (b'{"user": 1, "item": 2}\n{"user": 1, "it', "line 2 cannot be read"),
        (b"product/id: 1\nreview/user: Ann\nreview/score: 4\n\n" * 5, "in blocks"),
        (pickle.dumps([1]), "pickle"),
        (SAME["gzip"][:-12], "damaged"),
        (SAME["workbook"][:-200], "damaged"),
        (zipped({"a.zip": SAME["zip"]}), "archive"),
        ("no such file.csv", "Cannot open"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


LARGE = b"user,item\n" + b"1,2\n" * 300_000


@pytest.mark.parametrize(
    "content",
    [LARGE, gzip.compress(LARGE), zipped({"a.csv": LARGE}), pd.DataFrame({"a": ["x" * 5000] * 300}).to_parquet()],
    ids=["plain", "gzip", "zip", "parquet"],
)
def test_the_size_limit_is_on_the_unpacked_file(content):
    with pytest.raises(DataError, match="limit of 1 MB"):
        read(content, limits=replace(python_limits(), file_mb=1))


@pytest.mark.parametrize("form", ["title", "parquet", "workbook", "line end '\\r\\r\\n'"])
def test_the_row_limit_is_exact(form):
    assert len(load(SAME[form], limits=replace(python_limits(), rows=4))) == 4
    with pytest.raises(DataError, match="limit of 3 rows"):
        load(SAME[form], limits=replace(python_limits(), rows=3))


def test_a_stray_cell_far_from_a_workbook_table_is_refused():
    with pytest.raises(DataError, match="cells, empty ones included"):
        load(workbook(Data=[*SHEET, *[[]] * 20_000, {"XFD": "x"}]))


def test_an_unquoted_decimal_comma_is_not_cut_to_a_whole_number():
    data = load("user,item,rating\nAnn,Tea,4,5\nAnn,Jam,3,5\nBob,Tea,2\n")
    assert (rows(data), data.receipt.left_out[0].lines) == ([("Bob", "Tea", 2)], (2, 3))
