"""How many pairs of rows of a table share entries, estimated from the counts of its rows and columns alone."""

from typing import NamedTuple

import numpy as np
import scipy  # it loads `special` on first use, which the first page can do without


class Meetings(NamedTuple):
    visits: float  # steps that comparing every row with every other takes
    pairs: float  # ordered pairs of rows that share enough entries
    entries: float  # over those pairs, the entries of the second row


def meetings(row_counts: np.ndarray, column_counts: np.ndarray, at_least: int = 1) -> Meetings:
    """Takes cells to be filled independently, so that the overlap of two rows is a Poisson number."""
    (rows, row_size), (columns, column_size) = _size_classes(row_counts), _size_classes(column_counts)
    filled = np.minimum(np.outer(row_size, column_size) / row_counts.sum(), 1)
    overlap = np.einsum("ac,bc,c->ab", filled, filled, columns)
    partners = (scipy.special.gammainc(at_least, overlap) * rows).sum(1)
    visits = np.square(column_counts, dtype=float).sum()
    return Meetings(float(visits), float((rows * partners).sum()), float((rows * partners * row_size).sum()))


def _size_classes(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many there are in each class of about equal counts, and their mean count."""
    counts = counts[counts > 0]
    classes = (2 * np.log2(counts)).astype(int)
    members = np.bincount(classes)
    return members, np.bincount(classes, counts) / np.maximum(members, 1)
