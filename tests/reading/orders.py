"""A simulated shop's export, with the pairs that it should give."""

import random
from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

import pandas as pd

from recsys_core import DataError
from recsys_core.data.reading import Reading, interpret, parse

FIRST = ("Ann", "Bob", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")
LAST = ("Ash", "Birch", "Cole", "Dunn", "Eyre", "Fox", "Gray", "Hill")
COLOURS = ("Amber", "Jade", "Iris", "Sand", "Teal", "Rust")
THINGS = ("Mug", "Bowl", "Vase", "Tray", "Lamp", "Rug", "Pen", "Box")
DECOYS = ("line id", "line number", "city", "payment", "category", "till", "coupon", "total", "note")


class Export(NamedTuple):
    content: bytes
    meanings: dict[str, str]  # by heading
    pairs: Counter  # the pieces, by the numbers of customer and product
    frame: pd.DataFrame  # with the meanings as headings and no gaps


def simulated_export(seed, headings=None):
    """`headings` gives one for each meaning. Without it they are in no language."""
    rng = random.Random(seed)
    customers, products = rng.randint(8, 80), rng.randint(10, 48)
    rows, moment = [], datetime(2025, 1, 13, 9)
    for order in range(rng.randint(2 * customers, 5 * customers)):
        who, moment = rng.randrange(customers), moment + timedelta(minutes=rng.randint(5, 900))
        basket = [(what, rng.choice([1, 1, 1, 2, 2, 3, 5])) for what in rng.sample(range(products), rng.randint(1, 4))]
        once = {
            "payment": rng.choice(["visa", "cash", "paypal"]),
            "till": rng.choice([""] * 8 + ["1", "2"]),
            "coupon": rng.choice([""] * 5 + ["SPRING", "VIP"]),
            "total": f"{sum(pieces * (4.5 + 1.25 * what) for what, pieces in basket):.2f}",
        }
        for line, (what, pieces) in enumerate(basket, 1):
            rows.append(
                once
                | {
                    "who": who,
                    "what": what,
                    "order": 70001 + order,
                    "date": moment.isoformat(" "),
                    "customer": 5000 + 7 * who,
                    "email": f"{FIRST[who % 10]}.{LAST[who // 10]}@example.org".lower(),
                    "person": f"{FIRST[who % 10]} {LAST[who // 10]}",
                    "code": 300 + 3 * what,
                    "product": f"{COLOURS[what % 6]} {THINGS[what // 6]}",
                    "quantity": pieces,
                    "price": f"{4.5 + 1.25 * what:.2f}",
                    "line id": 900001 + len(rows),
                    "line number": line,
                    "city": ["Oslo", "Lyon", "Graz", "Cork", "Bern", "Faro"][who % 6],
                    "category": ["Home", "Garden", "Gifts"][what % 3],
                    "note": rng.choice(["", "", "", f"Ring twice {len(rows)}"]),
                }
            )
    frame = pd.DataFrame(rows)
    people = rng.choice([["customer"], ["email"], ["person"], ["customer", "email"], ["customer", "person"]])
    goods = rng.choice([["code"], ["product"], ["code", "product"]])
    optional = [name for name in ("order", "date", "quantity", "price") if rng.random() < 0.8]
    columns = [*people, *goods, *optional, *rng.sample(DECOYS, rng.randint(0, 4))]
    rng.shuffle(columns)
    written = frame[columns].astype(str)
    if len(people) == 2 and rng.random() < 0.4:
        written.loc[frame.who % 3 == 0, "customer"] = rng.choice(["", "0"])
    if len(goods) == 2 and rng.random() < 0.4:
        written.loc[frame.what % 3 == 0, "code"] = ""
    if "order" in columns and rng.random() < 0.3:
        written.loc[frame["line number"] > 1, people] = ""
    elif rng.random() < 0.3:
        written = written.sample(frac=1, random_state=seed)
    names = {name: headings[name] if headings else "".join(rng.sample("ქწერტყუიოპასდფგ", 6)) for name in columns}
    pairs = Counter(frame.groupby(["who", "what"]).quantity.agg("sum" if "quantity" in columns else "size").to_dict())
    content = written.rename(columns=names).to_csv(index=False).encode()
    return Export(content, {heading: name for name, heading in names.items()}, pairs, frame)


def is_right(data, export):
    """Whichever of the columns for a customer or a product was taken, the pairs and their pieces are the true ones."""
    if data is None or data.kind != "clicks":
        return False
    user, item = (export.meanings.get(data.receipt.choices.get(role)) for role in ("user", "item"))
    if user not in ("customer", "email", "person") or item not in ("code", "product"):
        return False
    who = dict(zip(export.frame[user].astype(str), export.frame.who, strict=True))
    what = dict(zip(export.frame[item].astype(str), export.frame.what, strict=True))
    return {(who.get(row.user), what.get(row.item)): row.value for row in data.to_frame().itertuples()} == export.pairs


def with_suggestions(content, **choices):
    """The reading that taking each suggested answer ends in, and those answers."""
    content, answers = content.encode() if isinstance(content, str) else content, {}
    while True:
        try:
            reading = interpret(parse(content, choices | answers), choices | answers)
        except DataError as error:
            reading = Reading.refused(error)
        if not reading.doubts:
            return reading, answers
        assert reading.doubts[0].keyword not in answers
        answers[reading.doubts[0].keyword] = reading.doubts[0].suggested
