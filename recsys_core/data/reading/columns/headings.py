"""What a column's heading suggests: one of the roles, or something else that is worth knowing."""

import re
import unicodedata

from recsys_core.data.reading.columns.roles import ROLES
from recsys_core.data.reading.columns.vocabulary import COUNT, ITEM, LIKE_ITEM, NAME, NOT_OWN, RATING

_PATTERNS = {role.keyword: role.headings for role in ROLES} | {
    "rating": (
        f"(my|your|user|star|{ITEM})?({RATING})s?",
        f"{NOT_OWN}(.*({RATING})s?|({RATING})s?((out)?of|value|given|\\d).*)|reviewscore|grade",
    ),
    "count": (
        f"({COUNT})|(play|listen|click|view|visit|purchase|order|event|interaction)s?(count|cnt)",
        f"(n|num|numberof|total|order|ordered|{ITEM})({COUNT})"
        f"|({COUNT})(played|watched|sold|ordered|bought|purchased|spent|listened|forever|sec|s|ms|min)",
        "(is|has)?(click|clicked|purchased|bought|viewed|watched|played)",
    ),
    "name": (f"({ITEM}|{LIKE_ITEM})s?(name|title)", "title|titel|titre|titulo", f"({ITEM})?{NAME}"),
    "category": (
        f"({ITEM}|main)?(category|categories|genres?|kategorie|categoria|categorie)(name|code)?",
        f"({ITEM})(type|group|class)|department|section|cuisine|class|tags",
    ),
    # Numbers that are neither ids nor ratings.
    "aside": (
        "(unit|total|sale|list)?(price|cost|revenue|amount|discount|tax)|sales|total|totalscore|sum|average|avg"
        "|mean|(your)?age|gender|sex|year|zip(code)?|post(al)?code|phone|latitude|longitude|country|city"
        "|(number|num|n)?(of)?rated|(number|num|n)(of)?ratings|comments?|notes|progress|durationinseconds",
    ),
    "row": (r"id|no|nr|index|row(id|names|number)?|unnamed\d+|(response|submission|entry)id",),
}
_COMPILED = {role: [re.compile(pattern) for pattern in patterns] for role, patterns in _PATTERNS.items()}

# From this rank on, a "user" heading is a name or a basket, which stands in only when nothing better is there.
WEAK_USER = 4
_LONGEST_HEADING = 60


def roles_of(heading: str) -> dict[str, int]:
    """Each role that the heading suggests, with its rank: 0 is the surest."""
    if len(heading) > _LONGEST_HEADING:
        return {}
    bare = re.sub(r":(token|float)(_seq)?$|\s*[(\[].*[)\]]$", "", heading.casefold())
    word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare)))
    roles: dict[str, int] = {}
    for role, patterns in _COMPILED.items():
        for rank, pattern in enumerate(patterns):
            if pattern.fullmatch(word):
                roles[role] = rank
                break
    return roles
