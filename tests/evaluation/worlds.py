"""Simulated data in which the truth is known."""

import numpy as np
import pandas as pd

import recsys_core as rc
from recsys_core.evaluation import Goal
from recsys_core.evaluation.run import Training
from recsys_core.evaluation.trial import Trial


def world(seed=0, kind="ratings", taste=1.0, users=300, items=120, share=0.15):
    """Items differ in popularity and quality, and users in generosity. With `taste=0` nothing is personal."""
    rng = np.random.default_rng(seed)
    match = rng.normal(size=(users, 3)) @ rng.normal(size=(3, items)) / 3**0.5
    appeal = np.exp(0.8 * rng.normal(size=items) + 1.5 * taste * match * (kind == "clicks"))
    user, item = np.nonzero(rng.random((users, items)) < share * appeal / appeal.mean())
    rating = 3.4 + 0.4 * rng.normal(size=users)[user] + 0.4 * rng.normal(size=items)[item]
    rating += 0.7 * taste * match[user, item] + 0.6 * rng.normal(size=len(user))
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=len(user)), "D")
    value = np.clip(rating.round(), 1, 5) if kind == "ratings" else 1
    return rc.read(pd.DataFrame({"user": user, "item": item, "value": value, "time": time}), kind=kind)


def run_on(data, name, **settings):
    trial = data if isinstance(data, Trial) else Trial(rc.split(data, "random"), Goal.of(data))
    return Training(trial, trial.goal.configure(name, trial.train, **settings)).complete()


def sales(seed=0, users=400, items=90, days=200, loyalty=0.4, fashion=True):
    """A log with repeats. Each user keeps to a third of the items, and each item has a month of fame."""
    rng, rows = np.random.default_rng(seed), []
    peak, appeal = rng.uniform(0, days + 20, items), rng.lognormal(0, 0.5, items)
    for user in range(users):
        had = []
        for day in np.sort(rng.integers(days, size=rng.integers(8, 25))):
            fame = 0.05 + np.exp(-(((day - peak) / 25) ** 2)) * fashion
            chance = appeal * fame * np.where(np.arange(items) % 3 == user % 3, 8, 1)
            again = had and rng.random() < loyalty
            had.append(rng.choice(had) if again else rng.choice(items, p=chance / chance.sum()))
            rows.append((f"u{user}", f"i{had[-1]}", pd.Timestamp("2024-01-01") + pd.Timedelta(days=day, hours=9)))
    return pd.DataFrame(rows, columns=["user", "item", "time"])
