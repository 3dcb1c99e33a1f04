"""From a file to a data set."""

import io
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.data.dataset import Dataset
from recsys_core.data.ids import IdMap, id_list


def read(source: Any, names: Any = None, kind: Any = None, **choices: Any) -> Dataset:
    """Read a clean, comma-separated long table."""
    if not isinstance(source, pd.DataFrame):
        source = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    when = next((source[name] for name in ("time", "timestamp") if name in source), None)
    value = next((source[name] for name in ("value", "rating") if name in source), None)
    user, item = (id_list(source[name]) for name in source.columns.drop("time", errors="ignore")[:2])
    kind = kind or ("clicks" if value is None or (value == 1).all() else "ratings")
    if value is None or (kind == "clicks" and value.min() <= 0):
        value = pd.Series(1.0, source.index)
    frame = pd.DataFrame({"value": value.to_numpy(float)})
    if when is not None:
        unit: Any = "s" if when.dtype.kind in "if" else None
        frame["time"] = pd.to_datetime(when, unit=unit).to_numpy("datetime64[s]")
    maps = {}
    for role, ids in (("user", user), ("item", item)):
        maps[role] = IdMap(np.array(sorted(set(ids), key=lambda one: (len(one), one)), dtype=object))
        frame[role] = maps[role].positions(ids).astype(np.int32)
    groups = frame.groupby(["user", "item"], as_index=False)
    frame = groups.last()
    if kind == "clicks":
        frame["value"] = groups["value"].sum()["value"]
    if names is not None:
        about = pd.read_csv(names, dtype=str, index_col=0)
        about = about.set_axis(id_list(about.index)).reindex(maps["item"].ids).fillna("")
        maps["item"] = IdMap(maps["item"].ids, *about.to_numpy(object).T)
    columns = (frame[name].to_numpy() for name in ("user", "item", "value"))
    scale = (float(value.min()), float(value.max())) if kind == "ratings" else None
    time = None if when is None else frame["time"].to_numpy()
    return Dataset(maps["user"], maps["item"], *columns, kind, scale, time)  # type: ignore
