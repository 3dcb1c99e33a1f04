"""Tastemap's public interface. Importing it loads neither Streamlit nor Plotly."""

from recsys_core.data.dataset import Dataset
from recsys_core.errors import DataError, TrainingError

__all__ = ["DataError", "Dataset", "TrainingError"]
