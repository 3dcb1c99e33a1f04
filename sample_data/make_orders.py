"""Write the simulated `orders` sample beside this script. The tests import what it plants."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
CUSTOMERS, DAYS, FIRST_DAY = 900, 365, np.datetime64("2025-01-01")
POSTAGE, POSTAGE_PRICE, FREE_POSTAGE_FROM = "POST", 3.95, 60

# Department: the day of the year on which it peaks, and its products with their prices. A star marks what runs out.
DEPARTMENTS = {
    "Coffee": (
        320,
        "Espresso Beans* 9,Filter Roast* 8,Decaf Beans* 9,Paper Filters* 4,Dripper 18,Hand Grinder 39,Moka Pot 27,"
        "Milk Jug 12,Tamper 16,Cafetière 24,Travel Mug 15,Espresso Cups 19,Descaler* 6,Gooseneck Kettle 45,"
        "Bean Canister 14,Cold Brew Jar 21,Milk Frother 17,Coffee Scales 29,Vanilla Syrup* 6,Knock Box 20",
    ),
    "Baking": (
        345,
        "Bread Flour* 4,Dried Yeast* 2,Vanilla Pods* 7,Dark Chocolate* 5,Loaf Tin 11,Proving Basket 15,Dough Scraper 5,"
        "Rolling Pin 13,Piping Bags* 4,Piping Nozzles 9,Cake Tin 14,Cooling Rack 9,Muffin Tray 12,Muffin Cases* 3,"
        "Balloon Whisk 8,Mixing Bowl 18,Biscuit Cutters 7,Baking Paper* 3,Linen Apron 24,Flour Sieve 8",
    ),
    "Garden": (
        120,
        "Tomato Seeds* 3,Herb Seeds* 3,Seed Compost* 7,Plant Food* 6,Seed Trays 8,Trowel 12,Secateurs 26,Hose 32,"
        "Spray Nozzle 11,Watering Can 19,Bird Feeder 14,Bird Seed* 6,Garden Gloves 9,Clay Pots 13,Jute Twine* 3,"
        "Kneeling Pad 10,Tulip Bulbs 8,Plant Labels 4,Hand Fork 12,Solar Lantern 22",
    ),
    "Pets": (
        200,
        "Dog Biscuits* 6,Dog Food* 22,Dental Chews* 7,Waste Bags* 4,Dog Lead 16,Dog Collar 13,Rope Toy 7,Dog Bed 48,"
        "Water Bowl 9,Grooming Brush 11,Pet Shampoo* 8,Tennis Balls 5,Ball Launcher 10,Dog Coat 28,Name Tag 6,"
        "Training Treats* 4,Travel Bottle 12,Paw Balm 7,Fleece Blanket 17,Puzzle Feeder 15",
    ),
    "Stationery": (
        250,
        "Dotted Notebook* 12,Fountain Pen 34,Ink Cartridges* 5,Gel Pens* 7,Sketchbook* 10,Pencil Set 9,Desk Diary 16,"
        "Washi Tape* 4,Letter Paper 8,Envelopes 5,Watercolours 23,Brush Set 14,Sticky Notes* 3,Pencil Case 11,"
        "Brass Ruler 9,Wax Seal 15,Greeting Cards* 8,Desk Tidy 19,Highlighters 6,Bookmarks 4",
    ),
    "Bath": (
        40,
        "Olive Soap* 4,Bath Salts* 8,Hand Cream* 9,Shampoo Bar* 7,Soap Dish 9,Bath Towel 22,Face Cloths 8,Razor 29,"
        "Razor Blades* 5,Scented Candle* 16,Reed Diffuser 21,Body Brush 12,Lip Balm* 3,Bath Mat 25,Waffle Robe 49,"
        "Body Oil* 14,Wash Bag 18,Sleep Mask 11,Bamboo Toothbrush* 3,Nail Brush 5",
    ),
}
# Whoever orders the first often adds the second.
COMPANIONS = {
    "Dripper": "Paper Filters",
    "Piping Nozzles": "Piping Bags",
    "Hose": "Spray Nozzle",
    "Dog Lead": "Dog Collar",
    "Fountain Pen": "Ink Cartridges",
    "Razor": "Razor Blades",
}
DISCONTINUED, LAST_DAY_SOLD = ("Cold Brew Jar", "Tulip Bulbs", "Desk Diary"), 240
_OWN_DEPARTMENT, _PAIRED_CHANCE, _REORDER_CHANCE, _RETURN_CHANCE = 30, 0.7, 0.25, 0.02


def department_of(customer: str) -> str:
    """The planted group."""
    shares = np.cumsum([5, 4, 4, 3, 2, 2])
    return list(DEPARTMENTS)[np.searchsorted(shares, int(customer[1:]) % shares[-1], side="right")]


def make_products(rng: np.random.Generator) -> pd.DataFrame:
    rows = [
        (name.rstrip("*"), department, peak, name.endswith("*"), int(price) - 0.05)
        for department, (peak, shelf) in DEPARTMENTS.items()
        for name, price in (entry.rsplit(" ", 1) for entry in shelf.split(","))
    ]
    products = pd.DataFrame(rows, columns=["name", "category", "peak", "runs_out", "price"])
    return products.assign(sku=[f"S{101 + n}" for n in products.index], appeal=rng.lognormal(0, 0.5, len(products)))


def daily_demand(products: pd.DataFrame) -> np.ndarray:
    days = np.arange(DAYS)[:, None]
    season = np.exp(0.5 * np.cos(2 * np.pi * (days - products["peak"].to_numpy()) / DAYS))
    on_sale = ~products["name"].isin(DISCONTINUED).to_numpy() | (days <= LAST_DAY_SOLD)
    return products["appeal"].to_numpy() * season * on_sale


def make_lines(products: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    demand, lines, order = daily_demand(products), [], 0
    names, skus, prices, runs_out = (products[column].tolist() for column in ("name", "sku", "price", "runs_out"))
    companion = {names.index(first): names.index(second) for first, second in COMPANIONS.items()}
    for customer in (f"C{number:03}" for number in range(1, CUSTOMERS + 1)):
        own = (products["category"] == department_of(customer)).to_numpy()
        taste, owned = np.where(own, _OWN_DEPARTMENT, 1.0), set()
        busy = demand @ taste
        for day in np.sort(rng.choice(DAYS, 2 + int(rng.lognormal(0.9, 0.6)), False, busy / busy.sum())):
            weights = taste * demand[day]
            basket = set(rng.choice(len(names), rng.integers(1, 5), False, weights / weights.sum()).tolist())
            basket |= {companion[one] for one in sorted(basket) if one in companion and rng.random() < _PAIRED_CHANCE}
            basket |= {one for one in sorted(owned) if runs_out[one] and rng.random() < _REORDER_CHANCE}
            order, total = order + 1, 0.0
            for one in sorted(basket):
                pieces = int(rng.integers(1, 4)) if runs_out[one] else 1
                total += pieces * prices[one]
                lines.append((order, day, customer, skus[one], pieces, prices[one]))
                if rng.random() < _RETURN_CHANCE and day + 7 < DAYS:
                    lines.append((-order, day + 7, customer, skus[one], -pieces, prices[one]))
                if not runs_out[one]:
                    taste[one] *= 0.1
            if total < FREE_POSTAGE_FROM and rng.random() < 0.3:  # the others collect it from the shop
                lines.append((order, day, customer, POSTAGE, 1, POSTAGE_PRICE))
            owned |= basket
    columns = ["order_id", "order_date", "customer_id", "sku", "quantity", "unit_price"]
    table = pd.DataFrame(lines, columns=columns).sort_values(["order_date", "order_id"], kind="stable")
    dates = FIRST_DAY + table["order_date"].to_numpy()
    return table.assign(order_id=pd.factorize(table["order_id"])[0] + 10_001, order_date=dates)


def write_orders() -> None:
    rng = np.random.default_rng(0)
    products = make_products(rng)
    lines = make_lines(products, rng)
    lines.to_csv(HERE / "orders.csv.gz", index=False, float_format="%.2f", compression={"method": "gzip", "mtime": 0})
    postage = pd.DataFrame({"sku": [POSTAGE], "name": "Postage", "category": ""})
    pd.concat([products[list(postage)], postage]).to_csv(HERE / "order_products.csv", index=False)


if __name__ == "__main__":
    write_orders()
