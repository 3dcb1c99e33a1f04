"""What a column can be for. Keywords, guesses, the Data page's controls and the docs follow from ROLES."""

from dataclasses import dataclass
from enum import Enum, auto

from recsys_core.data.reading.columns.vocabulary import (
    ID,
    ITEM,
    LIKE_ITEM,
    LIKE_ORDER,
    LIKE_USER,
    NAME,
    ORDER,
    OTHER_DATE,
    USER,
    with_id,
)


class Holds(Enum):
    """What the cells must be like for a heading to be believed."""

    IDS = auto()
    NUMBERS = auto()
    MONEY = auto()
    DATES = auto()
    WORDS = auto()  # a few, which come again and again


@dataclass(frozen=True, kw_only=True)
class Role:
    keyword: str
    label: str
    meaning: str
    holds: Holds
    headings: tuple[str, ...]  # patterns from the surest down; they see lower case letters and digits only
    required: bool = False
    dependents: tuple[str, ...] = ()  # keywords that are guessed afresh when another column gets the role
    only_describes: bool = False  # it changes no pair, so it may be guessed where saved choices do not have it


ROLES = (
    Role(
        keyword="user",
        label="User column",
        meaning="Who rated, bought or clicked",
        holds=Holds.IDS,
        headings=(
            f"{with_id(USER)}|uid",
            f"({USER})s?",
            f".+({USER}){ID}|({USER})(pseudo|unique|anonymous|card|account){ID}|{with_id(LIKE_USER)}|(loyalty|library)card{ID}?",
            f"({USER}|{LIKE_USER}|billing|billto)?e?mail(address)?|({USER}|profile|screen|nick|billing|billto|recipient)name|({LIKE_USER})s?|login",
            f"{with_id(f'{ORDER}|{LIKE_ORDER}')}|author{ID}",
            f"(full|your|whatisyour|first|last)?name|who|{ORDER}|{LIKE_ORDER}",
        ),
        required=True,
        dependents=("guests", "fill_down"),
    ),
    Role(
        keyword="item",
        label="Item column",
        meaning="What they rated, bought or clicked",
        holds=Holds.IDS,
        headings=(
            f"{with_id(ITEM)}|iid|sku|asin",
            f"({ITEM})s?|isbn(10|13)?|parentasin",
            f".+({ITEM}){ID}|{with_id(LIKE_ITEM)}|({ITEM})?(ean|upc|gtin|barcode)|imdbid",
            f"({ITEM})s?({NAME}|purchased|bought|viewed)|({LIKE_ITEM})s?",
            f"({LIKE_ITEM}){NAME}|.+({ITEM})(name|title)|title",
            "description|url|(page|product)(url|path)",
        ),
        required=True,
        dependents=("item_separator",),
    ),
    Role(
        keyword="value",
        label="Rating or count column",
        meaning="The rating or the count. With `None`, each row is one click",
        holds=Holds.NUMBERS,
        headings=(
            "value|val|score|weight|preference|pref|feedback|vote|liked?|label|strength|rate|note|nota|wert",
            "thumbs?|reaction|swipe|opinion|sentiment|satisfaction|verdict",
        ),
        dependents=("kind", "counts", "decimal", "missing", "scale", "levels", "blank_counts"),
    ),
    Role(
        keyword="time",
        label="Date column",
        meaning="When it happened",
        holds=Holds.DATES,
        headings=(
            "time|timestamp|datetime|date|ts",
            f"(?!.*({OTHER_DATE}))(.*(?<!up)(?<!candi)(date|time|timestamp|datum)(utc|ms|gmt)?|(date|timestamp).*"
            "|(creat|rat|updat|view|order|purchas|click|play|watch|submitt|review|occurr|add)ed(at|on))",
            "day|when|created|epoch|tdat|dt",
        ),
        dependents=("day_first",),
    ),
    Role(
        keyword="event",
        label="Event column",
        meaning="A word such as view, cart or purchase",
        holds=Holds.WORDS,
        headings=("(event|action|behaviou?r|interaction|activity)(type|name|kind)?",),
        dependents=("events", "blank_counts"),
    ),
    Role(
        keyword="order",
        label="Order column",
        meaning="The order or basket. With no customers in the file, it is the user too",
        holds=Holds.IDS,
        headings=(with_id(ORDER), f"{ORDER}|(sales|purchase)(order|document){ID}?|order(name|reference)"),
        dependents=("fill_down",),
        only_describes=True,
    ),
    Role(
        keyword="status",
        label="Status column",
        meaning="A word such as paid, cancelled or refunded",
        holds=Holds.WORDS,
        headings=(f"({ORDER}|financial|payment|line|item)?(status|state)",),
        dependents=("void", "fill_down"),
    ),
    Role(
        keyword="price",
        label="Unit price column",
        meaning="The price of one piece",
        holds=Holds.MONEY,
        headings=(
            f"(unit|sales?|selling|{ITEM})?price(each|perunit|usd|eur|gbp)?",
            f"({ITEM})cost|(list|net|gross|retail)price",
        ),
        dependents=("refunds",),
        only_describes=True,
    ),
    Role(
        keyword="amount",
        label="Line total column",
        meaning="The money for the whole line. Without it, that is the price times the quantity",
        holds=Holds.MONEY,
        headings=(
            f"(line|row|{ITEM})(total|subtotal|amount|revenue)|(extended|total)price|({ITEM})?(net|gross)(revenue|sales)",
            "(net|gross|total|sales?|purchase)?(amount|revenue|sales)|total|subtotal|spend|spent",
        ),
        dependents=("refunds",),
        only_describes=True,
    ),
)
ROLE_KEYWORDS = tuple(role.keyword for role in ROLES)
ID_KEYWORDS = tuple(role.keyword for role in ROLES if role.required)
