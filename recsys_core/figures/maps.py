"""Items and users as points in one plane."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go

from recsys_core.data import Dataset, Words
from recsys_core.explain import Plane, most_active
from recsys_core.figures import style

ITEM, USER = 0, 1  # a point carries "side:position"
MOST_ITEMS, MOST_USERS = 600, 200
_MOST_CATEGORIES = 9
_MOST_NAMES = 16
_NAME_TAG = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.85)", "font": {"color": "#222", "size": 11}}


@dataclass(frozen=True)
class Spotlight:
    """What to pick out on the map."""

    items: list[int] = field(default_factory=list)
    users: list[int] = field(default_factory=list)
    focus: np.ndarray | None = None  # the point of the selected item or user, or of "you"
    focus_name: str = ""


def taste_map(
    plane: Plane,
    train: Dataset,
    words: Words,
    spotlight: Spotlight | None = None,
    *,
    show_users: bool = True,
    by_category: bool = True,
    height: int = 560,
    most_items: int = MOST_ITEMS,
) -> go.Figure:
    spotlight = spotlight or Spotlight()
    items = np.union1d(most_active(train.item_counts, most_items), spotlight.items).astype(int)
    users = np.union1d(most_active(train.user_counts, MOST_USERS * show_users), spotlight.users).astype(int)
    few, traces = len(items) <= 30, []
    marker: dict[str, Any]
    if len(users):
        marker = {"color": style.PERSON, "symbol": "diamond", "size": 12 if few else 5, "opacity": 1 if few else 0.45}
        traces.append(_points(USER, users, plane.users, train.users.labels, words.users.title(), marker))
    sizes = (12 if few else 3) + (0 if few else 10) * np.sqrt(train.item_counts / train.item_counts.max())
    for name, members, colour in _groups(train, items, words, by_category):
        marker = {"color": colour, "size": sizes[members].round(1), "opacity": 0.75, "line": {"width": 0}}
        traces.append(_points(ITEM, members, plane.items, train.items.labels, style.literal(name, 24), marker))

    picked = np.vstack([plane.items[spotlight.items], plane.users[spotlight.users]])
    ring = {"symbol": "circle-open", "size": 17, "color": style.PERSON, "line": {"width": 2.5}}
    traces.append(_overlay(picked, mode="markers", marker=ring))
    named = [(spotlight.focus, f"<b>{style.literal(spotlight.focus_name, 34)}</b>")] * (spotlight.focus is not None)
    named += [(plane.users[user], style.literal(train.users.labels[user], 20)) for user in users if len(users) <= 12]
    for item in dict.fromkeys([*spotlight.items, *most_active(train.item_counts, 250)]):
        named.append((plane.items[item], style.literal(train.items.labels[item], 26)))
    extent = np.vstack(
        [plane.items[items], plane.users[users], *([] if spotlight.focus is None else [spotlight.focus])]
    )
    low, span = extent.min(0), np.maximum(np.ptp(extent, axis=0), 1e-6)
    points, texts = _spaced(named, span * ((0.06, 0.035) if few else (0.42, 36 / height)))
    if spotlight.focus is not None:
        star = {"symbol": "star", "size": 22, "color": style.PERSON, "line": {"width": 1.5, "color": "white"}}
        traces.append(_overlay(spotlight.focus[None], mode="markers", marker=star))
    # Names near a side lean inwards, or they would be cut off.
    anchors = np.array(["left", "center", "right"])[np.digitize((points - low)[:, 0] / span[0], [0.15, 0.85])]
    names = [
        {"x": x, "y": y, "text": text, "xanchor": anchor, "yshift": 18 if text.startswith("<b>") else 13}
        for (x, y), text, anchor in zip(points.tolist(), texts, anchors.tolist(), strict=True)
    ]
    x_axis, y_axis = (
        {
            "showgrid": False,
            "zeroline": True,
            "showticklabels": few,
            "range": [start - 0.05 * size, start + 1.08 * size],
        }
        for start, size in zip(low, span, strict=True)
    )
    legend = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "itemsizing": "constant"}
    layout: dict[str, Any] = {"xaxis": x_axis, "yaxis": y_axis, "legend": legend, "hovermode": "closest"}
    return style.figure(
        traces, *(plane.titles or ("", "")), height, annotations=[name | _NAME_TAG for name in names], **layout
    )


def _points(side: int, positions: np.ndarray, points: np.ndarray, labels: np.ndarray, name: str, marker: Any) -> Any:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points[positions, 0],
        "y": points[positions, 1],
        "name": name,
        "marker": marker,
        "unselected": {"marker": {"opacity": marker["opacity"]}},
        "hovertext": np.array(style.literals(labels[positions]), object),
        "hoverinfo": "text",
        "customdata": np.array([f"{side}:{position}" for position in positions], object),
    }


def _overlay(points: np.ndarray, **look: Any) -> dict[str, Any]:
    return {"type": "scatter", "x": points[:, 0], "y": points[:, 1], "hoverinfo": "skip", "showlegend": False, **look}


def _groups(train: Dataset, items: np.ndarray, words: Words, by_category: bool) -> list[tuple[str, np.ndarray, str]]:
    """An item in several of the largest categories takes the colour of the smallest, which says most about it."""
    members = train.items.members if by_category else {}
    shown = {name: np.intersect1d(positions, items) for name, positions in list(members.items())[:50]}
    largest = sorted(shown, key=lambda name: -len(shown[name]))[: _MOST_CATEGORIES + (len(members) <= 10)]
    groups, left = [], items
    for name, colour in reversed(list(zip(largest, style.DISTINCT, strict=False))):
        groups.append((name, np.intersect1d(shown[name], left), colour))
        left = np.setdiff1d(left, shown[name])
    groups.insert(0, ("Other", left, style.YARDSTICK) if largest else (words.items.title(), left, style.MODEL))
    return [group for group in groups[::-1] if len(group[1])]


def _spaced(named: list[tuple[Any, str]], room: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The names, in order of importance, that do not run into an earlier one."""
    points, texts = np.zeros((0, 2)), list[str]()
    for point, text in named:
        if len(texts) < _MOST_NAMES and not (np.abs(points - point) < room).all(1).any():
            points, texts = np.vstack([points, point]), [*texts, text]
    return points, texts
