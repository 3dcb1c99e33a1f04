"""Items and users as points in one plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from recsys_core.data import Dataset, Words
from recsys_core.explain import NAMED_ITEMS, NAMED_USERS, Plane, most_active
from recsys_core.figures import style
from recsys_core.figures.lettering import Name, Sheet

ITEM, USER = 0, 1  # a point carries "side:position"
_MOST_USERS, _UNCOVERED_LIKES = 200, 20
_LANDMARKS = 14
_MOST_CATEGORIES = 9
_BADGE, _LONGEST_LINE = 19, 24
_INK = "#1B2A41"
_RIM = {"width": 1.2, "color": "white"}
_PERSON_PLATE, _ITEM_PLATE = "#9C3F73", "#1F6FB5"  # dark enough for white letters


@dataclass(frozen=True)
class Spotlight:
    """What to pick out on the map."""

    name: str = ""  # of the star
    item: int | None = None  # the star is this item, this user or this point
    user: int | None = None
    point: np.ndarray | None = None
    liked: Sequence[int] = ()
    listed: Sequence[int] = ()  # numbered in this order
    captions: tuple[str, str] = ("", "")  # of the liked and the listed items, in our own words
    groups: Sequence[tuple[str, np.ndarray]] = ()  # of users: a name, and at least one typical item


class _Group(NamedTuple):
    name: str
    items: np.ndarray
    colour: str


def taste_map(
    plane: Plane,
    train: Dataset,
    words: Words,
    spotlight: Spotlight | None = None,
    *,
    show_users: bool = False,
    by_category: bool = True,
    pannable: bool = False,
    height: int = 560,
    width: int = 540,
) -> go.Figure:
    """A plane with regions is coloured by them, and any other by category. Names are spaced for `width`."""
    spotlight, items = spotlight or Spotlight(), plane.drawn(train)
    few_users = np.count_nonzero(train.user_counts) <= NAMED_USERS
    users = most_active(train.user_counts, _MOST_USERS * show_users)
    picked = [*spotlight.liked, *spotlight.listed, *(item for _, typical in spotlight.groups for item in typical)]
    star = _star(plane, train, spotlight)
    extent = np.vstack([plane.items[[*items, *picked]], plane.users[users], star])
    span = np.maximum(np.ptp(extent, axis=0), 1e-6)
    low, high = extent.min(0) - 0.06 * span, extent.max(0) + 0.06 * span
    sheet = Sheet(low, high, width, height - 40)

    groups = _regions(plane) if plane.regions else _categories(train, items, words, by_category)
    traces = _land(plane, groups) if plane.regions else []
    traces += _item_dots(plane, train, groups, faint=len(spotlight.liked) > 0 or len(spotlight.groups) > 0)
    user_points = plane.users[users]
    if len(users):
        look = {"size": 10, "opacity": 0.9} if few_users else {"size": 5, "opacity": 0.55}
        marker = {"color": style.PERSON, "symbol": "diamond", **look}
        traces.append(_points(USER, users, user_points, train.users.labels, words.users.title(), marker))
    traces += _favourites(plane, train, spotlight.groups)
    traces += _picked(plane, train, spotlight, star, sheet)

    plate = _PERSON_PLATE if spotlight.item is None else _ITEM_PLATE
    names = [Name(point, _wrapped(spotlight.name, 24), 13, True, 13, tag=plate) for point in star]
    names += [
        Name(_thickest(plane.items[typical]), _wrapped(name), 13, True, tag=_PERSON_PLATE)
        for name, typical in spotlight.groups
    ]
    names += [Name(np.median(plane.items[one.items], 0), _wrapped(one.name), 15, True) for one in plane.regions]
    if len(items) <= NAMED_ITEMS:
        sheet.reserve(plane.items[items], 6)
        others = [item for item in items if item != spotlight.item]
        names += [Name(plane.items[item], [_cut(train.items.labels[item], 26)], 12, True, 10) for item in others]
    if few_users:
        sheet.reserve(user_points, 5)
        names += [
            Name(point, [_cut(train.users.labels[user], 20)], 12, clearance=6, italic=True)
            for user, point in zip(users, user_points, strict=True)
            if user != spotlight.user
        ]
    notes = [sheet.write(name, plane.items[items] if name.tag else None) for name in names]
    if not plane.regions and len(items) > NAMED_ITEMS:
        notes += _landmarks(plane, train, items[items != spotlight.item], sheet)

    axis = {"showgrid": False, "zeroline": True, "showticklabels": len(items) <= NAMED_ITEMS}
    x_axis, y_axis = (
        {**axis, "visible": plane.titles is not None, "range": ends} for ends in np.column_stack([low, high]).tolist()
    )
    legend = {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom", "itemsizing": "constant"}
    layout: dict[str, Any] = {"xaxis": x_axis, "yaxis": y_axis, "legend": legend, "hovermode": "closest"}
    layout["dragmode"] = "pan" if pannable else False
    return style.figure(traces, *(plane.titles or ("", "")), height, annotations=notes, showlegend=True, **layout)


def region_colours(plane: Plane) -> list[str]:
    """There are more regions than colours that can be told apart, so those that share one lie far apart."""
    centres = np.array([plane.items[region.items].mean(0) for region in plane.regions])
    nearest, colours = np.full((len(style.DISTINCT), len(centres)), np.inf), []
    for n, centre in enumerate(centres):
        colours.append(int(nearest[:, n].argmax()))
        nearest[colours[-1]] = np.minimum(nearest[colours[-1]], np.linalg.norm(centres - centre, axis=1))
    return [style.DISTINCT[colour] for colour in colours]


def _star(plane: Plane, train: Dataset, spotlight: Spotlight) -> np.ndarray:
    """One point, or none: what training never saw has no place."""
    if spotlight.item is not None and train.item_counts[spotlight.item]:
        return plane.items[[spotlight.item]]
    if spotlight.user is not None and train.user_counts[spotlight.user]:
        return plane.users[[spotlight.user]]
    return np.zeros((0, 2)) if spotlight.point is None else spotlight.point[None]


def _regions(plane: Plane) -> list[_Group]:
    return [_Group("", one.items, colour) for one, colour in zip(plane.regions, region_colours(plane), strict=True)]


def _categories(train: Dataset, items: np.ndarray, words: Words, by_category: bool) -> list[_Group]:
    """An item in several of the largest categories takes the colour of the smallest, which says most about it."""
    members = train.items.members if by_category else {}
    shown = {name: np.intersect1d(positions, items) for name, positions in list(members.items())[:50]}
    largest = sorted(shown, key=lambda name: -len(shown[name]))[: _MOST_CATEGORIES + (len(members) <= 10)]
    groups, left = [], items
    for name, colour in reversed(list(zip(largest, style.DISTINCT, strict=False))):
        groups.append(_Group(name, np.intersect1d(shown[name], left), colour))
        left = np.setdiff1d(left, shown[name])
    groups.insert(
        0, _Group("Other", left, style.YARDSTICK) if largest else _Group(words.items.title(), left, style.MODEL)
    )
    return [group for group in groups[::-1] if len(group.items)]


def _land(plane: Plane, groups: list[_Group]) -> list[dict[str, Any]]:
    """Wide dots that fade as one, so that they merge into a flat island."""
    count = sum(len(group.items) for group in groups)
    size = float(np.clip(800 / np.sqrt(count), 18, 54))
    return [
        _overlay(plane.items[group.items], mode="markers", opacity=0.17, marker={"size": size, "color": group.colour})
        for group in groups
    ]


def _item_dots(plane: Plane, train: Dataset, groups: list[_Group], faint: bool) -> list[dict[str, Any]]:
    few, traces = sum(len(group.items) for group in groups) <= NAMED_ITEMS, []
    for name, items, colour in groups:
        sizes = 12 if few else (3 + 7 * np.sqrt(train.item_counts[items] / train.item_counts.max())).round(1)
        marker = {"color": colour, "size": sizes, "opacity": 0.5 if faint and not few else 0.85, "line": {"width": 0}}
        traces.append(_points(ITEM, items, plane.items[items], train.items.labels, style.literal(name, 24), marker))
    return traces


def _favourites(plane: Plane, train: Dataset, groups: Sequence[tuple[str, np.ndarray]]) -> list[dict[str, Any]]:
    """Each group's typical items, on lines that meet at its name."""
    marker, traces = {"color": style.PERSON, "size": 9, "line": _RIM}, []
    for _, items in groups:
        spots = plane.items[items]
        line = {"color": style.translucent(style.PERSON, 0.45), "width": 1}
        traces.append(_lines(np.broadcast_to(_thickest(spots), spots.shape), spots, line))
        traces.append(_points(ITEM, items, spots, train.items.labels, "", marker))
    return traces


