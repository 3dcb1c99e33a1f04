"""From a block of scores to top lists and the ranks of hidden items."""

import numpy as np

from recsys_core.compute import LANES, any_above, kernel, load


@kernel
def rank_block(
    scores: np.ndarray,
    users: np.ndarray,
    barred: np.ndarray,
    column_of: np.ndarray,
    known_starts: np.ndarray,
    known_items: np.ndarray,
    hidden_starts: np.ndarray,
    hidden_items: np.ndarray,
    top_items: np.ndarray,
    top_scores: np.ndarray,
    top_hits: np.ndarray,
    hidden_ranks: np.ndarray,
    rivals: np.ndarray,
) -> None:
    """Rank each row of `scores`, which is overwritten. Barred and known items take no part unless hidden.

    Known and hidden items are positions, which `column_of` turns into columns; all others are columns.
    A user's rivals are the items that are not barred, known or hidden. Each hidden item gets its score and
    the numbers of rivals above it and level with it, in its row of `hidden_ranks`. In the top lists a tie
    goes to the lower position, and places that cannot be filled hold -1.
    """
    out, width, length = np.float32(-np.inf), scores.shape[1], top_items.shape[1]
    for row in range(len(users)):
        user = users[row]
        first, stop = hidden_starts[user], hidden_starts[user + 1]
        for n in range(first, stop):
            hidden_ranks[n, 0] = scores[row, column_of[hidden_items[n]]]
        for n in range(len(barred)):
            scores[row, barred[n]] = out
        rivals[row] = width - len(barred)
        for n in range(known_starts[user], known_starts[user + 1]):
            rivals[row] -= scores[row, column_of[known_items[n]]] != out
            scores[row, column_of[known_items[n]]] = out
        for n in range(first, stop):
            rivals[row] -= scores[row, column_of[hidden_items[n]]] != out
            scores[row, column_of[hidden_items[n]]] = hidden_ranks[n, 0]

        for place in range(length):
            top_items[row, place], top_scores[row, place] = -1, out
        bar = out
        for begin in range(0, width, LANES):
            whole = begin + LANES <= width
            if whole and not any_above(load(scores, row, begin), bar):
                continue
            for item in range(begin, begin + LANES if whole else width):
                score = scores[row, np.uint64(item)]
                if score > bar:
                    place = length - 1
                    while place and top_scores[row, place - 1] < score:
                        top_items[row, place] = top_items[row, place - 1]
                        top_scores[row, place] = top_scores[row, place - 1]
                        place -= 1
                    top_items[row, place], top_scores[row, place] = item, score
                    bar = top_scores[row, length - 1]

        for n in range(first, stop):
            scores[row, column_of[hidden_items[n]]] = out
        for place in range(length):
            top_hits[row, place] = top_items[row, place] >= 0 and scores[row, top_items[row, place]] == out
        for n in range(first, stop):
            score, above, level = hidden_ranks[n, 0], np.float32(0), np.float32(0)
            for item in range(width):
                above += np.float32(1) if scores[row, item] > score else np.float32(0)
                level += np.float32(1) if scores[row, item] == score else np.float32(0)
            hidden_ranks[n, 1], hidden_ranks[n, 2] = above, level
