"""The pictures of the lessons: few marks and large type, for a projector."""

from recsys_core.figures.lessons.descent import loss_curves, loss_surface
from recsys_core.figures.lessons.grids import product_grid, rating_grid, similarity_grid, verdict_grid, word_grid
from recsys_core.figures.lessons.planes import Move, Points, taste_plane, word_plane
from recsys_core.figures.lessons.ranking_curves import (
    auc_climb,
    prior_bell,
    roc_staircase,
    search_scores,
    smoothed_step,
)

__all__ = [
    "Move",
    "Points",
    "auc_climb",
    "loss_curves",
    "loss_surface",
    "prior_bell",
    "product_grid",
    "rating_grid",
    "roc_staircase",
    "search_scores",
    "similarity_grid",
    "smoothed_step",
    "taste_plane",
    "verdict_grid",
    "word_grid",
    "word_plane",
]
