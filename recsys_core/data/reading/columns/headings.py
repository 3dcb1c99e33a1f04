"""What a column's heading suggests: one of the roles, or something else that is worth knowing."""

import re

from recsys_core.data.reading.columns.roles import ROLES
from recsys_core.data.reading.columns.vocabulary import COUNT, ID, ITEM, LIKE_ITEM, NAME, NOT_OWN, ORDER, PIECES, RATING
from recsys_core.data.reading.lexicon import HEADINGS, LONGEST_PHRASE, words_of

_PATTERNS = {role.keyword: role.headings for role in ROLES} | {
    "rating": (
        f"(my|your|user|star|{ITEM})?({RATING})s?",
        f"{NOT_OWN}(.*({RATING})s?|({RATING})s?((out)?of|value|given|\\d).*)|reviewscore|grade",
    ),
    "count": (
        f"({COUNT})|(play|listen|click|view|visit|purchase|order|event|interaction)s?(count|cnt)",
        f"(n|num|numberof|total|order|ordered|line|{ITEM})({COUNT})"
        f"|({COUNT})(played|watched|sold|ordered|bought|purchased|spent|listened|forever|sec|s|ms|min)",
        "(is|has)?(click|clicked|purchased|bought|viewed|watched|played)",
    ),
    "pieces": (f".*({PIECES})(sold|ordered|bought|purchased)?",),
    "name": (
        f"({ITEM}|{LIKE_ITEM})s?(name|title)",
        "title",
        f"({ITEM})?{NAME}",
        f".+({ITEM})(name|title)",
    ),
    "category": (
        f"({ITEM}|main)?(category|categories|genres?)(name|code)?",
        f"({ITEM})(type|group|class)|department|section|cuisine|class|tags",
    ),
    # Neither ids nor ratings.
    "aside": (
        "(unit|total|sale|list)?(price|cost|revenue|amount|discount|tax)|sales|total|totalscore|sum|average|avg"
        "|mean|(your)?age|gender|sex|year|zip(code)?|post(al)?code|phone|(location)?(latitude|longitude)|country|city"
        "|(number|num|n)?(of)?rated|(number|num|n)(of)?ratings|comments?|notes|progress|duration(inseconds)?"
        "|currency|region|payment(method|type)|ipaddress",
    ),
    "seller": (
        f"(store|shop|branch|outlet|till|register|cashier|staff|salesperson|vendor|warehouse|channel)(name|{ID})?",
    ),
    # What a survey tool records about an answer. A film may have such a name too.
    "bookkeeping": ("status|finished|completed?|consent|lastpage|seed|attempt|responsetype|collectorid|.*language",),
    "row": (rf"id|no|nr|index|row(id|names|number)?|unnamed\d+|(response|submission|entry)id|({ORDER})?line{ID}?",),
}
_COMPILED = {role: [re.compile(pattern) for pattern in patterns] for role, patterns in _PATTERNS.items()}
_DECORATION = re.compile(r":(token|float)(_seq)?$|\s*[(\[（].*[)\]）]$", re.I)

# From this rank on, a "user" heading is a name or a basket, which stands in only when nothing better is there.
WEAK_USER = 4


def spellings(heading: str) -> list[str]:
    """Its letters and digits as written and in English. Many languages put the words the other way round."""
    if not heading or len(heading) > LONGEST_PHRASE:
        return []
    bare = _DECORATION.sub("", heading)
    written, english = "".join(words_of(bare)), HEADINGS.translate(bare)
    if "".join(english) == written:
        return [written]
    return [written, "".join(english), "".join(reversed(english))]


def roles_of(heading: str) -> dict[str, int]:
    """Each role that the heading suggests, with its rank: 0 is the surest."""
    forms, roles = spellings(heading), {}
    for role, patterns in _COMPILED.items():
        for rank, pattern in enumerate(patterns):
            if any(map(pattern.fullmatch, forms)):
                roles[role] = rank
                break
    return roles
