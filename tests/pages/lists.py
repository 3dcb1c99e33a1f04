"""Reading the lists on a page."""

import html
import re

_RANKED = re.compile(r'class="tm-rank">.*?<span>(.*?)</span>(?:.(?!tm-row))*?class="tm-under">(.*?)</div>', re.S)


def ranked(app):
    """The name and the line under it, for each numbered row."""
    rows = [row for element in app.get("html") for row in _RANKED.findall(element.proto.body)]
    return [(html.unescape(name), html.unescape(under)) for name, under in rows]


def ranked_names(app):
    return [name for name, _ in ranked(app)]
