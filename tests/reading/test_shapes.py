"""Files that are no plain table, and formats beside CSV."""

import decimal
import io
import json
import uuid
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from recsys_core import DataError
from recsys_core.data.reading import KEYWORDS, Reading, interpret, parse, read
from recsys_core.limits import app_limits, python_limits
from tests.reading.files import CLEAN, CLEAN_ROWS, doubts, lines, load, rows, zipped
from tests.reading.orders import simulated_export, with_suggestions

SALES = simulated_export(3).frame
BASKETS = SALES.groupby("order")["product"].agg(list).tolist()
HISTORIES = SALES.groupby("person")["product"].agg(list).to_dict()
PAIRS = set(zip(SALES.person, SALES["product"], strict=True))
ITEMS = ["Mug", "Tray", "Soap", "Vase"]


def pairs(content):
    return {(user, item) for user, item, _ in rows(with_suggestions(content)[0].dataset)}


@pytest.mark.parametrize(
    "text",
    [
        "".join(",".join(basket) + "\n" for basket in BASKETS),
        "Item 1;Item 2;Item 3;Item 4\n" + "".join(";".join([*basket, "", "", ""][:4]) + "\n" for basket in BASKETS),
        "".join(f'"{",".join(basket)}"\n' for basket in BASKETS),
        "Till 4, spring\n\n" + "".join(",".join(basket) + "\n" for basket in BASKETS),
    ],
    ids=["ragged", "padded", "quoted", "title"],
)
def test_one_basket_a_line(text):
    data = load(text)
    assert pairs(text) == {(str(number), item) for number, basket in enumerate(BASKETS, 1) for item in basket}
    assert (data.words.user, len(set(data.log.order))) == ("basket", len(BASKETS))


@pytest.mark.parametrize("pattern", ["{},{}\n", "{}: {}\n", '{},"{}"\n'])
def test_a_user_and_then_their_items(pattern):
    header = "customer,products\n" if '"' in pattern else ""
    assert (
        pairs(header + "".join(pattern.format(who, ",".join(dict.fromkeys(items))) for who, items in HISTORIES.items()))
        == PAIRS
    )


@pytest.mark.parametrize("join", [", ".join, "|".join, " + ".join, json.dumps], ids=["comma", "pipe", "plus", "JSON"])
def test_a_list_of_items_in_a_cell(join):
    text = (
        SALES.groupby("order")
        .agg(customer=("person", "first"), products=("product", lambda one: join(list(one))))
        .to_csv(index=False)
    )
    assert pairs(text) == PAIRS
    assert len(set(load(text).log.order)) == len(BASKETS)


def test_a_comma_in_a_title_makes_no_list():
    assert len(load(lines("user,item", '{u},"Mug {i}, size {r}"')).items) == 55


def test_blocks_under_the_item():
    text = "1:\n148837,5,2025-01-14\n148948,4,2025-01-18\n2:\n148837,3,2025-01-23\n"
    assert rows(load(text)) == [("148837", "1", 5), ("148837", "2", 3), ("148948", "1", 4)]


