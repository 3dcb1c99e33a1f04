"""Roles from headings and content together, and what they give the data set."""

import numpy as np
import pytest

from recsys_core.data.reading import interpret, parse
from tests.reading.files import doubts, lines, load, rows
from tests.reading.orders import is_right, simulated_export, with_suggestions

MEANINGS = "order,date,customer,email,person,code,product,quantity,price,line id,line number,city,payment,category,"
MEANINGS += "till,coupon,total,note"
LANGUAGES = {
    "English": "Order ID,Created at,Customer ID,Email,Billing Name,SKU,Product,Qty,Unit price,Item ID,Item #,City,"
    "Payment,Category,Device ID,Coupon,Total,Note",
    "German": "Bestellnummer,Bestelldatum,Kundennr.,E-Mail,Kundenname,Artikelnummer,Bezeichnung,Menge,Einzelpreis,"
    "Positions-ID,Pos.,Ort,Zahlart,Warengruppe,Kasse,Gutschein,Gesamtbetrag,Bemerkung",
    "Chinese": "订单号,下单时间,会员编号,邮箱,收货人姓名,商品编码,商品名称,购买数量,单价,明细ID,行号,城市,支付方式,"
    "类目,收银台,优惠券,订单金额,备注",
}
SALES = simulated_export(3).frame
FIRST_LINE = SALES["line number"] == 1
PAIRS = SALES.groupby(["who", "what"]).ngroups


def export(**columns):
    return SALES.assign(**{name: SALES[c] if isinstance(c, str) else c for name, c in columns.items()})[
        list(columns)
    ].to_csv(index=False)


def test_orders_under_headings_in_no_language_are_read_right_or_questioned():
    right = unasked = 0
    for seed in range(50):
        simulated = simulated_export(seed)
        reading, answers = with_suggestions(simulated.content)
        assert answers or is_right(reading.dataset, simulated), seed
        right, unasked = right + is_right(reading.dataset, simulated), unasked + (not answers)
    assert right >= 44 and unasked >= 5


@pytest.mark.parametrize("language", LANGUAGES)
def test_orders_under_known_headings_are_read_right_with_no_question(language):
    headings = dict(zip(MEANINGS.split(","), LANGUAGES[language].split(","), strict=True))
    for seed in range(12):
        simulated = simulated_export(seed, headings)
        assert is_right(load(simulated.content), simulated), seed


@pytest.mark.parametrize(
    "header",
    ["商品コード,顧客ID,評価", "Фильм,Зритель,Оценка", "Ürün kodu,Müşteri no,Puan", "رقم المنتج,رقم العميل,التقييم"],
)
def test_the_item_may_come_first_in_any_language(header):
    data = load(lines(header, "{i},{u},{r}"))
    assert (data.shape, data.kind) == ((12, 11), "ratings")


def test_unknown_headings_are_asked_about_with_examples():
    (doubt, _) = interpret(parse(export(Bidhaa="code", Mteja="customer", Idadi="quantity").encode())).doubts
    assert (doubt.keyword, doubt.suggested) == ("item", "Bidhaa")
    assert [label.split(", ")[0] for _, label in doubt.options][:2] == [
        f"Bidhaa: {SALES.code[0]}",
        f"Mteja: {SALES.customer[0]}",
    ]


def test_a_choice_that_drops_rows_which_another_column_keeps_is_asked_about():
    known = SALES.customer.astype(str).where(SALES.order % 5 > 0, "")
    assert "user" in doubts(export(user_id=known, cookie_id=SALES.who * 3 + SALES.order % 3 + 100, item="product"))


def test_a_title_wins_over_the_barcode_of_a_copy():
    data = load(
        export(Borrower="person", Barcode=SALES.code * 10 + SALES.order % 3, Title="product", Renewals=SALES.order % 3)
    )
    assert (len(data), data.kind, data.words.acted) == (PAIRS, "clicks", "borrowed")


def test_an_order_s_first_line_holds_for_the_rest():
    status = np.where(SALES.order % 5 == 0, "refunded", "paid")
    whole = export(Order="order", Email="email", Status=status, Product="product")
    once = {"Email": SALES.email.where(FIRST_LINE), "Status": np.where(FIRST_LINE, status, ""), "Product": "product"}
    merged_cells = SALES.order.astype(str).where(FIRST_LINE)
    assert (
        rows(load(whole)) == rows(load(export(Order="order", **once))) == rows(load(export(Order=merged_cells, **once)))
    )
    assert load(whole).receipt.left_out_count == (status == "refunded").sum()


@pytest.mark.parametrize("word", ["Cancelled", "wc-refunded", "Storniert", "キャンセル", "Отменён"])
def test_cancelled_rows_are_left_out_and_the_word_is_shown(word):
    data = load(f"customer,product,how\na,x,done\na,y,{word}\nb,x,partially refunded\nb,y,not returned\n")
    assert rows(data) == [("a", "x", 1), ("b", "x", 1), ("b", "y", 1)]
    assert word.lower() in data.receipt.left_out[0].reason


def test_several_columns_may_mark_a_row_as_cancelled():
    text = "customer,product,status,payment status,Cancelled at\n" + "a,x,done,paid,\n" * 4
    data = load(text + "b,x,cancelled,paid,\nc,x,done,refunded,\nd,x,done,paid,2025-01-02\n")
    assert rows(data) == [("a", "x", 4)]


