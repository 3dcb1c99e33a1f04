"""Finds room for names on a map. It works in the pixels of a typical screen, as the real one is not known."""

from typing import Any, NamedTuple

import numpy as np

from recsys_core.figures import style

_LETTER, _LINE = 0.56, 1.2  # width and height, in font sizes
# The page sets --paper to its own background. A saved image has no such variable, and gets no halo.
_HALO = ", ".join(["0 0 3px var(--paper, transparent)"] * 4)
_AROUND = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.9), (-0.8, 0.9), (0.8, -0.9), (-0.8, -0.9)])
# For a square pixel of overlap, a pixel of distance from its point, and a dot that is covered.
_COST_OF_OVERLAP, _COST_OF_A_STEP, _COST_OF_A_DOT = 4, 6, 25


class Name(NamedTuple):
    point: np.ndarray
    lines: list[str]  # anybody's text
    size: int
    bold: bool = False
    clearance: float = 0  # the radius of its marker; without one the name may lie on the point itself
    italic: bool = False
    tag: str | None = None  # the colour of a plate under it
    optional: bool = False  # left out where it would overlap


class Sheet:
    def __init__(self, low: np.ndarray, high: np.ndarray, width: int, height: int) -> None:
        self._low, self._size = low, np.array([width, height])
        self._scale = self._size / (high - low)
        self._taken = np.zeros((0, 4))  # centres and half sizes

    def _pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self._low) * self._scale

    def reserve(self, points: np.ndarray, radius: float) -> None:
        self._taken = np.vstack([self._taken, np.hstack([self._pixels(points), np.full((len(points), 2), radius)])])

    def apart(self, points: np.ndarray, gap: float, fixed: int = 0) -> np.ndarray:
        """Each point moved as little as keeps it `gap` pixels from those before it. The first `fixed` stay."""
        turns = np.arange(300)
        spiral = 0.3 * gap * np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
        pixels = self._pixels(points)
        for n in range(max(fixed, 1), len(points)):
            spots = np.clip(pixels[n] + spiral, gap / 2, self._size - gap / 2)
            pixels[n] = spots[(np.linalg.norm(spots[:, None] - pixels[:n], axis=2).min(1) >= gap).argmax()]
        return pixels / self._scale + self._low

    def write(self, name: Name, sparing: np.ndarray | None = None) -> dict[str, Any] | None:
        """An annotation at the nearest spot that is free, and that covers few of the points in `sparing`."""
        half = name.size * np.array([_LETTER * max(map(len, name.lines)), _LINE * len(name.lines)]) / 2
        origin = self._pixels(name.point)
        if name.clearance:
            rings = [_AROUND * (half + name.clearance + more) for more in ((0,) if name.optional else (0, 12, 26, 42))]
        else:
            rings = [np.zeros((1, 2)), *(_AROUND * step for step in (10, 20, 32, 46, 62))]
        spots = np.clip(origin + np.vstack(rings), half, self._size - half)
        overlaps = np.clip(half + self._taken[:, 2:] - np.abs(spots[:, None] - self._taken[:, :2]), 0, None)
        covered = np.minimum(overlaps, 2 * np.minimum(half, self._taken[:, 2:])).prod(2).sum(1)
        away = np.linalg.norm(np.maximum(np.abs(spots - origin) - half * bool(name.clearance), 0), axis=1)
        cost = _COST_OF_OVERLAP * covered + _COST_OF_A_STEP * away
        if sparing is not None:
            cost += _COST_OF_A_DOT * (np.abs(spots[:, None] - self._pixels(sparing)) < half).all(2).sum(1)
        best = cost.argmin()
        if name.optional and covered[best] > 1:
            return None
        self._taken = np.vstack([self._taken, np.append(spots[best], half + 1)])
        font = {"size": name.size, "weight": 700 if name.bold else 400, "style": "italic" if name.italic else "normal"}
        font |= {"color": "white"} if name.tag else {"shadow": _HALO}
        note = {"text": "<br>".join(style.literals(name.lines)), "font": font, "bgcolor": name.tag, "showarrow": False}
        note |= {"xanchor": "center", "yanchor": "middle"}
        if not name.clearance:  # in the map's own units, so that it keeps its distance from the edge on any screen
            x, y = spots[best] / self._scale + self._low
            return note | {"x": x, "y": y}
        (x, y), (across, up) = name.point, spots[best] - origin
        return note | {"x": x, "y": y, "xshift": across, "yshift": up}
