"""Lists that read as lists: a name that wraps, with a line under it. All text may be a visitor's, and is escaped."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from recsys_core.ui.widgets.sources import add_style
from recsys_core.ui.widgets.view import View


class Row(NamedTuple):
    name: str
    under: str = ""
    rank: int | None = None
    figure: str = ""  # at the right
    tag: str = ""
    bar: float | None = None  # from 0 to 1


class Card(NamedTuple):
    name: str
    lines: Sequence[str]
    colour: str = ""


def style_rows() -> None:
    """Once on each page that has rows, cards or a map."""
    add_style(__file__, "rows.css")


def show_row(row: Row, chosen: bool = False) -> None:
    st.html(_markup(row, chosen))


def show_rows(rows: Sequence[Row], scrolls: bool = False) -> None:
    look = "tm-bars" if rows and rows[0].bar is not None else "tm-rows"
    opening = f'<div class="{look} tm-scrolls" tabindex="0"' if scrolls else f'<div class="{look}"'
    st.html(f'{opening} role="list">{"".join(_markup(row, role="listitem") for row in rows)}</div>')


def choose_row(rows: Sequence[Row], identities: Sequence[int], view: View, name: str, owner: object) -> int:
    """The identity of the row that was clicked last, or else of the first. A choice lapses when `owner` changes."""
    if (linked := view.take(name)) and linked.isdecimal() and 1 <= int(linked) <= len(rows):
        view.set(name, (owner, identities[int(linked) - 1]))
    earlier_owner, identity = view.get(name, (None, None))
    if earlier_owner != owner:
        view.forget(name)
    chosen = identities.index(identity) if earlier_owner == owner and identity in identities else 0
    with st.container(gap=None, key=f"list-{name}"):
        for n, row in enumerate(rows):
            with st.container(gap=None, key=f"row-{name}-{n}"):
                show_row(row, n == chosen)
                choice = name, (owner, identities[n])
                st.button(f"Explain number {n + 1}", f"{name}/{n}", on_click=view.set, args=choice, width="stretch")
    view.carry(name, str(chosen + 1) if chosen else "")
    return identities[chosen]


def show_cards(cards: Sequence[Card]) -> None:
    parts = [
        f'<div class="tm-card" style="border-color:{card.colour}">{_part("name", card.name)}'
        f"{''.join(_part('under', line) for line in card.lines)}</div>"
        for card in cards
    ]
    st.html(f'<div class="tm-cards">{"".join(parts)}</div>')


def _part(kind: str, text: str) -> str:
    return f'<div class="tm-{kind}">{escape(text)}</div>\n' if text else ""


def _markup(row: Row, chosen: bool = False, role: str = "group") -> str:
    tag = f' <span class="tm-tag">{escape(row.tag)}</span>' if row.tag else ""
    bar = "" if row.bar is None else f'<div class="tm-bar" style="width:{row.bar:.0%}"></div>'
    return (
        f'<div class="tm-row{" tm-chosen" if chosen else ""}" role="{role}">{_part("rank", str(row.rank or ""))}'
        f'<div class="tm-body">{_part("figure", row.figure)}'
        f'<div class="tm-name"><span>{escape(row.name)}</span>{tag}</div>\n'
        f"{_part('under', row.under)}{bar}</div></div>"
    )
