from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from recsys_core import DataError
from recsys_core.data.reading import read
from tests.reading.files import CLEAN, doubts, lines, load, rows

# A header, the pattern of its rows, and the user, item, value and time columns that it has.
EXPORTS = [
    ("User-ID;ISBN;Book-Rating", "{u};0{i};{r}", "User-ID,ISBN,Book-Rating,"),
    ("user_id:token\titem_id:token\trating:float", "{u}\t{i}\t{r}", "user_id:token,item_id:token,rating:float,"),
    ("userID\tartistID\tweight", "{u}\t{i}\t{n}1", "userID,artistID,weight,"),
    ("Member_number,Date,itemDescription", "{u},21-07-2015,milk {i}", "Member_number,itemDescription,,Date"),
    ("order_id,product_id,add_to_cart_order,reordered", "{u},{i},{r},1", "order_id,product_id,,"),
    ("Transaction,Item,date_time,period_day", "{u},Bun {i},30-10-2016 09:58,morning", "Transaction,Item,,date_time"),
    (
        "t_dat,customer_id,article_id,price,sales_channel_id",
        "2018-09-20,a{u},0{i},0.0{n},2",
        "customer_id,article_id,,t_dat",
    ),
    (
        "Invoice,StockCode,Description,Quantity,InvoiceDate,Price,Customer ID,Country",
        "5{n},{i},MUG {i},{r},12/13/2010 8:26,2.55,{u}.0,France",
        "Customer ID,StockCode,Quantity,InvoiceDate",
    ),
    (
        "Id,ProductId,UserId,ProfileName,HelpfulnessNumerator,Score,Time,Summary",
        "{n},B{i},A{u},name {u},{r},{r},1303862400,Good",
        "UserId,ProductId,Score,Time",
    ),
    (
        "reviewerID,asin,reviewerName,overall,unixReviewTime,reviewTime",
        'A{u},B{i},Al {u},{r},1393545600,"02 28, 2014"',
        "reviewerID,asin,overall,unixReviewTime",
    ),
    (
        "event_time,event_type,product_id,category_id,price,user_id,user_session",
        "2019-10-01 00:00:04 UTC,view,{i},20,35.7,{u},s{n}",
        "user_id,product_id,,event_time",
    ),
    (
        "Row ID,Order ID,Order Date,Ship Date,Customer ID,Customer Name,Product ID,Product Name,Sales,Quantity",
        "{n},CA-{n},11/18/2016,11/19/2016,CG-{u},Al {u},FUR-{i},Desk {i},261.9,{r}",
        "Customer ID,Product ID,Quantity,Order Date",
    ),
    (
        "Name,Email,Created at,Total,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku",
        "#1{n},a{u}@example.org,2024-01-05 10:00:00 -0500,20,{r},Mug {i},10,M{i}",
        "Email,Lineitem sku,Lineitem quantity,Created at",
    ),
    (
        "review_id,user_id,business_id,stars,useful,funny,cool,date",
        "r{n},u{u},b{i},{r},0,1,2,2018-07-07",
        "user_id,business_id,stars,date",
    ),
    ("userID,placeID,rating,food_rating,service_rating", "U{u},{i},{r},1,2", "userID,placeID,rating,"),
    ("Kundennummer;Artikelnummer;Menge;Datum", "{u};{i};{r};03.04.2025", "Kundennummer,Artikelnummer,Menge,Datum"),
    ("käyttäjä,elokuva,arvio,aika", "{u},{i},{r},88125094{r}", "käyttäjä,elokuva,arvio,aika"),
    ("name,title,rating", "Al {u},Film {i},{r}", "name,title,rating,"),
    ("user,wine label,rating", "{u},Red {i},{r}", "user,wine label,rating,"),
    ("", "{u}\t{i}\t{r}\t88125094{r}", "column 1,column 2,column 3,column 4"),
    ("", "{u},{i}", "column 1,column 2,,"),
    ("", "{u} {i} {r}.5", "column 1,column 2,column 3,"),
    ("", "15160{u},Game {i},play,{n}{n}.5,0", "column 1,column 2,column 4,"),
    ("", "2014-04-07T10:51:09.277Z,{u},{i}", "column 2,column 3,,column 1"),
]


@pytest.mark.parametrize(("header", "pattern", "expected"), EXPORTS, ids=[f"{a or b}"[:30] for a, b, _ in EXPORTS])
def test_common_exports_ask_nothing(header, pattern, expected):
    data = load(lines(header, pattern))
    assert ",".join(data.receipt.choices[role] or "" for role in ("user", "item", "value", "time")) == expected
    assert (data.shape, len(data)) == ((12, 11), 60)


