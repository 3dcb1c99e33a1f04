"""Lines of a sales export that are probably no goods. These are only suggested: the visitor decides."""

import numpy as np
import pandas as pd

from recsys_core.data.dataset import Dataset
from recsys_core.data.rules import Rules, spaced_words

# A word that is a fee wherever it stands.
_ANYWHERE = (
    "surcharges?|p p|versandkosten|verzendkosten|frais de (?:port|livraison)|gastos de env[ií]o|spese di spedizione"
)
# A name's last word says what the thing is: "Next Day Carriage" is a fee, and a "Carriage Clock" is not.
_LAST = (
    "postage|carriage|shipping|delivery|freight|handling|fees?|charges?|commission|discount|coupon|adjustment|"
    "gratuity|tax|vat|versand|gebühr|rabatt|pfand|livraison|env[ií]o|spedizione|frete|frakt"
)
_WHOLE = "manual|post|porto|samples|tip|deposit|rounding|misc|miscellaneous|(?:shipping|delivery|postage) costs?"
_FEE = rf" (?:{_ANYWHERE}) | (?:{_LAST}) (?:\d+ )*$|^ (?:{_WHOLE}) $"
_DETAIL = r"\(.*\)|\s[-–]\s.*|:.*"  # as in "Shipping (UK)" and "Delivery - next day"
_ODD_SHARE = 0.01  # of the ids, up to which those without a serial number stand out
_MOST = 20


def likely_fees(data: Dataset) -> np.ndarray:
    """Positions of items, the most bought first, that are named like a fee or lack the others' serial number."""
    if data.kind == "ratings":
        return np.zeros(0, int)
    items = data.items
    names = pd.Series(items.ids if items.names is None else np.where(items.names == "", items.ids, items.names))
    suspect = spaced_words(names.str.replace(_DETAIL, "", regex=True).to_numpy()).str.contains(_FEE).to_numpy(bool)
    if data.events.amount is not None:
        unnumbered = ~pd.Series(items.ids).str.contains(r"^\d+$|\d{3}").to_numpy(bool)
        suspect = suspect | unnumbered if unnumbered.mean() <= _ODD_SHARE else suspect
    found = np.flatnonzero(suspect)
    return found[np.argsort(-data.item_counts[found], kind="stable")][:_MOST]


def fees_still_allowed(data: Dataset, rules: Rules) -> np.ndarray:
    fees, allowed = likely_fees(data), rules.allowed(data)
    return fees if allowed is None else fees[allowed[fees]]
