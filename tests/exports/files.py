"""Small files of our own, with the kinds of text that pages and spreadsheets like to act on."""

import io

import numpy as np
import openpyxl
import pandas as pd

import recsys_core as rc
from recsys_core.evaluation.run import Training

ODD_NAMES = [
    "=1+1",
    "M*A*S*H",
    "![x](http://localhost/y)",
    "<b>bold</b>",
    "</script><script>document.title='run'</script>",
    'Amélie "à" l\'été',
    "<r><t>&</r>",
    "@home",
]


def ratings_frame(seed=0, users=80, items=40):
    """Two camps, each of which mostly rates its own half of the items. The odd names are the best known."""
    rng, rows = np.random.default_rng(seed), []
    for user in range(users):
        own = np.arange(items) % 2 == user % 2
        chance = np.where(own, 0.55, 0.05) + 0.2 * (np.arange(items) < len(ODD_NAMES))
        for item in np.flatnonzero(rng.random(items) < chance):
            name = ODD_NAMES[item] if item < len(ODD_NAMES) else f"Film {item}"
            rating = rng.integers(3, 6) if own[item] else rng.integers(1, 4)
            rows.append((f"{user:03}", f"{item:03}", rating, name, ("Drama", "Comedy", "<i>Noir")[item % 3]))
    return pd.DataFrame(rows, columns=["user", "item", "rating", "title", "genre"])


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def ratings_data():
    return rc.read(as_csv(ratings_frame()))


def doubtful_file():
    """More than a third of its ratings are 0, which may mean "not rated"."""
    frame = ratings_frame()[["user", "item", "rating"]]
    return as_csv(frame.assign(rating=np.where(np.arange(len(frame)) % 5 < 3, 0, frame["rating"] + 5)))


def run_of(recipe, data):
    trial = recipe.new_trial(data)
    return Training(trial, trial.settled(recipe.algorithm, recipe.settings), recipe.seed).complete()


def from_csv(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, encoding="utf-8-sig")


def excel_cells(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows())
