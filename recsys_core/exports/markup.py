"""The pieces of a page that needs no network. Whatever is not `Markup` already is shown as plain text."""

import html
from importlib.resources import files

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

_NOTHING_FETCHED = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


class Markup(str):
    pass


def tag(name: str, *children: object, kind: str = "") -> Markup:
    inside = "".join(child if isinstance(child, Markup) else html.escape(str(child)) for child in children)
    opening = f'{name} class="{kind}"' if kind else name
    return Markup(f"<{opening}>{inside}</{name}>")


def aside(text: str) -> Markup:
    return tag("p", text, kind="aside")


def grid(*cells: Markup) -> Markup:
    return tag("div", *cells, kind="grid")


def table(frame: pd.DataFrame) -> Markup:
    head = tag("tr", *(tag("th", heading) for heading in frame.columns))
    rows = (tag("tr", *(tag("td", cell) for cell in row)) for row in frame.itertuples(index=False))
    return tag("div", tag("table", tag("thead", head), tag("tbody", *rows)), kind="table")


def chart(title: str, figure: go.Figure, caption: str) -> Markup:
    # The default template is Streamlit's, whose colours are placeholders that only its own page fills in.
    figure.layout.template = "plotly_white"
    drawn = figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
    return tag("figure", tag("h3", title), aside(caption), Markup(drawn))


def document(title: str, *body: Markup) -> bytes:
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NOTHING_FETCHED}">'
    )
    style = Markup((files(__package__) / "report.css").read_text("utf-8"))
    head = tag("head", head, tag("title", title), tag("style", style), tag("script", Markup(get_plotlyjs())))
    return f'<!DOCTYPE html><html lang="en">{head}{tag("body", tag("main", *body))}</html>'.encode()
