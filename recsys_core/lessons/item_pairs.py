"""What clicks say about pairs of items."""

import numpy as np

from recsys_core.data import Dataset


def preferences(clicks: Dataset, user: int) -> np.ndarray:
    """Items × items: 1 where the row is preferred to the column, −1 for the reverse, 0 where nothing is known."""
    clicked = np.isin(np.arange(len(clicks.items)), clicks.item[clicks.rows_of(user)]).astype(int)
    return clicked[:, None] - clicked


def pair_counts(clicks: Dataset) -> np.ndarray:
    """For each user, how many triples BPR could draw. It never draws an item that nobody clicked."""
    return clicks.user_counts * (np.count_nonzero(clicks.item_counts) - clicks.user_counts)
