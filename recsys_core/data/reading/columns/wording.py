"""What to call a file's users, items and rows. The file only chooses among words of ours."""

import re

from recsys_core.data.nouns import PLAIN_WORDS, Words
from recsys_core.data.reading.columns.headings import spellings
from recsys_core.data.reading.decisions import Decisions
from recsys_core.data.reading.rows.entries import Entries

_USERS = {
    "customer": "customer|cust|client|buyer|shopper|purchaser",
    "reader": "reader|patron|borrower",
    **{noun: noun for noun in ("viewer", "listener", "member", "student", "player", "visitor", "reviewer", "user")},
    "respondent": "respon(dent|se)|participant",
}
_BASKETS = {"basket": "basket|cart", "session": "session", "playlist": "playlist"}
_ITEMS = {
    "product": "prod|sku|stock|lineitem|asin",
    "film": "film|movie",
    "book": "book|isbn",
    "song": "song|track",
    **{noun: noun for noun in ("game", "album", "artist", "course", "recipe", "joke", "video", "restaurant")},
}
_PURCHASES, _LOANS, _PLAYS = ("purchase", "buy", "bought"), ("loan", "borrow", "borrowed"), ("play", "play", "played")
_PLAYED = ("song", "album", "artist", "game")
_LENDING = re.compile("duedate|datedue|borrow|loan|renewals")


def is_lending(headings: tuple[str, ...]) -> bool:
    return any(_LENDING.search(form) for heading in headings for form in spellings(heading))


def choose_words(entries: Entries, decisions: Decisions) -> Words:
    user_column, order_column = decisions.chosen("user"), decisions.chosen("order")
    item = _noun(decisions.chosen("item"), _ITEMS) or _noun(decisions.chosen("name"), _ITEMS)
    is_order = order_column is not None and order_column == user_column
    user = (_noun(user_column, _BASKETS) or "order") if is_order else _noun(user_column, _USERS)
    acts: tuple[str, ...] = ()
    if entries.row is None and is_lending(entries.table.headings[:100]):
        user, acts = user or "borrower", _LOANS
    elif _is_sales(entries, user):
        user, item, acts = user or "customer", item or "product", _PURCHASES
    elif item in _PLAYED and "event" not in entries.cells:
        acts = _PLAYS
    return Words(user or PLAIN_WORDS.user, item or PLAIN_WORDS.item, *acts)


def _is_sales(entries: Entries, user: str | None) -> bool:
    if entries.bought is not None:
        return bool(entries.bought[entries.kept].all())
    in_orders = entries.order is not None and user not in ("session", "playlist")
    return in_orders or entries.amount is not None or "pieces" in entries.value_roles


def _noun(heading: str | None, nouns: dict[str, str]) -> str | None:
    forms = spellings(heading or "")
    found = ((re.search(pattern, form), noun) for noun, pattern in nouns.items() for form in forms)
    # The one that starts first, since a reviewer is no viewer.
    return min(((match.start(), noun) for match, noun in found if match), default=(0, None))[1]
