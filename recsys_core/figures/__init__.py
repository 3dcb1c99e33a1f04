"""Values in, a Plotly figure out. Nothing here draws."""

from recsys_core.figures import quality, style
from recsys_core.figures.curves import grid_heatmap, learning_curve, overlaid_curves, search_progress, sweep_curve
from recsys_core.figures.data import activity_histogram, long_tail, long_tail_sentence, value_histogram
from recsys_core.figures.maps import ITEM, Spotlight, region_colours, taste_map
from recsys_core.figures.matrices import known_matrix, predicted_matrix, signed_matrix
from recsys_core.figures.quality import against_k, interval_bars
from recsys_core.figures.style import DISTINCT
from recsys_core.figures.terms import waterfall

__all__ = [
    "DISTINCT",
    "ITEM",
    "Spotlight",
    "activity_histogram",
    "against_k",
    "grid_heatmap",
    "interval_bars",
    "known_matrix",
    "learning_curve",
    "long_tail",
    "long_tail_sentence",
    "overlaid_curves",
    "predicted_matrix",
    "quality",
    "region_colours",
    "search_progress",
    "signed_matrix",
    "style",
    "sweep_curve",
    "taste_map",
    "value_histogram",
    "waterfall",
]