def _picked(plane: Plane, train: Dataset, spotlight: Spotlight, star: np.ndarray, sheet: Sheet) -> list[dict[str, Any]]:
    liked, listed = (np.array(items, int) for items in (spotlight.liked, spotlight.listed))
    (liked_caption, listed_caption), labels, traces = spotlight.captions, train.items.labels, []
    if len(liked):
        marker = {"color": style.PERSON, "size": 11 if len(liked) <= 150 else 7, "opacity": 1, "line": _RIM}
        traces.append(_points(ITEM, liked, plane.items[liked], labels, liked_caption, marker))
        sheet.reserve(plane.items[liked], 4)
    if len(listed):
        # A list's items are often neighbours, so their numbers step aside, each on a line to its true spot.
        spots = plane.items[listed]
        fixed = np.vstack([star, plane.items[np.setdiff1d(liked, listed)]]) if len(liked) <= _UNCOVERED_LIKES else star
        badges = sheet.apart(np.vstack([fixed, spots]), _BADGE + 3, len(fixed))[len(fixed) :]
        traces.append(_lines(spots, badges, {"color": style.YARDSTICK, "width": 1}))
        marker = {"color": _INK, "size": _BADGE, "opacity": 1, "line": _RIM}
        numbers = {"text": [str(n + 1) for n in range(len(listed))], "textfont": {"color": "white", "size": 11}}
        traces.append(
            _points(ITEM, listed, badges, labels, listed_caption, marker) | numbers | {"mode": "markers+text"}
        )
        sheet.reserve(badges, _BADGE / 2)
    sheet.reserve(star, 12)
    colour = style.PERSON if spotlight.item is None else style.MODEL
    marker = {"symbol": "star", "size": 24, "color": colour, "line": {"width": 1.5, "color": _INK}}
    return [*traces, _overlay(star, mode="markers", marker=marker)] if len(star) else traces


