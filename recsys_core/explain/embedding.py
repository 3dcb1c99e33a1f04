"""t-SNE (van der Maaten and Hinton, 2008) with exact forces, which is quick enough for a few thousand points."""

import numpy as np

from recsys_core.compute import checkpoint, kernel

_PERPLEXITY = 14
_SMALL_MAPS = 0.6  # fewer points get a lower perplexity, or each island would shrink to a spot
_LINKS = 30
# Steps, the factor on attraction and the momentum. Strong attraction first lets islands form and pass each other.
_PHASES = ((60, 6.0, 0.5), (60, 2.0, 0.8), (130, 1.0, 0.8))


def embed(likeness: np.ndarray, seed: int) -> np.ndarray:
    """Points in a plane for a square table of similarities, such that the most alike lie together."""
    count, rng = len(likeness), np.random.default_rng(seed)
    others, pull = _links(likeness)
    # Both ends of a link are pulled, so each link is listed from both.
    own = np.repeat(np.arange(count), others.shape[1])
    keys, which = np.unique(np.append(own * count + others.ravel(), others.ravel() * count + own), return_inverse=True)
    (first, second), pull = np.divmod(keys, count), np.bincount(which, np.tile(pull.ravel(), 2)).astype(np.float32)
    pull /= pull.sum()
    starts = np.searchsorted(first, np.arange(count + 1))

    points = _first_guess(likeness, rng)
    velocity, gains, push = np.zeros_like(points), np.ones_like(points), np.empty_like(points)
    for steps, exaggeration, momentum in _PHASES:
        checkpoint()
        links = starts, second, np.float32(exaggeration) * pull
        _descend(points, velocity, gains, push, *links, steps, count / exaggeration, momentum)
    return points.T.astype(float)


@kernel
def _descend(
    points: np.ndarray,
    velocity: np.ndarray,
    gains: np.ndarray,
    push: np.ndarray,
    starts: np.ndarray,
    linked: np.ndarray,
    pull: np.ndarray,
    steps: int,
    rate: float,
    momentum: float,
) -> None:
    """Points are shaped 2 × count. All steps are one call, since on a busy server each return to Python is a wait."""
    count, one = points.shape[1], np.float32(1)
    for _ in range(steps):
        total = 1e-6
        for i in range(count):
            near = across = up = np.float32(0)
            for j in range(count):
                dx, dy = points[0, i] - points[0, j], points[1, i] - points[1, j]
                closeness = one / (one + dx * dx + dy * dy)
                near += closeness
                across += closeness * closeness * dx
                up += closeness * closeness * dy
            push[0, i], push[1, i] = across, up
            total += float(near) - 1
        for i in range(count):
            push[0, i] /= total
            push[1, i] /= total
            for link in range(starts[i], starts[i + 1]):
                dx, dy = points[0, i] - points[0, linked[link]], points[1, i] - points[1, linked[link]]
                strength = pull[link] / (one + dx * dx + dy * dy)
                push[0, i] -= strength * dx
                push[1, i] -= strength * dy
        for axis in range(2):
            for i in range(count):
                gain = gains[axis, i]
                gain = gain + 0.2 if push[axis, i] * velocity[axis, i] > 0 else gain * 0.8
                gains[axis, i] = gain if gain > 0.01 else 0.01
                velocity[axis, i] = momentum * velocity[axis, i] + rate * gains[axis, i] * push[axis, i]
                points[axis, i] += velocity[axis, i]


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