def survey(header, start, answers):
    body = (
        ",".join([start.format(n=n + 10), *(answers[(n + at * n // 2) % len(answers)] for at in range(4))])
        for n in range(20)
    )
    return "\n".join([*header, *body])


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (
            [
                "StartDate,Status,Progress,Finished,ResponseId,Q1_1,Q1_2,Q1_3,Q1_4",
                "Start Date,Response Type,Progress,Finished,Response ID," + ",".join(f"Rate - {i}" for i in ITEMS),
                ",".join(f"{{id:{name}}}" for name in "abcdefghi"),
            ],
            "2025-03-{n} 10:00,0,100,1,R_{n}",
        ),
        (["Respondent ID,Collector ID,Start Date,Rate these,,,", ",,," + ",".join(ITEMS)], "1180{n},4012,2025-03-{n}"),
    ],
    ids=["three rows", "two rows"],
)
def test_a_survey_with_several_header_rows(header, start):
    data = load(survey(header, start, "12345"))
    assert (data.shape, len(data), set(data.items.ids)) == ((20, 4), 80, set(ITEMS))


@pytest.mark.parametrize(
    "words",
    [
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
        ["Dislike a great deal", "Dislike somewhat", "Like somewhat", "Like a great deal"],
        ["Malo", "Regular", "Bueno", "Muy bueno"],
    ],
)
def test_words_become_ratings_in_an_order_that_can_be_corrected(words):
    header = ["Name," + ",".join(ITEMS)]
    text, numbers = (survey(header, "Person {n}", answers) for answers in (words, "12345"[: len(words)]))
    assert rows(load(text)) == rows(load(numbers))
    assert list(load(text, levels=words[::-1]).value) == list(len(words) + 1 - load(text).value)


@pytest.mark.parametrize(
    ("heading", "yes", "no"), [("feedback", "up", "down"), ("action", "like", "pass"), ("x", "👍", "👎")]
)
def test_thumbs_are_ratings(heading, yes, no):
    data = load(f"user,item,{heading}\na,x,{yes}\na,y,{no}\nb,x,{no}\n")
    assert (data.kind, list(data.value)) == ("ratings", [1, 0, 0])


@pytest.mark.parametrize("marker", [0, 9, 98, -9, "x"])
def test_a_code_for_not_rated_is_asked_about(marker):
    header = ["Name," + ",".join(ITEMS)]
    text = survey(header, "Person {n}", [*"12345", "", str(marker)])
    assert doubts(text) == {"missing": marker}
    assert rows(load(text, missing=marker)) == rows(load(survey(header, "Person {n}", [*"12345", "", ""])))


def test_any_value_can_mean_not_rated():
    assert sorted(load(CLEAN, missing=[3, "4,5"]).value) == [2, 5]


RECORDS = [
    {"user": {"id": user}, "item": item, "stars": value, "photos": [{"url": "a"}]} for user, item, value in CLEAN_ROWS
]


@pytest.mark.parametrize(
    "text",
    ["\n".join(map(json.dumps, RECORDS)), json.dumps(RECORDS, indent=2), json.dumps({"count": 4, "results": RECORDS})],
    ids=["lines", "array", "wrapped"],
)
def test_json(text):
    assert rows(load(text)) == CLEAN_ROWS


def test_json_of_many_blocks_with_long_ids_and_a_late_field():
    text = "".join(f'{{"user": {10**25 + n}, "item": "é{n % 7}"}}\n' for n in range(30_000))
    data = load(text + '{"user": 1, "item": "x", "note": "late"}\n{"item": "x"}')
    assert (data.shape, data.receipt.left_out[0].lines) == ((30_001, 8), (30_002,))


def spreadsheet(table, more=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in table)
    content = (
        f'<office:document-content><table:table table:name="A">{body}{more}</table:table></office:document-content>'
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


def test_ods_and_xls():
    assert rows(load(spreadsheet([("user", "item", "rating"), *CLEAN_ROWS]))) == CLEAN_ROWS
    assert rows(read(Path(__file__).parent / "ratings.xls")) == CLEAN_ROWS


def test_a_far_cell_is_refused_however_it_is_written():
    far = (
        '<table:table-row table:number-rows-repeated="20000"/><table:table-row><table:table-cell '
        'table:number-columns-repeated="1000"/><table:table-cell office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    cells = ["<x:c t='n' r='ALL20000'><x:v>1</x:v></x:c>", '<row r="20000">' + "<c/>" * 1000 + "<c><v>1</v></c></row>"]
    books = [zipped({"xl/workbook.xml": "<a/>", "xl/worksheets/a.xml": f"<a>{cell}</a>"}) for cell in cells]
    for content in (spreadsheet(CLEAN_ROWS, far), *books):
        with pytest.raises(DataError, match="cells, empty ones included"):
            read(content, limits=app_limits())


@pytest.mark.parametrize(
    ("ids", "kind"),
    [
        ([decimal.Decimal(10**30 + n) for n in range(30)], pa.decimal128(38, 0)),
        ([uuid.UUID(int=200 + n) for n in range(30)], pa.uuid()),
    ],
    ids=["decimal", "uuid"],
)
def test_parquet_ids_keep_every_digit(ids, kind):
    column = pa.array([getattr(one, "bytes", one) for one in ids], kind)
    pq.write_table(
        pa.table({"user": column, "item": ["a", "b"] * 15, "photo": [b"\xff" * 50] * 30}), file := io.BytesIO()
    )
    assert set(load(file.getvalue()).users.ids) == set(map(str, ids))


@pytest.mark.parametrize("name", ["./data.csv", "license_sales.csv"])
def test_a_table_in_a_zip_may_have_any_name(name):
    assert rows(load(zipped({name: CLEAN, "LICENSE": "Free"}))) == CLEAN_ROWS


def test_lines_within_cells_are_no_rows_and_a_cell_may_be_long():
    reviews = lines("user,item,review", '{n},{i},"One\nTwo\nThree\nFour"', 1500)
    assert len(load(reviews, limits=replace(python_limits(), rows=1500))) == 1500
    assert len(load(f'user,item,review\na,x,"{"so, so " * 330_000}"\nb,x,fine\n')) == 2


def test_a_sheet_of_thousands_of_columns():
    cells = {(user, item): (user + item) % 5 + 1 for user in range(60) for item in range(700) if (user + item) % 7 == 0}
    body = ([f"u{user}", *(cells.get((user, item), "") for item in range(700))] for user in range(60))
    table = [["user", *(f"i{item}" for item in range(700))], *body]
    for count in (20, 60):
        data = load("\n".join(",".join(map(str, row)) for row in table[: count + 1]))
        assert {(int(u[1:]), int(i[1:])): value for u, i, value in rows(data)} == {
            k: v for k, v in cells.items() if k[0] < count
        }


@pytest.mark.parametrize(
    ("word", "encoding"), [("Masło", "cp1250"), ("Чай", "cp1251"), ("Kırmızı", "cp1254"), ("抹茶セット", "cp932")]
)
def test_the_right_encoding_is_offered_under_the_right_spelling(word, encoding):
    content = CLEAN.replace("Café", word).encode(encoding)
    options = dict(interpret(parse(content, {"encoding": "latin_1"})).guesses["encoding"].options)
    assert options[encoding].startswith(word) and not options["cp1252"].startswith(word)
    data = load(content, encoding=encoding)
    assert word in data.items.ids and word in str(data.receipt)


def test_text_that_cannot_be_western_is_asked_about():
    content = "user,item\n" + "Γιώργος,Καφές φίλτρου\nΕλένη,Πράσινο τσάι\n" * 20
    assert "Γιώργος" in dict(interpret(parse(content.encode("cp1253"))).doubts[0].options)["cp1253"]


@pytest.mark.parametrize("word", ["Brand®", "Café", "Größe"])
def test_western_text_asks_nothing_and_shows_its_accents(word):
    reading = interpret(parse(CLEAN.replace("Café", word).encode("cp1252")))
    assert word in reading.dataset.items.ids and reading.guesses["encoding"].examples == (word,)


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        (b"apples\npears\n", {}),
        (b"movie,rating\nUp,4\nBig,3\n", {}),
        (b"user,item,rating\na,x,yum\nb,x,yuck\n", {}),
        (CLEAN.replace("Ann,Tea", 'Ann,"Tea').encode(), {}),
        (CLEAN.encode("cp1252"), {"encoding": "utf_8"}),
        (b"\0\1\2\xff\xfe\x90" * 50, {}),
        (CLEAN.encode(), {"skip_lines": 99}),
        (CLEAN.encode(), {"kind": "ratings", "value": None}),
    ],
)
def test_a_problem_names_no_keyword_and_comes_with_its_control(content, choices):
    try:
        reading = interpret(parse(content, choices), choices)
    except DataError as error:
        reading = Reading.refused(error)
    assert not any(f"{keyword}=" in reading.problem for keyword in KEYWORDS)
    assert reading.doubts or (reading.remedies and set(reading.remedies) <= reading.guesses.keys())
