"""The English words of which headings are made, as patterns."""

USER = (
    "user|usr|customer|cust|client|visitor|member|reviewer|rater|respondent|participant|buyer|shopper|reader"
    "|listener|viewer|subscriber|student|learner|person|people|critic|patron|borrower|guest|friend|usuario"
    "|utilisateur|benutzer|nutzer|kunden?|cliente|utente|gebruiker|klant|用户|пользователь"
)
LIKE_USER = "account|player|profile|household|contact|employee|donor|voter|follower|device|cookie"
BASKET = "session|order|invoice|basket|cart|transaction|receipt|playlist|bill|document|doc"
ITEM = (
    "item|product|prod|movie|film|book|song|track|game|article|anime|recipe|course|joke|video|stock|business"
    "|restaurant|lineitem|produ[ck]to?|produit|prodotto|artikel|articulo|pelicula|libro|livre|buch|商品|товар"
)
LIKE_ITEM = (
    "album|artist|show|series|episode|podcast|app|page|post|content|place|venue|hotel|beer|wine|dish|job"
    "|listing|variant|offer|news|story|work|track|poi|attraction|word|repo|subreddit|service|material|part"
)
ID = "(id|ids|idx|index|no|nr|num|number|nummer|code|key|ref|uuid|guid|hash|sku)"
NAME = "(name|title|description|desc|label)"
RATING = "rating|stars?|overall|bewertung|calificacion|valoracion|puntuacion|avaliacao|voto|评分|оценка"
COUNT = (
    "count|cnt|quantity|qty|units|plays|listens|clicks|views|visits|purchases|orders|hours|minutes|seconds"
    "|playtime|watchtime|dwelltime|duration|frequency|freq|times|menge|anzahl|cantidad|quantite|quantidade|aantal"
)
NOT_OWN = "(?!.*(avg|average|mean|imdb|number|count|total|date|time|helpful|content|age))"


def with_id(words: str) -> str:
    return f"({words})s?{ID}|{ID}(de|du|do)?({words})"
