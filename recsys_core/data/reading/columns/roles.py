"""What a column can be for. Keywords, guesses, the Data page's controls and the docs follow from ROLES."""

from dataclasses import dataclass
from enum import Enum, auto

from recsys_core.data.reading.columns.vocabulary import BASKET, ID, ITEM, LIKE_ITEM, LIKE_USER, NAME, USER, with_id


class Holds(Enum):
    """What the cells must be like for a heading to be believed."""

    IDS = auto()
    NUMBERS = auto()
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


ROLES = (
    Role(
        keyword="user",
        label="User column",
        meaning="Who rated, bought or clicked",
        holds=Holds.IDS,
        headings=(
            f"{with_id(USER)}|uid",
            f"({USER})s?",
            f".+({USER}){ID}|{with_id(LIKE_USER)}",
            f"({USER}|{LIKE_USER})?(e?mail(address)?)|({USER}|profile|screen|nick)name|({LIKE_USER})s?|login",
            f"{with_id(BASKET)}|author{ID}",
            f"(full|your|whatisyour|first|last)?name|who|{BASKET}",
        ),
        required=True,
    ),
    Role(
        keyword="item",
        label="Item column",
        meaning="What they rated, bought or clicked",
        holds=Holds.IDS,
        headings=(
            f"{with_id(ITEM)}|iid|sku|asin",
            f"({ITEM})s?|isbn(10|13)?|parentasin",
            f".+({ITEM}){ID}|{with_id(LIKE_ITEM)}|ean|upc|gtin|barcode|imdbid",
            f"({ITEM})s?({NAME}|purchased|bought|viewed)|({LIKE_ITEM})s?",
            f"({LIKE_ITEM}){NAME}|title|titel|titre|titulo",
            "description|url|(page|product)(url|path)",
        ),
        required=True,
    ),
    Role(
        keyword="value",
        label="Rating or count column",
        meaning="The rating or the count. With `None`, each row is one click",
        holds=Holds.NUMBERS,
        headings=("value|val|score|weight|preference|pref|feedback|vote|liked?|label|strength|rate|note|nota|wert",),
        dependents=("kind", "counts", "decimal", "missing", "scale"),
    ),
    Role(
        keyword="time",
        label="Date column",
        meaning="When it happened",
        holds=Holds.DATES,
        headings=(
            "time|timestamp|datetime|date|ts|datum|fecha|zeit(stempel|punkt)?|horodateur|时间|дата",
            "(?!.*(release|birth|publi|ship|deliver|due|signup|regist|join|expir|watchtime|playtime|dwell|lifetime))"
            "(.*(?<!up)(?<!candi)(date|time|timestamp|datum)(utc|ms|gmt)?|(date|timestamp).*"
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
        dependents=("events",),
    ),
)
ROLE_KEYWORDS = tuple(role.keyword for role in ROLES)
ID_KEYWORDS = tuple(role.keyword for role in ROLES if role.required)
