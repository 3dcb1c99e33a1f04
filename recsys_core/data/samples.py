"""The data sets that every visitor shares: those that come with the app, and a course's own."""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from recsys_core.data.dataset import Dataset
from recsys_core.data.nouns import Words
from recsys_core.data.reading import checked, read
from recsys_core.errors import DataError
from recsys_core.paths import APP_ROOT


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    credit: str
    words: Words | None  # None for those of the file itself
    file: str  # in sample_data, unless the path is absolute
    names_file: str | None = None
    choices: str = "{}"  # the keywords of `read`, as JSON


def _course() -> dict[str, Sample]:
    if not (file := os.environ.get("TASTEMAP_DATA")):
        return {}
    names = os.environ.get("TASTEMAP_DATA_NAMES")
    course = Sample(
        title=Path(file).name,
        description="The data of this course.",
        credit="Provided by whoever runs this app.",
        words=None,
        file=str(Path(file).absolute()),
        names_file=str(Path(names).absolute()) if names else None,
        choices=os.environ.get("TASTEMAP_DATA_CHOICES") or "{}",
    )
    return {"course": course}


SAMPLES: dict[str, Sample] = {
    **_course(),
    "films": Sample(
        title="Film ratings",
        description="100,004 real ratings, from half a star to five, of 9,066 films by 671 viewers.",
        credit="MovieLens, by GroupLens Research (Harper and Konstan, 2015), who do not endorse this app. "
        "For research, without guarantee; no commercial use without their permission.",
        words=Words("viewer", "film"),
        file="film_ratings.csv.gz",
        names_file="film_titles.csv",
    ),
    "shop": Sample(
        title="Shop clicks (simulated)",
        description="A simulated year in a shop: what 1,500 customers viewed and bought among 300 products.",
        credit="Simulated for Tastemap. No customer or product is real.",
        words=Words("customer", "product"),
        file="shop_events.csv",
        names_file="shop_products.csv",
    ),
    "orders": Sample(
        title="Shop orders (simulated)",
        description="A simulated year of orders, with prices and returns: 900 customers, 120 products and postage.",
        credit="Simulated for Tastemap. No customer, order or product is real.",
        words=None,
        file="orders.csv.gz",
        names_file="order_products.csv",
    ),
    "tutorial": Sample(
        title="Four friends, five films",
        description="15 ratings, few enough to check every number by hand.",
        credit="The worked example of T. Horváth, Recommender Systems (tutorial, Znalosti 2012).",
        words=Words("viewer", "film"),
        file="tutorial_ratings.csv",
    ),
    "albums": Sample(
        title="Seven listeners, five albums",
        description="A tiny table of clicks. Alex played Run the Jewels and The Blueprint: what comes next?",
        credit="Alex's clicks are the example of Y. Zhang, Bayesian Personalized Ranking "
        "(Texas A&M CSCE 670, 2025). The other listeners are invented.",
        words=Words("listener", "album", "play", "play", "played"),
        file="album_clicks.csv",
    ),
}


_loaded: dict[str, Dataset] = {}


def first_sample() -> str:
    return next(iter(SAMPLES))


_loading = threading.Lock()


def load_sample(key: str) -> Dataset:
    """One copy for the whole process, which every visitor shares."""
    if key not in _loaded:
        with _loading:
            _loaded[key] = _loaded[key] if key in _loaded else _read(SAMPLES[key])
    return _loaded[key]


def loaded_samples() -> list[Dataset]:
    return list(_loaded.values())


def _read(sample: Sample) -> Dataset:
    folder = APP_ROOT / "sample_data"
    names = folder / sample.names_file if sample.names_file else None
    data = read(folder / sample.file, names=names, **_choices(sample))
    return replace(data, words=sample.words) if sample.words else data


def _choices(sample: Sample) -> dict[str, Any]:
    with suppress(json.JSONDecodeError):
        if isinstance(choices := json.loads(sample.choices), dict):
            return checked(choices)
    raise DataError('TASTEMAP_DATA_CHOICES must be a JSON object, such as {"kind": "clicks"}.')
