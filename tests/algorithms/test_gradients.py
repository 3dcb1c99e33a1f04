"""Each SGD step against finite differences of the objective that it claims to follow."""

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import configure
from tests.algorithms.tables import noise, planted

RATE, PENALTY = 0.01, 0.3
STEP = {"learning_rate": RATE, "regularization": PENALTY, "initial_spread": 0.5}


def assert_steps_uphill(objective, parameters, step):
    before = [part.astype(float) for part in parameters]
    step()
    for start, end in zip(before, parameters, strict=True):
        slope = np.zeros_like(start)
        for cell in np.ndindex(start.shape):
            middle = start[cell]
            for sign in (1, -1):
                start[cell] = middle + sign * 1e-5
                slope[cell] += sign * objective(*before) / 2e-5
            start[cell] = middle
        np.testing.assert_allclose((end - start) / RATE, slope, atol=2e-4)


def squares(*parts):
    return sum(np.sum(part**2) for part in parts)


@pytest.mark.parametrize("factors", [1, 16, 19])
@pytest.mark.parametrize("name", ["mf", "biased_mf"])
def test_squared_error(name, factors):
    data = noise(5, 4, 0.7)
    descent = configure(name, data, "textbook", factors=factors, **STEP).start(data, 0)
    descent.run_epoch()
    u, i, rating = descent.ratings[0].tolist()

    def objective(w, h, mean, user_bias, item_bias):
        mean, biases = (mean[0], (user_bias[u], item_bias[i])) if name == "biased_mf" else (0, ())
        return -((rating - mean - sum(biases) - w[u] @ h[i]) ** 2 + PENALTY * squares(w[u], h[i], *biases)) / 2

    assert_steps_uphill(objective, descent.parameters, lambda: descent.apply(descent.ratings[:1]))


@pytest.mark.parametrize("factors", [1, 16, 19])
@pytest.mark.parametrize("item_bias", [False, True])
def test_bpr(factors, item_bias):
    data = noise(5, 6, 0.5, kind="clicks")
    ascent = configure("bpr", data, "textbook", factors=factors, item_bias=item_bias, **STEP).start(data, 0)
    ascent.run_epoch()
    triple = ascent.draw()
    u, i, j = triple[:, 0]

    def objective(w, h, bias):
        margin = w[u] @ (h[i] - h[j]) + item_bias * (bias[i] - bias[j])
        return -np.logaddexp(0, -margin) - PENALTY * squares(w[u], h[i], h[j], item_bias * bias[[i, j]]) / 2

    assert_steps_uphill(objective, (ascent.w, ascent.h, ascent.bias), lambda: ascent.apply(triple))


@pytest.mark.parametrize("shape", [(20, 18), (700, 240)], ids=["one block", "blocks"])
def test_an_epoch_meets_every_rating_once(shape):
    data = planted("ratings", *shape)
    descent = configure("mf", data, normalize=False).start(data, 0)
    met = []
    descent.apply = lambda ratings: met.append(ratings) or 0.0
    descent.run_epoch()
    met = np.sort(np.concatenate(met), order=["user", "item"])
    np.testing.assert_equal([met["user"], met["item"], met["value"]], [data.user, data.item, data.value])


@pytest.mark.parametrize("name", ["biased_mf", "bpr"])
def test_the_slowdown_divides_the_rate_but_leaves_a_gentle_one_alone(name, monkeypatch):
    def move_of_third_epoch(slowdown):
        algorithm = configure(name, data, learning_rate=1e-3, slowdown=slowdown, epochs=3, initial_spread=0.3)
        states = [model.w.copy() for model in algorithm.train(data, 0)]
        return np.linalg.norm(states[2] - states[1])

    data = planted("ratings")
    assert move_of_third_epoch(0) == move_of_third_epoch(2)
    monkeypatch.setattr("recsys_core.algorithms.settings.SLOWEST_RATE", 1e-5)
    assert move_of_third_epoch(0) / move_of_third_epoch(2) == pytest.approx(5, rel=0.05)


def test_a_tolerance_stops_at_the_first_epoch_that_moves_less():
    data = rc.load_sample("tutorial")
    algorithm = configure(
        "mf", data, "textbook", learning_rate=0.02, tolerance=0.02, with_replacement=False, epochs=1000
    )
    states = np.array([np.append(model.w, model.h) for model in algorithm.train(data, 0)])
    moves = np.linalg.norm(np.diff(states, axis=0), axis=1)
    assert len(states) < 1000
    assert moves[-1] < 0.02 <= moves[:-1].min()
