"""What training returns: scores, lists and their terms."""

from recsys_core.models.bias_model import BiasModel
from recsys_core.models.biases import CENTERS, Biases, BiasSolver, Centring
from recsys_core.models.factor_model import FactorModel, nearest_vectors, unit_rows, well_known
from recsys_core.models.history import History
from recsys_core.models.kernels.neighbours import SLAB_ROWS
from recsys_core.models.model import Model
from recsys_core.models.neighbour_model import NeighbourModel, kept_list_bytes
from recsys_core.models.ranking import check_length, rank_items
from recsys_core.models.similarity import Similarity
from recsys_core.models.sparse_rows import Rows, click_matrix, equal_work
from recsys_core.models.terms import Term
from recsys_core.models.timing import Timing, item_trends, occasions_of_pairs, recent_users, reorder_rates

__all__ = [
    "CENTERS",
    "SLAB_ROWS",
    "BiasModel",
    "BiasSolver",
    "Biases",
    "Centring",
    "FactorModel",
    "History",
    "Model",
    "NeighbourModel",
    "Rows",
    "Similarity",
    "Term",
    "Timing",
    "check_length",
    "click_matrix",
    "equal_work",
    "item_trends",
    "kept_list_bytes",
    "nearest_vectors",
    "occasions_of_pairs",
    "rank_items",
    "recent_users",
    "reorder_rates",
    "unit_rows",
    "well_known",
]
