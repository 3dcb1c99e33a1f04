"""The English words of which headings are made, as patterns. Other languages are in lexicon.toml."""

USER = (
    "user|usr|customer|cust|client|visitor|member|reviewer|rater|respondent|participant|buyer|shopper|reader"
    "|listener|viewer|subscriber|student|learner|person|people|critic|patron|borrower|guest|friend|purchaser"
)
LIKE_USER = "account|player|profile|household|contact|employee|donor|voter|follower|device|cookie|card|anonymous"
ORDER = "order|invoice|basket|cart|transaction|receipt|bill|document|doc|ticket|sale|purchase|checkout"
LIKE_ORDER = "session|playlist"
ITEM = (
    "item|product|prod|movie|film|book|song|track|game|article|anime|recipe|course|joke|video|stock|business"
    "|restaurant|lineitem"
)
LIKE_ITEM = (
    "album|artist|show|series|episode|podcast|app|page|post|content|place|venue|hotel|beer|wine|dish|job"
    "|listing|variant|offer|news|story|work|track|poi|attraction|word|repo|subreddit|service|material|part"
)
ID = "(id|ids|idx|index|no|nr|num|number|code|key|ref|uuid|guid|hash|sku|uri)"
NAME = "(name|title|description|desc|label)"
RATING = "rating|stars?|overall"
PIECES = "quantity|qty|units|pieces|pcs"
COUNT = (
    f"{PIECES}|count|cnt|plays|listens|clicks|views|visits|purchases|orders|hours|minutes|seconds"
    "|playtime|watchtime|dwelltime|duration|frequency|freq|times"
)
NOT_OWN = "(?!.*(avg|average|mean|imdb|number|count|total|date|time|helpful|content|age))"
OTHER_DATE = "release|birth|publi|ship|deliver|due|signup|regist|join|expir|watchtime|playtime|dwell|lifetime|cancel"


def with_id(words: str) -> str:
    return f"({words})s?{ID}|{ID}({words})"
