"""Tastemap's public interface. Importing it loads neither Streamlit nor Plotly."""

from recsys_core.algorithms import ALGORITHMS, fit
from recsys_core.data.dataset import Dataset
from recsys_core.data.reading import read
from recsys_core.data.samples import load_sample
from recsys_core.data.splits import split
from recsys_core.errors import DataError, FallbackWarning, TrainingError
from recsys_core.evaluation.metrics import evaluate
from recsys_core.evaluation.search import tune
from recsys_core.evaluation.verdicts import verdict
from recsys_core.models.model import Model

__all__ = [
    "ALGORITHMS",
    "DataError",
    "Dataset",
    "FallbackWarning",
    "Model",
    "TrainingError",
    "evaluate",
    "fit",
    "load_sample",
    "read",
    "split",
    "tune",
    "verdict",
]
