"""t-SNE (van der Maaten and Hinton, 2008) with exact forces, which is quick enough for a few thousand points."""

import numpy as np

from recsys_core.compute import checkpoint, spans

_PERPLEXITY = 14
_SMALL_MAPS = 0.6  # fewer points get a lower perplexity, or each island would shrink to a spot
_LINKS = 30
# Steps, the factor on attraction and the momentum. Strong attraction first lets islands form and pass each other.
_PHASES = ((60, 6.0, 0.5), (60, 2.0, 0.8), (130, 1.0, 0.8))
_CACHED_CELLS = 2**17


def embed(likeness: np.ndarray, seed: int) -> np.ndarray:
    """Points in a plane for a square table of similarities, such that the most alike lie together."""
    count, rng = len(likeness), np.random.default_rng(seed)
    others, pull = _links(likeness)
    # Both ends of a link are pulled, so each link is listed from both.
    own = np.repeat(np.arange(count), others.shape[1])
    keys, which = np.unique(np.append(own * count + others.ravel(), others.ravel() * count + own), return_inverse=True)
    (first, second), pull = np.divmod(keys, count), np.bincount(which, np.tile(pull.ravel(), 2)).astype(np.float32)
    pull /= pull.sum()
    starts = np.searchsorted(first, np.arange(count))

    points = _first_guess(likeness, rng)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    for steps, exaggeration, momentum in _PHASES:
        checkpoint()
        rate = np.float32(count / exaggeration)
        for _ in range(steps):
            gaps = points.take(first, axis=1) - points.take(second, axis=1)
            gaps *= pull / (1 + gaps[0] ** 2 + gaps[1] ** 2)
            gradient = np.float32(exaggeration) * np.add.reduceat(gaps, starts, axis=1) - _repulsion(points)
            gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            velocity = momentum * velocity - rate * gains * gradient
            points += velocity
    return points.T.astype(float)


def _links(likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest others, and weights that fall so steeply that about `_PERPLEXITY` of them count."""
    count = len(likeness)
    links, perplexity = min(_LINKS, count - 1), min(_PERPLEXITY, np.sqrt(count) * _SMALL_MAPS)
    distance = -likeness
    np.fill_diagonal(distance, np.inf)
    others = np.argpartition(distance, links - 1, axis=1)[:, :links]
    distance = np.take_along_axis(distance, others, 1).astype(float)
    distance -= distance.min(1, keepdims=True)
    steepness = np.full((count, 1), 5.0)  # its logarithm, found by bisection
    for halving in range(14):
        weights = np.exp(-distance * np.exp(steepness))
        weights /= weights.sum(1, keepdims=True)
        entropy = -(weights * np.log(weights + 1e-30)).sum(1, keepdims=True)
        steepness += np.where(entropy > np.log(perplexity), 4, -4) / 2**halving
    return others, weights


def _first_guess(likeness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The two main directions of the table, so that far and near mean something too. Shaped 2 × points."""
    centred = likeness - likeness.mean(0)
    axes = rng.standard_normal((len(likeness), 2), np.float32)
    for _ in range(12):
        axes = np.linalg.qr(centred @ (centred.T @ axes))[0]
    axes = axes * np.sqrt(len(axes)) + 0.01 * rng.standard_normal(axes.shape)
    return np.ascontiguousarray(0.01 * axes.T, np.float32)


def _repulsion(points: np.ndarray) -> np.ndarray:
    count = points.shape[1]
    squares, ones = (points**2).sum(0), np.ones(count, np.float32)
    # One matrix product gives 1 + the squared distance of every pair.
    left, right = np.vstack([-2 * points, squares + 1, ones]).T.copy(), np.vstack([points, ones, squares])
    sums = np.empty((count, 4), np.float32)
    for span in spans(count, _CACHED_CELLS // count):
        closeness = left[span] @ right
        closeness *= closeness
        sums[span] = np.reciprocal(closeness, out=closeness) @ right.T
    # The sum of closeness is that of its square times 1 + the squared distance, which needs no further pass.
    total = np.einsum("ij,ij->", sums, left, dtype=float) - count
    return (points * sums[:, 2] - sums[:, :2].T) / np.float32(max(total, 1e-6))