def _landmarks(plane: Plane, train: Dataset, items: np.ndarray, sheet: Sheet) -> list[dict[str, Any] | None]:
    """The best-known items that there is room to name, from all over the plane."""
    notes: list[dict[str, Any] | None] = []
    for item in items[:200]:
        name = Name(plane.items[item], [_cut(train.items.labels[item], 26)], 12, clearance=4, optional=True)
        if len(notes) < _LANDMARKS and (note := sheet.write(name)):
            sheet.reserve(plane.items[[item]], 34)
            notes.append(note)
    return notes


def _points(side: int, positions: np.ndarray, points: np.ndarray, labels: np.ndarray, name: str, marker: Any) -> Any:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points[:, 0],
        "y": points[:, 1],
        "name": name,
        "showlegend": bool(name),
        "marker": marker,
        "hovertext": np.array(style.literals(labels[positions]), object),
        "hoverinfo": "text",
        "customdata": np.array([f"{side}:{position}" for position in positions], object),
    }


def _lines(starts: np.ndarray, ends: np.ndarray, line: dict[str, Any]) -> dict[str, Any]:
    return _overlay(np.stack([starts, ends, np.full_like(ends, np.nan)], 1).reshape(-1, 2), mode="lines", line=line)


def _overlay(points: np.ndarray, **look: Any) -> dict[str, Any]:
    return {"type": "scatter", "x": points[:, 0], "y": points[:, 1], "hoverinfo": "skip", "showlegend": False, **look}


def _thickest(points: np.ndarray) -> np.ndarray:
    """The point with the most others close by. The middle of a scattered group may hold none of it."""
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return points[np.quantile(distances, 0.25, axis=1).argmin()]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _wrapped(name: str, line: int = 13) -> list[str]:
    """A long name in two lines of about the same length."""
    words = name.split()
    if len(name) <= line or len(words) < 2:
        return [_cut(name, _LONGEST_LINE)]
    ways = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(1, len(words))]
    return [_cut(half, _LONGEST_LINE) for half in min(ways, key=lambda halves: max(map(len, halves)))]
