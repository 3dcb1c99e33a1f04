"""Tastemap's public interface. Importing it loads neither Streamlit nor Plotly."""

from recsys_core.algorithms import ALGORITHMS
from recsys_core.data import Dataset, load_sample, split
from recsys_core.data.reading import read
from recsys_core.errors import DataError, FallbackWarning, TrainingError
from recsys_core.evaluation import cross_validate, evaluate, fit, tune, verdict
from recsys_core.explain import groups, taste_map, together
from recsys_core.models import Model

__all__ = [
    "ALGORITHMS",
    "DataError",
    "Dataset",
    "FallbackWarning",
    "Model",
    "TrainingError",
    "cross_validate",
    "evaluate",
    "fit",
    "groups",
    "load_sample",
    "read",
    "split",
    "taste_map",
    "together",
    "tune",
    "verdict",
]