def test_column_order_does_not_matter():
    frame = pd.DataFrame({"userId": [1, 2], "movieId": [2, 1], "rating": [3, 4], "timestamp": [10**9] * 2})
    assert len({load(frame[list(order)].to_csv(index=False)).fingerprint for order in permutations(frame)}) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (lines("", "B00005N7P{r},A3JPFWKS83R{n},{r}"), {"item": "column 1"}),
        (lines("", "{r}0,90{n},{r}"), {"item": "column 1"}),
        (lines("", "{r},{u}00,{i}"), {"item": "column 3", "value": "column 1"}),
        (lines("0,1,2", "{u},{i},{r}"), {"header": True}),
        (lines("user,artist,album", "{u},a{r},b{i}"), {"item": "artist"}),
        (lines("user,item,oomph", "{u},{i},{r}"), {"value": "oomph"}),
        (lines("user,item", "{u},{i}") + lines("", "{n},1") + "NA,5\n", {"blank_ids": ["NA"]}),
    ],
    ids=[
        "product codes first",
        "few ids first",
        "rating first",
        "numbered columns",
        "two items",
        "unknown numbers",
        "NA among numbers",
    ],
)
def test_a_real_doubt_is_raised_and_its_keyword_settles_it(text, expected):
    assert doubts(text) == expected
    with pytest.raises(DataError, match=f"{next(iter(expected))}="):
        load(text)
    assert doubts(text, **expected) == {}


def test_either_id_keyword_settles_the_order():
    text = lines("", "B00005N7P{r},A3JPFWKS83R{n},{r}")
    assert load(text, user=1).shape == load(text, item="column 1").shape == (60, 5)


@pytest.mark.parametrize("copies", [1, 400])
def test_ids_stay_text(copies):
    ids = ["007", "7", "NA", "null", "1e5", "M*A*S*H", "![x](y)", "<b>"]
    data = load("user,item\n" + "".join(f"{one},{one}\n" for one in ids) * copies)
    assert set(data.users.ids) == set(data.items.ids) == set(ids)
    assert list(load("user,item\n" + "07,0\n7,10\n" * copies * 2).users.ids) == ["7", "07"]


def test_a_zero_fraction_goes_unless_ids_have_fractions():
    assert rows(load("user,item\n17850.0,1.0\n17850,1.1\n")) == [("17850", "1.0", 1), ("17850", "1.1", 1)]


def test_ids_are_in_natural_order():
    data = load("user,item\nu10,100\nu2,1\nAnn,20\n")
    assert (list(data.users.ids), list(data.items.ids)) == (["Ann", "u2", "u10"], ["1", "20", "100"])


@pytest.mark.parametrize("twin", ["ANN", "Ann.", "Ａｎｎ"])
def test_ids_that_look_alike_stay_apart_with_a_note(twin):
    data = load(CLEAN + f"{twin},Tea,1\n")
    assert len(data.users) == 4
    assert twin in data.receipt.notes[0]


def test_frames_of_other_forms():
    long = pd.DataFrame({"customer": [1.0, 2.0, np.nan], "product": ["a", 7, "a"], "qty": [2, 1, 1]})
    expected = [("1", "a", 2), ("2", "7", 1)]
    assert rows(read(long)) == rows(read(long.set_index(["customer", "product"]))) == expected
    assert rows(read(pd.DataFrame([[1, 5, 4], [2, 6, 3]]))) == [("1", "5", 4), ("2", "6", 3)]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"user": "who"}, "not in the file"),
        ({"user": "item", "item": "item"}, "both"),
        ({"kind": "stars"}, "'ratings' or 'clicks'"),
        ({"colour": "red"}, "no reading option"),
        ({"scale": (5, 1)}, "lowest"),
        ({"encoding": "klingon"}, "encoding"),
        ({"value": None, "kind": "ratings"}, "column of numbers"),
        ({"min_per_user": 9}, "fewer than 9"),
    ],
)
def test_a_bad_choice_is_named(choices, cause):
    with pytest.raises(DataError, match=cause):
        load(CLEAN, **choices)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("Date,Name,Year,Letterboxd URI,Rating", "2024-01-02,Film {n},1999,https://a/{n},{r}"), "one person"),
        (lines("Title,Date", "Show {n},1/13/24"), "one person"),
        (
            lines(
                "Book Id,Title,Author,My Rating,Average Rating,Pages,Published,Copies",
                "9{n},B{n},A{u},{r},3.9,{i},1999,0",
            ),
            "one person",
        ),
        (lines("", "7{n},{r},2005-09-06"), "which column holds the item"),
        (lines("customerID,Plan,Pays by,Tenure,Monthly,Spent,Calls", "c{n},a,b,{n},{i},{i}0,{r}"), "different things"),
    ],
    ids=["diary", "viewing history", "bookshelf", "no item", "customer facts"],
)
def test_another_kind_of_table_is_not_read_silently(text, cause):
    with pytest.raises(DataError, match=cause):
        load(text)
