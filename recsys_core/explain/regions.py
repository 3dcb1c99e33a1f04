"""Cuts a map into regions, and names each from its own categories, title words or best-known items."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recsys_core.data import IdMap

FEWEST_REGIONS, MOST_REGIONS = 6, 15
_PATCHES = 48
_ITEMS_A_REGION = 60  # on a large map, fewer regions than this allows would be too broad to name
_YEAR = re.compile(r"\s*\((\d{3})\d\)\s*$")
_WORD = re.compile(r"[^\W\d_][^\W\d_'’-]*(?:['’-][^\W\d_]+)*")
_SHORTEST_WORD, _LONGEST_PHRASE, _FEWEST_BEARERS = 3, 3, 3
# The share of a region that must bear a mark, and how many times more common it must be there than elsewhere.
_CATEGORY, _DECADE, _TITLE_WORD = (0.35, 1.5), (0.6, 1.2), (0.12, 5.0)
_ENOUGH = 0.6  # a mark that this share bears needs no second one


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    items: np.ndarray  # the best-known first


def regions_of(points: np.ndarray, items: np.ndarray, ids: IdMap) -> tuple[Region, ...]:
    """`items` come best-known first, with a point each. The largest region comes first."""
    cut = _cut(points)
    members = sorted((items[cut == one] for one in np.unique(cut)), key=len, reverse=True)
    marks, names = Marks(ids, items), list[str]()
    for region in members:
        names.append(next(name for name in marks.names_for(region) if name not in names))
    return tuple(map(Region, names, members))


def _cut(points: np.ndarray) -> np.ndarray:
    """Small patches are merged by Ward's rule, and the number of regions that stand apart most clearly wins."""
    chosen, distance = [0], np.full(len(points), np.inf)
    while len(chosen) < min(_PATCHES, len(points)):
        distance = np.minimum(distance, ((points - points[chosen[-1]]) ** 2).sum(1))
        chosen.append(int(distance.argmax()))
    patch, centres, _ = _settled(points, points[chosen])
    sizes, cuts = np.bincount(patch).astype(float), []
    fewest = int(np.clip(len(points) // _ITEMS_A_REGION, FEWEST_REGIONS, MOST_REGIONS - 3))
    most = int(np.clip(len(points) // _FEWEST_BEARERS**2, FEWEST_REGIONS, MOST_REGIONS))
    while len(centres) > fewest:
        cost = _squared_distances(centres, centres) / (1 / sizes + 1 / sizes[:, None])
        np.fill_diagonal(cost, np.inf)
        pair = list(np.unravel_index(cost.argmin(), cost.shape))
        centres = np.vstack([np.delete(centres, pair, 0), np.average(centres[pair], 0, sizes[pair])])
        sizes = np.append(np.delete(sizes, pair), sizes[pair].sum())
        if len(centres) <= most:
            cuts.append(_settled(points, centres))
    return max(cuts, key=lambda cut: cut[2])[0] if cuts else patch


def _settled(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """A few steps of k-means: each point's centre, the centres, and a silhouette that says how distinct they are."""
    for _ in range(5):
        distances = _squared_distances(points, centres)
        _, nearest, sizes = np.unique(distances.argmin(1), return_inverse=True, return_counts=True)
        centres = np.column_stack([np.bincount(nearest, axis) / sizes for axis in points.T])
    two = np.sqrt(np.sort(distances, axis=1)[:, :2])
    return nearest, centres, float(np.mean(1 - two[:, 0] / (two[:, -1] + 1e-12)))


def _squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (points[:, :1] - others[:, 0]) ** 2 + (points[:, 1:] - others[:, 1]) ** 2


class _Mark:
    """One kind of thing that items can have in common."""

    def __init__(self, borne: dict[int, list[str]], share: float, lift: float) -> None:
        self._borne, self._share, self._lift = borne, share, lift
        self._everywhere = Counter(mark for marks in borne.values() for mark in marks)

    def telling(self, region: np.ndarray) -> list[tuple[str, set[int]]]:
        """The marks that set a region apart, the most telling first, each with its bearers."""
        bearers: dict[str, set[int]] = {}
        for item in region.tolist():
            for mark in self._borne[item]:
                bearers.setdefault(mark, set()).add(item)
        scores = {}
        for mark, items in bearers.items():
            share = len(items) / len(region)
            elsewhere = (self._everywhere[mark] - len(items) + 1) / (len(self._borne) - len(region) + 1)
            if len(items) >= _FEWEST_BEARERS and share >= self._share and share >= self._lift * elsewhere:
                # A phrase wins over its own words if it loses few of their bearers.
                scores[mark] = share * len(items) / self._everywhere[mark] * (1 + 0.2 * mark.count(" "))
        return [(mark, bearers[mark]) for mark in sorted(scores, key=scores.__getitem__, reverse=True)]


class Marks:
    """Names a set of items by what tells it from the rest of `items`."""

    def __init__(self, ids: IdMap, items: np.ndarray) -> None:
        self._labels = ids.labels
        titles = {item: ids.labels[item] for item in items.tolist()}
        joined = {item: "" if ids.categories is None else ids.categories[item] for item in titles}
        self._categories = _Mark({item: [*filter(None, own.split("|"))] for item, own in joined.items()}, *_CATEGORY)
        decades = {item: [f"{start}0s" for start in _YEAR.findall(title)] for item, title in titles.items()}
        self._decades = _Mark(decades, *_DECADE)
        self._words = _Mark({item: _phrases(title) for item, title in titles.items()}, *_TITLE_WORD)

    def names_for(self, region: np.ndarray) -> Iterator[str]:
        """The best first. The last is no other region's."""
        decade = "".join(f"{mark} " for mark, _ in self._decades.telling(region)[:1])
        for kind in (self._categories, self._words):
            if not (marks := kind.telling(region)):
                continue
            (first, bearers), rest = marks[0], marks[1:]
            seconds = [(mark, items) for mark, items in rest if not set(mark.split()) & set(first.split())]
            adding = [mark for mark, items in seconds if len(items - bearers) >= len(items) / 2]
            if len(bearers) >= _ENOUGH * len(region) or not adding or decade:
                yield decade + first
            yield from (f"{decade}{first} & {second}" for second in [*adding, *(mark for mark, _ in seconds)])
        yield f"Around {without_year(self._labels[region[0]])}"
        yield f"Around {self._labels[region[0]]}"


def without_year(label: str) -> str:
    return _YEAR.sub("", label) or label


def _phrases(title: str) -> list[str]:
    words = [word.capitalize() for word in _WORD.findall(title)]
    runs = (words[start : start + n] for n in range(1, _LONGEST_PHRASE + 1) for start in range(len(words) - n + 1))
    return list(dict.fromkeys(" ".join(run) for run in runs if min(len(run[0]), len(run[-1])) >= _SHORTEST_WORD))
