"""What a column's heading says about its role."""

import re
import unicodedata

_USER = (
    "user|usr|customer|cust|client|visitor|member|reviewer|rater|respondent|participant|buyer|shopper|reader"
    "|listener|viewer|subscriber|student|learner|person|people|critic|patron|borrower|guest|friend|usuario"
    "|utilisateur|benutzer|nutzer|kunden?|cliente|utente|gebruiker|klant|用户|пользователь"
)
_LIKE_USER = "account|player|profile|household|contact|employee|donor|voter|follower|device|cookie"
_BASKET = "session|order|invoice|basket|cart|transaction|receipt|playlist|bill|document|doc"
_ITEM = (
    "item|product|prod|movie|film|book|song|track|game|article|anime|recipe|course|joke|video|stock|business"
    "|restaurant|lineitem|produ[ck]to?|produit|prodotto|artikel|articulo|pelicula|libro|livre|buch|商品|товар"
)
_LIKE_ITEM = (
    "album|artist|show|series|episode|podcast|app|page|post|content|place|venue|hotel|beer|wine|dish|job"
    "|listing|variant|offer|news|story|work|track|poi|attraction|word|repo|subreddit|service|material|part"
)
_ID = "(id|ids|idx|index|no|nr|num|number|nummer|code|key|ref|uuid|guid|hash|sku)"
_NAME = "(name|title|description|desc|label)"
_RATING = "rating|stars?|overall|bewertung|calificacion|valoracion|puntuacion|avaliacao|voto|评分|оценка"
_COUNT = (
    "count|cnt|quantity|qty|units|plays|listens|clicks|views|visits|purchases|orders|hours|minutes|seconds"
    "|playtime|watchtime|dwelltime|duration|frequency|freq|times|menge|anzahl|cantidad|quantite|quantidade|aantal"
)
_NOT_OWN = "(?!.*(avg|average|mean|imdb|number|count|total|date|time|helpful|content|age))"


def _with_id(words: str) -> str:
    return f"({words})s?{_ID}|{_ID}(de|du|do)?({words})"


# For each role, patterns from the surest down. They see the heading in lower case with only letters and digits.
_PATTERNS = {
    "user": (
        f"{_with_id(_USER)}|uid",
        f"({_USER})s?",
        f".+({_USER}){_ID}|{_with_id(_LIKE_USER)}",
        f"({_USER}|{_LIKE_USER})?(e?mail(address)?)|({_USER}|profile|screen|nick)name|({_LIKE_USER})s?|login",
        f"{_with_id(_BASKET)}|author{_ID}",
        f"(full|your|whatisyour|first|last)?name|who|{_BASKET}",
    ),
    "item": (
        f"{_with_id(_ITEM)}|iid|sku|asin",
        f"({_ITEM})s?|isbn(10|13)?|parentasin",
        f".+({_ITEM}){_ID}|{_with_id(_LIKE_ITEM)}|ean|upc|gtin|barcode|imdbid",
        f"({_ITEM})s?({_NAME}|purchased|bought|viewed)|({_LIKE_ITEM})s?",
        f"({_LIKE_ITEM}){_NAME}|title|titel|titre|titulo",
        "description|url|(page|product)(url|path)",
    ),
    "rating": (
        f"(my|your|user|star|{_ITEM})?({_RATING})s?",
        f"{_NOT_OWN}(.*({_RATING})s?|({_RATING})s?((out)?of|value|given|\\d).*)|reviewscore|grade",
    ),
    "count": (
        f"({_COUNT})|(play|listen|click|view|visit|purchase|order|event|interaction)s?(count|cnt)",
        f"(n|num|numberof|total|order|ordered|{_ITEM})({_COUNT})"
        f"|({_COUNT})(played|watched|sold|ordered|bought|purchased|spent|listened|forever|sec|s|ms|min)",
        "(is|has)?(click|clicked|purchased|bought|viewed|watched|played)",
    ),
    "value": ("value|val|score|weight|preference|pref|feedback|vote|liked?|label|strength|rate|note|nota|wert",),
    "time": (
        "time|timestamp|datetime|date|ts|datum|fecha|zeit(stempel|punkt)?|horodateur|时间|дата",
        "(?!.*(release|birth|publi|ship|deliver|due|signup|regist|join|expir|watchtime|playtime|dwell|lifetime))"
        "(.*(?<!up)(?<!candi)(date|time|timestamp|datum)(utc|ms|gmt)?|(date|timestamp).*"
        "|(creat|rat|updat|view|order|purchas|click|play|watch|submitt|review|occurr|add)ed(at|on))",
        "day|when|created|epoch|tdat|dt",
    ),
    "event": ("(event|action|behaviou?r|interaction|activity)(type|name|kind)?",),
    "name": (f"({_ITEM}|{_LIKE_ITEM})s?(name|title)", "title|titel|titre|titulo", f"({_ITEM})?{_NAME}"),
    "category": (
        f"({_ITEM}|main)?(category|categories|genres?|kategorie|categoria|categorie)(name|code)?",
        f"({_ITEM})(type|group|class)|department|section|cuisine|class|tags",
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


def roles_of(heading: str) -> dict[str, int]:
    """Each role that the heading suggests, with its rank: 0 is the surest."""
    if len(heading) > 60:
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
