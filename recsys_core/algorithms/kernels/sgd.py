"""Stochastic gradient descent on squared error."""

import numpy as np

from recsys_core.compute import LANES, kernel, load, prefetch, random_below, store, total, zero

_AHEAD = 8  # ratings, about as long as a read from memory takes
RATING = np.dtype([("user", np.uint32), ("item", np.uint32), ("value", np.float32)])


@kernel
def deal_ratings(
    user: np.ndarray,
    item: np.ndarray,
    value: np.ndarray,
    user_cell: np.ndarray,
    item_cell: np.ndarray,
    counter: int,
    starts: np.ndarray,
    filled: np.ndarray,
    dealt: np.ndarray,
) -> None:
    """Group the ratings by cell (`user_cell` + `item_cell`), shuffled within each cell."""
    for row in range(len(user)):
        starts[user_cell[user[row]] + item_cell[item[row]] + 1] += 1
    for cell in range(len(filled)):
        starts[cell + 1] += starts[cell]
    for row in range(len(user)):
        cell = user_cell[user[row]] + item_cell[item[row]]
        place = starts[cell] + np.int64(random_below(counter + row, filled[cell] + 1))
        dealt[starts[cell] + filled[cell]] = dealt[place]
        dealt[place]["user"] = user[row]
        dealt[place]["item"] = item[row]
        dealt[place]["value"] = value[row]
        filled[cell] += 1


@kernel
def apply_ratings(
    ratings: np.ndarray,
    w: np.ndarray,
    h: np.ndarray,
    mean: np.ndarray,
    user_bias: np.ndarray,
    item_bias: np.ndarray,
    user_penalty: np.ndarray,
    item_penalty: np.ndarray,
    rates: np.ndarray,
    penalty: np.float32,
) -> float:
    """One update for each rating, in order. Returns the sum of the squared errors met on the way.

    `rates` holds the learning rates of w, h, the user biases, the item biases and the mean.
    """
    w_rate, h_rate, user_rate, item_rate, mean_rate = rates[0], rates[1], rates[2], rates[3], rates[4]
    w_keep, h_keep = np.float32(1) - w_rate * penalty, np.float32(1) - h_rate * penalty
    squared_error, beyond_cache = 0.0, w.size + h.size > 2**21
    for row in range(len(ratings)):
        u, i = ratings[row]["user"], ratings[row]["item"]
        if beyond_cache and row + _AHEAD < len(ratings):
            for k in range(0, w.shape[1], LANES):
                prefetch(w, ratings[row + _AHEAD]["user"], k)
                prefetch(h, ratings[row + _AHEAD]["item"], k)
        products = zero()
        for k in range(0, w.shape[1], LANES):
            products = products + load(w, u, k) * load(h, i, k)
        error = ratings[row]["value"] - mean[0] - user_bias[u] - item_bias[i] - total(products)
        squared_error += error * error
        w_step, h_step = w_rate * error, h_rate * error
        for k in range(0, w.shape[1], LANES):
            w_old, h_old = load(w, u, k), load(h, i, k)
            store(w, u, k, w_keep * w_old + w_step * h_old)
            store(h, i, k, h_keep * h_old + h_step * w_old)
        user_bias[u] += user_rate * (error - user_penalty[u] * user_bias[u])
        item_bias[i] += item_rate * (error - item_penalty[i] * item_bias[i])
        if mean_rate:
            mean[0] += mean_rate * error
    return squared_error
