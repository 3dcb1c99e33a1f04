"""From bytes to a data set, and from a data set to a split."""

from recsys_core.data.dataset import Dataset, Kind
from recsys_core.data.health import check_health
from recsys_core.data.ids import IdMap, id_list
from recsys_core.data.nouns import Words, listed
from recsys_core.data.receipt import Receipt
from recsys_core.data.samples import SAMPLES, load_sample, loaded_samples
from recsys_core.data.splits import FEWEST_ROWS, METHODS, Split, SplitPlan, split

__all__ = [
    "FEWEST_ROWS",
    "METHODS",
    "SAMPLES",
    "Dataset",
    "IdMap",
    "Kind",
    "Receipt",
    "Split",
    "SplitPlan",
    "Words",
    "check_health",
    "id_list",
    "listed",
    "load_sample",
    "loaded_samples",
    "split",
]