def test_a_returned_loan_counts():
    assert (
        len(load("patron,title,status,due date\na,x,Returned,2025-01-13\nb,y,On loan,2025-01-14\nb,x,On loan,\n")) == 3
    )


def test_a_view_needs_no_quantity_and_brings_no_money():
    data = load("user,item,event,quantity,price\na,x,view,,2.5\na,x,purchase,2,2.5\nb,x,view,0,2.5\n")
    assert rows(data) == [("a", "x", 3), ("b", "x", 1)]
    assert np.array_equal(data.log.amount, [np.nan, 5, np.nan], equal_nan=True)
    assert data.words.row == "click"


@pytest.mark.parametrize("guest", ["0", "-1", "Gast", "99999"])
def test_a_guest_id_is_nobody(guest):
    text = export(customer=SALES.customer.astype(str).where(SALES.who % 4 > 0, guest), product="code")
    assert doubts(text) == {"guests": [guest]}
    assert load(text, guests=guest).receipt.left_out_count == (SALES.who % 4 == 0).sum()


def test_any_id_can_be_nobody_and_a_count_from_zero_is_no_guest():
    text = export(user="who", item="what")
    assert len(load(text)) == PAIRS
    data = load(text, guests=[7])
    assert "7" not in data.users.ids and "7" in data.items.ids


def test_orders_and_money_reach_the_log():
    total = SALES.price.astype(float) * SALES.quantity
    common = {"Invoice": "order", "Customer": "customer", "SKU": "code", "Qty": "quantity", "Total": "total"}
    for money in ({"Price": "$" + SALES.price}, {"Line total": total}, {"Price": total}):
        data = load(export(**common, **money))
        spent = np.bincount(data.user[data.log.pair], data.log.amount)
        assert spent == pytest.approx(total.groupby(SALES.customer).sum().to_numpy())
        assert sorted(np.unique(data.log.order, return_counts=True)[1]) == sorted(SALES.order.value_counts())
    assert (data.words.users, data.words.items, data.words.rows) == ("customers", "products", "purchases")


def test_with_no_customers_the_order_is_the_user():
    data = load(export(Invoice="order", Item="product", Cashier=SALES.order % 8 + 100))
    assert (len(data.users), data.words.user) == (SALES.order.nunique(), "order")
    assert len(np.unique(data.log.order)) == len(data.users)


def test_returns_go_to_the_pair_that_was_bought():
    data = load(
        "customer,sku,qty,price,date,type\na,x,3,2,2025-01-13,sale\nb,y,1,5,2025-01-13,sale\nb,x,1,2,2025-01-13,sale\n"
        "c,x,1,2,2025-01-13,sale\nb,y,1,5,2025-01-15,return\na,x,-2,2,2025-01-14,sale\nc,y,-1,5,2025-01-14,sale\n"
        "a,x,1,2,2025-01-16,refunded\n"
    )
    back = data.returns
    assert [rows(data)[pair][:2] for pair in back.pair] == [("a", "x"), ("b", "y")]
    assert (list(back.value), list(back.amount)) == ([2, 1], [4, 5])
    assert back.time.astype("datetime64[D]").astype(str).tolist() == ["2025-01-14", "2025-01-15"]
    assert data.receipt.left_out_count == 4


def test_rows_are_read_back_and_can_be_swapped():
    table = parse(b"customer,product,quantity,date\nAnn,Amber Mug,2,2025-03-03\n")
    reading = interpret(table)
    assert reading.sentences == ("Ann bought Amber Mug \u00d7 2 on 3 March 2025.",)
    assert interpret(table, reading.swap).sentences[0].startswith("Amber Mug bought Ann")


def test_every_sentence_is_a_row_of_the_file():
    text = export(customer="person", product="product", quantity="quantity", date="date")
    days = SALES.date.astype("datetime64[s]").dt.strftime("%d %B %Y").str.lstrip("0")
    pieces = (" × " + SALES.quantity.astype(str)).where(SALES.quantity > 1, "")
    true = set(SALES.person + " bought " + SALES["product"] + pieces + " on " + days + ".")
    sentences = interpret(parse(text.encode())).sentences
    assert len(sentences) == 3 and set(sentences) <= true


@pytest.mark.parametrize(
    "text",
    [
        lines("", "1{n}|Film {n} (1995)|01-Jan-1995|0|1|0"),
        lines("sku,name,price", "K{n},Mug {n},{r}.5"),
        lines("", "{n}::Film {n}::Drama"),
    ],
    ids=["flags", "catalogue", "genres"],
)
def test_a_file_of_titles_is_recognised(text):
    reading = interpret(parse(text.encode()))
    assert reading.holds_titles and "list of titles" in reading.problem and not reading.doubts


def test_an_order_does_not_stand_in_for_customers_who_come_back_beyond_the_sample():
    def row(n):
        order = n // 20
        return f"K{order},{'' if order % 4 == 0 else order % 499 + 1000},{n * 7 % 311}\n"

    data = load("Zzz,customer,product\n" + "".join(map(row, range(60_000))))
    assert (len(data.users), data.receipt.choices["order"]) == (499, "Zzz")
