"""The settings file: all that it takes to make a run again, apart from the data itself."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from recsys_core.data import SAMPLES, Rules, SplitPlan
from recsys_core.data.reading import checked
from recsys_core.errors import DataError, TrainingError
from recsys_core.evaluation import Goal, Recipe, from_format_1

FORMAT, VERSION = "tastemap-settings", 2
LARGEST_BYTES = 200_000
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class Origin:
    """Where the data came from: a sample, or else a file and how it was read."""

    fingerprint: str
    sample: str | None = None
    file: str | None = None
    names_file: str | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    test_file: str | None = None

    @property
    def title(self) -> str:
        return SAMPLES[self.sample].title if self.sample else self.file or "your file"


@dataclass(frozen=True)
class SavedRun:
    name: str
    origin: Origin
    recipe: Recipe


def settings_bytes(saved: SavedRun) -> bytes:
    recipe = saved.recipe
    content = {
        "format": FORMAT,
        "version": VERSION,
        "name": saved.name,
        "data": asdict(saved.origin),
        "split": recipe.plan.arguments,
        "liked": recipe.goal.liked,
        "repeats": recipe.goal.repeats,
        "rules": asdict(recipe.goal.rules),
        "algorithm": recipe.algorithm,
        "settings": recipe.settings,
        "seed": recipe.seed,
    }
    return (json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode()


def read_settings(file: bytes) -> SavedRun:
    """Raises DataError, naming what is wrong."""
    if len(file) > LARGEST_BYTES:
        raise DataError(f"A settings file is under {LARGEST_BYTES // 1000} kB. Ratings and clicks go on the Data page.")
    try:
        content = json.loads(file)
        json.dumps(content, ensure_ascii=False).encode()  # JSON can spell characters that no page can show
    except (ValueError, RecursionError):
        raise DataError("It is not valid JSON. Use the file as it was downloaded from this page.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise DataError("It is not a Tastemap settings file.")
    if not 1 <= (version := _entry(content, "version", int)) <= VERSION:
        raise DataError(f"It is in format version {version}, and this Tastemap reads up to version {VERSION}.")
    try:
        content = content if version == VERSION else content | {"repeats": False, "rules": {}}
        origin, recipe = _origin(_entry(content, "data", dict)), _recipe(content)
        return SavedRun(_entry(content, "name", str), origin, recipe if version == VERSION else from_format_1(recipe))
    except (DataError, TrainingError, OverflowError) as error:
        raise DataError(str(error)[: 2 * _LONGEST_TEXT]) from None


def _origin(data: dict[str, Any]) -> Origin:
    names = ("sample", "file", "names_file", "test_file")
    sample, file, names_file, test_file = (_entry(data, name, str, type(None)) for name in names)
    if sample is not None and sample not in SAMPLES:
        raise DataError(f"sample must be one of {', '.join(SAMPLES)}.")
    return Origin(
        _entry(data, "fingerprint", str), sample, file, names_file, checked(_entry(data, "reading", dict)), test_file
    )


def _recipe(content: dict[str, Any]) -> Recipe:
    split, rules = _entry(content, "split", dict), _entry(content, "rules", dict)
    plan = SplitPlan(**{one.name: split[one.name] for one in fields(SplitPlan) if one.name in split})
    ids, words = (_texts(rules, name) for name in ("exclude", "exclude_words"))
    liked, repeats = _entry(content, "liked", int, float, type(None)), _entry(content, "repeats", bool)
    goal = Goal(liked, repeats, Rules(ids, words, rules.get("sold_within")))
    algorithm, settings = _entry(content, "algorithm", str), _entry(content, "settings", dict)
    return Recipe.checked(algorithm, settings, content.get("seed"), plan, goal)


def _texts(content: dict[str, Any], name: str) -> tuple[str, ...]:
    texts = content.get(name, [])
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise DataError(f"Its entry “{name}” is not a list of texts.")
    return tuple(texts)


def _entry(content: dict[str, Any], name: str, *kinds: type) -> Any:
    value = content.get(name)
    if type(value) not in kinds or (not isinstance(value, dict) and len(str(value)) > _LONGEST_TEXT):
        raise DataError(f"Its entry “{name}” is missing or is not what it should be.")
    return value
